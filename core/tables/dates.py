"""Dates and durations. Only those with a single reading are read; the rest stay text."""

import re

import numpy as np
import pandas as pd

from .words import CLOCK_NAME, DURATION_NAME, MONTH, is_gap_word

_DAY = (
    r"(?:\d{4}(?:[-/]|\. ?)\d\d?(?:(?:[-/]|\. ?)\d\d?\.?)?|\d\d?[-/.]\d\d?[-/.](?:\d\d){1,2}"
    rf"|\d\d?[ -]{MONTH}[ -]\d{{2,4}}|{MONTH} (?:\d\d?,? )?\d{{4}}|\d{{4}}년 ?\d\d?월(?: ?\d\d?일)?)"
)
_TIME = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)? ?(?:z|utc|[+-]\d\d:?\d\d)?"
_COMPACT = r"\d{8}t\d{4}(?:\d\d)?(?:z|[+-]\d{4})?"
_DAY_ALONE = re.compile(_DAY, re.IGNORECASE)
DATE = re.compile(rf"{_DAY}(?:[ t]{_TIME})?|{_COMPACT}|{_TIME}", re.IGNORECASE)
_DAY_FORMATS = (
    "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%d.%m.%Y", "%Y/%m/%d", "%Y.%m.%d",
    "%Y. %m. %d", "%Y. %m. %d.", "%Y. %m", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y",
    "%B %d, %Y", "%b %Y", "%B %Y", "%Y년 %m월 %d일", "%Y년 %m월",
)  # fmt: skip
_FORMATS = ("ISO8601", *(d + t for d in _DAY_FORMATS for t in ("", " %H:%M", " %H:%M:%S")))
# Two parts, as in 1:45, could be hours or minutes, unless the last has a fraction.
_DURATION = re.compile(
    r"(?P<sign>-)?(?:(?P<days>[0-9]{1,9}) days?,? )?"
    r"(?:(?P<hours>[0-9]{1,9}):|(?=.*\.))(?P<minutes>[0-5]?[0-9]):(?P<seconds>[0-5][0-9](?:\.[0-9]+)?)"
)
_SECONDS = {"days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}
_MOST = 0.8
_SAMPLE = 200


def looks_like_dates(cells: pd.Series) -> bool:
    return _mostly_match(cells, DATE)


def _mostly_match(cells: pd.Series, pattern: re.Pattern[str]) -> bool:
    """Whether most of the first cells do, apart from the gaps."""
    first = cells.dropna().iloc[:_SAMPLE].tolist()
    filled = {cell for cell in set(first) if isinstance(cell, str) and not is_gap_word(cell)}
    matching = sum(map(first.count, filter(pattern.fullmatch, filled)))
    return matching > 0 and matching >= _MOST * sum(map(first.count, filled))


def parse_dates(cells: pd.Series) -> pd.Series | None:
    """The cells as dates, or None if no format fits, or two fit and disagree (01/02/2024)."""
    sample = cells.dropna().iloc[:_SAMPLE]
    if not looks_like_dates(sample):
        return None
    sample = sample[sample.map(DATE.fullmatch).notna()]

    def read(values: pd.Series, form: str) -> pd.Series:
        return pd.to_datetime(values, format=form, errors="coerce", utc=True).dt.tz_localize(None)

    forms = [form for form in _FORMATS if read(sample, form).notna().mean() >= _MOST]
    readings = sorted((read(cells, form) for form in forms), key=lambda dates: -dates.count())
    tied = [dates for dates in readings if dates.count() == readings[0].count()]
    return tied[0] if tied and all(dates.equals(tied[0]) for dates in tied) else None


def from_serial(column: pd.Series) -> pd.Series | None:
    """The column as dates, if its whole numbers could be a spreadsheet's days from 1954 to 2064."""
    if column.dtype.kind not in "fi":
        return None
    days = column.dropna()
    if not (len(days) and days.between(20_000, 60_000).all() and (days % 1 == 0).all()):
        return None
    return pd.to_datetime(column, unit="D", origin="1899-12-30")


def parse_durations(name: str, column: pd.Series, table: pd.DataFrame) -> pd.Series | None:
    """A column of a table as seconds, or None if it holds no durations."""
    if not _mostly_match(column, _DURATION):
        return None
    seconds = column.map({cell: _seconds(cell) for cell in column.dropna().unique()})
    if seconds.max() < _SECONDS["days"] and _is_time_of_day(name, table):
        return None
    return seconds


def _seconds(cell: str) -> float:
    found = _DURATION.fullmatch(cell)
    if found is None or (found["sign"] and found["days"]):
        return np.nan
    seconds = sum(float(found[part] or 0) * size for part, size in _SECONDS.items())
    return -seconds if found["sign"] else seconds


def _is_time_of_day(name: str, table: pd.DataFrame) -> bool:
    """Whether the column completes a column of days: it stands next to one, or its name says so."""
    if DURATION_NAME.search(name):
        return False
    place = table.columns.get_loc(name)
    near = table if CLOCK_NAME.search(name) else table.iloc[:, max(place - 1, 0) : place + 2]
    return any(column.dtype.kind == "M" or _mostly_match(column, _DAY_ALONE) for _, column in near.items())
