"""Dates. Only those with a single reading become dates; the rest stay text."""

import re

import pandas as pd

_NAMED_DATE = re.compile(r"(^|[ _])(date|datum|날짜|일자)$", re.IGNORECASE)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = (
    r"(?:\d{4}(?:[-/]|\. ?)\d\d?(?:(?:[-/]|\. ?)\d\d?\.?)?|\d\d?[-/.]\d\d?[-/.](?:\d\d){1,2}"
    rf"|\d\d?[ -]{_MONTH}[ -]\d{{2,4}}|{_MONTH} (?:\d\d?,? )?\d{{4}}|\d{{4}}년 ?\d\d?월(?: ?\d\d?일)?)"
)
_TIME = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)? ?(?:z|utc|[+-]\d\d:?\d\d)?"
_DATE = rf"{_DAY}(?:[ t]{_TIME})?|{_TIME}"
_DAY_FORMATS = (
    "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%d.%m.%Y", "%Y/%m/%d", "%Y.%m.%d",
    "%Y. %m. %d", "%Y. %m. %d.", "%Y. %m", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y",
    "%B %d, %Y", "%b %Y", "%B %Y", "%Y년 %m월 %d일", "%Y년 %m월",
)  # fmt: skip
_FORMATS = ("ISO8601", *(d + t for d in _DAY_FORMATS for t in ("", " %H:%M", " %H:%M:%S")))


def looks_like_dates(cells: pd.Series) -> bool:
    return bool(len(cells) and cells.str.fullmatch(_DATE, case=False).mean() >= 0.8)


def parse_dates(cells: pd.Series) -> pd.Series | None:
    """The cells as dates, or None if no format fits, or two fit and disagree (01/02/2024)."""
    sample = cells.dropna().iloc[:200]
    if not looks_like_dates(sample):
        return None

    def read(values: pd.Series, form: str) -> pd.Series:
        return pd.to_datetime(values, format=form, errors="coerce", utc=True).dt.tz_localize(None)

    forms = [form for form in _FORMATS if read(sample, form).notna().mean() >= 0.8]
    readings = sorted((read(cells, form) for form in forms), key=lambda dates: -dates.count())
    tied = [dates for dates in readings if dates.count() == readings[0].count()]
    return tied[0] if tied and all(dates.equals(tied[0]) for dates in tied) else None


def from_serial(name: str, column: pd.Series) -> pd.Series | None:
    """A column called a date, whose whole numbers are a spreadsheet's days from 1954 to 2064."""
    if not _NAMED_DATE.search(name) or column.dtype.kind not in "fi":
        return None
    days = column.dropna()
    if not (len(days) and days.between(20_000, 60_000).all() and (days % 1 == 0).all()):
        return None
    return pd.to_datetime(column, unit="D", origin="1899-12-30")
