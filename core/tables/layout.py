"""Finding the table in a file's first rows: titles above it, its header, where its data start."""

import re
from dataclasses import dataclass

from ..errors import InputError
from .facts import Fact, TitleSkipped
from .grid import YEAR, Grid, Row, extent, filled
from .naming import find_names
from .numbers import is_gap, is_number

_UNIT = re.compile(
    r"[(\[].*[)\]]|.*[/%°²³$€].*|[kmcµ]?[gmslhwv]|usd|eur|krw|min|deg ?[cf]?|years?|days?|units?|count", re.I
)


@dataclass(frozen=True)
class Layout:
    names: list[str]
    start: int  # rows before the data
    header: list[Row]  # to be recognised if it comes again
    header_row: int
    numeric: list[int]
    facts: list[Fact]


def find_layout(head: list[Row], header_row: int | None, like_r: bool) -> Layout:
    """`like_r` says that the rows are spaced or quoted as R writes them."""
    if not any(map(filled, head)):
        raise InputError("The file is empty.")
    grid = Grid(head)
    if header_row is None:
        header, start = _find_header(grid)
    elif header_row > len(head) or (header_row and not filled(head[header_row - 1])):
        raise InputError(f"Row {header_row} is empty, so it cannot be the header.")
    else:
        grid = Grid(head[max(header_row - 1, 0) :])
        grid.rows[:0] = head[: max(header_row - 1, 0)]
        header, start = [header_row - 1] * bool(header_row), header_row
    facts: list[Fact] = []
    if above := [row for row in head[: min([*header, start])] if filled(row)]:
        first = next(filter(None, above[0]))
        facts.append(TitleSkipped(len(above), first))
    names, main = find_names(grid, header, start, like_r, facts)
    return Layout(names, start, [head[i] for i in header], main, grid.numeric, facts)


def _find_header(grid: Grid) -> tuple[list[int], int]:
    """The rows of the header, and the first row of data."""
    rows = grid.rows
    used = [i for i, row in enumerate(rows) if filled(row)]
    wide = [i for i in used if 2 * filled(rows[i]) > grid.typical]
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


def _is_full(grid: Grid, i: int) -> bool:
    """Whether a row with numbers is surely data, and not a label with its value."""
    row = grid.rows[i]
    mislabelled = 0 in grid.numeric and not is_gap(row[0]) and not grid.is_amount(row[0], 0)
    cut_off = i + 1 < len(grid.rows) and not filled(grid.rows[i + 1]) and extent(row) == 2
    return filled(row) >= grid.typical and not mislabelled and not cut_off


def _joins(grid: Grid, i: int) -> bool:
    """Whether the row above a header belongs to it: a title or a `label, value` pair does not."""
    row = grid.rows[i]
    if grid.typical <= 2:
        return filled(row) == 2 and _is_units(grid.rows[i + 1])
    figures = any(is_number(cell) and not YEAR.fullmatch(cell) for cell in row)  # as a logger's details
    return (extent(row) > 2 or not row[0]) and not figures


def _hangs_below(grid: Grid, row: Row) -> bool:
    """Whether the row under a header belongs to it: units, a rule of dashes, or the names in a group."""
    names = sum(not is_gap(row[j]) for j in grid.numeric)
    return not grid.amounts(row) and (_is_rule(row) or names > 1 or _is_units(row))


def _is_rule(row: Row) -> bool:
    return not "".join(row).strip("-–—=:+")


def _is_units(row: Row) -> bool:
    return any(_UNIT.fullmatch(cell) for cell in row) and max(map(len, row)) < 20
