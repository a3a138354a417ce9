"""The loss around a run: over two of its weights, and over learning rates."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Columns, Indices, row_blocks
from ..linear.factor import triangle
from ..linear.problem import Problem
from ..linear.scaled import ScaledProblem
from ..linear.scaled_logistic import log_losses
from .rates import auto_rate
from .run import Run
from .trainer import Trainer

RINGS = (0.08, 0.25, 0.5, 0.75, 1.0, 1.3, 1.7, 2.2, 3.0, 4.5, 7.0, 11.0, 18.0, 30.0)  # shares of `start`
_MOST_ASPECT = 30  # a thinner valley than this cannot be drawn in true proportions
_MARGIN = 1.15
_RADII = np.geomspace(0.02, 500, 32)
_NEAR_LIMIT = [0.9, 0.98, 1.02, 1.3, 3.0]


class Path(NamedTuple):
    """A run's two weights, until it leaves the picture for good."""

    epochs: Indices
    points: Array
    leaves: bool


@dataclass(frozen=True, eq=False)
class Slice:
    """The loss over two scaled weights, with the others held at their optimum.

    A quadratic loss is the best plus ‖r·(w − centre)‖², so its contours are exact ellipses.
    """

    pair: list[int]
    centre: Array
    r: Array
    floor: float
    start: float  # ‖r·(0 − centre)‖: the radius of the contour through the first weights

    @property
    def reach(self) -> Array:
        """How far that contour extends from the centre along each axis."""
        return np.asarray(self.start * np.hypot.reduce(np.linalg.inv(self.r), axis=1))

    @property
    def stretch(self) -> float:
        """The power of ten by which the second axis must be magnified, beside the first.

        It is 1 where possible, and otherwise just enough, so that a canyon still looks like one.
        """
        aspect = float(self.reach[0] / self.reach[1])
        if 1 / _MOST_ASPECT <= aspect <= _MOST_ASPECT:
            return 1.0
        power = math.floor(abs(math.log10(aspect)) - math.log10(_MOST_ASPECT / 10))
        return math.pow(10, math.copysign(power, aspect - 1))

    @cached_property
    def window(self) -> Array:
        """Half the picture's width and height, in each weight's units: a square on the screen."""
        per_unit = np.array([1.0, self.stretch])
        whole, journey = (self.reach * per_unit).max(), np.abs(self.centre * per_unit).max()
        # A long valley is cropped, or the way from the start to the optimum would be a speck.
        return np.asarray(min(_MARGIN * whole, 1.6 * journey or math.inf) / per_unit)

    def contours(self, shares: Sequence[float] | Array) -> Array:
        """The ellipses at these shares of the starting radius: shape (shares, points, 2)."""
        angles = np.linspace(0, 2 * np.pi, 73)
        steps = np.linalg.solve(self.r, self.start * np.array([np.cos(angles), np.sin(angles)])).T
        return np.asarray(self.centre + np.multiply.outer(shares, steps))

    @cached_property
    def rings(self) -> Array:
        """The contours to draw."""
        return self.contours(RINGS)

    def loss(self, weights: Array) -> Array:
        return np.asarray(self.floor + np.square((weights - self.centre) @ self.r.T).sum(axis=-1))

    def path(self, run: Run) -> Path:
        points = run.trace.path[:, self.pair]
        away = (np.abs(points - self.centre) / self.window).max(axis=1)
        last = int(np.flatnonzero(away <= 1).max(initial=0)) + 1
        if last == len(points):
            return Path(run.trace.marks, points, leaves=False)
        # Shorten the last step along its own direction; a browser cannot draw one of 1e30 pixels.
        points = points[: last + 1].copy()
        points[last] = points[last - 1] + (points[last] - points[last - 1]) * min(1, 4 / away[last])
        return Path(run.trace.marks[: last + 1], points, leaves=True)


