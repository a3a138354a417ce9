"""The reference answer of least squares."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from ..arrays import Array, Columns
from .basis import Basis
from .facts import ExactFit
from .problem import Loss, Problem, unit_errors
from .refinement import exact_products, residual_products


@dataclass(frozen=True, eq=False)
class LeastSquaresProblem(Problem):
    """The loss is the MSE."""

    loss = Loss.SQUARED

    @property
    def best_mse(self) -> float:
        return self.best_loss / self.loss_factor

    @property
    def null_loss(self) -> float:
        return self.loss_factor * self.variance

    @property
    def gradient_noise(self) -> float:
        return self.best_loss

    @cached_property
    def standard_errors(self) -> Array | None:
        """σ·√diag((XᵀX)⁻¹), with σ² = RSS/(n − k)."""
        if self.degrees_of_freedom <= 0:
            return None
        return self.unit_errors * math.sqrt(self.best_mse * self.rows / self.degrees_of_freedom)

    @property
    def is_exact(self) -> bool:
        return self.best_mse <= min(self.rounding**2, 1e-6 * self.variance)

    @property
    def loss_noise(self) -> float:
        return self.loss_factor * min((10 * self.rounding) ** 2, 1e-6 * self.variance)


@dataclass(frozen=True, eq=False)
class HalvedProblem(LeastSquaresProblem):
    """The loss is half the MSE, as in courses that want no 2 in the gradient. The best fit is the same."""

    loss = Loss.HALF_SQUARED
    loss_factor = 0.5


def least_squares(basis: Basis, columns: Columns, halved: bool = False) -> Problem:
    """Solve R·w = Qᵀy, then add the correction R⁻¹R⁻ᵀ·Xᵀr with Xᵀr in doubled precision."""
    intercept, system = basis.intercept, basis.factor.system(basis.intercept)
    r, projection = system[:-1, :-1], system[:-1, -1]
    anchor = basis.factor.anchor if intercept else np.zeros(len(columns))
    first = lapack.dtrtrs(r, projection)[0]
    gradient, squares = residual_products(columns, anchor, first if intercept else np.append(0.0, first))
    explained = lapack.dtrtrs(r, gradient if intercept else gradient[1:], trans=1)[0]
    correction = lapack.dtrtrs(r, explained)[0]
    weights = first + correction
    anchored_intercept = float(weights[0]) if intercept else 0.0
    if anchor.any():
        # Moving the intercept back from the anchor cancels digits, so it is done exactly.
        move = np.concatenate(([1.0], -anchor[:-1]))
        parts = np.concatenate((first, correction, anchor[-1:]))
        weights[0] = exact_products(parts[None], np.concatenate((move, move, [1.0])))[0]
    mse = max(squares - float(explained @ explained), 0.0) / basis.factor.rows
    errors = unit_errors(r, anchor[:-1])
    kind = HalvedProblem if halved else LeastSquaresProblem
    return _noting_exactness(kind(*basis, weights, anchored_intercept, kind.loss_factor * mse, errors))


def _noting_exactness(problem: Problem) -> Problem:
    """A target that is a sum of several columns was most likely computed from them."""
    if not problem.is_exact or problem.degrees_of_freedom <= 0:
        return problem
    zeros = problem.is_zero[problem.first_slope :]
    parts = tuple(name for name, is_zero in zip(problem.names, zeros) if not is_zero)
    return replace(problem, facts=[*problem.facts, ExactFit(parts)]) if len(parts) > 1 else problem
