"""What a model can see in the columns, which can be checked without a fit."""

import math
import warnings

import numpy as np

from ..arrays import Array, Mask, is_constant
from ..scaling.scalers import SCALERS
from .blueprint import chain
from .sample import Sample

_TREE_GAP = 1e-7  # scikit-learn's trees hold values in single precision, and never split a smaller gap
_CUT_OFF = 1e-6  # LinearRegression's default for small singular values


def scaled_amounts(sample: Sample, scaler: str) -> Array:
    x, steps = sample.x[:, : sample.amounts], SCALERS[scaler].pipeline_steps()
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        return np.asarray(chain(steps).fit_transform(x)) if steps and sample.amounts else x


def kept_apart(sample: Sample, scaler: str) -> Array:
    """For each amount, the share of its neighbouring values that a tree sees apart and in order."""
    x = sample.x[:, : sample.amounts]
    order = np.argsort(x, axis=0)
    differ = np.diff(np.take_along_axis(x, order, axis=0), axis=0) > 0
    with np.errstate(over="ignore", invalid="ignore"):
        seen = np.take_along_axis(scaled_amounts(sample, scaler), order, axis=0).astype(np.float32)
        wrong = (np.diff(seen, axis=0) > _TREE_GAP) != differ
    return np.asarray(1 - wrong.sum(axis=0) / np.maximum(differ.sum(axis=0), 1))


def cut_off(x: Array) -> Mask:
    """The columns that `LinearRegression` takes for rounding noise."""
    centred = x - x.mean(axis=0)
    directions, sizes, _ = np.linalg.svd(centred, full_matrices=False)
    kept = directions[:, sizes > _CUT_OFF * sizes[0]]
    left = centred - kept @ (kept.T @ centred)
    lost = np.linalg.norm(left, axis=0) > 0.5 * np.linalg.norm(centred, axis=0)
    return np.asarray(lost & ~is_constant(x.min(axis=0), x.max(axis=0)))


def already_alike(sample: Sample, any_size: bool) -> bool:
    """Whether the amounts' spreads and centres differ only as samples of one column would.

    Folds cannot tell such luck from a gain, because they all come from the one sample: PCA on
    equal columns picks its axes by chance, and then picks the same ones in every fold. Unless the
    model suits `any_size` and there are no 0/1 columns, they must also be close to standard.
    """
    x = sample.x[:, : sample.amounts]
    x = x[:, ~is_constant(x.min(axis=0), x.max(axis=0))]
    if not x.size:
        return True
    mean, std = x.mean(axis=0), x.std(axis=0)
    usual = float(np.median(std))
    kurtosis = np.mean(((x - mean) / std) ** 4, axis=0)
    leeway = np.minimum(0.1 + 3 * np.sqrt((kurtosis - 0.999) / (4 * len(x))), math.log(1.5))
    alike = (np.abs(np.log(std / usual)) <= leeway).all() and np.ptp(mean) <= usual
    near_standard = 0.5 <= usual <= 2 and np.abs(mean).max() <= usual
    return bool(alike and (near_standard or (any_size and sample.amounts == len(sample.features))))
