"""Running the loop on a scaled problem, and what it means for the weights to have arrived."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array, Columns, Indices
from ..linear.scaled import ScaledProblem
from .loop import Batches, Goal, Log, training_loop
from .optimizers import OPTIMIZERS, Optimizer

R2_TOLERANCE = 1e-6
_MOST_RECORDED = 2000


@dataclass(frozen=True, eq=False)
class Trace:
    """What one run did, up to the last epoch at which its loss was finite."""

    excess: Array  # the MSE above the best at each epoch from 0, in the target's units
    marks: Indices  # the epochs at which the weights were recorded
    path: Array  # those scaled weights
    overflowed: bool
    arrived: int | None  # the first epoch at which it was close enough to the optimum
    stayed: int | None  # the epoch from which it always was

    @property
    def epochs(self) -> int:
        return len(self.excess) - 1


@dataclass(frozen=True, eq=False)
class Trainer:
    """All of a descent but its rate and its rows."""

    scaled: ScaledProblem
    solver: str
    epochs: int
    batch_size: int | None
    momentum: float
    seed: int

    @property
    def optimizer(self) -> Optimizer:
        return OPTIMIZERS[self.solver]

    @property
    def batch(self) -> int:
        rows = self.scaled.problem.rows
        return min(self.batch_size or rows, rows)

    @property
    def full_batch(self) -> bool:
        return self.batch == self.scaled.problem.rows

    @property
    def steps(self) -> int:
        return self.epochs * math.ceil(self.scaled.problem.rows / self.batch)

    @property
    def boost(self) -> float:
        """What momentum β multiplies the rate by in the long run: 1/(1 − β)."""
        return 1 / (1 - self.momentum) if self.optimizer.has_momentum else 1.0

    @property
    def limit(self) -> float | None:
        """The rate above which this run must diverge, where theory gives one."""
        if self.optimizer.stability is None or not self.full_batch:
            return None
        return self.optimizer.stability(self.momentum) / self.scaled.curvature

    @property
    def work(self) -> int:
        """Of one run, in the units of `limits.WORK`."""
        weights = len(self.scaled.system)
        updates = self.steps * (3 if self.optimizer.is_adaptive else 1)
        rows = weights if self.full_batch else weights + self.scaled.problem.rows
        return (weights + 8) * (updates + self.epochs * rows)

    def rows(self, columns: Columns) -> Array:
        """The rows [A, b] to train on. Full batches need only R; smaller ones need the table."""
        return self.scaled.system if self.full_batch else self.scaled.table(columns)

    @cached_property
    def tolerance(self) -> Array:
        """For each weight in original units: 1% of its optimum, or a tenth of its standard error.

        Where the optimum is 0, the weight may move the prediction by 0.1% of the target's spread.
        """
        problem = self.scaled.problem
        tolerance = problem.weight_sizes * np.where(problem.is_zero, 1e-3, 1e-2)
        errors = problem.standard_errors
        return tolerance if errors is None else np.maximum(tolerance, errors / 10)

    def misses(self, error: Array) -> Array:
        """Each weight's distance from its optimum, in tolerances, at θ = optimum + error."""
        return np.asarray(np.abs(error @ self.scaled.unscaling.T) / self.tolerance)

    def train(self, rows: Array, rate: float) -> Trace:
        # A short last batch is divided by the full size too, so that every row counts the same.
        batches = Batches(rows, len(rows) if self.full_batch else self.batch, 2 / self.batch, self.seed)
        marks = _recorded_epochs(self.epochs)
        path = np.empty((len(marks), len(self.scaled.system)))
        log = Log(np.empty(self.epochs + 1), np.zeros(self.epochs + 1, bool), marks, path)
        loop = training_loop(self.optimizer.update)
        last = loop(batches, float(rate), float(self.momentum), self._goal(), log)
        recorded = marks.searchsorted(last, side="right")
        with np.errstate(over="ignore"):
            excess = log.excess[: last + 1] * self._mse_per_square
        arrived = int(log.close.argmax()) if log.close.any() else None
        stayed = int(np.flatnonzero(~log.close).max(initial=-1)) + 1 if log.close[-1] else None
        return Trace(excess, marks[:recorded], path[:recorded], last < self.epochs, arrived, stayed)

    @property
    def _mse_per_square(self) -> float:
        return self.scaled.target_spread**2 / self.scaled.problem.rows

    def _goal(self) -> Goal:
        scaled = self.scaled
        measure = scaled.unscaling / self.tolerance[:, None]
        weights = np.concatenate((measure, (measure @ scaled.optimum)[:, None]), axis=1)
        excess = R2_TOLERANCE * scaled.problem.variance / self._mse_per_square
        return Goal(scaled.system, excess, np.ascontiguousarray(weights))


def _recorded_epochs(epochs: int) -> Indices:
    """All of them, or for a long run the first ones, then pairs, so that a zigzag still shows."""
    if epochs <= _MOST_RECORDED:
        return np.arange(epochs + 1)
    early, even = np.geomspace(1, epochs - 1, 400), np.linspace(0, epochs - 1, 600)
    starts = np.concatenate((early, even)).round().astype(np.intp)
    return np.union1d(starts, starts + 1)
