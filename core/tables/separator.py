"""Splitting lines into cells. Each separator is tried, and the one that types them best wins."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ..errors import InputError
from .cells import Row, Type, spread, type_of

# Each is less likely than the next to stand inside a cell, and wins a tie with it.
_MARKS = "\t;|, "
_COLUMNS_TO_JUDGE = 16
_TEXT_SCORE = 0.1  # any split gives text, so it shows little
_HEADER_FACTOR = 2


def split(lines: Iterable[str], mark: str) -> Iterator[tuple[Row, int]]:
    """Each row's cells, and how many lines have been read by its end."""
    if mark == " ":
        lines = [line.replace("\t", " ").strip(" \r\n") + "\n" for line in lines]
    records = csv.reader(lines, delimiter=mark, skipinitialspace=True)
    try:
        for row in records:
            yield list(map(str.strip, row)), records.line_num
    except csv.Error:
        raise InputError("A cell is over the limit of 131,072 characters. Is a quote left open?") from None


def choose_separator(lines: list[str]) -> str:
    sample = "".join(lines)
    marks = [mark for mark in _MARKS if mark in sample] or [","]
    if len(marks) == 1:
        return marks[0]
    return max(marks, key=lambda mark: _score(lines, mark))


def _score(lines: list[str], mark: str) -> float:
    """The score of the best table that this mark makes, out of rows of one width."""
    tables = defaultdict(list)
    trimmed = (line.strip(" \r\n") + "\n" for line in lines)
    try:
        for row in csv.reader(trimmed, delimiter=mark, skipinitialspace=True):
            if len(row) > 1:
                tables[len(row)].append([cell.strip() for cell in spread(row, _COLUMNS_TO_JUDGE)])
    except csv.Error:
        return 0
    stronger = _MARKS[: _MARKS.index(mark)]
    return max((_table_score(rows, stronger) for rows in tables.values()), default=0)


def _table_score(rows: list[Row], stronger: str) -> float:
    """About one for each row of numbers or dates. A row of names above them counts for much."""
    scores = [_row_score(row, stronger) for row in rows]
    has_header = 0 < scores[0] <= 1.01 * _TEXT_SCORE < scores[-1]
    total = sum(scores) * _HEADER_FACTOR if has_header else sum(scores)
    return round(total, 6)


def _row_score(row: Row, stronger: str) -> float:
    scores = [_cell_score(cell, stronger) for cell in row if cell]
    return sum(scores) / max(len(scores), 1)


def _cell_score(cell: str, stronger: str) -> float:
    if type_of(cell) is not Type.TEXT:
        return 1
    is_torn = any(mark in cell for mark in stronger)  # as `5;10` is, from `1,5;10`
    return 0 if is_torn else _TEXT_SCORE
