"""What does each scaler do to my columns?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Mask, row_blocks, stack, with_extremes
from ..linear.factor import factorize
from ..prepare.outliers import beyond_fences
from ..scaling.distributions import Distribution, distribution, shares_within
from ..scaling.fitted import FittedScaler, UsedFallback
from ..scaling.scalers import SCALERS
from .advice import Advice, HasOutliers
from .descent import telling_weights
from .study import Study

_MOST_POINTS = 300


def fit_scaler(scaler: str, x: Array) -> FittedScaler:
    columns = list(x.T)
    return SCALERS[scaler].fit(columns, factorize(columns), True)


def telling_columns(study: Study, advice: Advice) -> list[str]:
    """Two to look at first: any that decides the advice, then those that differ most."""
    deciding = [advice.column] if isinstance(advice, HasOutliers) else []
    names = dict.fromkeys([*deciding, *telling_weights(study)])
    return [name for name in names if name in study.problem.names][:2]


@dataclass(frozen=True, eq=False)
class ScaledColumn:
    scaler: str
    centre: float
    spread: float
    distribution: Distribution
    fallback: UsedFallback | None

    @property
    def has_units(self) -> bool:
        """Whether it was not divided by anything."""
        return SCALERS[self.scaler].affine and self.spread == 1


def scaled_columns(study: Study, name: str, scalers: Sequence[str]) -> list[ScaledColumn]:
    """One feature under each scaler."""
    j = study.problem.names.index(name)
    is_outlier = beyond_fences(study.feature(j)) > 0
    noise = 1e-15 * study.problem.features.magnitude[j]
    found = []
    for scaler in scalers:
        fitted = study.preprocessing(scaler).fitted
        centre = float(fitted.centre[j]) if abs(fitted.centre[j]) > noise else 0.0
        fallback = None
        if fitted.fallback and j in fitted.fallback_columns:
            fallback = UsedFallback(fitted.fallback, (name,))
        shape = distribution(_scaled_values(study, scaler, j), is_outlier)
        found.append(ScaledColumn(scaler, centre, float(fitted.spread[j]), shape, fallback))
    return found


def _scaled_values(study: Study, scaler: str, j: int) -> Array:
    preprocessing = study.preprocessing(scaler)
    fitted, kept = preprocessing.fitted, preprocessing.scaled.problem.kept
    if SCALERS[scaler].keeps_shape:
        return np.asarray((study.feature(j) - fitted.centre[j]) / fitted.spread[j])
    if not preprocessing.affine and j in kept:
        return study.stage(scaler).columns[kept.index(j)]
    features = study.columns[:-1]
    blocks = row_blocks(study.problem.rows, len(features))
    return np.concatenate([fitted.transform(stack(features, block))[:, j].copy() for block in blocks])


@dataclass(frozen=True, eq=False)
class Scatter:
    """Some rows of two features, with the farthest outliers among them."""

    names: Sequence[str]
    points: dict[str, Array]  # by scaler: shape (rows, 2)
    is_outlier: Mask


def scatter(study: Study, names: Sequence[str], scalers: Sequence[str]) -> Scatter:
    pair = [study.problem.names.index(name) for name in names]
    far = np.maximum(*(beyond_fences(study.feature(j)) for j in pair))
    rows = with_extremes(far, _MOST_POINTS)
    x = stack(study.columns[:-1], rows)
    points = {scaler: study.preprocessing(scaler).fitted.transform(x)[:, pair] for scaler in scalers}
    return Scatter(names, points, far[rows] > 0)


def z_shares(study: Study, names: Sequence[str]) -> dict[str, Array]:
    """For each feature, the share of its z-scores within each k of `K_GRID`."""
    return {name: shares_within(study.feature(study.problem.names.index(name))) for name in names}
