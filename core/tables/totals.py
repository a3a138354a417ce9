"""Rows that add up the others."""

import numpy as np
import pandas as pd

from ..arrays import Array, Mask
from .facts import Fact, Kind
from .words import MENTIONS_SUM

_ROUNDING = 1e-3
_MANY_TERMS = 6
_END_ROWS = 1000


def drop_totals(frame: pd.DataFrame, labels: pd.DataFrame, facts: list[Fact]) -> pd.DataFrame:
    """`labels` are the frame's columns that came as text."""
    numbers = frame.select_dtypes("number")
    totals = _labelled_totals(numbers, labels)
    if _ends_in_total(numbers[~totals] if totals.any() else numbers):
        totals[np.flatnonzero(~totals)[-1]] = True
    if not totals.any():
        return frame
    facts.append(Fact(Kind.TOTALS, rows=frame.index[totals]))
    return frame[~totals]


def _labelled_totals(numbers: pd.DataFrame, labels: pd.DataFrame) -> Mask:
    """The rows that are labelled as totals and do add up. A firm may be named Total."""
    labelled = np.zeros(len(numbers), bool)
    for _, column in labels.iloc[:, :3].items():
        # A table with totals among its rows has one near an end too.
        if _mention_sums(pd.concat([column.head(_END_ROWS), column.tail(_END_ROWS)])).any():
            labelled |= _mention_sums(column)
    places = np.flatnonzero(labelled)
    if not len(places):
        return labelled
    values = numbers.to_numpy(np.float64)
    with np.errstate(over="ignore", invalid="ignore"):
        sums = np.nancumsum(np.where(labelled[:, None], 0, values), axis=0)
        blocks = np.diff(np.vstack((np.zeros(values.shape[1]), sums[places], sums[-1])), axis=0)
        above, below, whole = (
            _add_up(values[places], total) for total in (blocks[:-1], blocks[1:], sums[-1])
        )
    labelled[places] = above | below | whole
    return labelled


def _mention_sums(labels: pd.Series) -> Mask:
    return np.asarray(labels.str.fullmatch(MENTIONS_SUM.pattern, case=False), bool)


def _add_up(rows: Array, total: Array) -> Mask:
    """Most columns must agree. Half will do if they are not small counts, which agree by chance."""
    equal = np.isclose(rows, total, rtol=_ROUNDING, atol=0) & (rows != 0)
    margin = 2 * equal.sum(axis=1) - np.isfinite(rows).sum(axis=1)
    is_telling = (equal & _is_telling(total)).any(axis=1)
    return np.asarray((margin > 0) | ((margin == 0) & is_telling))


def _is_telling(total: Array) -> Mask:
    return np.asarray((np.abs(total) >= 100) | (total % 1 != 0))


def _ends_in_total(numbers: pd.DataFrame) -> bool:
    """Whether the last row, whatever its label, is the sum of every column, and not by chance."""
    if len(numbers) < 4:
        return False
    last = numbers.iloc[-1].dropna().astype(np.float64)
    terms = numbers.iloc[:-1]
    with np.errstate(over="ignore", invalid="ignore"):
        sums = (np.nansum(terms[name].to_numpy(np.float64)) for name in last.index)
        if not all(np.isclose(cell, total, rtol=_ROUNDING, atol=0) for cell, total in zip(last, sums)):
            return False
    has_many_terms = ((terms[last.index].abs() > 0).sum() >= _MANY_TERMS).any()
    return bool(has_many_terms or _is_telling(last.to_numpy()).sum() > 2)
