"""What became of a descent, why, and what would help."""

import math

import numpy as np

from ..answers.descent import Landscape
from ..answers.fits import DescentFit
from ..descent.blame import Blame, TargetOffset, WrongRate
from ..descent.cures import Cure, Remedy
from ..descent.diagnosis import Correlation, Diagnosis, FlatLoss, Offset, ScaleGap, WellConditioned
from ..descent.optimizers import OPTIMIZERS
from ..descent.run import Outcome, Run
from ..wording import about, beside_limit, count, join, number, quote, sentences

_STARK = 10  # a ratio
_VERBS = {
    Outcome.CONVERGED: "converges in {}",
    Outcome.UNFINISHED: "is unfinished",
    Outcome.STALLED: "stalls",
    Outcome.HOVERING: "bounces",
    Outcome.DIVERGED: "diverges",
}
_REMEDIES = {
    Remedy.STANDARDISE: "Standardise the columns",
    Remedy.WHITEN: "Whiten the columns",
    Remedy.SQUASH: "Squash the outliers",
    Remedy.SCALE_TARGET: "Scale the target",
    Remedy.MOMENTUM: "Add momentum",
    Remedy.LOWER_RATE: "Lower the rate",
    Remedy.SAFE_RATE: "Use a safe rate",
    Remedy.GOOD_RATE: "Use a good rate",
    Remedy.MORE_EPOCHS: "Run {epochs:,} epochs",
}


def cause(diagnosis: Diagnosis | Blame, lead: str = "The cause is", brief: bool = False) -> str:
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
            return f"{lead} scale: {_scale_gap(diagnosis, brief)}"
        case Correlation():
            return f"{lead} correlation: {_correlation(diagnosis)}"
        case TargetOffset(mean, std):
            return (
                f"{lead} the target's offset: it lies around {about(mean)} and varies by only {about(std)}. "
                "Steps that are long enough to carry the intercept there are too long for the other weights."
            )
        case WrongRate(too_high):
            return f"The rate is to blame: it is too {'high' if too_high else 'low'}."


def _offset(offset: Offset) -> str:
    twin = "the intercept" if offset.intercept else "any other column far from zero"
    only, tells = ("only ", "can barely") if abs(offset.mean) > _STARK * offset.std else ("", "is slow to")
    return (
        f"{quote(offset.column)} lies around {about(offset.mean)} and varies by {only}"
        f"{about(offset.std)}, so descent {tells} tell its weight from {twin}."
    )


def _scale_gap(gap: ScaleGap, brief: bool) -> str:
    def column(name: str | None) -> str:
        return "the intercept's column of ones" if name is None else quote(name)

    moves = "barely moves" if gap.ratio > _STARK else "is slow for"
    wide = "wide" if gap.wide and gap.narrow else "large"
    widths = f"{column(gap.wide)} is {about(gap.ratio)} times as {wide} as {column(gap.narrow)}."
    effect = f"a rate that is safe for the wide one {moves} the narrow one"
    return widths if brief else f"{widths} Each weight's step grows with its column's size, so {effect}."


def _correlation(found: Correlation) -> str:
    nines = -math.floor(math.log10(max(1 - abs(found.r), 1e-12))) - 1
    return (
        f"{quote(found.column)} is close to a mix of the other columns, chiefly {quote(found.closest)} "
        f"(r = {number(found.r, 2 + max(0, nines))}). That leaves a condition number of "
        f"{about(found.condition_number)}, and no per-column scaler will help; whitening will."
    )


def rates(run: Run) -> tuple[str, str | None]:
    """Its rate and any safe one, with enough digits to show which is the higher."""
    digits, safe = 4 if run.rate_was_given else 2, run.safe_rate or run.trainer.safe_rate
    return beside_limit(run.rate, safe, digits) if safe else (number(run.rate, digits), None)


def outcome(run: Run, subject: str = "It") -> str:
    """With no prediction that theory does not support."""
    rate = f"at a rate of {rates(run)[0]}"
    match run.outcome:
        case Outcome.CONVERGED:
            return f"{subject} converges in {count(run.epochs, 'epoch')} {rate}."
        case Outcome.DIVERGED:
            overflow = f", and its loss overflows at epoch {run.trace.epochs + 1:,}"
            return sentences(
                f"{subject} diverges {rate}{overflow if run.trace.overflowed else ''}.", _safe(run)
            )
        case Outcome.HOVERING if run.is_at_limit:
            return f"{subject} bounces for ever {rate}, which is exactly the limit. Any lower rate is safe."
        case Outcome.HOVERING if run.is_wild:
            return sentences(
                f"{subject} bounces {rate}, to losses above the one that it began with.", _safe(run)
            )
        case Outcome.HOVERING:
            floor = "its fixed step" if run.trainer.full_batch else "the noise of small batches"
            return f"{subject} hovers around the optimum, on a floor set by {floor}. A lower rate lowers it."
        case _:
            return f"{subject} {_falls_short(run, rate)}"


def fate(run: Run) -> str:
    """The same in a few words, with no subject."""
    verb, rate = _VERBS[run.outcome].format(count(run.epochs, "epoch")), rates(run)[0]
    return (
        f"{verb} at a rate of {rate}" if run.rate_was_given else f"{verb} at the rate that suits them, {rate}"
    )


def _safe(run: Run) -> str:
    """Only a sharp limit is called the largest. A rate that has just gone wild shows no higher one safe."""
    if run.trainer.limit is not None:
        return f"The largest safe rate is {rates(run)[1]}."
    return f"A safe rate is {rates(run)[1]}." if (run.safe_rate or math.inf) < run.rate else ""


def _falls_short(run: Run, rate: str) -> str:
    verb, needed, given = _VERBS[run.outcome], run.epochs_needed, run.trainer.epochs
    if needed is None or math.isinf(needed):
        return f"{verb} after {count(given, 'epoch')} {rate}{_slowest(run)}."
    epochs = f"about {about(needed)}" if needed > max(100, 1.1 * given) else f"{needed:,.0f}"
    return f"{verb} {rate}: it would need {epochs} epochs{_slowest(run)}. {_safe(run)}"


def _slowest(run: Run) -> str:
    problem, j = run.trainer.scaled.problem, run.slowest_weight
    if j is None:
        return ""
    weight = "the intercept" if j < problem.first_slope else f"the weight of {quote(problem.labels[j])}"
    return f", and {weight} is the slowest"


def blame(fit: DescentFit, lead: str = "The cause is", brief: bool = False) -> str:
    """What a trial shows to have held the run back; empty if nothing does."""
    return cause(fit.run.blame, lead, brief) if fit.run.blame else ""


def blame_or_praise(fit: DescentFit, lead: str) -> str:
    """The same or, where there is none and the columns are sound, that."""
    diagnosis = fit.preprocessing.diagnosis
    return blame(fit, lead) or ("" if diagnosis.cause else cause(diagnosis))


def cure_label(cure: Cure) -> str:
    return _REMEDIES[cure.remedy].format(**cure.settings)


def caption(landscape: Landscape) -> str:
    """What the picture cannot show by itself, if anything."""
    plane = landscape.plane
    proportions = ""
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
            fates.setdefault("stopped short of the optimum", []).append(who)
    return sentences(proportions, *(f"{join(who)} {fate}." for fate, who in fates.items()))
