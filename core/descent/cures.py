"""What would help a run that fell short."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from .. import limits
from .diagnosis import Correlation, Diagnosis, FlatLoss, Offset, ScaleGap, WellConditioned
from .run import Outcome, Run


class Remedy(Enum):
    STANDARDISE = auto()
    WHITEN = auto()
    MOMENTUM = auto()
    LOWER_RATE = auto()
    SAFE_RATE = auto()
    GOOD_RATE = auto()
    MORE_EPOCHS = auto()


@dataclass(frozen=True)
class Cure:
    remedy: Remedy
    settings: dict[str, Any]  # to change


_STANDARDISE = Cure(Remedy.STANDARDISE, {"scaler": "standard", "learning_rate": None})
_WHITEN = Cure(Remedy.WHITEN, {"scaler": "whiten", "learning_rate": None})
_MOMENTUM = Cure(Remedy.MOMENTUM, {"solver": "momentum", "learning_rate": None})


def rate_is_to_blame(run: Run, diagnosis: Diagnosis) -> bool:
    """Correlation slows a run, but does not make it diverge or bounce."""
    unstable = run.outcome in (Outcome.DIVERGED, Outcome.HOVERING)
    return unstable and isinstance(diagnosis, WellConditioned | FlatLoss | Correlation)


def cures(run: Run, diagnosis: Diagnosis) -> list[Cure]:
    """The changes that would help this run, the best first."""
    if run.outcome == Outcome.CONVERGED:
        return []
    if rate_is_to_blame(run, diagnosis):
        return [*_for_the_rate(run), *_for_the_columns(run, diagnosis)]
    return [*_for_the_columns(run, diagnosis), *_for_the_rate(run), *_for_the_epochs(run)]


def _for_the_columns(run: Run, diagnosis: Diagnosis) -> list[Cure]:
    match diagnosis:
        case WellConditioned() | FlatLoss():
            return []
        case Offset():
            return [_STANDARDISE if diagnosis.intercept else _WHITEN]
        case ScaleGap():
            return [_STANDARDISE]
        case Correlation():
            return [_WHITEN, _MOMENTUM] if run.trainer.optimizer.is_plain else [_WHITEN]


def _for_the_rate(run: Run) -> list[Cure]:
    if run.outcome == Outcome.HOVERING and not (run.is_wild and run.rate_was_given):
        return [Cure(Remedy.LOWER_RATE, {"learning_rate": float(f"{run.rate / 10:.1g}")})]
    if not run.rate_was_given:
        return []
    remedy = Remedy.SAFE_RATE if run.is_wild else Remedy.GOOD_RATE
    return [Cure(remedy, {"learning_rate": None})]


def _for_the_epochs(run: Run) -> list[Cure]:
    if run.outcome != Outcome.UNFINISHED:
        return []
    needed = run.epochs_needed or 9 * run.trainer.epochs
    epochs = int(float(f"{1.1 * needed + 1:.2g}"))
    return [Cure(Remedy.MORE_EPOCHS, {"epochs": epochs})] if epochs <= limits.EPOCHS.most else []
