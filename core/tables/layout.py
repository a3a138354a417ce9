"""Finding the table in a file's first rows: titles above it, its header, where its data start."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from ..errors import InputError
from ..wording import count, quote
from .numbers import common_unit, is_gap, is_number

Row = list[str]
_YEAR = re.compile(r"(19|20)\d\d")
_UNIT = re.compile(
    r"[(\[].*[)\]]|.*[/%°²³$€].*|[kmcµ]?[gmslhwv]|usd|eur|krw|min|deg ?[cf]?|years?|days?|units?|count", re.I
)
_ROWS_TO_JUDGE = 4000  # cells, roughly; enough to see what each column holds


@dataclass(frozen=True)
class Layout:
    names: list[str]
    start: int  # rows before the data
    header: list[Row]  # to be recognised if it comes again
    header_row: int
    numeric: list[int]
    notes: list[str]


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _extent(row: Row) -> int:
    return max((j + 1 for j, cell in enumerate(row) if cell), default=0)


class _Grid:
    """The first rows, with what most of them show each column to hold."""

    def __init__(self, head: list[Row]) -> None:
        width = max(map(_extent, head))
        self.rows = [(row + [""] * width)[:width] for row in head[: 60 + _ROWS_TO_JUDGE // width]]
        sizes = Counter(_filled(row) for row in self.rows)
        self.typical = max(sizes, key=lambda size: (size * sizes[size], size))
        body = [row for row in self.rows if 2 * _filled(row) > self.typical]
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
        if _YEAR.fullmatch(cell):
            values = [other for other in self.columns[j] if not is_gap(other) and other != cell]
            return 2 * sum(bool(_YEAR.fullmatch(other)) for other in values) < len(values)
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


def find_layout(head: list[Row], header_row: int | None, like_r: bool) -> Layout:
    """`like_r` says that the rows are spaced or quoted as R writes them."""
    if not any(map(_filled, head)):
        raise InputError("The file is empty.")
    grid = _Grid(head)
    if header_row is None:
        header, start = _find_header(grid)
    elif header_row > len(head) or (header_row and not _filled(head[header_row - 1])):
        raise InputError(f"Row {header_row} is empty, so it cannot be the header.")
    else:
        grid = _Grid(head[max(header_row - 1, 0) :])
        grid.rows[:0] = head[: max(header_row - 1, 0)]
        header, start = [header_row - 1] * bool(header_row), header_row
    notes = []
    if above := [row for row in head[: min([*header, start])] if _filled(row)]:
        first = next(filter(None, above[0]))
        notes.append(f"Skipped {count(len(above), 'row')} above the table, from {quote(first)}.")
    names, main = _names(grid, header, start, like_r, notes)
    return Layout(names, start, [head[i] for i in header], main, grid.numeric, notes)


def _find_header(grid: _Grid) -> tuple[list[int], int]:
    """The rows of the header, and the first row of data."""
    rows = grid.rows
    used = [i for i, row in enumerate(rows) if _filled(row)]
    wide = [i for i in used if 2 * _filled(rows[i]) > grid.typical]
    if not grid.numeric or grid.is_numbered_header(rows[wide[0]]):
        return wide[:1], wide[0] + 1
    # The search ends at the first row that is surely data.
    settled = next((i for i in used if _is_full(grid, i) and grid.is_data(rows[i])), len(rows))
    data = {i for i in used if i <= settled and grid.is_data(rows[i])}
    settled = max(data, default=settled)
    # A header is wide and has labels where numbers belong. "Year: 2024" above it is not data.
    above = [i for i in wide if i < settled and i not in data and not _is_rule(rows[i])]
    candidates = [i for i in above if not all(is_gap(rows[i][j]) for j in grid.numeric)]
    # Under a row of nothing but names, one with some values is data with a bad cell.
    candidates = [i for i in candidates if not grid.has_values(rows[i])] or candidates
    if not candidates:
        return [], min(wide[0], settled)
    block = [max(candidates)]
    while block[0] - 1 in used and block[0] - 1 not in data and _joins(grid, block[0] - 1):
        block.insert(0, block[0] - 1)
    while block[-1] + 1 in used and _hangs_below(grid, rows[block[-1] + 1]):
        block.append(block[-1] + 1)
    return block, block[-1] + 1


def _is_full(grid: _Grid, i: int) -> bool:
    """Whether a row with numbers is surely data, and not a label with its value."""
    row = grid.rows[i]
    mislabelled = 0 in grid.numeric and not is_gap(row[0]) and not grid.is_amount(row[0], 0)
    cut_off = i + 1 < len(grid.rows) and not _filled(grid.rows[i + 1]) and _extent(row) == 2
    return _filled(row) >= grid.typical and not mislabelled and not cut_off


def _joins(grid: _Grid, i: int) -> bool:
    """Whether the row above a header belongs to it: a title or a `label, value` pair does not."""
    row = grid.rows[i]
    if grid.typical <= 2:
        return _filled(row) == 2 and _is_units(grid.rows[i + 1])
    figures = any(is_number(cell) and not _YEAR.fullmatch(cell) for cell in row)  # as a logger's details
    return (_extent(row) > 2 or not row[0]) and not figures


def _hangs_below(grid: _Grid, row: Row) -> bool:
    """Whether the row under a header belongs to it: units, a rule of dashes, or the names in a group."""
    names = sum(not is_gap(row[j]) for j in grid.numeric)
    return not grid.amounts(row) and (_is_rule(row) or names > 1 or _is_units(row))


def _is_rule(row: Row) -> bool:
    return not "".join(row).strip("-–—=:+")


def _is_units(row: Row) -> bool:
    return any(_UNIT.fullmatch(cell) for cell in row) and max(map(len, row)) < 20


def _names(
    grid: _Grid, header: list[int], start: int, like_r: bool, notes: list[str]
) -> tuple[list[str], int]:
    """The names, and the number of the row that gave them (0 for none)."""
    extents = Counter(_extent(row) for row in grid.rows[start:] if _filled(row))
    width = extents.most_common(1)[0][0] if extents else 0
    if not header:
        notes.append("Found no header, so the columns are named by their place.")
        return [
            f"column_{j + 1}" for j in range(max(e for e in extents if 20 * extents[e] >= extents[width]))
        ], 0
    rows = [_uncommented(grid.rows[i], width) for i in header]
    main = max(range(len(rows)), key=lambda i: len(set(rows[i]) - {""}))
    names = rows[main][: max(map(_extent, rows))]
    named = [name for j, name in enumerate(names) if any(row[j] for row in rows)]
    if len(rows) > 1 and (not all(named) or len(set(named)) < len(named)):
        names = _joined(rows)[: len(names)]
        notes.append(f"Joined rows {header[0] + 1} to {header[-1] + 1} into the column names.")
    elif len(rows) > 1:
        notes.append(f"Took the names from row {header[main] + 1}, and skipped its units or groups.")
    if (
        width == len(names) + 1
        and names[0]
        and _has_row_names(grid, start, like_r or width - 1 in grid.numeric)
    ):
        notes.append("The header is one cell short, so the first column holds row names, as in R.")
        names = ["row names", *names]
    return tidy_names(names + [""] * (width - len(names)), notes), header[main] + 1


def _uncommented(row: Row, width: int) -> Row:
    """In `# a b y`, above three columns, the mark is no name."""
    return [*row[1:], ""] if row[0] in ("#", "%", "//") and _extent(row) > width else row


def _has_row_names(grid: _Grid, start: int, likely: bool) -> bool:
    """Whether the column without a name is the first. It could also be a last one, of remarks."""
    firsts = [row[0] for row in grid.rows[start:] if _filled(row)]
    if len(set(firsts)) < len(firsts) or any(is_number(c) and not c.isdigit() for c in firsts):
        return False
    return likely or 0 not in grid.numeric or firsts == [str(i + 1) for i in range(len(firsts))]


def _joined(rows: list[Row]) -> list[str]:
    """A group's name spans the empty cells to its right, wherever a name stands under them."""
    spread = [list(row) for row in rows]
    for row in spread[:-1]:
        for j in range(1, len(row)):
            row[j] = row[j] or (row[j - 1] if rows[-1][j] else "")
    return [" ".join(dict.fromkeys(filter(None, parts))) for parts in zip(*spread)]


def tidy_names(names: list[str], notes: list[str]) -> list[str]:
    """Names that are all different and none blank."""
    given = [unicodedata.normalize("NFC", name.strip()) for name in names]
    tidy: dict[str, None] = {}
    for j, name in enumerate(given):
        unique, copy = name or f"unnamed {j + 1}", 1
        while unique in tidy or (unique != name and unique in given):
            copy += 1
            unique = f"{name} ({copy})"
        if name and copy > 1:
            notes.append(f"The name {quote(name)} repeats, so column {j + 1} is {quote(unique)}.")
        tidy[unique] = None
    return list(tidy)
