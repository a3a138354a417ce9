"""Running the loop on a scaled problem, and what it means for the weights to have arrived."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array, Columns, Indices, Mask
from ..linear.problem import Loss
from ..linear.scaled import ScaledProblem
from .loop import Batches, Goal, Log, Objective, training_loop
from .losses import LOSSES, LossRule
from .optimizers import OPTIMIZERS, Optimizer

LOSS_TOLERANCE = 1e-6  # as a share of the loss of a model with no feature
_MOST_RECORDED = 2000


@dataclass(frozen=True, eq=False)
class Trace:
    """What one run did, up to the last epoch at which its loss was finite."""

    excess: Array  # the loss above the best at each epoch from 0
    marks: Indices  # the epochs at which the weights were recorded
    path: Array  # those scaled weights
    gradients: Array  # of the mean loss of all the rows, at those weights, if the trainer records them
    overflowed: bool
    close: Mask  # at each epoch, whether it was close enough to the optimum

    @property
    def epochs(self) -> int:
        return len(self.excess) - 1

    @property
    def stayed(self) -> int | None:
        """The epoch from which it was always close."""
        return int(np.flatnonzero(~self.close).max(initial=-1)) + 1 if self.close[-1] else None


@dataclass(frozen=True, eq=False)
class Trainer:
    """All of a descent but its rate and its rows."""

    scaled: ScaledProblem
    solver: str
    epochs: int
    batch_size: int | None
    momentum: float
    seed: int
    quadratic_model: bool = False  # train on the loss as it is near the optimum, which takes no rows
    records_gradients: bool = False  # they double the memory of a trace

    @property
    def loss(self) -> LossRule:
        """Half the MSE is the MSE of rows that are √2 times shorter, so it needs no rule of its own."""
        problem = self.scaled.problem
        return LOSSES[problem.loss if problem.has_classes and not self.quadratic_model else Loss.SQUARED]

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
    def noise_share(self) -> float:
        """The variance of a batch's mean over that of one row, when rows are drawn without repeats."""
        rows = self.scaled.problem.rows
        return (rows - self.batch) / (self.batch * (rows - 1))

    @property
    def boost(self) -> float:
        """What momentum β multiplies the rate by in the long run: 1/(1 − β)."""
        return 1 / (1 - self.momentum) if self.optimizer.has_momentum else 1.0

    @property
    def safe_rate(self) -> float | None:
        """The rate below which the steepest curvature cannot upset this run, where theory gives one."""
        if self.optimizer.stability is None or not self.full_batch:
            return None
        return self.optimizer.stability(self.momentum) / self.scaled.most_curvature

    @property
    def limit(self) -> float | None:
        """The rate above which this run must diverge. Only a quadratic loss has so sharp a bound."""
        return self.safe_rate if self.loss.is_quadratic else None

    @property
    def work(self) -> int:
        """Of one run, in the units of `limits.WORK`."""
        weights, rows = len(self.scaled.system), self.scaled.problem.rows
        step = (3 if self.optimizer.is_adaptive else 1) + len(self.scaled.penalty_rows)
        batches = 0 if self.full_batch else rows * (weights + 8)
        objective = weights * (weights + 8) if self.loss.is_quadratic else rows * row_work(weights)
        return self.steps * step * (weights + 8) + self.epochs * (batches + objective)

    def rows(self, columns: Columns) -> Array:
        """The rows [A, b] to train on. Full batches of a quadratic loss need only R."""
        if self.full_batch and self.loss.is_quadratic:
            return self.scaled.system
        rows = self.scaled.table(columns, order="F" if self.full_batch else "C")
        if (factor := self.scaled.problem.loss_factor) != 1:
            rows *= math.sqrt(factor)
        return rows

    @cached_property
    def tolerance(self) -> Array:
        """For each weight in original units: 1% of its optimum, or a tenth of its standard error.

        Where the optimum is 0, the weight may move the prediction by 0.1% of the target's spread.
        """
        problem = self.scaled.problem
        tolerance = problem.weight_sizes * np.where(problem.is_zero, 1e-3, 1e-2)
        errors = problem.unit_errors if problem.has_classes else problem.standard_errors
        return tolerance if errors is None else np.maximum(tolerance, errors / 10)

    def misses(self, error: Array) -> Array:
        """Each weight's distance from its optimum, in tolerances, at θ = optimum + error."""
        return np.asarray(np.abs(error @ self.scaled.unscaling.T) / self.tolerance)

    def train(self, rows: Array, rate: float, marks: Indices | None = None) -> Trace:
        """`marks` are the epochs at which to record the weights, and end with the last."""
        scaled, problem = self.scaled, self.scaled.problem
        # The loop's objective is `least` at the optimum, and rises by 1 for each `unit` of the loss.
        if self.loss.is_quadratic:
            objective, least = Objective(scaled.system, scaled.penalty_rows[:0]), 0.0
        else:
            objective = Objective(np.asfortranarray(rows), scaled.penalty_rows)
            least = problem.best_loss * problem.rows
        unit = scaled.target_spread**2 / problem.rows
        goal = Goal(least + LOSS_TOLERANCE * problem.null_loss / unit, self._weight_goal())
        batches = Batches(rows[:0] if self.full_batch else rows, self.batch, self.seed)
        marks = _recorded_epochs(self.epochs) if marks is None else marks
        path = np.empty((len(marks), len(scaled.system)))
        gradients = np.empty_like(path if self.records_gradients else path[:, :0])
        log = Log(np.empty(self.epochs + 1), np.zeros(self.epochs + 1, bool), marks, path, gradients)
        loop = training_loop(self.loss, self.optimizer.update)
        last = loop(objective, batches, float(rate), float(self.momentum), goal, log)
        with np.errstate(over="ignore"):
            return _trace(log, np.maximum(log.losses[: last + 1] - least, 0) * unit, problem.rows)

    def _weight_goal(self) -> Array:
        measure = self.scaled.unscaling / self.tolerance[:, None]
        return np.ascontiguousarray(np.column_stack((measure, measure @ self.scaled.optimum)))


def row_work(weights: int) -> int:
    """Of one row in a full batch that needs the rows, in the units of `limits.WORK`."""
    return weights // 2 + 8


def _trace(log: Log, excess: Array, rows: int) -> Trace:
    recorded = slice(log.marks.searchsorted(len(excess)))
    marks, path, gradients = log.marks[recorded], log.path[recorded], log.gradients[recorded]
    gradients /= rows
    overflowed = len(excess) < len(log.losses)
    return Trace(excess, marks, path, gradients, overflowed, log.close[: len(excess)])


def _recorded_epochs(epochs: int) -> Indices:
    """All of them, or for a long run the first ones, then pairs, so that a zigzag still shows."""
    if epochs <= _MOST_RECORDED:
        return np.arange(epochs + 1)
    early, even = np.geomspace(1, epochs - 1, 400), np.linspace(0, epochs - 1, 600)
    starts = np.concatenate((early, even)).round().astype(np.intp)
    return np.union1d(starts, starts + 1)
