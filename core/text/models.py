"""A model comparison in words."""

from collections.abc import Mapping

from ..answers.models import Chosen
from ..descent.diagnosis import Cause
from ..models import facts
from ..models.culprit import Culprit
from ..models.findings import Finding
from ..models.task import Metric
from ..models.verdict import SMALLEST_GAIN, Cell, Status, Verdict
from ..scaling.scalers import SCALERS
from ..wording import about, count, join, names, number, quote, sentences
from .fits import scaled_columns
from .headlines import Headline

METRICS = {
    Metric.R2: "R²",
    Metric.ACCURACY: "accuracy",
    Metric.BALANCED_ACCURACY: "balanced accuracy",
    Metric.ADJUSTED_RAND: "adjusted Rand index",
}
VERDICTS = {
    Verdict.SCALE: "Scale",
    Verdict.UNPROVED: "Unproved",
    Verdict.LEAVE_RAW: "Leave raw",
    Verdict.NO_DIFFERENCE: "No difference",
    Verdict.NO_SIGNAL: "No signal",
}
REUSED = "* Reused: under this scaler the model sees the same values apart and in the same order."
_ALONE = {
    Verdict.SCALE: "Scaling matters for this model.",
    Verdict.UNPROVED: "Scaling may matter for this model, but the folds do not prove it.",
    Verdict.LEAVE_RAW: "Scaling hurts this model.",
    Verdict.NO_DIFFERENCE: "Scaling makes no difference for this model.",
    Verdict.NO_SIGNAL: "This model does no better than chance, so its scores prove nothing about scaling.",
}


def headline(findings: Mapping[str, Finding]) -> Headline:
    first, *others = findings.values()
    if not others:
        return Headline(_ALONE[first.verdict], change(first))
    verdicts = [finding.verdict for finding in findings.values()]
    if set(verdicts) == {Verdict.NO_SIGNAL}:
        return Headline("No model does better than chance, so nothing is proved about scaling.", "")
    best = max(
        findings.values(), key=lambda found: (found.metric == _usual(findings), found.cell.bounded.mean())
    )
    top = (
        f"{best.title} on {scaled_columns(best.recommended)}, with {METRICS[best.metric]} {score(best.cell)}"
    )
    return Headline(_tally(verdicts), f"The best pipeline: {top}.")


def _tally(verdicts: list[Verdict]) -> str:
    helped, hurt, unproved = map(verdicts.count, (Verdict.SCALE, Verdict.LEAVE_RAW, Verdict.UNPROVED))
    models = f"these {count(len(verdicts), 'model')}"
    if not helped + hurt:
        doubt = f"Scaling may matter for {unproved} of {models}, but the folds do not prove it."
        return doubt if unproved else f"Scaling matters for none of {models}."
    harm = f": it helps {helped or 'none'} and hurts {hurt}" if hurt else ""
    doubt = f", and may for {unproved} more" if unproved else ""
    return f"Scaling matters for {helped + hurt} of {models}{doubt}{harm}."


def _usual(findings: Mapping[str, Finding]) -> Metric:
    return min((finding.metric for finding in findings.values()), key=list(Metric).index)


def metric(findings: Mapping[str, Finding]) -> str:
    usual = _usual(findings)
    others = {f"for {f.title}, the {METRICS[f.metric]}" for f in findings.values() if f.metric != usual}
    return f"{METRICS[usual]} ({join(sorted(others))})" if others else METRICS[usual]


def method(findings: Mapping[str, Finding]) -> str:
    folds = sorted({finding.folds for finding in findings.values()})
    more = f", or up to {folds[-1]} where the verdict was in doubt" if len(folds) > 1 else ""
    return (
        f"Each score is the mean {metric(findings)} over {folds[0]} held-out folds{more}. "
        f"A difference is proved if it is at least {SMALLEST_GAIN} and exceeds the folds' noise."
    )


def surprises(findings: Mapping[str, Finding]) -> list[str]:
    """Why scaling matters for a model whose theory says that it does not."""
    found = (fact for finding in findings.values() for fact in finding.facts)
    return list(dict.fromkeys(_note(f) for f in found if isinstance(f, facts.CutOff | facts.BlurredForTrees)))


def change(finding: Finding) -> str:
    """Its score before and after."""

    raw, scaled = (_under(finding.cells[scaler], scaler) for scaler in ("none", finding.shown_scaler))
    return f"It {raw}, and {scaled.removeprefix('scores ') if raw.startswith('scores') else scaled}."


