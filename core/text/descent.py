"""What became of a descent, why, and what would help."""

import math

import numpy as np

from ..answers.descent import Landscape
from ..descent.cures import Cure, Remedy, rate_is_to_blame
from ..descent.diagnosis import Correlation, Diagnosis, FlatLoss, Offset, ScaleGap, WellConditioned
from ..descent.optimizers import OPTIMIZERS
from ..descent.run import Outcome, Run
from ..options.parsers import to_text
from ..wording import about, at_most, count, join, number, quote, sentences

_REMEDIES = {
    Remedy.STANDARDISE: "Standardise the columns",
    Remedy.WHITEN: "Whiten the columns",
    Remedy.MOMENTUM: "Add momentum",
    Remedy.LOWER_RATE: "Lower the rate",
    Remedy.SAFE_RATE: "Use a safe rate",
    Remedy.GOOD_RATE: "Use a good rate",
    Remedy.MORE_EPOCHS: "Run {epochs:,} epochs",
}


def cause(diagnosis: Diagnosis, lead: str = "The cause is") -> str:
    match diagnosis:
        case WellConditioned(condition_number):
            return f"These columns suit descent: the condition number is {about(condition_number)}."
        case FlatLoss(condition_number):
            return (
                "The columns are alike, but the loss is nearly flat in one direction, so the condition "
                f"number is {about(condition_number)}."
            )
        case Offset():
            return f"{lead} offset: {_offset(diagnosis)}"
        case ScaleGap():
            return f"{lead} scale: {_scale_gap(diagnosis)}"
        case Correlation():
            return f"{lead} correlation: {_correlation(diagnosis)}"


def _offset(offset: Offset) -> str:
    twin = "the intercept" if offset.intercept else "any other column far from zero"
    return (
        f"{quote(offset.column)} lies around {about(offset.mean)} and varies by only "
        f"{about(offset.std)}, so descent can barely tell its weight from {twin}."
    )


def _scale_gap(gap: ScaleGap) -> str:
    def column(name: str | None) -> str:
        return "the intercept's column of ones" if name is None else quote(name)

    return (
        f"{column(gap.wide)} is {about(gap.ratio)} times as wide as {column(gap.narrow)}. Each weight's step "
        "grows with its column's size, so a rate that is safe for the wide one barely moves the narrow one."
    )


def _correlation(found: Correlation) -> str:
    nines = -math.floor(math.log10(max(1 - abs(found.r), 1e-12))) - 1
    return (
        f"{quote(found.column)} is close to a mix of the other columns, chiefly {quote(found.closest)} "
        f"(r = {number(found.r, 2 + max(0, nines))}). That leaves a condition number of "
        f"{about(found.condition_number)}, and no per-column scaler will help; whitening or momentum will."
    )


def outcome(run: Run, subject: str = "It") -> str:
    """With no prediction that theory does not support."""
    match run.outcome:
        case Outcome.CONVERGED:
            return f"{subject} converges in {count(run.epochs, 'epoch')} at a rate of {number(run.rate, 2)}."
        case Outcome.DIVERGED:
            return f"{subject} {_diverges(run)}"
        case Outcome.HOVERING if run.is_wild and not run.trainer.loss.is_quadratic:
            return f"{subject} {_bounces(run)}"
        case Outcome.HOVERING:
            floor = "its fixed step" if run.trainer.full_batch else "the noise of small batches"
            return f"{subject} hovers around the optimum, on a floor set by {floor}. A lower rate lowers it."
        case _:
            return f"{subject} {_falls_short(run)}"


def _diverges(run: Run) -> str:
    overflow = f", and its loss overflows at epoch {run.trace.epochs + 1:,}" if run.trace.overflowed else ""
    return f"diverges at a rate of {_too_high(run)}{overflow}. {_safe(run, run.safe_rate or 0)}"


def _bounces(run: Run) -> str:
    return (
        f"bounces at a rate of {_too_high(run)}, to losses above the one that it began with. "
        f"{_safe(run, run.safe_rate or 0)}"
    )


def _too_high(run: Run) -> str:
    """With enough digits to differ from the safe rate."""
    shown = (number(run.rate, digits) for digits in range(2, 18))
    return next((rate for rate in shown if rate != at_most(run.safe_rate or 0)), number(run.rate))


def _safe(run: Run, rate: float) -> str:
    """Only a sharp limit is called the largest."""
    return f"{'A safe rate' if run.trainer.limit is None else 'The largest safe rate'} is {at_most(rate)}."


def _falls_short(run: Run) -> str:
    verb = "stalls" if run.outcome == Outcome.STALLED else "is unfinished"
    rate, trainer = number(run.rate, 2), run.trainer
    if run.epochs_needed is None or math.isinf(run.epochs_needed):
        return f"{verb} after {count(trainer.epochs, 'epoch')} at a rate of {rate}{_slowest(run)}."
    return (
        f"{verb} at a rate of {rate}: it would need about {about(run.epochs_needed)} epochs{_slowest(run)}. "
        f"{_safe(run, trainer.scaled.max_learning_rate)}"
    )


def _slowest(run: Run) -> str:
    problem, j = run.trainer.scaled.problem, run.slowest_weight
    if j is None:
        return ""
    weight = "the intercept" if j < problem.first_slope else f"the weight of {quote(problem.labels[j])}"
    return f", and {weight} is the slowest"


def blame(run: Run, diagnosis: Diagnosis) -> str:
    """How the columns are to blame for a run that fell short; empty if they are not."""
    if run.outcome == Outcome.CONVERGED or diagnosis.cause is None:
        return ""
    if rate_is_to_blame(run, diagnosis):
        return cause(diagnosis, "At a better rate it would still be slowed by")
    return cause(diagnosis)


def cure_label(cure: Cure) -> str:
    return _REMEDIES[cure.remedy].format(**cure.settings)


def cure_applied(cure: Cure) -> str:
    changes = (
        f"{name.replace('_', ' ')} {to_text(value or 'auto')}" for name, value in cure.settings.items()
    )
    return f"Replaced that run with {join(changes)}."


def caption(landscape: Landscape) -> str:
    """What the picture cannot show by itself."""
    plane = landscape.plane
    proportions = "True proportions."
    if plane.stretch != 1:
        axis = quote(landscape.labels[1] if plane.stretch > 1 else landscape.labels[0])
        factor = number(max(plane.stretch, 1 / plane.stretch))
        proportions = f"The {axis} axis is stretched {factor} times, so the real valley is far narrower."
    fates: dict[str, list[str]] = {}
    for fit, path in zip(landscape.fits, landscape.paths):
        who = "The run" if len(landscape.fits) == 1 else OPTIMIZERS[fit.solver].title
        visibly_short = (np.abs(path.points[-1] - plane.centre) > 0.05 * plane.window).any()
        if path.leaves:
            fates.setdefault(f"left the picture at epoch {path.epochs[-1]:,}", []).append(who)
        elif fit.outcome == Outcome.STALLED and visibly_short:
            fates.setdefault("stopped short of the star", []).append(who)
    return sentences(proportions, *(f"{join(who)} {fate}." for fate, who in fates.items()))
