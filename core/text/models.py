"""A model comparison in words."""

from collections.abc import Mapping

from ..models import facts
from ..models.findings import Finding
from ..models.folds import Sample
from ..models.scoring import Metric
from ..models.verdict import SMALLEST_GAIN, Cell, Status, Verdict
from ..wording import count, join, names, number, quote
from .headlines import Headline

METRICS = {
    Metric.R2: "R²",
    Metric.ACCURACY: "accuracy",
    Metric.BALANCED_ACCURACY: "balanced accuracy",
    Metric.ADJUSTED_RAND: "adjusted Rand index",
}
REUSED = "* Reused from standard, which it equals in exact arithmetic."


def headline(sample: Sample, findings: Mapping[str, Finding]) -> Headline:
    method = (
        f"Each score is the mean {_metrics(findings)} for {quote(sample.target)} over {len(sample.folds)} "
        f"held-out folds. A difference counts only if it is at "
        f"least {SMALLEST_GAIN} and exceeds the folds' noise."
    )
    return Headline(_tally([finding.verdict for finding in findings.values()]), method)


def _tally(verdicts: list[Verdict]) -> str:
    helped, hurt = verdicts.count(Verdict.SCALE), verdicts.count(Verdict.LEAVE_RAW)
    if len(verdicts) == 1:
        return f"Scaling {'matters' if helped + hurt else 'makes no difference'} for this model."
    harm = f": it helps {helped} and hurts {hurt}" if hurt else ""
    return f"Scaling matters for {helped + hurt or 'none'} of these {count(len(verdicts), 'model')}{harm}."


def _metrics(findings: Mapping[str, Finding]) -> str:
    usual, *others = sorted({finding.metric for finding in findings.values()}, key=list(Metric).index)
    return f"{METRICS[usual]} (for K-means, the {METRICS[others[0]]})" if others else METRICS[usual]


def advice(finding: Finding) -> str:
    raw = finding.cells["none"]
    if finding.verdict == Verdict.SCALE:
        return f"Scale: {finding.scaler}"
    if finding.verdict == Verdict.LEAVE_RAW:
        return "Leave raw"
    if raw.status != Status.OK:
        return "Blows up" if raw.status == Status.BLEW_UP else "Does not converge"
    apart = abs(finding.cells["standard"].score - raw.score) > 2 * SMALLEST_GAIN
    return "No clear difference" if apart else "No difference"


def score(cell: Cell) -> str:
    if cell.status == Status.BLEW_UP:
        return "blew up"
    return f"{cell.score:.3f}" if cell.score > -10 else number(cell.score, 2)


def gain(cell: Cell, raw: Cell) -> str:
    """Over raw columns, with * if the score is reused and ! if the solver did not converge."""
    if cell.status == Status.BLEW_UP:
        return "blows up"
    amount = cell.gain_over(raw)
    shown = f"{amount:+.2f}" if abs(amount) >= 0.005 else "0"
    if raw.status == Status.BLEW_UP:
        shown = "rescues"
    if cell.reused:
        shown += "*"
    return f"{shown}!" if cell.status == Status.NOT_CONVERGED else shown


def notes(finding: Finding) -> list[str]:
    return [_note(fact) for fact in finding.facts]


def _scalers(scalers: tuple[str, ...]) -> str:
    return join("raw columns" if scaler == "none" else scaler for scaler in scalers)


def _note(fact: facts.FindingFact) -> str:
    match fact:
        case facts.BlowsUp(scalers):
            return f"It blows up with {_scalers(scalers)}."
        case facts.DoesNotConverge(scalers):
            return f"It does not converge with {_scalers(scalers)}."
        case facts.DraggedMean():
            return "A few folds drag its mean far down, as when a held-out row is an outlier."
        case facts.AlreadyAlike():
            return "The columns are already alike, so any gap here is the luck of this sample."
        case facts.BlurredForTrees(columns):
            return (
                "Trees round to 7 digits and ignore gaps under 1e-7, which wipes out "
                f"{names(columns)}: too tiny, or too far from zero."
            )
        case facts.ReshapingHelps(scaler):
            return f"Reshaping with {scaler} does better still; that is more than a change of units."
        case facts.TargetStandardised(target):
            return f"{quote(target)} is too tiny or far from zero for it, so it is standardised."
