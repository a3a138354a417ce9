"""What might help a run that fell short. `answers.cures` tries each."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

from .. import limits
from .blame import Blame, TargetOffset
from .diagnosis import Correlation, Diagnosis, FlatLoss, Offset, ScaleGap, wild_column
from .run import Outcome, Run

_QUICK = 2_000_000  # the work of a run that can be tried ten times as long at once


class Remedy(Enum):
    STANDARDISE = auto()
    WHITEN = auto()
    SQUASH = auto()
    SCALE_TARGET = auto()
    MOMENTUM = auto()
    LOWER_RATE = auto()
    SAFE_RATE = auto()
    GOOD_RATE = auto()
    MORE_EPOCHS = auto()


@dataclass(frozen=True)
class Cure:
    remedy: Remedy
    settings: dict[str, Any]  # to change
    is_last_resort: bool = False  # it is not offered beside a cure that converges


_BY_SCALER = {
    "standard": Cure(Remedy.STANDARDISE, {"scaler": "standard", "learning_rate": None}),
    "whiten": Cure(Remedy.WHITEN, {"scaler": "whiten", "learning_rate": None}),
}
_SQUASH = Cure(Remedy.SQUASH, {"scaler": "squash", "learning_rate": None})
_SCALE_TARGET = Cure(Remedy.SCALE_TARGET, {"scale_target": True, "learning_rate": None})
_MOMENTUM = Cure(Remedy.MOMENTUM, {"solver": "momentum", "learning_rate": None})


def cures(run: Run, diagnosis: Diagnosis) -> list[Cure]:
    """The changes worth a trial. Those that remove what is to blame come first."""
    if run.outcome == Outcome.CONVERGED:
        return []
    found = [*_removing(run.blame, run), *_for_the_rate(run)]
    if isinstance(diagnosis, Offset | ScaleGap):
        found += [_BY_SCALER[diagnosis.mended_by], replace(_BY_SCALER["whiten"], is_last_resort=True)]
    if isinstance(diagnosis, FlatLoss):
        found.append(_BY_SCALER["standard"])
    if wild_column(run.trainer.scaled.problem):
        found.append(_SQUASH)
    first: dict[Remedy, Cure] = {}
    for cure in (*found, *_for_the_epochs(run)):
        first.setdefault(cure.remedy, cure)
    return list(first.values())


def _removing(blame: Blame | None, run: Run) -> list[Cure]:
    match blame:
        case TargetOffset():
            return [_SCALE_TARGET]
        case Correlation() if run.trainer.optimizer.is_plain:
            return [_BY_SCALER[blame.mended_by], _MOMENTUM]
        case Offset() | ScaleGap() | Correlation():
            return [_BY_SCALER[blame.mended_by]]
        case _:
            return []


def _for_the_rate(run: Run) -> list[Cure]:
    found = []
    if run.rate_was_given:
        found.append(Cure(Remedy.SAFE_RATE if run.is_wild else Remedy.GOOD_RATE, {"learning_rate": None}))
    if run.outcome == Outcome.HOVERING and not (run.is_wild and run.rate_was_given):
        found.append(Cure(Remedy.LOWER_RATE, {"learning_rate": float(f"{run.rate / 4:.1g}")}))
    return found


def _for_the_epochs(run: Run) -> list[Cure]:
    if run.outcome != Outcome.UNFINISHED:
        return []
    epochs = (10 if run.trainer.work <= _QUICK else 3) * run.trainer.epochs
    if run.epochs_needed:
        epochs = int(float(f"{1.1 * run.epochs_needed + 1:.2g}"))
    return [Cure(Remedy.MORE_EPOCHS, {"epochs": epochs})] if epochs <= limits.EPOCHS.most else []
