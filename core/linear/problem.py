"""A problem of fitting and its reference answer, against which every solver is graded."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import ClassVar, NamedTuple, Self

import numpy as np

from ..arrays import EPS, Array, Mask
from .basis import Basis
from .factor import Factor, invert
from .facts import LinearFact

INTERCEPT = "(intercept)"
MOST_DIGITS = 15.0


class Loss(StrEnum):
    SQUARED = "squared"
    HALF_SQUARED = "half_squared"
    LOGISTIC = "logistic"


class Scores(NamedTuple):
    loss: float  # without any penalty
    mse: float  # for classes, of the probabilities
    accuracy: float | None = None


@dataclass(frozen=True, eq=False)
class Problem(ABC):
    """Minimise a mean loss of b + X·w. Vectors of weights are [b, w], or w through the origin.

    It holds none of the rows. Its first fields are those of its `Basis`.
    """

    loss: ClassVar[Loss]
    loss_factor: ClassVar[float] = 1.0  # the loss is this times the mean of its rule, such as the square
    names: list[str]
    kept: list[int]
    facts: list[LinearFact]
    intercept: bool
    factor: Factor
    holdout: Factor | None
    weights: Array
    anchored_intercept: float  # the intercept when each column, y too, is measured from its anchor
    best_loss: float
    unit_errors: Array  # each weight's standard error per unit of noise in y

    @property
    @abstractmethod
    def null_loss(self) -> float:
        """Of a model with no feature."""

    @property
    @abstractmethod
    def gradient_noise(self) -> float:
        """At the optimum, the covariance of one row's gradient is twice this times the Hessian."""

    @property
    @abstractmethod
    def standard_errors(self) -> Array | None: ...

    @property
    def has_classes(self) -> bool:
        """Whether it predicts the probability of a class."""
        return self.loss == Loss.LOGISTIC

    @property
    def is_exact(self) -> bool:
        return False

    @property
    def is_penalised(self) -> bool:
        """Whether `best_loss` includes a penalty."""
        return False

    @property
    def is_arbitrary(self) -> Mask:
        """The weights that a penalty sets, among others that the rows do. They make poor examples."""
        return np.zeros(len(self.weights), bool)

    @property
    def loss_noise(self) -> float:
        """A loss under this is only rounding."""
        return 0.0

    @property
    def rows(self) -> int:
        return self.factor.rows

    @property
    def labels(self) -> list[str]:
        """Of the weights."""
        return [INTERCEPT, *self.names] if self.intercept else self.names

    @property
    def first_slope(self) -> int:
        """The place of the first feature's weight."""
        return 1 if self.intercept else 0

    @property
    def slopes(self) -> Array:
        return self.weights[self.first_slope :]

    @property
    def degrees_of_freedom(self) -> int:
        """The rows left over to judge the fit by."""
        return self.rows - len(self.weights)

    @property
    def variance(self) -> float:
        return float(self.factor.std[-1] ** 2)

    @property
    def features(self) -> Factor:
        return self.factor.without_last

    def r2(self, mse: float) -> float:
        """1 − MSE/variance. Through the origin, y varies about 0, as in NIST's definition."""
        total = self.variance + (0.0 if self.intercept else float(self.factor.mean[-1]) ** 2)
        return 1 - mse / total

    @cached_property
    def rounding(self) -> float:
        """How far a residual can move when the table's numbers change in their last digit."""
        size = self.factor.magnitude
        return 2 * EPS * float(size[-1] + np.abs(self.slopes) @ size[:-1])

    @cached_property
    def weight_noise(self) -> Array:
        """How far each weight can move for the same reason."""
        return self.unit_errors * (self.rounding * math.sqrt(self.rows))

    @cached_property
    def is_zero(self) -> Mask:
        zero: Mask = np.abs(self.weights) <= self.weight_noise
        return zero

    def denoised(self, weights: Array) -> Array:
        """The weights, with 0 for those that are only rounding noise."""
        return np.where(np.abs(weights) <= self.weight_noise, 0.0, weights)

    @cached_property
    def weight_sizes(self) -> Array:
        """Each weight's size or, where it is 0, the size at which it would explain all of y."""
        std = self.factor.std
        spread = np.concatenate(([1.0], std[:-1])) if self.intercept else np.hypot(std, self.factor.mean)[:-1]
        return np.where(self.is_zero, std[-1] / spread, np.abs(self.weights))

    def correct_digits(self, weights: Array) -> float:
        """−log₁₀ of the relative error of the worst weight."""
        errors = np.abs(weights - self.weights) / self.weight_sizes
        error = float(errors[~self.is_arbitrary].max())
        return -math.log10(max(error, 10**-MOST_DIGITS)) if error < 1 else 0.0

    def digits_needed(self, weights: Array) -> int:
        """Terms far larger than the target cancel, so a usable equation needs more of their digits."""
        terms = np.abs(weights[self.first_slope :]) * self.features.magnitude
        cancelled = float(terms.max()) / math.sqrt(self.variance)
        return min(15, 4 + math.ceil(math.log10(max(cancelled, 1.0))))

    def widened(self, basis: Basis) -> Self:
        """The same on a basis with dependent columns too. Their weights are zero in this answer."""
        place = {j: self.first_slope + k for k, j in enumerate(basis.kept)}
        places = [*range(self.first_slope), *(place[j] for j in self.kept)]
        weights, unit_errors = np.zeros((2, self.first_slope + len(basis.kept)))
        weights[places], unit_errors[places] = self.weights, self.unit_errors
        return replace(self, **basis._asdict(), weights=weights, unit_errors=unit_errors)


def unit_errors(r: Array, anchor: Array | None) -> Array:
    """√diag((RᵀR)⁻¹), once the intercept is moved back from the features' `anchor`."""
    inverse = invert(r)
    if anchor is not None and anchor.any():
        inverse[0] -= anchor @ inverse[1:]
    return np.asarray(np.hypot.reduce(inverse, axis=1, initial=0.0))
