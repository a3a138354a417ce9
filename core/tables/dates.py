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
_YEAR_LAST = re.compile(r"(\d\d?)[-/.]\d\d?[-/.]\d{4}")
_OTHER_ORDER = {True: ("%m/", "%m-"), False: ("%d/", "%d-%m")}  # by whether the day comes first
DAY_FIRST = "day_first"  # in a frame's `attrs`: the order of each column that was written with its year last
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
    forms = [form for form in _FORMATS if _read(sample, form).notna().mean() >= _MOST]
    readings = sorted((_read(cells, form) for form in forms), key=lambda dates: -dates.count())
    tied = [dates for dates in readings if dates.count() == readings[0].count()]
    return tied[0] if tied and all(dates.equals(tied[0]) for dates in tied) else None


def _read(cells: pd.Series, form: str) -> pd.Series:
    return pd.to_datetime(cells, format=form, errors="coerce", utc=True).dt.tz_localize(None)


def is_day_first(cells: pd.Series, dates: pd.Series) -> bool | None:
    """The order in which these cells were read as these dates. None if it never was in doubt."""
    telling = np.flatnonzero(dates.notna() & (dates.dt.day != dates.dt.month))
    found = _YEAR_LAST.match(cells.iloc[telling[0]]) if len(telling) else None
    return None if found is None else int(found[1]) == dates.iloc[telling[0]].day


def dates_in_order(cells: pd.Series, day_first: bool) -> pd.Series:
    """Each cell in whichever format fits it, and NaT if none does."""
    codes, found = pd.factorize(cells.str.strip())
    left, parts = pd.Series(found), list[pd.Series]()
    left = left[left.str.contains(r"\D\d")]  # pandas takes 2024 and "now" for dates
    forms = [form for form in _FORMATS if not form.startswith(_OTHER_ORDER[day_first])]
    if len(left) > _SAMPLE:  # a format that does not fit is slow to fail
        forms.sort(key=lambda form: -_read(left.iloc[:_SAMPLE], form).count())
    for form in forms:
        parts.append(_read(left, form).dropna())
        left = left.drop(parts[-1].index)
        if left.empty:
            break
    return pd.concat(parts).reindex(codes).set_axis(cells.index)


def read_dates(cells: pd.Series, day_first: bool | None) -> pd.Series | None:
    """Cells that are known to hold dates, in the order that is expected, or else in that which they show.

    None if the order matters, and nothing shows it or the cells contradict the expected one.
    """
    usual = dates_in_order(cells, day_first is not False)
    if day_first is not None and usual.count() == cells.count():
        return usual
    other = dates_in_order(cells, day_first is False)
    if not ((usual != other) & usual.notna() & other.notna()).any():
        return usual.where(usual.notna(), other)
    if day_first is not None:
        return usual if usual[other.notna()].notna().all() else None
    if usual.count() == other.count():
        return None
    return usual if usual.count() > other.count() else other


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
    seconds = read_durations(column)
    if seconds is None or (seconds.max() < _SECONDS["days"] and _is_time_of_day(name, table)):
        return None
    return seconds


def read_durations(cells: pd.Series) -> pd.Series | None:
    """As seconds, if most look like durations."""
    if not _mostly_match(cells, _DURATION):
        return None
    return cells.map({cell: _seconds(cell) for cell in cells.dropna().unique()})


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
