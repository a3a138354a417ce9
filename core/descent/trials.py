"""How well a run has done, and whether another does clearly better."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from .rates import auto_rate
from .trainer import Trace, Trainer


def has_converged(trainer: Trainer, rate: float, trace: Trace) -> bool:
    """A noisy run that has only just come back within tolerance is there by luck."""
    if (stayed := trace.stayed) is None or (trainer.limit is not None and rate > trainer.limit):
        return False
    holds = stayed <= 0.9 * trace.epochs or trace.close.argmax() == stayed < trace.epochs
    return bool(holds) or _settles(trainer, rate, trace)


def _settles(trainer: Trainer, rate: float, trace: Trace) -> bool:
    """Whether nothing keeps it from coming to rest: its rate is safe, or its loss has long been falling."""
    if trainer.safe_rate is None:
        return False
    return rate <= trainer.safe_rate or bool((np.diff(trace.excess[trace.epochs // 2 :]) <= 0).all())


@dataclass(frozen=True)
class Trial:
    rate: float
    start: float  # the excess loss at zero weights
    end: float  # its median in the last tenth
    epochs: int | None  # that it took to converge

    @property
    def converged(self) -> bool:
        return self.epochs is not None

    def beats(self, other: Trial) -> bool:
        """It converges, in half the epochs if both do; or it halves the other's excess, and the first."""
        if other.epochs is not None:
            return self.epochs is not None and 2 * self.epochs < other.epochs
        return self.converged or self.end <= min(other.end, other.start) / 2


def trial_of(trainer: Trainer, rate: float, trace: Trace) -> Trial:
    late = math.inf if trace.overflowed else float(np.median(trace.excess[-1 - trace.epochs // 10 :]))
    epochs = trace.stayed if has_converged(trainer, rate, trace) else None
    return Trial(rate, float(trace.excess[0]), late, epochs)


def try_out(trainer: Trainer, rows: Array, given_rate: float | None) -> Trial:
    rate = auto_rate(trainer, rows) if given_rate is None else given_rate
    return trial_of(trainer, rate, trainer.train(rows, rate))
