"""Text that is set apart with spaces, where only its place may say which column a cell is in."""

import re
from collections import Counter

from .cells import Row
from .numbers import is_number
from .words import COMMENT_MARKS, PROSE

Span = tuple[int, int]
_WORD, _PHRASE = re.compile(r"\S+"), re.compile(r"\S+(?: \S+)*")
_COMMENT = re.compile(rf"\s*(?:{'|'.join(COMMENT_MARKS)})+(?!\S)")


def find_columns(lines: list[str]) -> list[Span]:
    """Where the columns lie, if the usual rows of these lines keep them apart with padding."""
    rows = [line.rstrip() for line in lines if not _COMMENT.match(line) and any(map(is_number, line.split()))]
    if not any("  " in row for row in rows) or any('"' in row or "\t" in row for row in rows):
        return []
    sizes = Counter(len(row.split()) for row in rows)
    usual = max(sizes, key=lambda size: (sizes[size], size))
    rows = [row for row in rows if len(row.split()) == usual]
    width = max(map(len, rows))
    places = zip(*(row.ljust(width) for row in rows))
    ink = "".join("x" if "".join(place).strip() else " " for place in places)
    spans = [word.span() for word in _WORD.finditer(ink)]
    return spans if len(spans) == usual > 1 else []


def cells_of(line: str, columns: list[Span]) -> Row:
    """A line with too few words has gaps, and one with too many has cells that hold spaces."""
    if comment := _COMMENT.match(line):
        return _comment_cells(line, comment.end(), columns)
    words = line.split()
    if len(words) == len(columns):
        return words
    if len(words) < len(columns):
        return _placed(list(_WORD.finditer(line)), columns) or words
    phrases = list(_PHRASE.finditer(line))
    if len(phrases) < max(2, len(columns) - 1):
        return words
    return _placed(phrases, columns) or words


def _comment_cells(line: str, start: int, columns: list[Span]) -> Row:
    """Names, if the comment has one for each column or sets them over their columns. Else one cell."""
    phrases = list(_PHRASE.finditer(line, start))
    words = line[start:].split()
    if len(phrases) == len(columns):
        return [phrase[0] for phrase in phrases]
    if 2 * len(phrases) > len(columns) and len(phrases) > 1 and (cells := _placed(phrases, columns)):
        return cells
    if len(words) == len(columns) and not PROSE.search(line):
        return words
    return [" ".join(line.split())]


def _placed(parts: list[re.Match[str]], columns: list[Span]) -> Row | None:
    """Each part in its nearest column, or None if two would share one."""
    cells = [""] * len(columns)
    for part in parts:
        apart = [max(start - part.end(), part.start() - end) for start, end in columns]
        place = apart.index(min(apart))
        if cells[place]:
            return None
        cells[place] = part[0]
    return cells
