"""What a scaler does to a column: its histogram, its outliers and its z-scores. All binned here."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .arrays import Array, Mask, is_constant
from .data.outliers import fences
from .descent.diagnosis import diagnose
from .linear.inference import with_extremes
from .result import View
from .study import Study
from .wording import about, number, percent, quote

_BINS = 40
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
    spread_kept: float  # their standard deviation over that of all points


def far_from_rest(study: Study, j: int) -> Array:
    """For each row, how far feature j lies beyond its fences, in their width. Positive is far."""
    values = np.asarray(study.problem.features.columns[j], np.float64)
    low, high = fences(values)
    if math.isinf(high):
        return np.full(len(values), -1.0)
    return np.maximum(low - values, values - high) / (high - low)


def scaled_column(study: Study, view: View, j: int) -> Array:
    problem = view.scaled.problem
    if problem is study.problem:
        return view.scaled.column(j)
    if j in problem.kept:
        return view.scaled.column(problem.kept.index(j))
    columns = np.array(study.problem.features.columns, np.float64).T
    return view.scaling.transform(columns)[:, j]


def distribution(values: Array, far: Array) -> Distribution:
    count = min(_BINS, max(10, round(1.5 * math.sqrt(len(values)))))
    low, high = float(values.min()), float(values.max())
    width = abs(high) or 1.0 if is_constant(low, high) else high - low
    bins = np.minimum(((values - low) * (count / width)).astype(np.intp), count - 1)
    shares = np.bincount(bins, minlength=count) / len(values)
    wild = np.sort(values[far > 0])
    others, kept = (low, high), (1.0, 1.0)
    if len(wild) and not is_constant(low, high):
        rest = values[far <= 0]
        others = float(rest.min()), float(rest.max())
        kept = (float(np.ptp(rest)) / width, float(rest.std() / values.std()))
    marks = wild[np.linspace(0, len(wild) - 1, min(len(wild), _MOST_MARKS)).round().astype(int)]
    return Distribution(low + np.linspace(0, width, count + 1), shares, marks, len(wild), others, *kept)


def scatter(study: Study, view: View, pair: list[int], far: Array) -> tuple[Array, Mask]:
    """Some rows of two scaled features, outliers included, and which of them are outliers."""
    rows = with_extremes(far, 300)
    x = np.array([column[rows] for column in study.problem.features.columns], np.float64).T
    return view.scaling.transform(x)[:, pair], far[rows] > 0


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


class Advice(NamedTuple):
    scaler: str
    reason: str
    culprit: str | None = None  # the column that decides it, if one does


def recommend(study: Study) -> Advice:
    problem = study.problem
    f, names = problem.features, problem.names
    lower, _, upper = f.quartiles
    # A normal column's interquartile range is 1.35 standard deviations.
    inflation = np.divide(1.35 * f.std, upper - lower, np.ones(len(names)), where=~is_constant(lower, upper))
    j = int(inflation.argmax())
    if inflation[j] > 2.5 and (far := far_from_rest(study, j) > 0).any():
        reason = (
            f"Outliers, {percent(float(far.mean()), 2)} of {quote(names[j])}, inflate its standard "
            f"deviation {number(inflation[j], 2)} times. The median and the quartiles ignore them."
        )
        return Advice("robust", reason, names[j])
    raw, standard = study.view("none").scaled, study.view("standard").scaled
    if raw.condition_number < 10:
        return Advice(
            "none",
            "These columns are already alike in size and near zero: their condition number is "
            f"{about(raw.condition_number)}, so scaling has nothing to mend.",
        )
    if diagnose(raw).cause == "correlation":
        return Advice(
            "whiten",
            "The columns are alike in size but strongly correlated: standardising leaves a "
            f"condition number of {about(standard.condition_number)}, and whitening makes it 1.",
        )
    return Advice(
        "standard",
        f"It takes the condition number from {about(raw.condition_number)} to "
        f"{about(standard.condition_number)}, and no column has outliers that would distort it.",
    )
