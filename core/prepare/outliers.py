"""What counts as an outlier: Tukey's far fences."""

import math

import numpy as np

from ..arrays import Array, is_constant

FENCE = 3.0  # interquartile ranges beyond a quartile; normal data passes it twice in a million
_FENCE_SIGMAS = 4.72  # where that is, for normal data
FAR_OUT = 6  # standard deviations


def fences(values: np.ndarray) -> tuple[float, float]:
    """The range of ordinary values.

    Where most values are equal the quartiles say nothing, and the standard deviation serves. A column
    of just two values has no outliers.
    """
    lower, upper = np.percentile(values, [25, 75]).tolist() if len(values) else (0.0, 0.0)
    if not is_constant(lower, upper):
        return lower - FENCE * (upper - lower), upper + FENCE * (upper - lower)
    if len(np.unique(values)) <= 2 or is_constant(values.min(), values.max()):
        return -np.inf, np.inf
    reach = _FENCE_SIGMAS * float(values.std())
    return lower - reach, upper + reach


def reach_of_outliers(values: Array) -> float:
    """The largest |z|, if it is an outlier that normal data would give twice in a billion. Otherwise 0."""
    z = float(np.abs(values - values.mean()).max() / (values.std() or 1.0))
    return z if z > FAR_OUT and (beyond_fences(values) > 0).any() else 0.0


def beyond_fences(values: Array) -> Array:
    """How far each value lies beyond the fences, in their width. An outlier's is positive."""
    low, high = fences(values)
    if math.isinf(high):
        return np.full(len(values), -1.0)
    return np.maximum(low - values, values - high) / (high - low)
