"""Text that is lined up with spaces, where only its place says which column a cell is in."""

import re
from collections import Counter

from .numbers import is_number

Span = tuple[int, int]
_WORD, _PHRASE = re.compile(r"\S+"), re.compile(r"\S+(?: \S+)*")


def find_columns(lines: list[str]) -> list[Span]:
    """Where the columns lie, if the usual rows of these lines keep them apart with padding."""
    rows = [line.rstrip() for line in lines if any(map(is_number, line.split()))]
    if not any("  " in row for row in rows) or any('"' in row or "\t" in row for row in rows):
        return []
    sizes = Counter(len(row.split()) for row in rows)
    usual = max(sizes, key=lambda size: (sizes[size], size))
    rows = [row for row in rows if len(row.split()) == usual]
    ink = "".join(
        "x" if any(row[i : i + 1].strip() for row in rows) else " " for i in range(len(rows[-1]) + 40)
    )
    spans = [word.span() for word in _WORD.finditer(ink)]
    return spans if len(spans) == usual > 1 else []


def cells_of(line: str, columns: list[Span]) -> list[str]:
    """A line with too few words has gaps, and one with too many has cells that hold spaces."""
    words = line.split()
    if len(words) == len(columns):
        return words
    cells = [""] * len(columns)
    parts = list((_WORD if len(words) < len(columns) else _PHRASE).finditer(line))
    for part in parts:
        apart = [max(start - part.end(), part.start() - end) for start, end in columns]
        place = apart.index(min(apart))
        if cells[place] or len(words) > len(columns) > len(parts) + 1:
            return words
        cells[place] = part[0]
    return cells if len(parts) > 1 or len(words) < len(columns) else words
