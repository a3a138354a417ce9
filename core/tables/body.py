"""The rows under a header, each column as numbers or as trimmed text.

pandas types the plain columns, gap marks and all, which is fast. It does not say how a cell was
written, so the few lines where that matters are looked up.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from ..options.groups import DECIMALS
from .cells import PADDED, PLAIN, Row, Type, spread
from .decimals import Evidence
from .delimited import Text
from .layout import Layout
from .separator import split
from .words import USUAL_GAPS, is_gap_word

_LINES_TO_SEARCH = 2000


@dataclass(frozen=True, eq=False)
class Body:
    cells: pd.DataFrame  # with columns to spare, for rows that are too long
    text: Text
    start: int  # rows above the cells
    parsed: list[int]  # the columns of numbers whose gap marks pandas has read

    def gap_marks(self, rows: pd.Index) -> list[set[str]]:
        """For each of these rows, the marks such as NA that stood where its numbers are missing."""
        if not self.parsed:
            return [set()] * len(rows)
        lines = list(self.text.lines_at(self.text.offsets_after(self.start)[rows - self.start - 1]))
        marks = {line: self._marks_in(line) for line in set(lines)}
        return [marks[line] for line in lines]

    def all_gap_marks(self, rows: pd.Index) -> set[str]:
        has_gaps = self.cells[self.parsed].isna().to_numpy().any(axis=1)
        searched = spread(self.cells.index[has_gaps].intersection(rows), _LINES_TO_SEARCH)
        return set().union(*self.gap_marks(searched))

    def _marks_in(self, line: str) -> set[str]:
        row, _ = next(split([line], self.text.separator))
        return {row[j] for j in self.parsed if j < len(row) and row[j] and is_gap_word(row[j])}


def read_body(text: Text, layout: Layout, evidence: Evidence) -> Body:
    worded = {j for j, cells in enumerate(layout.columns) if _would_be_misread(cells, evidence)}
    plain = {j for j in range(len(layout.names)) if j not in worded and _is_plain(layout, j, evidence)}
    cells = _parse(text, layout, evidence, worded, plain)
    if retried := _misparsed(cells, text, layout, plain, evidence):
        plain -= retried
        cells = _parse(text, layout, evidence, worded | retried, plain)
    for j in cells.select_dtypes("str"):
        cells[j] = trimmed(cells[j])
    parsed = [j for j, column in cells.items() if j in plain and _has_numbers_and_gaps(column)]
    return Body(cells, text, layout.start, parsed)


def read_words(text: Text, layout: Layout, evidence: Evidence) -> Body:
    """Every column as text."""
    cells = _parse(text, layout, evidence, set(range(len(layout.names))), set())
    for j in cells.select_dtypes("str"):
        cells[j] = trimmed(cells[j])
    return Body(cells, text, layout.start, [])


def _has_numbers_and_gaps(column: pd.Series) -> bool:
    return column.dtype.kind == "f" and 0 < int(np.isnan(column.to_numpy()).sum()) < len(column)


def trimmed(cells: pd.Series) -> pd.Series:
    """Text without the spaces around it, and with a gap where nothing else is left."""
    stripped = cells.str.strip()
    is_empty = stripped == ""
    return stripped.mask(is_empty) if is_empty.any() else stripped


def _would_be_misread(cells: Row, evidence: Evidence) -> bool:
    """pandas drops the zeros of 007, and takes the point of 1.234 for a decimal one."""
    if evidence.doubts_points and any("." in cell for cell in cells):
        return True
    return any(PADDED.fullmatch(cell) for cell in cells if cell[:1] == "0")


def _is_plain(layout: Layout, j: int, evidence: Evidence) -> bool:
    """Whether a column seems to hold only gaps, and numbers that pandas reads."""
    ends = layout.columns[j][:5] + layout.columns[j][-5:]
    mark = DECIMALS[evidence.mark]
    is_readable = all(PLAIN.fullmatch(cell.replace(mark, ".")) or is_gap_word(cell) for cell in ends)
    return is_readable and layout.types[j] in (Type.NUMBER, Type.GAP)


def _parse(text: Text, layout: Layout, evidence: Evidence, worded: set[int], plain: set[int]) -> pd.DataFrame:
    gaps = {j: [""] for j in range(1 + max([len(layout.names), *map(len, text.head[layout.start :])]))}
    for j in plain:
        seen = {cell for cell in layout.columns[j] if not cell[-1:].isdigit()}
        gaps[j] = list({"", *USUAL_GAPS, *filter(is_gap_word, seen)})
    # pandas fills an Arrow column several times as fast as one of type "str".
    dtype = dict.fromkeys(worded, pd.ArrowDtype(pa.large_string())) or None
    cells = text.parse(layout.start, len(gaps), decimal=DECIMALS[evidence.mark], dtype=dtype, na_values=gaps)
    for j in worded:
        cells[j] = cells[j].astype("str")
    return cells


def _misparsed(
    cells: pd.DataFrame, text: Text, layout: Layout, plain: set[int], evidence: Evidence
) -> set[int]:
    """The columns to read again as text, for what stood in them below the first rows."""
    offsets = text.offsets_after(layout.start)
    can_look_up = len(offsets) == len(cells)  # no cell holds a line break
    retried = set()
    for (j, column), first_cells in zip(cells.items(), layout.columns):
        is_numeric = column.dtype.kind in "fiu"
        is_mixed = not is_numeric and column.dtype != "str"
        has_lost_marks = j in plain and not (is_numeric and can_look_up) and column.hasnans
        has_points = is_numeric and evidence.doubts_points and (column % 1 > 0).any()
        if is_mixed or has_lost_marks or has_points:
            retried.add(j)
        elif is_numeric and can_look_up and "".join(first_cells[-1:]).isdigit():
            # If any whole number has leading zeros, the smallest is the likeliest to.
            row, _ = next(split(text.lines_at(offsets[[column.argmin()]]), text.separator))
            if any(map(PADDED.fullmatch, row[j : j + 1])):
                retried.add(j)
    return retried
