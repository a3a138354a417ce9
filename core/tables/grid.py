"""A file's first rows, what their columns hold, and how well each row agrees."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import pairwise

from .cells import PLAIN, Row, Type, extent, filled, type_of
from .numbers import parse_number

YEAR = re.compile(r"(19|20)\d\d")
_CELLS_TO_JUDGE = 4000  # enough to see what each column holds
_NUMERIC = (Type.NUMBER, Type.QUANTITY)
_NUMBERED_NAME = 0.25  # a number in a series is less surely a name than a word is


def _steps(series: list[float]) -> set[float]:
    return {second - first for first, second in pairwise(series)}


def _rises(series: list[float]) -> bool:
    return min(_steps(series), default=0) > 0


def _falls_evenly(series: list[float]) -> bool:
    return _steps(series) in ({-1}, {-5}, {-10})


class Grid:
    def __init__(self, head: list[Row], missing: Collection[str], start: int = 0) -> None:
        """The columns are judged from row `start` on. `missing` are more words for a gap."""
        width = max(map(extent, head))
        self.missing = missing
        self.rows = [(row + [""] * width)[:width] for row in head[: start + 60 + _CELLS_TO_JUDGE // width]]
        sizes = Counter(filled(row) for row in self.rows[start:])
        self.typical = max(sizes, key=lambda size: (size * sizes[size], size))
        wide = [row for row in self.rows[start:] if self.is_wide(row)]
        self.body = wide[1:] or wide
        self.body[10:-30] = []  # the last are the likeliest to be data
        self.columns = [list(column) for column in zip(*self.body)]
        self.types = [self._column_type(column) for column in self.columns]
        self.typed = [j for j, kind in enumerate(self.types) if kind not in (Type.TEXT, Type.GAP)]
        self.numeric = [j for j in self.typed if self.types[j] in _NUMERIC]

    def is_wide(self, row: Row) -> bool:
        return 2 * filled(row) > self.typical

    def type_of(self, cell: str) -> Type:
        return Type.GAP if cell in self.missing else type_of(cell)

    def _column_type(self, column: Row) -> Type:
        if all(map(PLAIN.fullmatch, column[-2:])):
            return Type.NUMBER
        found = [kind for kind in map(self.type_of, column) if kind is not Type.GAP]
        if not found:
            return Type.GAP
        if found.count(Type.QUANTITY) >= max(2, len(found) / 2):
            return Type.QUANTITY
        for kind in (Type.NUMBER, Type.DATE):
            if 2 * found.count(kind) >= len(found) or found[-2:] == [kind, kind]:
                return kind
        return Type.TEXT

    def agrees(self, cell: str, j: int) -> bool:
        kind = self.type_of(cell)
        return kind is self.types[j] or (kind is Type.NUMBER and self.types[j] is Type.QUANTITY)

    def values(self, row: Row) -> int:
        """How many cells are as data would have them: of their column's type, or labels that recur."""
        worded = [j for j, kind in enumerate(self.types) if kind is Type.TEXT and row[j]]
        return sum(self.agrees(row[j], j) for j in self.typed) + sum(self._recurs(row, j) for j in worded)

    def names(self, row: Row) -> int:
        """How many cells are words where numbers or dates belong."""
        return sum(self.type_of(row[j]) is not Type.GAP and not self.agrees(row[j], j) for j in self.typed)

    def fit(self, row: Row) -> float:
        """Above 0 for a row that types as the data do, and down to −1 for a row of names."""
        values, names = self.values(row), self.names(row)
        if not self.typed:
            return (2 * values - filled(row)) / self.typical
        if weight := self.numbered_names(row):
            return -(names + weight * values) / len(self.typed)
        return (values - names) / len(self.typed)

    def _recurs(self, row: Row, j: int) -> bool:
        alike = (other for other in self.body if other[j] == row[j] and other != row)
        return any(not self.typed or any(self.agrees(other[k], k) for k in self.typed) for other in alike)

    def numbered_names(self, row: Row) -> float:
        """How surely a row's numbers are names, from 0 to 1: years, wavelengths, or 0, 1, 2."""
        places = [j for j in self.numeric if PLAIN.fullmatch(row[j])]
        series = [float(row[j]) for j in places]
        if self.are_years(row):
            is_foreign = all(self._is_foreign(row, j) for j in places)
            if is_foreign and _steps(series) in ({1}, {-1}):
                return 1
            is_named = is_foreign or _rises(series) or _falls_evenly(series)
        elif len(series) > 2 and len(self.body) > 2 and (_rises(series) or _rises(series[::-1])):
            is_named = self._is_count(row, series) or all(self._is_foreign(row, j) for j in places)
        else:
            is_named = self._is_count(row, series)
        return _NUMBERED_NAME if is_named else 0

    def are_years(self, row: Row) -> bool:
        """Whether a row's numbers are all years, in columns that hold something else."""
        places = [j for j in self.numeric if self.agrees(row[j], j)]
        if not places or not all(YEAR.fullmatch(row[j]) for j in places):
            return False
        below = [other[j] for other in self.body if other != row for j in places if other[j]]
        return 2 * sum(bool(YEAR.fullmatch(cell)) for cell in below) < len(below)

    def _is_foreign(self, row: Row, j: int) -> bool:
        """Whether a number is ten times larger or smaller than all the others of its column."""
        numerals = filter(None, (parse_number(other[j]) for other in self.body if other != row))
        sizes = [abs(float(plain)) for numeral in numerals for plain in numeral.plain.values()]
        return bool(sizes) and not min(sizes) / 10 <= float(row[j]) <= 10 * max(sizes)

    def _is_count(self, row: Row, series: list[float]) -> bool:
        """Whole numbers in even steps, with a name beside them or fractions under them."""
        steps = _steps(series)
        if len(steps) != 1 or steps == {0}:
            return False
        if not all(row[j].isdigit() for j in self.numeric if self.agrees(row[j], j)):
            return False
        if len(series) > 2 and self.names(row):
            return True
        under = (cell for j in self.numeric[-2:] for cell in self.columns[j] if self.agrees(cell, j))
        from_zero = series[:2] == [0, 1] and self.columns[0][:1] != ["1"]
        return (from_zero or len(series) > 4) and not all(map(str.isdigit, under))
