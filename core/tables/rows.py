"""Rows that are not data: blank ones, repeated headers, footers and labelled totals."""

import re

import numpy as np
import pandas as pd

from ..arrays import Mask
from ..wording import join
from .layout import Layout
from .numbers import is_number

_SUM = r"(?:grand |sub-? ?)?totals?|sum|summe|gesamt|totale|합계|총계|소계|계"
_SUMMARY = re.compile(rf"(?:{_SUM}|mean|average|avg|평균)(?: ?\(.*\))?:?", re.IGNORECASE)
_MENTIONS_SUM = rf"(?i:(?:.* )?(?:{_SUM})(?:[ :].*)?)"
_TAIL = 60


def numbered(rows: pd.Index) -> str:
    listed = [f"{row:,}" for row in rows[:5]] + [f"{len(rows) - 5:,} more"] * (len(rows) > 5)
    return f"{'row' if len(rows) == 1 else 'rows'} {join(listed)}"


def drop_furniture(frame: pd.DataFrame, layout: Layout, notes: list[str]) -> pd.DataFrame:
    """`frame` has more columns than the layout, to catch rows that are too long."""
    extra = frame.columns[len(layout.names) :]
    spare = np.logical_or.reduce([frame.pop(j).notna().to_numpy() for j in extra])
    blank = _all_cells(frame, [""] * frame.shape[1])
    repeated = np.zeros(len(frame), bool)
    for header in layout.header:
        repeated |= _all_cells(frame, header) & ~blank
    footer = _footer(frame, layout, blank)
    reasons = {
        "Skipped the header again in {}.": repeated,
        "Skipped the totals or notes below the data, in {}.": footer & ~blank,
        "Dropped {}, with more cells than the table has columns.": spare & ~footer,
    }
    notes.extend(note.format(numbered(frame.index[at])) for note, at in reasons.items() if at.any())
    unwanted = blank | repeated | footer | spare
    return frame[~unwanted] if unwanted.any() else frame


def _all_cells(frame: pd.DataFrame, wanted: list[str]) -> Mask:
    """The rows that hold exactly these cells. In a clean file the first column rules all out."""
    match = np.ones(len(frame), bool)
    for (_, column), cell in zip(frame.items(), wanted):
        if not cell:
            match &= column.isna().to_numpy()
        elif column.dtype.kind in "fiu":
            match &= cell.isdecimal() and (column == int(cell)).to_numpy()
        else:
            match &= (column == cell).to_numpy()
        if not match.any():
            break
    # Names such as 0, 1 could be data too, unless some of them are text or they are many.
    return match & (len(wanted) > 4 or not all(map(is_number, wanted)))


def _footer(frame: pd.DataFrame, layout: Layout, blank: Mask) -> Mask:
    """The rows at the end that are labelled as totals, or are short remarks."""
    footer = np.zeros(len(frame), bool)
    first = max(len(frame) - _TAIL, 0)
    for i, row in reversed(list(enumerate(frame.iloc[first:].to_numpy(object), first))):
        cells = {j: cell for j, cell in enumerate(row) if not pd.isna(cell)}
        if cells:
            j, label = next(iter(cells.items()))
            if not isinstance(label, str) or is_number(label):
                break
            amounts = any(is_number(str(cells.get(k, ""))) for k in layout.numeric)
            short = len(cells) <= max(2, frame.shape[1] // 2) and len(cells) < frame.shape[1]
            remark = short and (not amounts or (i > 0 and blank[i - 1])) and bool(layout.numeric)
            total = _SUMMARY.fullmatch(label) and (frame.iloc[:, j] == label).sum() == 1
            if not (remark or total or (not amounts and j in layout.numeric and blank[i - 1])):
                break
        footer[i] = True
    return footer


def drop_subtotals(frame: pd.DataFrame, labels: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Drop rows elsewhere that are labelled as totals and do add up. A firm may be named Total."""
    labelled = np.zeros(len(frame), bool)
    for _, column in labels.iloc[:, :3].items():
        labelled |= column.str.fullmatch(_MENTIONS_SUM).to_numpy(bool)
    places = np.flatnonzero(labelled)
    if not len(places):
        return frame
    values = frame.select_dtypes("number").to_numpy(np.float64)
    sums = np.cumsum(np.nan_to_num(values) * ~labelled[:, None], axis=0)
    edges = np.vstack((np.zeros(values.shape[1]), sums[places], sums[-1]))
    above, below = edges[1:-1] - edges[:-2], edges[2:] - edges[1:-1]
    adds_up = np.zeros(len(places), bool)
    for total in (above, below, sums[-1]):
        equal = np.isclose(values[places], total, rtol=1e-3, atol=0) & (values[places] != 0)
        # Most columns must agree. Half will do if they are not small counts, which agree by chance.
        telling = (equal & ((np.abs(total) >= 100) | (total % 1 != 0))).any(axis=1)
        adds_up |= 2 * equal.sum(axis=1) + telling > np.isfinite(values[places]).sum(axis=1)
    if adds_up.any():
        notes.append(f"Skipped the totals in {numbered(frame.index[places[adds_up]])}.")
    return frame.drop(frame.index[places[adds_up]])
