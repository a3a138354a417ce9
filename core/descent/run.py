"""One descent, and the verdict on it."""

import math
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from ..arrays import Array
from ..linear.scaled import spectral_norm
from .blame import Blame, Symptom, find_blame
from .forecast import epochs_needed
from .outlook import PATIENCE, Outlook, look_ahead
from .rates import NOISE_ALLOWED, auto_rate
from .trainer import Trace, Trainer
from .trials import Trial, has_converged, trial_of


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
    def is_at_limit(self) -> bool:
        return _is_at_limit(self.trainer, self.rate)

    @cached_property
    def trial(self) -> Trial:
        """To set other runs against."""
        return trial_of(self.trainer, self.rate, self.trace)

    @cached_property
    def blame(self) -> Blame | None:
        """It takes trial runs, so it waits until it is asked for."""
        trainer, trial = self.trainer, self.trial
        is_all_noise = (
            not trainer.full_batch and trial.end <= 3 * NOISE_ALLOWED * trainer.scaled.problem.null_loss
        )
        if is_all_noise and self.outcome in (Outcome.UNFINISHED, Outcome.HOVERING):
            return None  # the `auto` rate leaves about as much on any columns
        symptom = Symptom.NOISY if self.outcome == Outcome.HOVERING else Symptom.SLOW
        if self.is_wild or self.is_at_limit:
            symptom = Symptom.WILD
        return find_blame(trainer, self.rate if self.rate_was_given else None, trial, symptom)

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
    outcome, needed = _judge(trainer, rows, rate, trace)
    safe_rate = None
    if _is_wild(outcome, trace):
        safe_rate = trainer.safe_rate or auto_rate(trainer, rows)
    return Run(trainer, rate, given_rate is not None, trace, outcome, needed, safe_rate)


def _is_wild(outcome: Outcome, trace: Trace) -> bool:
    """Whether it diverges, or bounces to losses above the one that it began with."""
    late = trace.excess[-1 - trace.epochs // 10 :]
    return outcome == Outcome.DIVERGED or (outcome == Outcome.HOVERING and late.max() > trace.excess[0])


def _is_at_limit(trainer: Trainer, rate: float) -> bool:
    """Then its swings neither grow nor shrink, as at a rate of 1 on one standardised column."""
    return trainer.limit is not None and math.isclose(rate, trainer.limit, rel_tol=1e-12)


def _judge(trainer: Trainer, rows: Array, rate: float, trace: Trace) -> tuple[Outcome, float | None]:
    """The outcome, and the epochs needed where theory gives them."""
    limit, is_at_limit = trainer.limit, _is_at_limit(trainer, rate)
    if trace.overflowed or (limit is not None and rate > limit and not is_at_limit):
        return Outcome.DIVERGED, None
    if has_converged(trainer, rate, trace):
        return Outcome.CONVERGED, None
    if is_at_limit:
        return Outcome.HOVERING, None
    if trainer.optimizer.is_plain and limit is not None:
        needed = max(epochs_needed(trainer, rate), trainer.epochs + 1)
        return Outcome.STALLED if needed > PATIENCE * trainer.epochs else Outcome.UNFINISHED, needed
    return _out_of_control(trainer, rate, trace) or _by_outlook(look_ahead(trainer, rows, rate, trace)), None


def _repels(curvature: float, trainer: Trainer, rate: float) -> bool:
    """Whether a minimum with this λmax throws off a run at this rate."""
    stability = trainer.optimizer.stability
    return stability is not None and rate * curvature > stability(trainer.momentum)


def _out_of_control(trainer: Trainer, rate: float, trace: Trace) -> Outcome | None:
    """Where theory gives no limit, by the last tenth beside the one before."""
    span = min(max(trace.epochs // 10, 4), (trace.epochs + 1) // 2)
    before, late = np.median(trace.excess[-2 * span :].reshape(2, span), axis=1)
    start, scaled = trace.excess[0], trainer.scaled
    if not trainer.loss.is_quadratic:
        # The log loss's gradient is bounded, so it only bounces. That of a penalty is not.
        penalty = scaled.penalty_rows
        if len(penalty) and _repels(spectral_norm(penalty) ** 2 / scaled.problem.rows, trainer, rate):
            return Outcome.DIVERGED
        stays_high = late > max(2 * start, before / 2) and before > start
        return Outcome.HOVERING if stays_high or _repels(scaled.curvature, trainer, rate) else None
    can_explode = not (trainer.optimizer.is_adaptive or trainer.full_batch)
    return Outcome.DIVERGED if can_explode and late > start * (2 if late > before else 1000) else None


def _by_outlook(outlook: Outlook) -> Outcome:
    if not outlook.arrives:
        return Outcome.STALLED
    return Outcome.UNFINISHED if outlook.improves else Outcome.HOVERING
