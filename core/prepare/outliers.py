"""What counts as an outlier: Tukey's far fences."""

import math

import numpy as np

from ..arrays import Array, is_constant

FENCE = 3.0  # interquartile ranges beyond a quartile; normal data passes it twice in a million


def fences(values: Array) -> tuple[float, float]:
    """The range of ordinary values. Where most values are equal, none is called an outlier."""
    lower, upper = np.percentile(values, [25, 75]).tolist() if len(values) else (0.0, 0.0)
    if is_constant(lower, upper):
        return -np.inf, np.inf
    return lower - FENCE * (upper - lower), upper + FENCE * (upper - lower)


def beyond_fences(values: Array) -> Array:
    """How far each value lies beyond the fences, in their width. An outlier's is positive."""
    low, high = fences(values)
    if math.isinf(high):
        return np.full(len(values), -1.0)
    return np.maximum(low - values, values - high) / (high - low)
