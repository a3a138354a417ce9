"""One descent, and the verdict on it."""

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ..arrays import Array
from .forecast import epochs_needed, out_of_reach
from .rates import auto_rate
from .trainer import Trace, Trainer

_PATIENCE = 100  # a run that needs this many times the epochs given has stalled


class Outcome(StrEnum):
    SOLVED = "solved"
    INACCURATE = "inaccurate"
    CONVERGED = "converged"
    UNFINISHED = "unfinished"
    STALLED = "stalled"
    HOVERING = "hovering"
    DIVERGED = "diverged"


@dataclass(frozen=True, eq=False)
class Run:
    trainer: Trainer
    rate: float
    rate_was_given: bool
    trace: Trace
    outcome: Outcome
    epochs_needed: float | None  # only where theory gives it
    safe_rate: float | None  # after a run that went wild: theory's or, without one, the `auto` rate

    @property
    def epochs(self) -> int:
        """The epoch from which a converged run stayed so; for another run, the epochs that it ran."""
        if self.outcome == Outcome.CONVERGED and self.trace.stayed is not None:
            return self.trace.stayed
        return self.trace.epochs

    @property
    def losses(self) -> Array:
        """At each epoch from 0, with any penalty of the problem's own."""
        return self.trace.excess + self.trainer.scaled.problem.best_loss

    @property
    def is_wild(self) -> bool:
        return _is_wild(self.outcome, self.trace)

    @property
    def slowest_weight(self) -> int | None:
        """Of the weights that missed, the one with the longest way to go; a feature if any."""
        scaled = self.trainer.scaled
        error = self.trace.path[-1] - scaled.optimum
        missed = self.trainer.misses(error) > 1
        telling = missed & ~scaled.problem.is_arbitrary
        telling[: scaled.problem.first_slope] = False
        if telling.any():
            missed = telling
        return int(np.where(missed, np.abs(error), 0).argmax()) if missed.any() else None


def descend(trainer: Trainer, rows: Array, given_rate: float | None) -> Run:
    rate = auto_rate(trainer, rows) if given_rate is None else given_rate
    trace = trainer.train(rows, rate)
    outcome, needed = _judge(trainer, rate, trace)
    safe_rate = None
    if _is_wild(outcome, trace):
        safe_rate = trainer.safe_rate or auto_rate(trainer, rows)
    return Run(trainer, rate, given_rate is not None, trace, outcome, needed, safe_rate)


def _is_wild(outcome: Outcome, trace: Trace) -> bool:
    """Whether it diverges, or bounces to losses above the one that it began with."""
    late = trace.excess[-1 - trace.epochs // 10 :]
    return outcome == Outcome.DIVERGED or (outcome == Outcome.HOVERING and late.max() > trace.excess[0])


def _judge(trainer: Trainer, rate: float, trace: Trace) -> tuple[Outcome, float | None]:
    """The outcome, and the epochs needed where theory gives them."""
    limit = trainer.limit
    if trace.overflowed or (limit is not None and rate > limit):
        return Outcome.DIVERGED, None
    if trace.stayed is not None:
        steady = _settles(trainer, rate, trace) or _holds(trace, trace.stayed)
        return Outcome.CONVERGED if steady else Outcome.HOVERING, None
    if trainer.optimizer.is_plain and limit is not None:
        needed = max(epochs_needed(trainer, rate), trainer.epochs + 1)
        return Outcome.HOVERING if rate == limit else _by_time(needed, trainer), needed
    with np.errstate(over="ignore", invalid="ignore"):
        return _by_last_tenth(trainer, rate, trace), None


def _settles(trainer: Trainer, rate: float, trace: Trace) -> bool:
    """Whether nothing keeps it from coming to rest: its rate is safe, or its loss has long been falling."""
    if trainer.safe_rate is None:
        return False
    return rate <= trainer.safe_rate or bool((np.diff(trace.excess[trace.epochs // 2 :]) <= 0).all())


def _cannot_rest(trainer: Trainer, rate: float) -> bool:
    """Whether the optimum itself repels a run at this rate."""
    stability = trainer.optimizer.stability
    return stability is not None and rate * trainer.scaled.curvature > stability(trainer.momentum)


def _holds(trace: Trace, stayed: int) -> bool:
    """A noisy run that has only just come back within tolerance is there by luck."""
    return stayed <= 0.9 * trace.epochs or trace.arrived == stayed < trace.epochs


def _by_time(needed: float, trainer: Trainer) -> Outcome:
    return Outcome.STALLED if needed > _PATIENCE * trainer.epochs else Outcome.UNFINISHED


def _by_last_tenth(trainer: Trainer, rate: float, trace: Trace) -> Outcome:
    """Judge a run that theory does not cover, by its last tenth beside the one before."""
    span = min(max(trace.epochs // 10, 4), (trace.epochs + 1) // 2)
    before, late = np.median(trace.excess[-2 * span :].reshape(2, span), axis=1)
    if not trainer.optimizer.is_adaptive:
        grows = late > trace.excess[0] * (2 if late > before else 1000)
        if trainer.loss.is_quadratic and grows and not trainer.full_batch:
            return Outcome.DIVERGED
        # The log loss's gradient is bounded, so where a quadratic loss would explode it bounces.
        if not trainer.loss.is_quadratic and _cannot_rest(trainer, rate):
            return Outcome.HOVERING
        if out_of_reach(trainer, rate, _PATIENCE * trainer.steps):
            return Outcome.STALLED
    return _by_weights(trainer, trace, span, _settles(trainer, rate, trace), loss_falls=late < before / 4)


def _by_weights(trainer: Trainer, trace: Trace, span: int, settles: bool, loss_falls: bool) -> Outcome:
    """By where the weights were in the last `span` epochs, and how they have moved since the span before."""
    errors = trace.path - trainer.scaled.optimum
    last = trace.marks > trace.epochs - span
    earlier = ~last & (trace.marks > trace.epochs - 2 * span)
    centre = errors[last].mean(axis=0)
    distance = float(np.linalg.norm(centre))
    wobble = math.sqrt(np.square(errors[last] - centre).sum(axis=1).mean())
    if distance <= 3 * wobble or trainer.misses(centre).max() <= 1:
        return Outcome.UNFINISHED if settles or loss_falls else Outcome.HOVERING
    pace = (float(np.linalg.norm(errors[earlier].mean(axis=0))) - distance) / span
    if pace > 0:
        return _by_time(distance / pace * max(1.0, math.log(trainer.misses(centre).max())), trainer)
    # No progress: either it sits on a floor near the optimum, or it has hardly left the start.
    if distance < 0.1 * float(np.linalg.norm(errors[0])) and not settles:
        return Outcome.HOVERING
    return Outcome.STALLED if pace > -wobble / span else Outcome.UNFINISHED
