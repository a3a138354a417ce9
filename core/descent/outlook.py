"""What a run would come to, if it went on a hundred times longer at the same rate."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from .forecast import spectrum
from .trainer import LOSS_TOLERANCE, Trace, Trainer

PATIENCE = 100  # times the epochs given
_MOST_WORK = 8_000_000  # of going on for real: a few milliseconds


class Outlook(NamedTuple):
    improves: bool  # it converges, or at least halves its best excess loss
    arrives: bool  # its weights come to the optimum, or bounce around it


def look_ahead(trainer: Trainer, rows: Array, rate: float, trace: Trace) -> Outlook:
    """Go on for real as far as is cheap, and forecast the rest."""
    epochs, ahead = trainer.epochs, _longer(trainer)
    if ahead is not trainer:
        trace = ahead.train(trainer.scaled.system if ahead.quadratic_model else rows, rate)
        if trace.overflowed or _rests(trace, epochs):
            return Outlook(improves=not trace.overflowed, arrives=True)
    steps = PATIENCE * trainer.steps - ahead.steps
    with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
        end = _End(ahead, rate, trace)
        error, floor = end.drift_after(steps), end.floor_after(steps)
        level, arrives = floor + float(end.excess(error)), bool(trainer.misses(error).max() <= 1)
        is_quiet = np.median(trainer.misses(end.wobble).max(axis=1)) <= 1 or not floor
    converges = arrives and is_quiet and level <= LOSS_TOLERANCE * trainer.scaled.problem.null_loss / 4
    stretches = np.median(trace.excess[1:].reshape(-1, epochs)[1:], axis=1)
    halves = stretches.min(initial=level) <= trace.excess[: epochs + 1].min() / 2
    return Outlook(bool(converges or halves), arrives or floor > trace.excess[0])


def outlook_work(trainer: Trainer) -> int:
    """In the units of `limits.WORK`."""
    ahead = _longer(trainer)
    return 0 if ahead is trainer else ahead.work


def _longer(trainer: Trainer) -> Trainer:
    """The Hessian alone forecasts plain steps well, and momentum too while no noise keeps it ringing."""
    optimizer = trainer.optimizer
    if optimizer.is_plain or (trainer.full_batch and not optimizer.is_adaptive):
        return trainer
    cheap = replace(trainer, quadratic_model=trainer.full_batch)
    times = min(PATIENCE, _MOST_WORK // cheap.work)
    return replace(cheap, epochs=times * trainer.epochs) if times > 1 else trainer


def _rests(trace: Trace, after: int) -> bool:
    """Whether it stays close for a tenth of the epochs so far, which is no luck."""
    starts, ends = np.flatnonzero(np.diff(trace.close, prepend=False, append=False)).reshape(-1, 2).T
    return bool((ends > np.maximum(np.maximum(1.1 * starts, starts + 4), after)).any())


@dataclass(frozen=True, eq=False)
class _End:
    """A run's last quarter, as a straight drift, which the Hessian carries on, and a wobble, which stays."""

    trainer: Trainer
    rate: float
    trace: Trace

    @cached_property
    def errors(self) -> Array:
        return self.trace.path - self.trainer.scaled.optimum

    @cached_property
    def wobble(self) -> Array:
        marks, epochs = self.trace.marks, self.trace.epochs
        first = marks.searchsorted(epochs - max(epochs // 4, 4))
        times, late = (
            marks[first:] - marks[first:].mean(),
            self.errors[first:] - self.errors[first:].mean(axis=0),
        )
        return np.asarray(late - np.outer(times, times @ late / (times @ times)))

    def excess(self, errors: Array) -> Array:
        """Near the optimum, at least."""
        scaled = self.trainer.scaled
        return np.asarray(
            np.square(errors @ scaled.a.T * scaled.target_spread).sum(axis=-1) / scaled.problem.rows
        )

    def floor_after(self, steps: int) -> float:
        """The excess loss that the wobble leaves. Under reshuffling it goes with the square of the step."""
        trainer = self.trainer
        if trainer.full_batch and not trainer.optimizer.is_adaptive:
            return 0.0
        floor = float(np.median(self.excess(self.wobble)))
        return floor * trainer.steps / (trainer.steps + steps) if trainer.optimizer.steps_shrink else floor

    def drift_after(self, steps: int) -> Array:
        """The error e becomes exp(−D·H)·e, where D holds the sum of each weight's rates."""
        trainer, error = self.trainer, self.errors[-1] - self.wobble[-1]
        if not steps:
            return np.asarray(error)
        rates, reach = np.full(len(error), self.rate * trainer.boost * steps), math.inf
        if trainer.optimizer.is_adaptive:
            rates, reach = self._adapted(steps)
        root = np.sqrt(rates)
        curvatures, directions = spectrum(trainer.scaled.a * root, trainer.scaled.problem.rows)
        move = root * (directions @ (np.expm1(-curvatures) * (error / root @ directions)))
        return np.asarray(error + np.clip(move, -reach, reach))

    def _adapted(self, steps: int) -> tuple[Array, float]:
        """The sum of each weight's rates, once divided by its gradient's size, and how far it can move."""
        trainer, scaled, problem = self.trainer, self.trainer.scaled, self.trainer.scaled.problem
        hessian = scaled.a.T @ scaled.a * (2 / problem.rows)
        noise = (
            2 * problem.gradient_noise / scaled.target_spread**2 * hessian.diagonal() * trainer.noise_share
        )
        lasting = noise + np.square(self.wobble @ hessian).mean(axis=0)
        if not trainer.optimizer.steps_shrink:
            return self.rate * steps / (np.sqrt(lasting) + 1e-8), self.rate * steps
        squares = np.trapezoid(np.square(self.errors @ hessian), self.trace.marks, axis=0) / trainer.epochs
        past = (squares + noise) * trainer.steps
        rates = 2 * self.rate * steps / (np.sqrt(past) + np.sqrt(past + noise * steps) + 1e-10)
        return rates, 2 * self.rate * (math.sqrt(trainer.steps + steps) - math.sqrt(trainer.steps))
