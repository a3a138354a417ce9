"""Where do all my columns lie beside each other, under each scaler?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Indices, Mask, evenly_spaced, stack
from ..prepare.outliers import fences
from .study import Study

_MOST_COLUMNS = 40
_TYPICAL_ROWS = 4000
_MOST_MARKS = 12  # of a column's outliers


@dataclass(frozen=True, eq=False)
class Spans:
    scaler: str
    names: list[str]  # the widest column first
    quartiles: Array  # shape (3, columns); on a long table, of a sample
    ends: Array  # of the values that are not outliers: shape (2, columns)
    outliers: list[Array]


def shown_columns(study: Study) -> list[int]:
    """The amounts, if there are any. Of very many, the widest and the narrowest."""
    amounts = [j for j, term in enumerate(study.terms) if term.level is None] or range(len(study.terms))
    widest_first = sorted(amounts, key=lambda j: -study.problem.features.std[j])
    del widest_first[_MOST_COLUMNS // 2 : -_MOST_COLUMNS // 2]
    return widest_first


def spans(study: Study, scalers: Sequence[str]) -> list[Spans]:
    shown, count = shown_columns(study), study.problem.rows
    typical = np.random.default_rng(0).choice(count, min(count, _TYPICAL_ROWS), replace=False)
    rows, is_outlier = _telling_rows(study, shown, typical)
    x, names, found = stack(study.columns[:-1], rows), [study.problem.names[j] for j in shown], []
    for scaler in scalers:
        z = study.preprocessing(scaler).fitted.transform(x)[:, shown]
        others = np.where(is_outlier, np.nan, z)
        ends = np.array([np.nanmin(others, axis=0), np.nanmax(others, axis=0)])
        quartiles = np.percentile(z[: len(typical)], [25, 50, 75], axis=0)
        marks = [evenly_spaced(np.unique(x[far]), _MOST_MARKS) for x, far in zip(z.T, is_outlier.T)]
        found.append(Spans(scaler, names, quartiles, ends, marks))
    return found


def _telling_rows(study: Study, shown: list[int], typical: Indices) -> tuple[Indices, Mask]:
    """The typical rows and then each column's extremes, and which of their values are outliers."""
    extremes, fenced = [], []
    for j in shown:
        column = study.feature(j)
        low, high = fences(column)
        is_far = (column < low) | (column > high)
        ends = [np.where(is_far, np.inf, column).argmin(), np.where(is_far, -np.inf, column).argmax()]
        far = np.flatnonzero(is_far)
        extremes += [*ends, *evenly_spaced(far[np.argsort(column[far])], _MOST_MARKS)]
        fenced.append((low, high))
    rows = np.concatenate((typical, extremes))
    values, (lows, highs) = stack([study.columns[j] for j in shown], rows), np.array(fenced).T
    return rows, (values < lows) | (values > highs)
