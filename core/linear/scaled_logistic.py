"""A logistic problem under a scaler. Its loss needs the rows; its Hessian at the optimum does not."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array, Columns, row_blocks
from ..scaling.fitted import FittedScaler
from .factor import blocks, recentre, triangle
from .log_loss import losses, misses
from .logistic import LogisticProblem, class_scores
from .problem import Problem, Scores
from .scaled import ScaledProblem, Slopes, spectral_norm

_MOST_STEPS = 100


def sigmoid(margins: Array) -> Array:
    return misses(-margins)


def log_losses(margins: Array, y: Array) -> Array:
    """Of each margin, for its class y, which is 0 or 1."""
    return losses(margins * (2 * y - 1))


@dataclass(frozen=True, eq=False)
class ScaledLogistic(ScaledProblem):
    """Minimise the mean log loss of σ(A·θ) for the classes b. Its gradient is Aᵀ(σ(A·θ) − b)/n."""

    problem: LogisticProblem

    @cached_property
    def system(self) -> Array:
        """Near the optimum the loss rises by eᵀH·e/2, which is ‖R·e/√2‖²/n for the Hessian's R."""
        problem, first = self.problem, self.problem.first_slope
        a = problem.hessian / math.sqrt(2)
        if problem.intercept:
            recentre(a, problem.features.anchor, self.scaler.centre)
        a[:, first:] = self.scaler.stretch(a[:, first:])
        return np.ascontiguousarray(np.column_stack((a, a @ self.optimum)))

    @cached_property
    def steepest(self) -> Array:
        """σ′ is at most 1/4, so the Hessian never exceeds (AᵀA/4 + PᵀP)/n."""
        return triangle(np.vstack((self.compressed[:, :-1] / 2, self.penalty_rows))) / math.sqrt(2)

    @cached_property
    def most_curvature(self) -> float:
        return 2 * spectral_norm(self.steepest) ** 2 / self.problem.rows

    @cached_property
    def penalty_rows(self) -> Array:
        penalty = self.problem.penalty
        rows = penalty[:, None] * self.unscaling[self.problem.first_slope :]
        return np.ascontiguousarray(rows[penalty > 0])

    def solve(self, columns: Columns, least_squares: Callable[[Array], Array]) -> Array:
        """By Newton's method, with each step solved in that way."""
        own = self.penalty_rows

        def step(system: Array, theta: Array) -> Array:
            return least_squares(np.vstack((system, np.column_stack((own, -own @ theta)))))

        return _newton(self.table(columns), step, lambda theta: float(np.square(own @ theta).sum()) / 2)

    def solve_penalised(self, columns: Columns, slopes: Slopes, cost: Callable[[Array], float]) -> Array:
        """Each of Newton's steps is a penalised least-squares problem."""

        def step(system: Array, theta: Array) -> Array:
            system[:, -1] += system[:, :-1] @ theta
            return self._penalised_weights(system, slopes, 1) - theta

        return _newton(self.table(columns), step, lambda theta: cost(theta[self.problem.first_slope :]))

    def scores(self, theta: Array, columns: Columns) -> Scores:
        return self.problem.scores if theta is self.optimum else self.holdout_scores(theta, columns)

    def holdout_scores(self, theta: Array, held: Columns) -> Scores:
        first = self.problem.first_slope
        intercept, slopes = theta[:first].sum(), self.unscaling[first:, first:] @ theta[first:]
        rows = blocks(held, self._centres)
        return class_scores((intercept + slopes @ block[1:-1]) * (2 * block[-1] - 1) for block in rows)

    def holdout_losses(self, thetas: Array, held: Columns) -> Array:
        rows = self.table(held)
        parts = (thetas[block] @ rows[:, :-1].T for block in row_blocks(len(thetas), len(rows)))
        with np.errstate(over="ignore", invalid="ignore"):
            return np.concatenate([log_losses(margins, rows[:, -1]).mean(axis=1) for margins in parts])

    def predict(self, x: Array, theta: Array) -> Array:
        """The probability of the class."""
        return sigmoid(self.linear(x, theta))


def under_scaler(problem: Problem, scaler: FittedScaler) -> ScaledProblem:
    if isinstance(problem, LogisticProblem):
        return ScaledLogistic(problem, scaler)
    return ScaledProblem(problem, scaler)


def _newton(rows: Array, step_for: Callable[[Array, Array], Array], cost: Callable[[Array], float]) -> Array:
    """From zero, with step halving, until the margins stop moving."""
    a, y = rows[:, :-1], rows[:, -1]

    def objective(theta: Array) -> float:
        return float(log_losses(a @ theta, y).sum()) + cost(theta)

    theta = np.zeros(a.shape[1])
    value = objective(theta)
    for _ in range(_MOST_STEPS):
        step = step_for(_weighted_system(a, y, a @ theta), theta)
        if not np.abs(a @ step).max() > 1e-9:
            return theta + step
        for _ in range(40):
            if (lower := objective(theta + step)) <= value * (1 + 1e-13):
                break
            step /= 2
        else:
            return theta
        theta, value = theta + step, lower
    return theta


def _weighted_system(a: Array, y: Array, margins: Array) -> Array:
    """[√W·A, (y − p)/√W] in k rows, with W = p·(1 − p). Newton's step solves it by least squares."""
    root = np.maximum(np.sqrt(sigmoid(margins) * sigmoid(-margins)), 1e-8)
    sign = 2 * y - 1
    return triangle(np.column_stack((a * root[:, None], sign * misses(sign * margins) / root)))[:-1]
