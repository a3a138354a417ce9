"""Why descent is slow on these columns."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import ClassVar

import numpy as np

from ..arrays import Array
from ..linear.factor import invert, triangle
from ..linear.problem import Problem
from ..linear.scaled import ScaledProblem, condition_number
from ..prepare.outliers import FAR_OUT
from ..scaling.scalers import SCALERS

_HARMLESS = 50  # a condition number that a few hundred epochs overcome
_WORTHWHILE = 2  # the least factor in it that is worth removing
_ALIKE = 1.1  # a ratio of sizes


class Cause(StrEnum):
    SCALE = "scale"
    OFFSET = "offset"
    CORRELATION = "correlation"


@dataclass(frozen=True)
class WellConditioned:
    cause: ClassVar[None] = None
    condition_number: float


@dataclass(frozen=True)
class FlatLoss:
    """The columns are alike, but the log loss is nearly flat in some direction: sure rows do not bend it."""

    cause: ClassVar[None] = None
    condition_number: float


@dataclass(frozen=True)
class Offset:
    """A column lies so far from zero that it looks like the intercept's, or like another such."""

    cause: ClassVar[Cause] = Cause.OFFSET
    column: str
    mean: float
    std: float
    intercept: bool

    @property
    def mended_by(self) -> str:
        """A scaler. Without an intercept none may centre."""
        return "standard" if self.intercept else "whiten"


@dataclass(frozen=True)
class ScaleGap:
    """Either column may be None, for the intercept's column of ones."""

    cause: ClassVar[Cause] = Cause.SCALE
    mended_by: ClassVar[str] = "standard"
    wide: str | None
    narrow: str | None
    ratio: float


@dataclass(frozen=True)
class Correlation:
    cause: ClassVar[Cause] = Cause.CORRELATION
    mended_by: ClassVar[str] = "whiten"
    column: str  # the one that the others explain best
    closest: str
    r: float  # between those two
    condition_number: float  # once standardised


Diagnosis = WellConditioned | FlatLoss | Offset | ScaleGap | Correlation


def diagnose(scaled: ScaledProblem) -> Diagnosis:
    """Split the condition number into three factors, by centring and then standardising.

    What centring removes is offset, what standardising removes is scale, and the rest is
    correlation. That is named only where the other two are too small to matter.
    """
    whole, problem = scaled.condition_number, scaled.problem
    if whole < _HARMLESS:
        return WellConditioned(whole)
    z = scaled.scaler.stretch(problem.features.shifted(scaled.scaler.centre)[:, 1:])
    z /= problem.factor.r[0, 0]
    mean, centred = z[0], triangle(z[1:])
    std = np.hypot.reduce(centred, axis=0, initial=0.0)
    offset, scale, correlation = _factors(scaled, mean, centred, std)
    # The log loss weighs its rows and a scaler does not, so standardising may leave more than correlation.
    left = (
        rescaled(scaled, "standard").condition_number
        if problem.has_classes and problem.intercept
        else correlation
    )
    if whole < _WORTHWHILE * left:
        if len(std) > 1 and left / correlation < min(30, correlation):
            return _correlation(problem.names, centred / std, left)
        return FlatLoss(whole)
    gap = _scale_gap(problem, std if problem.intercept else np.hypot(mean, std))
    j = int(np.argmin(std / np.hypot(mean, std)))
    if gap.ratio < _ALIKE and abs(mean[j]) < std[j] / 100:
        return FlatLoss(whole)
    if gap.ratio < _ALIKE or (offset > scale and abs(mean[j]) > std[j] / 2):
        return Offset(problem.names[j], float(mean[j]), float(std[j]), problem.intercept)
    return gap


def wild_column(problem: Problem) -> str | None:
    """A column that has most of its variance from one row, unless it only marks that row.

    The log loss soon ignores a row that is classed surely, and is left with a narrow column.
    """
    if not problem.has_classes:
        return None
    features = problem.features
    reach = np.maximum(features.high - features.mean, features.mean - features.low)
    is_wild = (reach > max(FAR_OUT, math.sqrt(problem.rows / 2)) * features.std) & ~features.constant
    is_wild &= (features.low != 0) | (features.high != 1)
    return problem.names[int(is_wild.argmax())] if is_wild.any() else None


def rescaled(scaled: ScaledProblem, scaler: str) -> ScaledProblem:
    """The problem under another scaler, which must be one that learns from statistics alone."""
    problem = scaled.problem
    return replace(scaled, scaler=SCALERS[scaler].fit([], problem.features, problem.intercept))


def _factors(scaled: ScaledProblem, mean: Array, centred: Array, std: Array) -> tuple[float, float, float]:
    """The parts of the condition number that are due to offset, scale and correlation."""
    whole, problem = scaled.condition_number, scaled.problem
    if problem.intercept:
        with_ones = np.eye(len(std) + 1)
        with_ones[1:, 1:] = curved = _centred_hessian(scaled)
        once_centred = condition_number(with_ones)
        correlation = condition_number(curved / np.hypot.reduce(curved, axis=0, initial=0.0))
        return whole / once_centred, once_centred / correlation, correlation
    # Nothing can be centred, so columns that all lie far from zero look alike.
    once_scaled, correlation = condition_number(scaled.a / np.hypot(mean, std)), 1.0
    if problem.degrees_of_freedom > 0 and not problem.features.constant.any():
        correlation = min(once_scaled, condition_number(centred / std))
    return once_scaled / correlation, whole / once_scaled, correlation


def _centred_hessian(scaled: ScaledProblem) -> Array:
    """R of the centred columns, with each row counting as much as it does in the Hessian."""
    return triangle(scaled.a[1:, 1:] / scaled.a[0, 0])


def _scale_gap(problem: Problem, sizes: Array) -> ScaleGap:
    labels: list[str | None] = list(problem.names)
    if len(telling := np.flatnonzero(~problem.is_arbitrary[problem.first_slope :])) > 1:
        sizes, labels = sizes[telling], [labels[j] for j in telling]
    if problem.intercept and sizes.max() / sizes.min() < max(sizes.min(), 1 / sizes.max()):
        # The columns are more alike than any of them is like the intercept's column of ones.
        sizes, labels = np.append(sizes, 1.0), [*labels, None]
    return ScaleGap(labels[sizes.argmax()], labels[sizes.argmin()], float(sizes.max() / sizes.min()))


def _correlation(labels: list[str], standardised: Array, condition: float) -> Correlation:
    j = int(np.square(invert(standardised)).sum(axis=1).argmax())
    correlations = standardised[:, j] @ standardised
    correlations[j] = 0
    closest = int(np.abs(correlations).argmax())
    return Correlation(labels[j], labels[closest], float(correlations[closest]), condition)
