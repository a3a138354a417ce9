"""Running the loop on a scaled problem, and what it means for the weights to have arrived."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array, Indices
from ..linear.scaled import Scaled
from .loop import train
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
class Course:
    """All of a descent but its rate."""

    scaled: Scaled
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
        weights, rows = len(self.scaled.system), self.scaled.problem.rows
        updates = self.steps * (weights + 8) * (3 if self.optimizer.adaptive else 1)
        return updates + self.epochs * (weights + 8) * (weights + (not self.full_batch) * rows)

    @cached_property
    def rows(self) -> Array:
        """Full batches need only R; smaller ones need the table."""
        return self.scaled.system if self.full_batch else self.scaled.table()

    @cached_property
    def tolerance(self) -> Array:
        """For each weight in original units: 1% of its optimum, or a tenth of its standard error.

        Where the optimum is 0, the weight may move the prediction by 0.1% of the target's spread.
        """
        problem = self.scaled.problem
        tolerance = problem.yardstick * np.where(problem.is_zero, 1e-3, 1e-2)
        errors = problem.standard_errors
        return tolerance if errors is None else np.maximum(tolerance, errors / 10)

    def misses(self, error: Array) -> Array:
        """Each weight's distance from its optimum, in tolerances, at θ = optimum + error."""
        return np.asarray(np.abs(error @ self.scaled.back.T) / self.tolerance)

    def run(self, rate: float) -> Trace:
        scaled, problem = self.scaled, self.scaled.problem
        marks = recorded_epochs(self.epochs)
        path, excess = np.empty((len(marks), len(scaled.system))), np.empty(self.epochs + 1)
        measure = scaled.back / self.tolerance[:, None]
        goal = np.concatenate((measure, (measure @ scaled.optimum)[:, None]), axis=1)
        to_mse = scaled.target_spread**2 / problem.rows
        # A short last batch is divided by the full size too, so that every row counts the same.
        last, arrived, stayed = train(
            self.rows, len(self.rows) if self.full_batch else self.batch, self.batch, self.seed,
            int(self.optimizer.rule), float(rate), float(self.momentum),
            scaled.system, np.ascontiguousarray(goal), R2_TOLERANCE * problem.variance / to_mse,
            marks, path, excess,
        )  # fmt: skip
        kept = marks.searchsorted(last, side="right")
        with np.errstate(over="ignore"):
            excess = excess[: last + 1] * to_mse
        return Trace(
            excess, marks[:kept], path[:kept], last < self.epochs,
            None if arrived < 0 else arrived, None if stayed < 0 else stayed,
        )  # fmt: skip


def recorded_epochs(epochs: int) -> Indices:
    """All of them, or for a long run the first ones, then pairs, so that a zigzag still shows."""
    if epochs <= _MOST_RECORDED:
        return np.arange(epochs + 1)
    early, even = np.geomspace(1, epochs - 1, 400), np.linspace(0, epochs - 1, 600)
    starts = np.concatenate((early, even)).round().astype(np.intp)
    return np.union1d(starts, starts + 1)
