"""Turning columns of text into numbers, dates or labels."""

import re
import unicodedata

import numpy as np
import pandas as pd

from ..errors import AmbiguityError
from ..wording import count, names, number, quote
from .dates import from_serial, parse_dates
from .numbers import Numerals, is_gap, numerals
from .rows import numbered

_MOST_LABELS = 200
_EAST_ASIAN = re.compile("[\u3040-\u9fff\uac00-\ud7a3]")


def convert(
    frame: pd.DataFrame, decimal: str | None, proven: set[str], notes: list[str]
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
            _note_strays(name, column[found[name].filled & typed[name].isna()], "number", notes)
            if decimal and mark != decimal:
                notes.append(f"Read {quote(name)} with a decimal {mark}: its cells do not fit a {decimal}.")
            if found[name].unit:
                notes.append(f"Read {quote(name)} as numbers in {quote(found[name].unit)}.")
        elif (dates := parse_dates(column)) is not None:
            typed[name] = dates
            unread = column[dates.isna()].dropna()
            _note_strays(name, unread[[not is_gap(cell) for cell in unread]], "date", notes)
        else:
            typed[name] = _labels(name, column, notes)
    if percents := [name for name, n in found.items() if n.cells.str.endswith("%").any()]:
        notes.append(f"Read percentages as shares, so 12% is 0.12, in {names(percents)}.")
    for name, column in frame.items():
        if (dates := from_serial(name, column)) is not None:
            typed[name] = dates
            notes.append(f"Read {quote(name)} as a spreadsheet's serial dates.")
    columns = {name: typed.get(name, column) for name, column in frame.items()}
    finite = {name: _finite(name, column, notes) for name, column in columns.items()}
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


def _note_strays(name: str, strays: pd.Series, kind: str, notes: list[str]) -> None:
    if len(strays):
        notes.append(
            f"{quote(name)} has {count(len(strays), 'cell')} with no {kind} in it, read as a gap: "
            f"{names(strays.iloc[:5].unique())} in {numbered(strays.index)}."
        )


def _finite(name: str, column: pd.Series, notes: list[str]) -> pd.Series:
    if column.dtype.kind != "f" or not (infinite := np.isinf(column.to_numpy())).any():
        return column
    _note_strays(name, column[infinite], "finite number", notes)
    return column.mask(infinite)


def _labels(name: str, column: pd.Series, notes: list[str]) -> pd.Series:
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
        notes.append(f"In {quote(name)}, read {names(visible)} as {names(map(merged.get, visible))}.")
    return column.replace(changed) if changed else column
