"""From the rows of a header to one distinct name for each column."""

import re
import unicodedata
from collections import Counter

from ..errors import InputError
from ..wording import quote
from .cells import Row, extent, filled, is_rule, is_units
from .facts import Fact, Kind
from .grid import Grid
from .numbers import is_number
from .words import COMMENT_MARKS

_SPLIT_THOUSANDS = re.compile(r"(?<![^,])\W?[1-9]\d{0,2},\d{3}(?:\.\d+)?(?![^,])")


def find_names(
    grid: Grid, header: list[int], start: int, like_r: bool, facts: list[Fact]
) -> tuple[list[str], int]:
    """The names, and the number of the row that gave them (0 for none)."""
    data = [row for row in grid.rows[start:] if filled(row)]
    extents = Counter(map(extent, data))
    width = max(extents, key=extents.__getitem__, default=0)
    if not header:
        facts.append(Fact(Kind.NO_HEADER))
        widest = max((size for size in extents if 20 * extents[size] >= extents[width]), default=1)
        return [f"column_{j + 1}" for j in range(widest)], 0
    rows = {i + 1: uncommented(grid.rows[i], width) for i in header}
    main = max(rows, key=lambda number: len(set(rows[number]) - {""}))
    names = _merged(rows, main, facts)
    if width > len(names):
        names = _widened(names, grid, [row for row in data if grid.is_wide(row)], width, like_r, facts)
    return distinct_names(names, facts), main


def uncommented(row: Row, width: int) -> Row:
    """In `# a b y`, above three columns, the mark is no name."""
    return [*row[1:], ""] if row[0] in COMMENT_MARKS and extent(row) > width else row


def _merged(rows: dict[int, Row], main: int, facts: list[Fact]) -> list[str]:
    """The main row's names if they tell the columns apart, else those of all the rows."""
    names = rows[main][: max(map(extent, rows.values()))]
    if len(rows) == 1:
        return names
    needed = names
    if any(is_units(row) or is_rule(row) for number, row in rows.items() if number != main):
        needed = [name for j, name in enumerate(names) if any(row[j] for row in rows.values())]
    if all(needed) and len(set(needed)) == len(needed):
        facts.append(Fact(Kind.HEADER_PICKED, rows=[main]))
        return names
    facts.append(Fact(Kind.HEADER_JOINED, rows=list(rows)))
    return _joined(list(rows.values()))[: len(names)]


def _joined(rows: list[Row]) -> list[str]:
    """A group's name spans the empty cells to its right, wherever a name stands under them."""
    spanned = [list(row) for row in rows]
    for row in spanned[:-1]:
        for j in range(1, len(row)):
            if not row[j] and rows[-1][j]:
                row[j] = row[j - 1]
    return [" ".join(dict.fromkeys(filter(None, parts))) for parts in zip(*spanned)]


def _widened(
    names: list[str], grid: Grid, data: list[Row], width: int, like_r: bool, facts: list[Fact]
) -> list[str]:
    """Names for rows that are longer than the header. The first column may lack one, or the last."""
    firsts = [row[0] for row in data]
    is_counted = firsts == [str(i + 1) for i in range(len(firsts))]
    ends_in_numbers = width - 1 in grid.numeric
    if ends_in_numbers and not like_r:
        _refuse_split_numbers(data, len(names), is_counted)
        if any(extent(row) == len(names) for row in data):  # the header is right, and the others too long
            return names
    are_names = len(set(firsts)) == len(firsts) and all(c.isdigit() or not is_number(c) for c in firsts)
    are_likely = like_r or ends_in_numbers or is_counted or 0 not in grid.numeric
    if width == len(names) + 1 and names[0] and are_names and are_likely:
        facts.append(Fact(Kind.ROW_NAMES))
        return ["row names", *names]
    return names + [""] * (width - len(names))


def _refuse_split_numbers(data: list[Row], width: int, is_counted: bool) -> None:
    """Where most rows hold an unquoted 1,150, its halves would pass for two columns."""
    long = [row for row in data if extent(row) > width]
    splits = [_SPLIT_THOUSANDS.search(",".join(row[1:] if is_counted else row)) for row in long]
    if splits and splits[0] and all(splits):
        raise InputError(
            f"Most rows have more cells than the header has names. If {quote(splits[0][0])} is one "
            "number, put quotes around such numbers. If not, name every column."
        )


def tidy_names(names: list[str]) -> list[str]:
    """Names that are all different and none blank."""
    given = [unicodedata.normalize("NFC", name.strip()) for name in names]
    taken = set(given)
    tidy: dict[str, None] = {}
    for j, name in enumerate(given):
        stem = name or f"unnamed {j + 1}"
        unique, copy = stem, 1
        while unique in tidy or (unique != name and unique in taken):
            copy += 1
            unique = f"{stem} ({copy})"
        tidy[unique] = None
    return list(tidy)


def fresh_name(name: str, taken: list[str]) -> str:
    return tidy_names([*taken, name])[-1]


def distinct_names(names: list[str], facts: list[Fact]) -> list[str]:
    """`tidy_names`, with a fact for each name that repeats."""
    tidy = tidy_names(names)
    for name, unique in zip(names, tidy):
        if name.strip() and unique != unicodedata.normalize("NFC", name.strip()):
            facts.append(Fact(Kind.RENAMED, unique, found=[name.strip()]))
    return tidy
