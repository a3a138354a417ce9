"""From the rows of a header to one distinct name for each column."""

import unicodedata
from collections import Counter

from .facts import Fact, HeaderJoined, HeaderPicked, NoHeader, Renamed, RowNames
from .grid import Grid, Row, extent, filled
from .numbers import is_number


def find_names(
    grid: Grid, header: list[int], start: int, like_r: bool, facts: list[Fact]
) -> tuple[list[str], int]:
    """The names, and the number of the row that gave them (0 for none)."""
    extents = Counter(extent(row) for row in grid.rows[start:] if filled(row))
    width = extents.most_common(1)[0][0] if extents else 0
    if not header:
        facts.append(NoHeader())
        return [
            f"column_{j + 1}" for j in range(max(e for e in extents if 20 * extents[e] >= extents[width]))
        ], 0
    rows = [_uncommented(grid.rows[i], width) for i in header]
    main = max(range(len(rows)), key=lambda i: len(set(rows[i]) - {""}))
    names = rows[main][: max(map(extent, rows))]
    named = [name for j, name in enumerate(names) if any(row[j] for row in rows)]
    if len(rows) > 1 and (not all(named) or len(set(named)) < len(named)):
        names = _joined(rows)[: len(names)]
        facts.append(HeaderJoined(header[0] + 1, header[-1] + 1))
    elif len(rows) > 1:
        facts.append(HeaderPicked(header[main] + 1))
    if (
        width == len(names) + 1
        and names[0]
        and _has_row_names(grid, start, like_r or width - 1 in grid.numeric)
    ):
        facts.append(RowNames())
        names = ["row names", *names]
    return distinct_names(names + [""] * (width - len(names)), facts), header[main] + 1


def _uncommented(row: Row, width: int) -> Row:
    """In `# a b y`, above three columns, the mark is no name."""
    return [*row[1:], ""] if row[0] in ("#", "%", "//") and extent(row) > width else row


def _has_row_names(grid: Grid, start: int, likely: bool) -> bool:
    """Whether the column without a name is the first. It could also be a last one, of remarks."""
    firsts = [row[0] for row in grid.rows[start:] if filled(row)]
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


def tidy_names(names: list[str]) -> list[str]:
    """Names that are all different and none blank."""
    return distinct_names(names, [])


def distinct_names(names: list[str], facts: list[Fact]) -> list[str]:
    """Names that are all different and none blank."""
    given = [unicodedata.normalize("NFC", name.strip()) for name in names]
    tidy: dict[str, None] = {}
    for j, name in enumerate(given):
        unique, copy = name or f"unnamed {j + 1}", 1
        while unique in tidy or (unique != name and unique in given):
            copy += 1
            unique = f"{name} ({copy})"
        if name and copy > 1:
            facts.append(Renamed(name, j + 1, unique))
        tidy[unique] = None
    return list(tidy)
