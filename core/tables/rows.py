"""Rows that are not data: blank ones, comments, repeated headers, footers and a second table."""

from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Mask
from ..errors import InputError
from .body import Body
from .cells import Row
from .facts import Fact, Kind
from .layout import Layout
from .numbers import is_number
from .words import STATISTIC, SUMMARY, is_gap_word

_TAIL = 60
_FEW_OVERLONG = 250


def data_rows(body: Body, layout: Layout, facts: list[Fact]) -> pd.DataFrame:
    """The body's rows of data, under their names."""
    width = len(layout.names)
    frame = body.cells.iloc[:, :width]
    spare = body.cells.iloc[:, width:]
    overlong = (spare.notna() & (spare != "")).to_numpy().any(axis=1)
    blank = _holding(frame, [""] * width) & ~overlong
    blank[blank] = [not marks for marks in body.gap_marks(frame.index[blank])]
    repeated = _repeated_header(frame, layout) & ~blank
    end = _second_table(frame, layout, blank, repeated)
    places = np.arange(len(frame))
    reasons = {
        Kind.SECOND_TABLE: places >= end,
        Kind.HEADER_AGAIN: repeated,
        Kind.FOOTER: places >= _footer_start(frame[:end], body, layout, blank),
        Kind.COMMENTS: _comments(frame, layout),
        Kind.OVERLONG: overlong,
    }
    kept = ~blank
    for kind, rows in reasons.items():
        if (skipped := rows & kept).any():
            facts.append(Fact(kind, rows=frame.index[skipped]))
            kept &= ~rows
    _refuse_many(frame.index[overlong & (places < end)], kept.sum(), width)
    if not kept.all():
        frame = frame[kept]
    return frame.set_axis(layout.names, axis=1)


def _refuse_many(overlong: pd.Index, kept: int, width: int) -> None:
    if len(overlong) > max(_FEW_OVERLONG, kept):
        raise InputError(
            f"Most rows, from row {overlong[0]:,} on, have more cells than the table's {width} columns. "
            "Put quotes around text that holds the separator."
        )


def _holding(frame: pd.DataFrame, wanted: Row) -> Mask:
    """The rows that hold exactly these cells. In a clean file the first column rules all out."""
    match = np.ones(len(frame), bool)
    for (_, column), cell in zip(frame.items(), wanted):
        if not cell:
            match &= column.isna().to_numpy()
        elif column.dtype.kind in "fiu":
            match &= cell.isdecimal() and (column == float(cell)).to_numpy()
        else:
            match &= (column == cell).to_numpy()
        if not match.any():
            break
    return match


def _repeated_header(frame: pd.DataFrame, layout: Layout) -> Mask:
    repeated = np.zeros(len(frame), bool)
    for row in layout.header:
        # Names such as 0, 1 could be data too, unless some of them are text or they are many.
        if len(row) > 4 or not all(map(is_number, row)):
            repeated |= _holding(frame, row)
    return repeated


def _comments(frame: pd.DataFrame, layout: Layout) -> Mask:
    """The rows that start with `# ` where a number belongs."""
    if 0 not in layout.numeric or frame[0].dtype != "str" or not frame[0].str.startswith("#").any():
        return np.zeros(len(frame), bool)
    return np.asarray(frame[0].str.match("#+( |$)"), bool)


def _second_table(frame: pd.DataFrame, layout: Layout, blank: Mask, repeated: Mask) -> int:
    """Where another header starts after a blank row, with data under it; or the end."""
    numeric = layout.numeric[:2]
    if len(numeric) < 2 or any(frame[j].dtype != "str" for j in numeric):
        return len(frame)
    first, second = (frame[j].str.fullmatch(r"\pL.*").to_numpy(bool) for j in numeric)
    for i in np.flatnonzero((first & second & ~repeated)[:-1])[:_TAIL].tolist():
        cells, below = _written(frame, i), _written(frame, i + 1)
        if sorted(cells) == sorted(layout.names):
            raise InputError(
                f"Row {frame.index[i]:,} repeats the header with its columns in another order. Put "
                "all rows in one order."
            )
        are_names = len(set(cells)) == len(cells) and not any(is_number(c) or is_gap_word(c) for c in cells)
        if are_names and any(map(is_number, below)) and i > 2 and blank[i - 2 : i].any():
            return int(i - 2 + blank[i - 2 : i].argmax())
    return len(frame)


def _written(frame: pd.DataFrame, i: int) -> Row:
    return [str(cell) for cell in frame.iloc[i].dropna()]


def _footer_start(frame: pd.DataFrame, body: Body, layout: Layout, blank: Mask) -> int:
    """Where the rows at the end begin that are labelled as totals, or are short remarks."""
    last = np.flatnonzero(~blank[: len(frame)])[-_TAIL:].tolist()
    for i in reversed(last):
        cells = frame.iloc[i].dropna().to_dict()
        place, label = next(iter(cells.items()), (0, None))
        if not isinstance(label, str) or is_number(label) or is_gap_word(label):
            return int(i + 1)
        is_set_apart = i > 0 and bool(blank[i - 1])
        is_remark = _is_remark(cells, layout, is_set_apart)
        if is_remark and not is_set_apart:
            is_remark = not _repeats_a_label(frame[: min(i, len(frame) // 2)], cells)
        if is_remark and not any(body.gap_marks(frame.index[i : i + 1])):
            continue
        if not _is_summary(frame[place], label):
            return int(i + 1)
    return int(min(last, default=0))


def _is_remark(cells: dict[int, object], layout: Layout, is_set_apart: bool) -> bool:
    """Whether a row that starts with words is too short for data, or has words in place of numbers."""
    width = len(layout.names)
    has_amounts = any(is_number(str(cells.get(j, ""))) for j in layout.numeric)
    is_short = bool(layout.numeric) and len(cells) <= max(2, width // 2) and len(cells) < width
    if is_set_apart:
        return is_short or (not has_amounts and min(cells) in layout.numeric)
    return is_short and not has_amounts


def _repeats_a_label(early: pd.DataFrame, cells: dict[Any, object]) -> bool:
    """Then a row with no numbers is data with gaps."""
    return any(isinstance(cell, str) and (early[j] == cell).any() for j, cell in cells.items())


def _is_summary(labels: pd.Series, label: str) -> bool:
    """Whether a label that comes only once names a total, or one of several statistics."""
    last = {str(other).lower() for other in labels.iloc[-8:].dropna()}
    are_statistics = sum(bool(STATISTIC.fullmatch(other)) for other in last) > 1
    is_named = SUMMARY.fullmatch(label) or (are_statistics and STATISTIC.fullmatch(label))
    return bool(is_named and (labels == label).sum() == 1)
