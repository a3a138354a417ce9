"""Turning columns of text into numbers, durations, dates or labels."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from ..options.groups import NO_DETECTION
from .amounts import Amounts, find_amounts
from .dates import DAY_FIRST, from_serial, is_day_first, parse_dates, parse_durations
from .decimals import Evidence, choose_mark, proven_mark
from .facts import Fact, Kind
from .labels import tidy_labels
from .numbers import parse_number
from .shapes import cells_in
from .words import DATE_NAME, GAP

_EXAMPLES = 5


def type_columns(
    cells: pd.DataFrame,
    evidence: Evidence,
    missing: Collection[str],
    facts: list[Fact],
    gap_marks: Callable[[], set[str]] = set,
) -> tuple[pd.DataFrame, Evidence]:
    """The typed frame, and the evidence with the decimal marks that its columns prove.

    `gap_marks` gives the marks that stood in the columns that are numbers already.
    """
    given = [mark.strip() for mark in missing if mark != NO_DETECTION]
    frame = cells.copy(deep=False)
    _mask_given(frame, cells.columns, given, facts)
    text = dict(frame.select_dtypes("str").items())
    found = {name: amounts for name, column in text.items() if (amounts := find_amounts(name, column))}
    evidence = replace(evidence, proven=evidence.proven.union(filter(None, map(proven_mark, found.values()))))
    for name, column in text.items():
        if name in found:
            frame[name] = read_amounts(name, found[name], evidence, facts)
        elif (times := _times(name, column, cells, facts)) is not None:
            frame[name] = times
            if times.dtype.kind == "M" and (day_first := is_day_first(column, times)) is not None:
                frame.attrs.setdefault(DAY_FIRST, {})[name] = day_first
    _mask_given(frame, found, given, facts)  # the likes of -1.000,0 equal a given number only now
    used = {mark for amounts in found.values() if amounts.numerals for mark in amounts.gap_marks}
    tidy_labels(frame, None if NO_DETECTION in missing else lambda: used | gap_marks(), facts)
    _check_numbers(frame, facts)
    return frame, evidence


def _mask_given(frame: pd.DataFrame, columns: Iterable[str], marks: list[str], facts: list[Fact]) -> None:
    for name in columns:
        if marks and (found := _equals(frame[name], marks)).any():
            frame[name] = frame[name].mask(found)
            facts.append(Fact(Kind.GAPS_AS_GIVEN, name, frame.index[found]))


def _equals(column: pd.Series, marks: list[str]) -> pd.Series:
    """The cells that equal one of the marks, as text or as a number."""
    numerals = filter(None, map(parse_number, marks))
    numbers = [float(next(iter(numeral.plain.values()))) for numeral in numerals if numeral.is_bare]
    if column.dtype.kind == "f":  # -99.9 in single precision is not -99.9 in double
        with np.errstate(over="ignore"):
            return column.isin(np.array(numbers, column.dtype))
    if column.dtype.kind in "iu":
        return column.isin(numbers)
    if column.dtype == "str" and numbers:
        return column.isin(marks) | pd.to_numeric(column, errors="coerce").isin(numbers)
    return column.isin(marks if column.dtype.kind == "O" else [])


def read_amounts(name: str, amounts: Amounts, evidence: Evidence, facts: list[Fact]) -> pd.Series:
    mark = choose_mark(name, amounts, evidence)
    numerals = amounts.numerals
    if evidence.given and mark != evidence.given:
        facts.append(Fact(Kind.OTHER_DECIMAL, name, found=[evidence.given], chosen=[mark]))
    if amounts.unit:
        facts.append(Fact(Kind.UNIT, name, found=[amounts.unit]))
    if any(numeral.percent for numeral in numerals.values()):
        facts.append(Fact(Kind.PERCENTAGES, name))
    if flags := {numeral.flag for numeral in numerals.values() if numeral.flag}:
        facts.append(Fact(Kind.FLAGS, name, found=sorted(flags)))
    if strays := amounts.strays + [shape for shape in numerals if mark not in numerals[shape].plain]:
        facts.append(_strays(name, cells_in(strays, amounts.cells), "number"))
    return amounts.read(mark)


def _times(name: str, column: pd.Series, table: pd.DataFrame, facts: list[Fact]) -> pd.Series | None:
    """A column as durations or as dates, if it holds either."""
    if (times := parse_durations(name, column, table)) is not None:
        facts.append(Fact(Kind.DURATIONS, name))
    elif (times := parse_dates(column)) is None:
        return None
    unread = column[times.isna()].dropna()
    if len(strays := unread[~unread.str.fullmatch(GAP.pattern, case=False)]):
        facts.append(_strays(name, strays, "date" if times.dtype.kind == "M" else "duration"))
    return times


def _check_numbers(frame: pd.DataFrame, facts: list[Fact]) -> None:
    """Make gaps of infinities, and dates of the numbers that are a spreadsheet's days."""
    for name, column in frame.items():
        if column.dtype.kind == "f" and (infinite := np.isinf(column.to_numpy())).any():
            frame[name] = column.mask(infinite)
            facts.append(_strays(name, column[infinite], "finite number"))
        elif DATE_NAME.search(name) and (dates := from_serial(column)) is not None:
            frame[name] = dates
            facts.append(Fact(Kind.SERIAL_DATES, name))


def _strays(name: str, cells: pd.Series, expected: str) -> Fact:
    return Fact(Kind.STRAYS, name, cells.index, list(map(str, cells.iloc[:_EXAMPLES])), [expected])
