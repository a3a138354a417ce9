"""Finding the table in a file's first rows: titles above it, its header, where its data start."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from ..errors import InputError
from ..options.groups import ReaderOptions
from .cells import BOUND, Row, Type, extent, filled, is_rule, is_units
from .delimited import Text
from .facts import Fact, Kind
from .grid import YEAR, Grid
from .naming import find_names, uncommented
from .numbers import is_number
from .words import COMMENT_MARKS, PROSE

_MOST_DETAILS = 20


@dataclass(frozen=True)
class Layout:
    names: list[str]
    start: int  # rows before the data
    header: list[Row]  # to be recognised if it comes again
    header_row: int
    columns: list[Row]  # the first cells under each name
    types: list[Type]  # as those show them
    numeric: list[int]


def find_layout(text: Text, options: ReaderOptions, facts: list[Fact]) -> Layout:
    head, given = text.head, options.header_row
    if not any(map(filled, head)):
        raise InputError("The file is empty.")
    if given and not any(map(filled, head[given - 1 : given])):
        raise InputError(f"Row {given} is empty, so it cannot be the header.")
    if given:
        grid = Grid(head, options.missing, given - 1)
        header, start = [given - 1], given
    else:
        grid = Grid(head, options.missing)
        header, start = _find_header(grid, text.name == "space") if given is None else ([], 0)
    if above := [i for i in range(min([*header, start])) if filled(head[i])]:
        first_cell = next(filter(None, head[above[0]]))
        facts.append(Fact(Kind.TITLE, rows=[i + 1 for i in above], found=[first_cell]))
    names, header_row = find_names(grid, header, start, text.like_r, facts)
    columns = [cells for _, *cells in zip_longest(names, *head[start:], fillvalue="")][: len(names)]
    numeric = [j for j in grid.numeric if j < len(names)]
    return Layout(names, start, [head[i] for i in header], header_row, columns, grid.types, numeric)


def _find_header(grid: Grid, is_spaced: bool) -> tuple[list[int], int]:
    """The rows of the header, and the first row of data.

    A header scores by how unlike the columns it types, and by how well the rows under it fit them.
    """
    fits = _opening_rows(grid, is_spaced)

    def score(header: int) -> float:
        return round(sum(fit for i, fit in fits.items() if i > header) - fits[header], 9)

    candidates = [i for i, fit in fits.items() if fit <= 0 and _has_names(grid, grid.rows[i])]
    if not candidates:
        return [], min(fits, default=len(grid.rows))
    first = last = max(candidates, key=score)
    while first > 0 and _belongs_above(grid, first - 1, is_spaced):
        first -= 1
    while last + 1 < len(grid.rows) and _belongs_below(grid, last + 1):
        last += 1
    return list(range(first, last + 1)), last + 1


def _opening_rows(grid: Grid, is_spaced: bool) -> dict[int, float]:
    """The fit of each row that could be a header or data, up to the first that is surely data."""
    fits = {}
    for i, row in enumerate(grid.rows):
        if not grid.is_wide(row) or is_rule(row) or _is_sentence(grid, row, is_spaced):
            continue
        fits[i] = grid.fit(row)
        if not grid.typed or (fits[i] > 0 and _is_whole_row(grid, i)):
            break
    return fits


def _has_names(grid: Grid, row: Row) -> bool:
    are_classes = any(map(BOUND.fullmatch, row)) and not grid.values(row)  # such as the ages <5 and >65
    return bool(not grid.typed or grid.names(row) or grid.numbered_names(row) or are_classes)


def _is_whole_row(grid: Grid, i: int) -> bool:
    """Whether a row with numbers is a row of the table, and not a label with its value."""
    row = grid.rows[i]
    is_mislabelled = 0 in grid.numeric and grid.type_of(row[0]) is Type.TEXT
    return filled(row) >= grid.typical and not is_mislabelled and not _is_detail(grid, i)


def _is_detail(grid: Grid, i: int) -> bool:
    """Whether a row is one of a few `label, value` pairs that a blank row sets apart from a header."""
    if extent(grid.rows[i]) != 2 or grid.type_of(grid.rows[i][0]) is not Type.TEXT:
        return False
    following = pairwise(grid.rows[i + 1 : i + _MOST_DETAILS])
    return any(not filled(row) and grid.is_wide(below) and grid.names(below) for row, below in following)


def _is_sentence(grid: Grid, row: Row, is_spaced: bool) -> bool:
    """Whether a row is prose that the separator happened to split."""
    if not is_spaced:
        return row[0].startswith("#") and not row[0].startswith("# of") and bool(PROSE.search(row[0]))
    if grid.values(row) > grid.names(row) and not row[0].startswith(COMMENT_MARKS):
        return False
    width = Counter(map(extent, grid.body[-5:])).most_common(1)[0][0]
    words = extent(uncommented(row, width))
    if row[0].startswith(COMMENT_MARKS):
        return words != width or bool(PROSE.search(" ".join(row)))
    return words > max(map(extent, grid.body[-30:])) or (words > width and bool(PROSE.search(" ".join(row))))


def _belongs_above(grid: Grid, i: int, is_spaced: bool) -> bool:
    """Whether the row above a header is part of it: a title or a `label, value` pair is not."""
    row = grid.rows[i]
    if not filled(row) or not grid.typed or grid.fit(row) > 0 or _is_sentence(grid, row, is_spaced):
        return False
    if grid.typical <= 2:
        return filled(row) == 2 and is_units(grid.rows[i + 1])
    has_figures = any(is_number(cell) and not YEAR.fullmatch(cell) for cell in row)  # a logger's details
    return (extent(row) > 2 or not row[0]) and not has_figures


def _belongs_below(grid: Grid, i: int) -> bool:
    """Whether the row under a header is part of it: units, a rule, or the names in a group."""
    row, above = grid.rows[i], grid.rows[i - 1]
    if not filled(row):
        return False
    if grid.are_years(row):
        groups = [above[j] for j in grid.numeric]
        return len(set(groups) - {""}) < len(groups) and grid.fit(row) < 0
    if not grid.typed:
        return is_rule(row)
    return not grid.values(row) and (is_rule(row) or grid.names(row) > 1 or is_units(row))