@dataclass(frozen=True, eq=False)
class LogLossSlice(Slice):
    """Its contours are found along rays from the optimum, on each of which the loss only rises."""

    margins: Array  # of each row at the optimum
    columns: Array  # the two weights' columns: shape (2, rows)
    y: Array
    penalty: Array  # [P·optimum, P's two columns]

    def loss(self, weights: Array) -> Array:
        moves = (weights - self.centre).reshape(-1, 2)
        parts = (
            self.margins + moves[block] @ self.columns for block in row_blocks(len(moves), 20 * len(self.y))
        )
        summed = np.concatenate([log_losses(margins, self.y).sum(axis=1) for margins in parts])
        summed += np.square(self.penalty[:, 0] + moves @ self.penalty[:, 1:].T).sum(axis=1) / 2
        return np.asarray(summed / len(self.y)).reshape(weights.shape[:-1])

    @cached_property
    def _rays(self) -> tuple[Array, Array]:
        """Steps to the starting ellipse, and the log of the excess loss at each of `_RADII` such steps."""
        steps = super().contours([1.0])[0] - self.centre
        excess = self.loss(self.centre + steps[:, None] * _RADII[:, None]) - self.floor
        return steps, np.log(np.maximum(excess, 1e-300))

    def contours(self, shares: Sequence[float] | Array) -> Array:
        steps, levels = self._rays
        wanted = 2 * np.log(np.maximum(np.multiply(shares, self.start), 1e-150))
        radii = np.exp([np.interp(wanted, ray, np.log(_RADII)) for ray in levels])
        return np.asarray(self.centre + steps * radii.T[..., None])

    @cached_property
    def reach(self) -> Array:
        return np.asarray(np.abs(self.contours([1.0])[0] - self.centre).max(axis=0))


def slice_of(scaled: ScaledProblem, columns: Columns, pair: list[int]) -> Slice:
    plane = _quadratic_slice(scaled, pair)
    if not scaled.problem.has_classes:
        return plane
    rows, penalty = scaled.table(columns), scaled.penalty_rows
    exact = LogLossSlice(
        **vars(plane),
        margins=rows[:, :-1] @ scaled.optimum,
        columns=np.ascontiguousarray(rows[:, pair].T),
        y=rows[:, -1].copy(),
        penalty=np.column_stack((penalty @ scaled.optimum, penalty[:, pair])),
    )
    rise = float(exact.loss(np.zeros(2))) - plane.floor
    return replace(exact, start=math.sqrt(rise)) if rise > 1e-12 else exact


def _quadratic_slice(scaled: ScaledProblem, pair: list[int]) -> Slice:
    r = triangle(scaled.a[:, pair]) * scaled.target_spread / math.sqrt(scaled.problem.rows)
    centre = scaled.optimum[pair]
    start, spread = float(np.linalg.norm(r @ centre)), math.sqrt(scaled.problem.null_loss)
    if start < 1e-9 * spread:  # both weights start at their optimum
        centre, start = np.zeros(2), spread
    return Slice(pair, centre, r, scaled.problem.best_loss, start)


def telling_pair(problem: Problem) -> list[int]:
    """The widest feature's weight and the largest other; with one feature, the intercept too."""
    first = problem.first_slope
    if len(problem.names) < 2:
        return [1, 0] if problem.intercept else [0]
    widest = int(problem.features.std.argmax())
    journeys = np.where(problem.is_arbitrary[first:], 0, np.abs(problem.slopes))
    journeys[widest] = -1
    return sorted([first + widest, first + int(journeys.argmax())])


def sweep(trainer: Trainer, rows: Array, points: int) -> tuple[Array, Array]:
    """Rates around the run's limit or its `auto` rate, and the final loss at each: inf where it overflows."""
    if trainer.limit:
        rates = trainer.limit * np.append(np.geomspace(1e-5, 0.7, points - len(_NEAR_LIMIT)), _NEAR_LIMIT)
    else:
        rates = auto_rate(trainer, rows) * np.geomspace(1e-3, 1e3, points)
    traces = (trainer.train(rows, rate) for rate in rates)
    excess = np.array([math.inf if trace.overflowed else trace.excess[-1] for trace in traces])
    return rates, excess + trainer.scaled.problem.best_loss
