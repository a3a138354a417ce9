"""A column's histogram, its outliers and its z-scores. All are binned, so that they stay small."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Mask, evenly_spaced, is_constant

_MOST_BINS = 40
_MOST_MARKS = 40
K_GRID = np.arange(0, 61) / 10


@dataclass(frozen=True, eq=False)
class Distribution:
    edges: Array
    shares: Array  # of the rows, in each bin
    marks: Array  # where outliers lie; of many, an even choice that keeps both ends
    outliers: int
    others: tuple[float, float]  # the ends of the points that are not outliers
    range_kept: float  # the share of the range that the other points span
    others_std: float


def distribution(values: Array, is_outlier: Mask) -> Distribution:
    count = min(_MOST_BINS, max(10, round(1.5 * math.sqrt(len(values)))))
    low, high = float(values.min()), float(values.max())
    constant = is_constant(low, high)
    width = (abs(high) or 1.0) if constant else high - low
    bins = np.minimum(((values - low) * (count / width)).astype(np.intp), count - 1)
    outliers = np.sort(values[is_outlier])
    rest, range_kept = values, 1.0
    if len(outliers) and not constant:
        rest = values[~is_outlier]
        range_kept = float(np.ptp(rest)) / width
    return Distribution(
        edges=low + np.linspace(0, width, count + 1),
        shares=np.bincount(bins, minlength=count) / len(values),
        marks=evenly_spaced(outliers, _MOST_MARKS),
        outliers=len(outliers),
        others=(float(rest.min()), float(rest.max())),
        range_kept=range_kept,
        others_std=float(rest.std()),
    )


def shares_within(values: Array) -> Array:
    """The share of z-scores within ±k, for each k in K_GRID."""
    values = np.asarray(values, np.float64)
    z = np.abs(values - values.mean()) / (values.std() or 1.0)
    steps = np.minimum(np.ceil(z * 10 - 1e-9), len(K_GRID)).astype(np.intp)
    return np.cumsum(np.bincount(steps, minlength=len(K_GRID)))[: len(K_GRID)] / len(values)


def share_at(shares: Array, k: float) -> float:
    return float(shares[round(10 * k)])


def normal_share(k: float) -> float:
    return math.erf(k / math.sqrt(2))


def chebyshev_share(k: float) -> float:
    """At least 1 − 1/k² of any data lies within k standard deviations."""
    return 1 - 1 / k**2 if k > 1 else 0.0
