"""Turning columns of text into numbers, dates or labels."""

import re
import unicodedata
from typing import Any

import numpy as np
import pandas as pd

from ..errors import AmbiguityError
from ..wording import number, quote
from .dates import from_serial, parse_dates
from .facts import Fact, LabelsMerged, OtherDecimal, Percentages, Rows, SerialDates, Strays, Unit
from .numbers import Numerals, is_gap, numerals

_MOST_LABELS = 200
_EAST_ASIAN = re.compile("[\u3040-\u9fff\uac00-\ud7a3]")


def convert(
    frame: pd.DataFrame, decimal: str | None, proven: set[str], facts: list[Fact]
) -> tuple[pd.DataFrame, set[str]]:
    """Type each text column, and add to the decimal marks that the file's columns prove.

    A column takes the mark that fits it, else the one given, else the one that others prove.
    """
    text = {name: column for name, column in frame.items() if column.dtype == "str"}
    found = {name: n for name, column in text.items() if (n := numerals(column)) is not None}
    proven = proven | {n.proves for n in found.values() if n.proves}
    typed = {}
    for name, column in text.items():
        if name in found:
            mark = found[name].proves or decimal or _agreed_mark(name, found[name], proven)
            typed[name] = pd.Series(found[name].read(mark), frame.index)
            _note_strays(name, column[found[name].filled & typed[name].isna()], "number", facts)
            if decimal and mark != decimal:
                facts.append(OtherDecimal(name, mark, decimal))
            if found[name].unit:
                facts.append(Unit(name, found[name].unit))
        elif (dates := parse_dates(column)) is not None:
            typed[name] = dates
            unread = column[dates.isna()].dropna()
            _note_strays(name, unread[[not is_gap(cell) for cell in unread]], "date", facts)
        else:
            typed[name] = _labels(name, column, facts)
    facts.extend(Percentages(name) for name, n in found.items() if n.cells.str.endswith("%").any())
    for name, column in frame.items():
        if (dates := from_serial(name, column)) is not None:
            typed[name] = dates
            facts.append(SerialDates(name))
    columns = {name: typed.get(name, column) for name, column in frame.items()}
    finite = {name: _finite(name, column, facts) for name, column in columns.items()}
    return pd.DataFrame(finite, copy=False), proven


def _agreed_mark(name: str, column: Numerals, proven: set[str]) -> str:
    doubtful = column.doubtful
    if len(proven) == 1:
        return next(iter(proven))
    # These currencies, and Korean, Japanese and Chinese, go with a decimal point.
    if doubtful.empty or doubtful.str.contains("^[$£¥₩₹]").all() or _EAST_ASIAN.search(name + column.unit):
        return "point"
    readings = {
        mark: column.read(mark)[column.cells.index.get_loc(doubtful.index[0])] for mark in column.fits
    }
    sign = "comma" if "," in doubtful.iloc[0] else "point"
    raise AmbiguityError(
        f"The {sign} in {quote(doubtful.iloc[0])} (row {doubtful.index[0]:,} of {quote(name)}) is "
        "ambiguous: is it a decimal mark, or does it mark thousands?",
        "decimal",
        {mark: number(value, 15).replace(",", "") for mark, value in readings.items()},
    )


def _note_strays(name: str, strays: pd.Series, kind: Any, facts: list[Fact]) -> None:
    if len(strays):
        facts.append(Strays(name, kind, tuple(map(str, strays.iloc[:5].unique())), Rows.of(strays.index)))


def _finite(name: str, column: pd.Series, facts: list[Fact]) -> pd.Series:
    if column.dtype.kind != "f" or not (infinite := np.isinf(column.to_numpy())).any():
        return column
    _note_strays(name, column[infinite], "finite number", facts)
    return column.mask(infinite)


def _labels(name: str, column: pd.Series, facts: list[Fact]) -> pd.Series:
    """Merge spellings of one label, such as `Paris`, `paris` and `Paris.`, into the commonest."""
    counts = column.value_counts()
    if len(counts) > _MOST_LABELS:
        return column
    usual: dict[str, str] = {}
    merged = {}
    for label in counts.index:
        composed = unicodedata.normalize("NFC", label)
        key = unicodedata.normalize("NFKC", label).casefold().removesuffix(".")
        # In a short code such as the genotype Aa, case is meant.
        merged[label] = usual.setdefault(key if len(key) > 2 else composed, composed)
    changed = {old: new for old, new in merged.items() if old != new}
    if visible := [old for old in changed if unicodedata.normalize("NFC", old) != merged[old]]:
        facts.append(LabelsMerged(name, tuple(visible), tuple(merged[old] for old in visible)))
    return column.replace(changed) if changed else column
