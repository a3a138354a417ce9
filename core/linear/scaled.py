"""A problem as a solver meets it under a scaler. An affine scaler changes R, not the rows."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from scipy.linalg import lapack

from ..arrays import Array, Columns
from ..scaling.fitted import FittedScaler
from .factor import Factor, blocks, triangle
from .problem import Problem, Scores

_MOST_REAL_ROWS = 20_000
# Gives penalised slopes, for the centred rows [A, b] of a loss that is averaged over so many rows.
Slopes = Callable[[Array, int], Array]


@dataclass(frozen=True, eq=False)
class ScaledProblem:
    """Minimise ‖A·θ − b‖²/n over scaled weights θ, where [A, b] = [1, z, y] once scaled.

    It holds none of the rows: a method that needs them takes the problem's columns, [X, y].
    """

    problem: Problem
    scaler: FittedScaler  # affine; a reshaping scaler has already made `problem` from its output
    scale_target: bool = False

    @cached_property
    def target_centre(self) -> float:
        shift = self.scale_target and self.problem.intercept
        return float(self.problem.factor.mean[-1]) if shift else 0.0

    @cached_property
    def target_spread(self) -> float:
        return float(self.problem.factor.std[-1]) if self.scale_target else 1.0

    @cached_property
    def _centres(self) -> Array:
        return np.concatenate((self.scaler.centre, [self.target_centre]))

    def _stretch(self, centred: Array) -> Array:
        """Finish scaling rows of [1, X, y] whose centres are already taken off."""
        centred[:, 1:-1] = self.scaler.stretch(centred[:, 1:-1])
        centred[:, -1] /= self.target_spread
        return centred if self.problem.intercept else centred[:, 1:]

    def _scaled_factor(self, factor: Factor) -> Array:
        return self._stretch(factor.shifted(self._centres))

    @cached_property
    def compressed(self) -> Array:
        """[A, b] in k rows for k weights. Their squared loss differs from the table's by a constant."""
        rows = self._scaled_factor(self.problem.factor)
        return np.ascontiguousarray((rows if self.problem.intercept else triangle(rows))[:-1])

    @cached_property
    def system(self) -> Array:
        """[A, b] in k rows, where ‖A·θ − b‖²/n is the loss above the best, near the optimum at least."""
        return self.compressed * math.sqrt(self.problem.loss_factor)

    @property
    def a(self) -> Array:
        return self.system[:, :-1]

    @property
    def steepest(self) -> Array:
        """An A whose AᵀA is no less than that of `a`, at any weights."""
        return self.a

    @property
    def penalty_rows(self) -> Array:
        """P, where the problem's own penalty adds ‖P·θ‖²/2 to the summed loss."""
        return np.empty((0, len(self.problem.weights)))

    def table(self, columns: Columns, order: Literal["C", "F"] = "C") -> Array:
        """[A, b] in the table's own rows: shape (n, k + 1)."""
        rows, start = np.empty((len(columns[0]), len(self.problem.weights) + 1), order=order), 0
        for block in blocks(columns, self._centres):
            rows[start : start + block.shape[1]] = self._stretch(block.T)
            start += block.shape[1]
        return rows

    def equivalent_rows(self, columns: Columns) -> Array:
        """Rows of [A, b] for a textbook solver: the table's, or few with the same moments."""
        if self.problem.rows <= _MOST_REAL_ROWS:
            return self.table(columns)
        r = self._scaled_factor(self.problem.factor)
        # Any orthogonal matrix whose first column is constant turns R's first column into ones.
        rotation = np.linalg.qr(np.ones((len(r), 1)), mode="complete")[0]
        rotation *= np.sign(rotation[0, 0] * self.problem.factor.r[0, 0])
        return np.asarray(rotation @ r * math.sqrt(len(r) / self.problem.rows))

    def solve(self, columns: Columns, least_squares: Callable[[Array], Array]) -> Array:
        """The weights that this way of solving rows [A, b] arrives at."""
        return least_squares(self.equivalent_rows(columns))

    def solve_penalised(self, columns: Columns, slopes: Slopes, cost: Callable[[Array], float]) -> Array:
        """The weights under a penalty of this cost, which spares the intercept."""
        return self._penalised_weights(self.compressed, slopes, self.problem.rows)

    def _penalised_weights(self, system: Array, slopes: Slopes, rows: int) -> Array:
        """Below its first row, a triangle that starts with the ones belongs to centred columns."""
        if not self.problem.intercept:
            return slopes(system, rows)
        means, w = system[0], slopes(system[1:, 1:], rows)
        return np.append((means[-1] - means[1:-1] @ w) / means[0], w)

    @cached_property
    def unscaling(self) -> Array:
        """The matrix that takes a change of θ to original units: w = w′/spread, b = b′ − w·centre."""
        scaler = self.scaler
        slopes = np.eye(len(scaler.spread)) if scaler.whitening is None else scaler.whitening
        slopes = slopes / scaler.spread[:, None]
        if not self.problem.intercept:
            return slopes * self.target_spread
        matrix = np.eye(len(slopes) + 1)
        matrix[0, 1:], matrix[1:, 1:] = -scaler.centre @ slopes, slopes
        return matrix * self.target_spread

    def original(self, theta: Array) -> Array:
        """Scaled weights, or rows of them, in the table's units."""
        weights = theta @ self.unscaling.T
        weights[..., 0] += self.target_centre
        return weights

    def theta_of(self, weights: Array) -> Array:
        """Weights in the table's units as scaled ones."""
        return np.asarray(self.optimum + np.linalg.solve(self.unscaling, weights - self.problem.weights))

    @cached_property
    def optimum(self) -> Array:
        """The reference answer in scaled weights."""
        problem, scaler = self.problem, self.scaler
        theta: Array = problem.slopes * scaler.spread
        if scaler.whitening is not None:
            theta = np.asarray(np.linalg.solve(scaler.whitening, theta), np.float64)
        if problem.intercept:
            moved = self._centres - problem.factor.anchor
            intercept = problem.anchored_intercept - moved[-1] + problem.slopes @ moved[:-1]
            theta = np.concatenate(([intercept], theta))
        return theta / self.target_spread

    def scores(self, theta: Array, columns: Columns) -> Scores:
        """The best loss plus ‖A·(θ − optimum)‖²/n, in the target's units."""
        excess = _mean_squares((theta - self.optimum) @ self.a.T * self.target_spread, self.problem.rows)
        loss = self.problem.best_loss + float(excess)
        return Scores(loss, loss / self.problem.loss_factor)

    def holdout_scores(self, theta: Array, held: Columns) -> Scores:
        loss = float(self.holdout_losses(theta, held))
        return Scores(loss, loss / self.problem.loss_factor)

    def holdout_losses(self, thetas: Array, held: Columns) -> Array:
        """For each row of weights."""
        assert self.problem.holdout is not None
        rows = self._scaled_factor(self.problem.holdout)
        residuals = (thetas @ rows[:, :-1].T - rows[:, -1]) * self.target_spread
        return self.problem.loss_factor * _mean_squares(residuals, self.problem.holdout.rows)

    def predict(self, x: Array, theta: Array) -> Array:
        return self.linear(x, theta)

    def linear(self, x: Array, theta: Array) -> Array:
        """b + X·w, for one θ or for a column of weights each."""
        intercept = theta[0] if self.problem.intercept else 0.0
        scaled = intercept + self.scaler.transform(x) @ theta[self.problem.first_slope :]
        return np.asarray(scaled * self.target_spread + self.target_centre)

    @cached_property
    def curvature(self) -> float:
        """λmax of the Hessian at the optimum, (2/n)·AᵀA."""
        return 2 * spectral_norm(self.a) ** 2 / self.problem.rows

    @property
    def most_curvature(self) -> float:
        """λmax is no larger at any weights."""
        return self.curvature

    @property
    def max_learning_rate(self) -> float:
        """Under this rate, full-batch gradient descent is sure to converge."""
        return 2 / self.most_curvature

    @cached_property
    def condition_number(self) -> float:
        return condition_number(self.a)


def condition_number(a: Array) -> float:
    """λmax/λmin of AᵀA. An SVD would round λmin to 0 at extreme scales; the inverse keeps it."""
    ratio = spectral_norm(a) * spectral_norm(np.asarray(np.linalg.inv(a), np.float64))
    return ratio * ratio


def spectral_norm(matrix: Array) -> float:
    return float(lapack.dgesdd(matrix, compute_uv=0)[1][0])


def _mean_squares(values: Array, rows: int) -> Array:
    with np.errstate(over="ignore"):
        return np.asarray(np.square(values).sum(axis=-1) / rows)
