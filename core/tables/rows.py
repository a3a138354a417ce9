"""Rows that are not data: blank ones, repeated headers, footers and labelled totals."""

import re

import numpy as np
import pandas as pd

from ..arrays import Mask
from ..errors import InputError
from .facts import Fact, Rows, RowsSkipped, SecondTable
from .layout import Layout
from .numbers import is_gap, is_number

_SUM = (
    r"(?:grand |sub-? ?)?totals?|sum|summe|summa|suma|gesamt(?:ergebnis|summe)?|insgesamt|totale|totaal"
    r"|totalt|total g[eé]n[eé]ral|razem|итого|всего|총?합계|총계|소계|계|[合総总小][計计]"
)
_SUMMARY = re.compile(rf"(?:{_SUM}|mean|average|avg|평균)(?: ?\(.*\))?:?", re.IGNORECASE)
# One of these alone may be data: Max is a name, and SD a state.
_STATISTIC = re.compile(
    r"(?:mean|average|avg|median|s[de]m?|st(?:andar)?d?[. ]*(?:dev(?:iation)?|error)?|var(?:iance)?"
    r"|min(?:imum)?|max(?:imum)?|n|count|평균|표준편차|최소값?|최대값?)[.:]?",
    re.IGNORECASE,
)
_MENTIONS_SUM = rf"(?i:(?:.* )?(?:{_SUM})(?:[ :].*)?|all|overall|world|전국|전체)"
_TAIL = 60


def drop_furniture(frame: pd.DataFrame, layout: Layout, facts: list[Fact]) -> pd.DataFrame:
    """`frame` has more columns than the layout, to catch rows that are too long."""
    extra = frame.columns[len(layout.names) :]
    spare = np.logical_or.reduce([frame.pop(j).notna().to_numpy() for j in extra])
    blank = _all_cells(frame, [""] * frame.shape[1])
    repeated = np.zeros(len(frame), bool)
    for header in layout.header:
        repeated |= _all_cells(frame, header) & ~blank
    second = _second_table(frame, layout, blank, repeated)
    if second < len(frame):
        facts.append(SecondTable(int(frame.index[second])))
        frame, spare, blank, repeated = frame[:second], spare[:second], blank[:second], repeated[:second]
    footer = _footer(frame, layout, blank)
    if repeated.any():
        facts.append(RowsSkipped("header", Rows.of(frame.index[repeated])))
    if (footer & ~blank).any():
        facts.append(RowsSkipped("footer", Rows.of(frame.index[footer & ~blank])))
    if (spare & ~footer).any():
        facts.append(RowsSkipped("overlong", Rows.of(frame.index[spare & ~footer])))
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


def _second_table(frame: pd.DataFrame, layout: Layout, blank: Mask, repeated: Mask) -> int:
    """Where another header starts after a blank row, with data under it; or the end."""
    numeric = frame.columns[[j for j in layout.numeric if j < frame.shape[1]][:2]]
    if len(numeric) < 2 or any(frame[j].dtype != "str" for j in numeric):
        return len(frame)
    worded = [frame[j].str.fullmatch(r"\pL.*").to_numpy(bool) for j in numeric]
    for i in np.flatnonzero((worded[0] & worded[1] & ~repeated)[:-1])[:_TAIL].tolist():
        cells, below = frame.iloc[i].dropna().astype(str).tolist(), frame.iloc[i + 1].astype(str).dropna()
        if sorted(cells) == sorted(layout.names):
            raise InputError(
                f"Row {frame.index[i]:,} repeats the header with its columns in another order. Put "
                "all rows in one order."
            )
        distinct = len(set(cells)) == len(cells) and not any(is_number(c) or is_gap(c) for c in cells)
        if distinct and any(map(is_number, below)) and i > 2 and blank[i - 2 : i].any():
            return int(i - 2 + blank[i - 2 : i].argmax())
    return len(frame)


def _footer(frame: pd.DataFrame, layout: Layout, blank: Mask) -> Mask:
    """The rows at the end that are labelled as totals, or are short remarks."""
    footer = np.zeros(len(frame), bool)
    first = max(len(frame) - _TAIL, 0)
    endings = frame.iloc[-8:, :1].stack().dropna().astype(str)
    statistics = len({label.lower() for label in endings if _STATISTIC.fullmatch(label)}) > 1
    for i, row in reversed(list(enumerate(frame.iloc[first:].to_numpy(object), first))):
        cells = {j: cell for j, cell in enumerate(row) if not pd.isna(cell)}
        if cells:
            j, label = next(iter(cells.items()))
            if not isinstance(label, str) or is_number(label):
                break
            amounts = any(is_number(str(cells.get(k, ""))) for k in layout.numeric)
            short = len(cells) <= max(2, frame.shape[1] // 2) and len(cells) < frame.shape[1]
            remark = short and (not amounts or (i > 0 and blank[i - 1])) and bool(layout.numeric)
            summary = _SUMMARY.fullmatch(label) or (statistics and _STATISTIC.fullmatch(label))
            total = summary and (frame.iloc[:, j] == label).sum() == 1
            if not (remark or total or (not amounts and j in layout.numeric and blank[i - 1])):
                break
        footer[i] = True
    return footer


def drop_subtotals(frame: pd.DataFrame, labels: pd.DataFrame, facts: list[Fact]) -> pd.DataFrame:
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
        facts.append(RowsSkipped("total", Rows.of(frame.index[places[adds_up]])))
    return frame.drop(frame.index[places[adds_up]])
