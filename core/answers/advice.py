"""Which scaler should I use?"""

from dataclasses import dataclass
from typing import ClassVar

from ..descent.diagnosis import Cause
from ..prepare.outliers import reach_of_outliers
from .study import Study


@dataclass(frozen=True)
class HasOutliers:
    """Not robust: it leaves a long tail longer than standard does, and models then score worse."""

    scaler: ClassVar[str] = "squash"
    column: str
    z: float  # of its farthest value


@dataclass(frozen=True)
class AlreadyScaled:
    scaler: ClassVar[str] = "none"
    condition_number: float


@dataclass(frozen=True)
class Correlated:
    scaler: ClassVar[str] = "whiten"
    condition_number: float  # once standardised


@dataclass(frozen=True)
class NeedsStandardising:
    scaler: ClassVar[str] = "standard"
    raw: float  # the condition number
    standardised: float


Advice = HasOutliers | AlreadyScaled | Correlated | NeedsStandardising


def recommend(study: Study) -> Advice:
    if outliers := _outliers(study):
        return outliers
    raw, standard = study.preprocessing("none"), study.preprocessing("standard")
    if raw.scaled.condition_number < 10:
        return AlreadyScaled(raw.scaled.condition_number)
    if raw.diagnosis.cause == Cause.CORRELATION:
        return Correlated(standard.scaled.condition_number)
    return NeedsStandardising(raw.scaled.condition_number, standard.scaled.condition_number)


def _outliers(study: Study) -> HasOutliers | None:
    amounts = [j for j, term in enumerate(study.terms) if term.level is None]
    z, j = max(((reach_of_outliers(study.feature(j)), j) for j in amounts), default=(0.0, 0))
    return HasOutliers(study.problem.names[j], z) if z else None
