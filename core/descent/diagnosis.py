"""Why descent is slow on these columns, and what would cure it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .. import limits
from ..arrays import Array
from ..linear.factor import invert, triangle
from ..linear.scaled import Scaled, condition_number
from ..wording import about, at_most, count, number, quote
from .rates import auto_rate
from .run import Outcome, Run

_HARMLESS = 50  # a condition number that a few hundred epochs overcome


@dataclass(frozen=True)
class Cure:
    label: str
    settings: dict[str, Any]


@dataclass(frozen=True)
class Diagnosis:
    cause: str | None  # "scale", "offset", "correlation", or None if the columns are fine
    detail: str
    cures: tuple[Cure, ...] = ()

    def told(self, lead: str) -> str:
        return f"{lead} {self.cause}: {self.detail}" if self.cause else self.detail

    @property
    def sentence(self) -> str:
        return self.told("The cause is")


_STANDARDISE = Cure("Standardise the columns", {"scaler": "standard", "learning_rate": None})
_WHITEN = Cure("Whiten the columns", {"scaler": "whiten", "learning_rate": None})
_MOMENTUM = Cure("Add momentum", {"solver": "momentum", "learning_rate": None})


def diagnose(scaled: Scaled) -> Diagnosis:
    """Split the condition number into three factors, by centring and then standardising.

    What centring removes is offset, what standardising removes is scale, and the rest is
    correlation.
    """
    now, problem = scaled.condition_number, scaled.problem
    if now < _HARMLESS:
        return Diagnosis(None, f"These columns suit descent: the condition number is {about(now)}.")
    z = scaled.scaling.stretch(problem.features.shifted(scaled.scaling.centre)[:, 1:])
    z /= problem.factor.r[0, 0]
    mean, centred = z[0], triangle(z[1:])
    std = np.hypot.reduce(centred, axis=0, initial=0.0)
    if problem.intercept:
        with_ones = np.eye(len(std) + 1)
        with_ones[1:, 1:] = centred
        middle, correlation = condition_number(with_ones), condition_number(centred / std)
        offset, scale = now / middle, middle / correlation
    else:
        # Nothing can be centred, so columns that all lie far from zero look alike.
        middle = condition_number(scaled.a / np.hypot(mean, std))
        separate = problem.freedom > 0 and not problem.features.constant.any()
        correlation = min(middle, condition_number(centred / std)) if separate else 1.0
        offset, scale = middle / correlation, now / middle
    if len(std) > 1 and now / correlation < min(30, correlation):
        return _correlation(problem.names, centred / std, correlation)
    if offset > scale:
        return _offset(scaled, mean, std)
    return _scale(scaled, std if problem.intercept else np.hypot(mean, std))


def _offset(scaled: Scaled, mean: Array, std: Array) -> Diagnosis:
    j = int(np.argmin(std / np.hypot(mean, std)))
    twin = "the intercept" if scaled.problem.intercept else "any other column far from zero"
    sentence = (
        f"{quote(scaled.problem.names[j])} lies around {about(mean[j])} and "
        f"varies by only {about(std[j])}, so descent can barely tell its weight from {twin}."
    )
    return Diagnosis("offset", sentence, (_STANDARDISE if scaled.problem.intercept else _WHITEN,))


def _scale(scaled: Scaled, sizes: Array) -> Diagnosis:
    labels = [quote(name) for name in scaled.problem.names]
    wide, narrow = int(sizes.argmax()), int(sizes.argmin())
    if scaled.problem.intercept and sizes[wide] / sizes[narrow] < max(sizes[narrow], 1 / sizes[wide]):
        # The columns are more alike than any of them is like the intercept's column of ones.
        sizes, labels = np.append(sizes, 1.0), [*labels, "the intercept's column of ones"]
        wide, narrow = int(sizes.argmax()), int(sizes.argmin())
    sentence = (
        f"{labels[wide]} is {about(sizes[wide] / sizes[narrow])} times as wide "
        f"as {labels[narrow]}. Each weight's step grows with its column's size, so a rate that is "
        "safe for the wide one barely moves the narrow one."
    )
    return Diagnosis("scale", sentence, (_STANDARDISE,))


def _correlation(labels: list[str], standardised: Array, condition: float) -> Diagnosis:
    inverse = invert(standardised)
    j = int(np.square(inverse).sum(axis=1).argmax())  # the one that the others explain best
    alike = standardised[:, j] @ standardised
    alike[j] = 0
    other = int(np.abs(alike).argmax())
    digits = 2 + max(0, -math.floor(math.log10(max(1 - abs(alike[other]), 1e-12))) - 1)
    sentence = (
        f"{quote(labels[j])} is close to a mix of the other columns, "
        f"chiefly {quote(labels[other])} (r = {number(alike[other], digits)}). That leaves a "
        f"condition number of {about(condition)}, and no per-column scaler will help; whitening "
        "or momentum will."
    )
    return Diagnosis("correlation", sentence, (_WHITEN, _MOMENTUM))


def describe(run: Run) -> str:
    """What became of a run, with no prediction that theory does not support."""
    course, rate = run.course, number(run.rate, 2)
    if run.outcome == Outcome.CONVERGED:
        return f"It converges in {count(run.trace.stayed or 0, 'epoch')} at a rate of {rate}."
    if run.outcome == Outcome.DIVERGED:
        end = f", and its loss overflows at epoch {run.trace.epochs + 1:,}" * run.trace.overflowed
        if course.limit is not None:
            return f"It diverges at a rate of {rate}{end}. The largest safe rate is {at_most(course.limit)}."
        return f"It diverges at a rate of {rate}{end}. A safe rate is {at_most(auto_rate(replace(course)))}."
    if run.outcome == Outcome.HOVERING:
        floor = "its fixed step" if course.full_batch else "the noise of small batches"
        return f"It hovers around the optimum, on a floor set by {floor}. A lower rate lowers it."
    slow = run.slow_weight
    late = "" if slow is None else f", and {_weight(course.scaled, slow)} is the slowest"
    verb = "stalls" if run.outcome == Outcome.STALLED else "is unfinished"
    if run.epochs_needed is None or math.isinf(run.epochs_needed):
        return f"It {verb} after {count(course.epochs, 'epoch')} at a rate of {rate}{late}."
    return (
        f"It {verb} at a rate of {rate}: it would need about {about(run.epochs_needed)} epochs{late}."
        f" The largest safe rate is {at_most(2 / course.scaled.curvature)}."
    )


def explain(run: Run, diagnosis: Callable[[], Diagnosis]) -> list[str]:
    """The outcome and, if the columns are to blame for it, how."""
    if run.outcome == Outcome.CONVERGED or not (found := diagnosis()).cause:
        return [describe(run)]
    if _rate_is_to_blame(run, found):
        return [describe(run), found.told("At a better rate it would still be slowed by")]
    return [describe(run), found.sentence]


def _rate_is_to_blame(run: Run, diagnosis: Diagnosis) -> bool:
    """Correlation slows a run, but does not make it diverge or bounce."""
    return run.outcome in (Outcome.DIVERGED, Outcome.HOVERING) and diagnosis.cause in (None, "correlation")


def _weight(scaled: Scaled, index: int) -> str:
    if scaled.problem.intercept and index == 0:
        return "the intercept"
    return f"the weight of {quote(scaled.problem.labels[index])}"


def cures(run: Run, diagnosis: Diagnosis, rate_was_chosen: bool) -> list[Cure]:
    """The changes that would help this run, the best first."""
    if run.outcome == Outcome.CONVERGED:
        return []
    course = run.course
    found = [c for c in diagnosis.cures if c is not _MOMENTUM or course.solver == "gd"]
    place = 0 if _rate_is_to_blame(run, diagnosis) else len(found)
    if run.outcome == Outcome.HOVERING:
        found.insert(place, Cure("Lower the rate", {"learning_rate": float(f"{run.rate / 10:.1g}")}))
    elif rate_was_chosen:
        found.insert(
            place,
            Cure(
                "Use a safe rate" if run.outcome == Outcome.DIVERGED else "Use a good rate",
                {"learning_rate": None},
            ),
        )
    if run.outcome == Outcome.UNFINISHED:
        epochs = int(float(f"{1.1 * (run.epochs_needed or 9 * course.epochs) + 1:.2g}"))
        if epochs <= limits.EPOCHS.most:
            found.append(Cure(f"Run {epochs:,} epochs", {"epochs": epochs}))
    return found
