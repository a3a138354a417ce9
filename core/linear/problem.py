"""A least-squares problem and its reference answer, against which every solver is graded."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from .. import limits
from ..arrays import EPS, Array, Columns, Mask
from ..errors import InputError
from ..wording import count, names, number, quote
from .factor import Factor, factorize, invert
from .refinement import exact_products, residual_products

INTERCEPT = "(intercept)"
MOST_DIGITS = 15.0


@dataclass(frozen=True, eq=False)
class Problem:
    """Minimise the MSE of y − b − X·w. Vectors of weights are [b, w], or w through the origin."""

    names: list[str]  # of the features that stay
    kept: list[int]  # their places among the columns given
    notes: list[str]
    intercept: bool
    factor: Factor  # of [X, y]
    holdout: Factor | None
    weights: Array
    level: float  # the prediction where each feature is at its anchor, less the target's anchor
    mse: float
    leverage: Array  # each weight's standard error per unit of noise in y

    @property
    def rows(self) -> int:
        return self.factor.rows

    @property
    def labels(self) -> list[str]:
        return [INTERCEPT] * self.intercept + self.names

    @property
    def slopes(self) -> Array:
        return self.weights[self.intercept :]

    @property
    def freedom(self) -> int:
        """The rows left over to judge the fit by."""
        return self.rows - len(self.weights)

    @property
    def variance(self) -> float:
        return float(self.factor.std[-1] ** 2)

    @cached_property
    def features(self) -> Factor:
        f = self.factor
        return Factor(f.columns[:-1], f.low[:-1], f.high[:-1], f.anchor[:-1], f.r[:-1, :-1])

    def r2(self, mse: float) -> float | None:
        """1 − MSE/variance. Through the origin, y varies about 0, as in NIST's definition."""
        total = self.variance + (0.0 if self.intercept else float(self.factor.mean[-1]) ** 2)
        return 1 - mse / total if self.freedom > 0 else None

    @cached_property
    def standard_errors(self) -> Array | None:
        """σ·√diag((XᵀX)⁻¹), with σ² = RSS/(n − k)."""
        if self.freedom <= 0:
            return None
        return self.leverage * math.sqrt(self.mse * self.rows / self.freedom)

    @cached_property
    def rounding(self) -> float:
        """How far a residual can move when the table's numbers change in their last digit."""
        size = self.factor.magnitude
        return 2 * EPS * float(size[-1] + np.abs(self.slopes) @ size[:-1])

    @property
    def is_exact(self) -> bool:
        return self.mse <= min(self.rounding**2, 1e-6 * self.variance)

    def show_mse(self, mse: float | None, digits: int = 4) -> str:
        """An MSE for reading: 0 if it is only rounding noise."""
        return number(mse, digits, noise=min((10 * self.rounding) ** 2, 1e-6 * self.variance))

    @cached_property
    def weight_noise(self) -> Array:
        """How far each weight can move for the same reason."""
        return self.leverage * (self.rounding * math.sqrt(self.rows))

    @cached_property
    def is_zero(self) -> Mask:
        zero: Mask = np.abs(self.weights) <= self.weight_noise
        return zero

    @cached_property
    def yardstick(self) -> Array:
        """Each weight's size or, where it is 0, the size at which it would explain all of y."""
        std = self.factor.std
        spread = np.concatenate(([1.0], std[:-1])) if self.intercept else np.hypot(std, self.factor.mean)[:-1]
        return np.where(self.is_zero, std[-1] / spread, np.abs(self.weights))

    def correct_digits(self, weights: Array) -> float:
        """−log₁₀ of the relative error of the worst weight."""
        error = float(np.max(np.abs(weights - self.weights) / self.yardstick))
        return -math.log10(max(error, 10**-MOST_DIGITS)) if error < 1 else 0.0


def pose(labels: list[str], columns: Columns, held: Columns | None, intercept: bool) -> Problem:
    """The problem for these labelled columns, of which the last is the target."""
    with np.errstate(over="ignore", invalid="ignore"):
        factor = factorize(columns)
    check_magnitudes(labels, factor.magnitude)
    labels = labels[:-1]
    kept, notes = _usable(labels, factor, intercept)
    with_target = [*kept, len(labels)]
    if len(kept) < len(labels):
        factor = factor.select(with_target)
    holdout = factorize([held[j] for j in with_target]) if held else None
    if factor.rows <= len(kept) + intercept:
        notes.append(
            f"Too few rows remain to judge the fit: {count(factor.rows, 'row')} can be matched "
            f"exactly by {count(len(kept) + intercept, 'weight')}, whatever they hold. "
            "Add rows or use fewer features."
        )
    answer = _reference(factor, intercept)
    return Problem([labels[j] for j in kept], kept, notes, intercept, factor, holdout, *answer)


def check_magnitudes(labels: list[str], magnitudes: Array) -> None:
    for name, size in zip(labels, magnitudes.tolist()):
        if size and not limits.SMALLEST <= size <= limits.LARGEST:
            raise InputError(
                f"{quote(name)} reaches {number(size)}, outside the limits of "
                f"{number(limits.SMALLEST)} to {number(limits.LARGEST)}. Change its unit."
            )


def _usable(labels: list[str], factor: Factor, intercept: bool) -> tuple[list[int], list[str]]:
    # Through the origin, a column of ones is the user's own intercept and must stay.
    idle = factor.constant if intercept else factor.magnitude == 0
    varying = [j for j in range(len(labels)) if not idle[j]]
    with np.errstate(over="ignore", invalid="ignore"):
        kept = factor.independent(varying, intercept)[: factor.rows - intercept]
    if not kept:
        raise InputError(
            f"No feature varies: {names(labels)} {'is' if len(labels) == 1 else 'are'} constant "
            "in the rows used. Choose other features."
        )
    reason = "a combination of earlier columns"
    if len(kept) + intercept == factor.rows:
        reason += " in so few rows"
    notes = [
        f"Left out {quote(labels[j])}: it is {reason if j in varying else 'constant'}."
        for j in sorted(set(range(len(labels))) - set(kept))
    ]
    return kept, notes


def _reference(factor: Factor, intercept: bool) -> tuple[Array, float, float, Array]:
    """Solve R·w = Qᵀy, then add the correction R⁻¹R⁻ᵀ·Xᵀr with Xᵀr in doubled precision."""
    system = factor.system(intercept)
    r, projection = system[:-1, :-1], system[:-1, -1]
    anchor = factor.anchor * intercept
    first = lapack.dtrtrs(r, projection)[0]
    padded = first if intercept else np.append(0.0, first)
    gradient, squares = residual_products(factor.columns, anchor, padded)
    explained = lapack.dtrtrs(r, gradient[not intercept :], trans=1)[0]
    correction = lapack.dtrtrs(r, explained)[0]
    weights, inverse = first + correction, invert(r)
    level = float(weights[0]) if intercept else 0.0
    if intercept and anchor.any():
        # Moving the intercept back from the anchor cancels digits, so it is done exactly.
        parts = np.concatenate((first, correction, anchor[-1:]))
        moves = np.concatenate(([1.0], -anchor[:-1]) * 2 + ([1.0],))
        weights[0] = exact_products(parts[None], moves)[0]
        inverse[0] -= anchor[:-1] @ inverse[1:]
    mse = max(squares - float(explained @ explained), 0.0) / factor.rows
    return weights, level, mse, np.hypot.reduce(inverse, axis=1, initial=0.0)