def _under(cell: Cell, scaler: str) -> str:
    figure = f"scores {score(cell)}"
    if cell.status == Status.BLEW_UP:
        figure = "fails" if cell.error else "blows up"
    trouble = " without converging" if cell.status == Status.NOT_CONVERGED else ""
    return f"{figure} on {scaled_columns(scaler)}{trouble}"


def advice(finding: Finding) -> str:
    """The verdict, and the scaler of its pipeline."""
    verdict = VERDICTS[finding.verdict]
    if finding.recommended == "none":
        return verdict
    target = ", and the target" if any(isinstance(f, facts.TargetStandardised) for f in finding.facts) else ""
    if finding.verdict == Verdict.SCALE:
        only_converges = finding.cells["none"].status == Status.NOT_CONVERGED and finding.gain < SMALLEST_GAIN
        return f"{verdict}: {finding.recommended}{target}{', to converge' if only_converges else ''}"
    return f"{verdict}; {'but ' if finding.reshape else ''}use {finding.recommended}"


def score(cell: Cell) -> str:
    if cell.status == Status.BLEW_UP:
        return "fails" if cell.error else "blew up"
    return f"{round(cell.score, 3) + 0:.3f}" if cell.score > -10 else number(cell.score, 2)


def warnings(finding: Finding) -> list[str]:
    """What the model itself said, under each scaler that was fitted."""
    cells = ((scaler, cell) for scaler, cell in finding.cells.items() if not cell.reused)
    return [f"{SCALERS[scaler].title}: {message}" for scaler, cell in cells for message in cell.warnings]


def blame(column: str, found: Culprit) -> str:
    spread = about(found.std)
    if found.cause == Cause.OFFSET:
        return f"The cause is offset: {quote(column)} lies around {about(found.mean)} and varies by {spread}."
    return f"The cause is scale: {quote(column)} varies by {spread}, against a usual {about(found.usual)}."


def scaled_target(finding: Finding) -> str:
    columns = scaled_columns(finding.recommended)
    return (
        f"The target's units matter too: standardised, it scores {score(finding.cell)} on {columns}. "
        "The pipeline does that."
    )


def taken(chosen: Chosen) -> Headline:
    """A model that is to be exported."""
    finding = chosen.finding
    figure = f"{METRICS[finding.metric]} {score(finding.cells[chosen.scaler])}"
    answer = f"{finding.title} on {scaled_columns(chosen.scaler)}: {figure} on held-out rows."
    return Headline(answer, sentences(_ALONE[finding.verdict], change(finding)))


def reason(finding: Finding) -> str:
    return sentences(finding.why, *notes(finding))


def notes(finding: Finding) -> list[str]:
    said = [_note(fact) for fact in finding.facts]
    if finding.verdict == Verdict.UNPROVED:
        said.insert(0, "The difference is within the folds' noise. The pipeline scales, as the safer choice.")
    if finding.verdict == Verdict.NO_SIGNAL:
        said.insert(0, f"No score is clearly above the {number(finding.chance, 3)} that a guess gets.")
    return said


def _scalers(scalers: tuple[str, ...]) -> str:
    return join("raw columns" if scaler == "none" else scaler for scaler in scalers)


def _note(fact: facts.FindingFact) -> str:
    match fact:
        case facts.BlowsUp(scalers):
            return f"It blows up with {_scalers(scalers)}."
        case facts.Fails(scalers, error):
            return f"It cannot be fitted with {_scalers(scalers)}. {error}"
        case facts.DoesNotConverge(scalers):
            return f"It does not converge with {_scalers(scalers)}."
        case facts.DraggedMean():
            return "A few folds drag its mean far down, as when a held-out row is an outlier."
        case facts.AlreadyAlike():
            return "The columns are already alike, so any gap here is the luck of this sample."
        case facts.NoAmounts():
            return "No feature is an amount, so there is nothing to scale."
        case facts.BlurredForTrees(columns):
            return (
                "Trees round to 7 digits and ignore gaps under 1e-7, which wipes out "
                f"{names(columns)}: too tiny, or too far from zero."
            )
        case facts.CutOff(columns):
            return (
                "Least squares needs no scaling, but on raw columns "
                f"LinearRegression's default cut-off drops {names(columns)} as too narrow."
            )
        case facts.ReshapingHelps(scaler):
            return f"Reshaping with {scaler} scores higher still; that is more than a change of units."
        case facts.TargetStandardised(target, is_odd=True):
            return f"{quote(target)} is too tiny or far from zero for it, so it is standardised."
        case facts.TargetStandardised(target):
            return f"Every score here also has {quote(target)} standardised, as its defaults assume."
