"""What held one run back. A suspect is blamed only if a trial without it does clearly better.

The trials are on the loss's quadratic model, so they need no rows. For full batches of a squared loss
that is the run itself.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import ClassVar, NamedTuple

from ..linear.scaled import ScaledProblem
from .diagnosis import Cause, Correlation, Offset, ScaleGap, diagnose, rescaled
from .forecast import epochs_needed
from .outlook import PATIENCE
from .rates import auto_work, pilot
from .trainer import Trainer
from .trials import Trial, try_out

_FAR = 5  # standard deviations from zero
_MOST_WORK = 50_000_000  # of one trial, unless that leaves too few epochs to tell anything
_FEWEST_EPOCHS = 50
_MOST_TRIALS = 7


@dataclass(frozen=True)
class TargetOffset:
    """The intercept has far to go, in adaptive steps that are about as long for every weight."""

    cause: ClassVar[Cause] = Cause.OFFSET
    mean: float
    std: float


@dataclass(frozen=True)
class WrongRate:
    cause: ClassVar[None] = None
    too_high: bool


Blame = Offset | ScaleGap | Correlation | TargetOffset | WrongRate


class Symptom(Enum):
    SLOW = auto()
    NOISY = auto()  # it hovers near the optimum
    WILD = auto()


def find_blame(trainer: Trainer, given_rate: float | None, real: Trial, symptom: Symptom) -> Blame | None:
    """Scale and offset come before correlation, which slows a run but does not make it wild."""
    case = _Case(trainer, given_rate, real)
    suspects = [*_far_target(trainer)]
    if symptom != Symptom.NOISY or trainer.full_batch:
        suspects += _column_faults(trainer.scaled)
    found = case.worst([suspect for suspect in suspects if not isinstance(suspect.fault, Correlation)])
    if not found and symptom == Symptom.SLOW and (real.converged or not case.at_auto.converged):
        found = case.worst([suspect for suspect in suspects if isinstance(suspect.fault, Correlation)])
    if found or given_rate is None or real.converged or symptom == Symptom.NOISY:
        return found
    if symptom == Symptom.WILD:
        return WrongRate(too_high=True)
    helps = case.at_auto.beats(case.as_it_is) and case.at_auto.beats(real)
    return WrongRate(given_rate > case.at_auto.rate) if helps else None


class _Suspect(NamedTuple):
    fault: Blame
    without: ScaledProblem


@dataclass(frozen=True, eq=False)
class _Case:
    trainer: Trainer
    given_rate: float | None
    real: Trial

    def _try(self, scaled: ScaledProblem, rate: float | None) -> Trial:
        return try_out(replace(_model(self.trainer), scaled=scaled), scaled.system, rate)

    @cached_property
    def as_it_is(self) -> Trial:
        return self._try(self.trainer.scaled, self.given_rate)

    @cached_property
    def at_auto(self) -> Trial:
        """At the `auto` rate. Where no rate was given, that is how it is."""
        return self.as_it_is if self.given_rate is None else self._try(self.trainer.scaled, None)

    def worst(self, suspects: list[_Suspect]) -> Blame | None:
        """The one whose removal helps most, if any does."""
        ends = {suspect.fault: trial.end for suspect in suspects if (trial := self._relief(suspect))}
        return min(ends, key=ends.__getitem__, default=None)

    def _relief(self, suspect: _Suspect) -> Trial | None:
        """A better trial without it: at the run's own rate or, if it leaves no good rate, at `auto`."""
        trial = self._try(suspect.without, self.given_rate)
        # The model has no batch noise, through which a far target does its harm.
        helps = trial.beats(self.real if isinstance(suspect.fault, TargetOffset) else self.as_it_is)
        if not (helps or self.given_rate is None or isinstance(suspect.fault, Correlation)):
            trial = self._try(suspect.without, None)
            helps = not self.at_auto.converged and trial.beats(self.at_auto)
        # On batches the model is cut short, so it cannot be set against the real run.
        helps = helps and (trial.beats(self.real) or not self.trainer.full_batch)
        return trial if helps or self._ends_a_stall(suspect) else None

    def _ends_a_stall(self, suspect: _Suspect) -> bool:
        """Scaling may cut the epochs needed a billion times, and yet show no lower loss in those given."""
        trainer = self.trainer
        if isinstance(suspect.fault, Correlation) or not (trainer.optimizer.is_plain and trainer.full_batch):
            return False
        before, after = (
            epochs_needed(replace(trainer, scaled=scaled), 1 / scaled.curvature)
            for scaled in (trainer.scaled, suspect.without)
        )
        return after <= PATIENCE * trainer.epochs < before


def blame_work(trainer: Trainer) -> int:
    """At most, in the units of `limits.WORK`."""
    model = _model(trainer)
    return _MOST_TRIALS * (model.work + auto_work(model))


def _model(trainer: Trainer) -> Trainer:
    model = replace(trainer, quadratic_model=True) if trainer.full_batch else pilot(trainer)
    affordable = model.epochs * _MOST_WORK // (model.work + auto_work(model))
    return replace(model, epochs=min(model.epochs, max(affordable, _FEWEST_EPOCHS)))


def _far_target(trainer: Trainer) -> Iterator[_Suspect]:
    scaled, problem = trainer.scaled, trainer.scaled.problem
    mean, std = float(problem.factor.mean[-1]), float(problem.factor.std[-1])
    can_centre = problem.intercept and not (problem.has_classes or scaled.scale_target)
    if trainer.optimizer.is_adaptive and can_centre and abs(mean) > _FAR * std:
        yield _Suspect(TargetOffset(mean, std), replace(scaled, scale_target=True))


def _column_faults(scaled: ScaledProblem) -> Iterator[_Suspect]:
    """What the diagnosis names, and any correlation that is left once that is mended."""
    found = diagnose(scaled)
    if isinstance(found, Offset | ScaleGap):
        without = rescaled(scaled, found.mended_by)
        yield _Suspect(found, without)
        found = diagnose(without)
    if isinstance(found, Correlation):
        yield _Suspect(found, rescaled(scaled, found.mended_by))
