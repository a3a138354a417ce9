"""A file's first rows, and what each of them seems to be."""

import re
from collections import Counter
from itertools import pairwise

from .numbers import common_unit, is_gap, is_number

Row = list[str]
YEAR = re.compile(r"(19|20)\d\d")
_CELLS_TO_JUDGE = 4000  # enough to see what each column holds


def filled(row: Row) -> int:
    return sum(map(bool, row))


def extent(row: Row) -> int:
    return max((j + 1 for j, cell in enumerate(row) if cell), default=0)


class Grid:
    """The first rows, with what most of them show each column to hold."""

    def __init__(self, head: list[Row]) -> None:
        width = max(map(extent, head))
        self.rows = [(row + [""] * width)[:width] for row in head[: 60 + _CELLS_TO_JUDGE // width]]
        sizes = Counter(filled(row) for row in self.rows)
        self.typical = max(sizes, key=lambda size: (size * sizes[size], size))
        body = [row for row in self.rows if 2 * filled(row) > self.typical]
        body = body[len(body) > 1 :]
        body[10:-30] = []  # the last are the likeliest to be data
        self.columns = [[row[j] for row in body] for j in range(width)]
        self.units = [common_unit(column) for column in self.columns]
        self.numeric = [j for j in range(width) if self._is_numeric(j)]

    def is_amount(self, cell: str, j: int) -> bool:
        return is_number(cell.removesuffix(self.units[j]).rstrip())

    def _is_numeric(self, j: int) -> bool:
        found = [self.is_amount(cell, j) for cell in self.columns[j] if not is_gap(cell)]
        return any(found) and (2 * sum(found) >= len(found) or all(found[-2:]))

    def _is_label(self, cell: str, j: int) -> bool:
        """Text where numbers belong, or a year above numbers that are not years."""
        if YEAR.fullmatch(cell):
            values = [other for other in self.columns[j] if not is_gap(other) and other != cell]
            return 2 * sum(bool(YEAR.fullmatch(other)) for other in values) < len(values)
        return not is_gap(cell) and not self.is_amount(cell, j)

    def amounts(self, row: Row) -> list[str]:
        return [row[j] for j in self.numeric if self.is_amount(row[j], j) and not self._is_label(row[j], j)]

    def has_values(self, row: Row) -> bool:
        """Whether a row has numbers, or a label that rows with numbers have too."""
        worded = [j for j, cell in enumerate(row) if cell and j not in self.numeric]
        alike = (other for other in self.rows if any(other[j] == row[j] for j in worded))
        return bool(self.amounts(row)) or any(map(self.amounts, alike))

    def is_data(self, row: Row) -> bool:
        amounts = self.amounts(row)
        labels = sum(self._is_label(row[j], j) for j in self.numeric)
        texts = sum(not is_gap(row[j]) and not self.is_amount(row[j], j) for j in self.numeric)
        return len(amounts) > labels or (len(amounts) == labels > 0 and not texts)

    def is_numbered_header(self, row: Row) -> bool:
        """Names that are numbers: 0, 1, 2 as pandas writes them, or a series after a label."""
        amounts = [cell for cell in row if is_number(cell)]
        if self._is_scale(row):
            return True
        if len(amounts) < 2 or not all(cell.isdigit() for cell in amounts):
            return False
        values = list(map(int, amounts))
        fractions = any(not c.isdigit() for j in self.numeric[-2:] for c in self.columns[j] if c)
        labelled = any(self._is_label(row[j], j) for j in self.numeric)
        steady = len(values) > 2 and len({b - a for a, b in pairwise(values)} - {0}) == 1
        from_zero = values == list(range(len(values))) and fractions and not self._counts_from(row)
        return from_zero or (steady and (labelled or (fractions and len(values) > 4)))

    def _is_scale(self, row: Row) -> bool:
        """Wavelengths or times over their readings: a rising or falling series, far above them all."""
        try:
            values = [float(row[j]) for j in self.numeric]
            largest = max(abs(float(cell)) for j in self.numeric for cell in self.columns[j] if cell)
        except ValueError:
            return False
        ordered = len({b > a for a, b in pairwise(values)}) == 1 and len(set(values)) == len(values)
        return len(values) > 2 and ordered and min(values) > 20 * largest and len(self.rows) > 3

    def _counts_from(self, row: Row) -> bool:
        return row[0] == "0" and self.columns[0][:1] == ["1"]
