"""Whether a column of text holds numbers, and which."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Array
from .cells import BOUND, CODE, PADDED, spread
from .numbers import Numeral, parse_number
from .shapes import Shape, cells_in, count, find_shapes
from .words import CODE_NAME, MULTIPLES, is_gap_word

_MOST_LEVELS = 12
_LONG_CODE = 5
_EXACT_DIGITS = 15  # of a float


@dataclass(frozen=True, eq=False)
class Amounts:
    """A column of text, sorted by shape into numbers, strays and gaps."""

    cells: pd.Series
    numerals: dict[Shape, Numeral]
    strays: list[Shape]
    gap_marks: set[str]
    unit: str

    @property
    def are_whole(self) -> bool:
        return all(numeral.is_whole for numeral in self.numerals.values())

    def read(self, mark: str) -> pd.Series:
        """The numbers that fit this decimal mark: whole ones if all cells are so, as pandas has them."""
        values = np.full(len(self.cells), np.nan)
        for shape, numeral in self.numerals.items():
            if mark in numeral.plain:
                values[shape.places] = _values(shape, numeral.plain[mark], numeral.percent)
        are_integers = self.are_whole and (np.abs(values) < 2**53).all() and not (values % 1).any()
        return pd.Series(values, self.cells.index, np.int64 if are_integers else None, copy=False)


def _values(shape: Shape, plain: str, is_percent: bool) -> Array:
    if not is_percent:
        return shape.values(plain)
    if "e" in plain.lower():
        return shape.values(plain) / 100
    return shape.values(plain + "e-2")  # which rounds once, where 12/100 would twice


def find_amounts(name: str, cells: pd.Series) -> Amounts | None:
    """The column as numbers, or None if it holds labels or codes."""
    if _is_plainly_text(cells):
        return None
    amounts = sort_cells(cells)
    return amounts if _outweighs_strays(amounts) and not _holds_codes(name, amounts) else None


def sort_cells(cells: pd.Series) -> Amounts:
    shapes = find_shapes(cells)
    parsed = {shape: numeral for shape in shapes if (numeral := parse_number(shape.example))}
    numerals, unit = _in_one_measure(parsed)
    marks = {shape.example for shape in shapes if is_gap_word(shape.example)}
    strays = [shape for shape in shapes if shape not in numerals and shape.example not in marks]
    return Amounts(cells, numerals, strays, marks - {""}, unit)


def _is_plainly_text(cells: pd.Series) -> bool:
    """A look at a few cells spares parsing free text, in which each has a shape of its own."""
    sample = [cell for cell in spread(cells.dropna(), 40).tolist() if not is_gap_word(cell)]
    return len(sample) > 10 and not any(parse_number(cell) or BOUND.fullmatch(cell) for cell in sample)


def _in_one_measure(parsed: dict[Shape, Numeral]) -> tuple[dict[Shape, Numeral], str]:
    """The numbers in the column's own currency and unit, and that unit. €5 among dollars is not 5."""
    units, currencies = Counter[str](), Counter[str]()
    for shape, numeral in parsed.items():
        units[numeral.unit] += len(shape.places)
        currencies[numeral.currency] += len(shape.places)
    unit = max(units, key=units.__getitem__, default="")
    if units[unit] < max(2, 0.6 * units.total()):
        unit = ""
    currency = max(filter(None, currencies), key=currencies.__getitem__, default="")
    # Among 4 kg a bare 5 is kilograms too, but among 4K it is not thousands.
    allowed = {unit} if unit in MULTIPLES else {unit, ""}
    return {
        shape: n for shape, n in parsed.items() if n.unit in allowed and n.currency in (currency, "")
    }, unit


def _holds_codes(name: str, amounts: Amounts) -> bool:
    """Whole numbers are codes if they have leading zeros, or stand among the likes of KB 4471."""
    if not amounts.are_whole:
        return False
    lettered = count(shape for shape in amounts.strays if CODE.fullmatch(shape.example))
    padded = [len(shape.example) for shape in amounts.numerals if PADDED.fullmatch(shape.example)]
    if CODE_NAME.search(name):
        is_long = any(len(shape.example) > _EXACT_DIGITS for shape in amounts.numerals)
        return bool(lettered or padded or is_long)
    if lettered > max(1, count(amounts.numerals) // 20):
        return True
    # Short ones that repeat are amounts, such as the day 032 or the bearing 090.
    return bool(padded) and (max(padded) >= _LONG_CODE or amounts.cells.dropna().is_unique)


def _outweighs_strays(amounts: Amounts) -> bool:
    numbers, strays = count(amounts.numerals), count(amounts.strays)
    if not strays:
        return True
    if _are_levels(amounts):  # in 1, 2, 3 and 4+, the last is a level too
        return strays < numbers and strays <= max(1, numbers // 20)
    strays -= count(shape for shape in amounts.strays if BOUND.fullmatch(shape.example))
    return strays < numbers and strays <= max(1, numbers // 2)


def _are_levels(amounts: Amounts) -> bool:
    """Whether the numbers are small and few, and repeat as the levels of a scale do."""
    if any(len(numeral.digits) > 2 or numeral.currency for numeral in amounts.numerals.values()):
        return False
    distinct = cells_in(amounts.numerals, amounts.cells).nunique()
    return bool(distinct <= _MOST_LEVELS and (distinct < count(amounts.numerals) or distinct <= 3))
