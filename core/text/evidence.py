"""What each lesson's experiment found: a verdict, a sentence, and the figures behind them."""

from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from ..answers import experiments
from ..answers.descent import LossCurve
from ..answers.fits import DescentFit, Fit, PenalisedFit
from ..arrays import Array
from ..descent.diagnosis import Offset, ScaleGap
from ..descent.run import Outcome
from ..models.catalog import MODELS
from ..models.verdict import Verdict
from ..scaling.distributions import chebyshev_share, normal_share, share_at
from ..scaling.scalers import SCALERS
from ..wording import about, apart, number, percent, quote, sentences, some_of
from . import descent, models
from .fits import equation_of, loss

_NEARLY_ALL, _MOST = 0.95, 0.9


class Truth(StrEnum):
    TRUE = "True"
    PARTLY = "Partly true"
    NOT_WITH_PENALTY = "Not with a penalty"
    FALSE = "False"


@dataclass(frozen=True)
class Bars:
    """Groups of bars, with a series for each scaler."""

    axis: str
    groups: list[str]
    series: dict[str, list[float]]
    log: bool = False
    noise: float = 0.0  # a value under this reads as 0


@dataclass(frozen=True, eq=False)
class Evidence:
    verdict: Truth  # from the results alone
    sentence: str
    table: list[list[str]] = field(default_factory=list)  # the first row is the header
    bars: Bars | None = None
    curves: list[LossCurve] = field(default_factory=list)
    shares: dict[str, Array] = field(default_factory=dict)  # of z-scores within each k, by column


def _truth(*claims: bool) -> Truth:
    if all(claims):
        return Truth.TRUE
    return Truth.PARTLY if any(claims) else Truth.FALSE


def same_mse(found: experiments.ThreeFits, _solver: str) -> Evidence:
    problem, errors = found.fits[0].problem, found.errors
    least, most = apart(min(errors), max(errors), noise=problem.loss_noise)
    spread = f"The MSE runs from {least} to {most}."
    if found.agree:
        verdict = Truth.TRUE
        sentence = (
            f"All three fits have an MSE of {loss(problem, errors[-1])}. A scaler only changes the "
            "units of a column, and the coefficient changes by the opposite factor, so every "
            "prediction stays where it was."
        )
    elif isinstance(found.fits[0], PenalisedFit):
        verdict = Truth.NOT_WITH_PENALTY
        sentence = f"{spread} A penalty is charged on the coefficients, so their units matter."
    else:
        verdict = Truth.FALSE
        sentence = f"{spread} The answer is the same, but this solver loses it to rounding."
    table = [["Columns", "MSE", "Scaled coefficients", "In original units"], *map(_fit_row, found.fits)]
    series = {fit.scaler: [0.0 if e <= problem.rounding**2 else e] for fit, e in zip(found.fits, errors)}
    return Evidence(verdict, sentence, table, Bars("MSE", [""], series))


def _fit_row(fit: Fit) -> list[str]:
    noise = 1e-12 * np.abs(fit.theta).max()
    scaled = ", ".join(number(weight, noise=noise) for weight in fit.theta[fit.problem.first_slope :][:6])
    original = "–" if fit.weights is None else equation_of(fit)
    return [SCALERS[fit.scaler].title, loss(fit.problem, fit.loss, 7), scaled, original]


def descent_fails(curves: list[LossCurve], _rate: str) -> Evidence:
    """Raw columns are not blamed for a rate that was badly chosen, so they also run at their own."""
    fits = [curve.fit for curve in curves]
    raws, standard = [fit for fit in fits if fit.scaler == "none"], fits[-1]
    table = [["Columns", "Outcome", "Epochs", "Rate", "Condition number"]]
    for fit in fits:
        figures = [f"{fit.run.epochs:,}", descent.rates(fit.run)[0], about(fit.scaled.condition_number)]
        table.append([SCALERS[fit.scaler].title, fit.outcome, *figures])
    verdict, moral = _descent_verdict(raws, standard)
    raw = ", and ".join(descent.fate(fit.run) for fit in raws)
    sentence = sentences(
        f"On raw columns it {raw}.", f"On standardised ones it {descent.fate(standard.run)}.", moral
    )
    return Evidence(verdict, sentence, table, curves=curves)


def _descent_verdict(raws: list[DescentFit], standard: DescentFit) -> tuple[Truth, str]:
    if any(fit.outcome == Outcome.CONVERGED for fit in raws):
        return Truth.FALSE, "These columns need a fitting rate, but no scaler."
    if standard.outcome == Outcome.CONVERGED:
        return Truth.TRUE, descent.blame(raws[-1])
    if isinstance(raws[-1].run.blame, Offset | ScaleGap):
        return Truth.PARTLY, sentences("Scaling helps, but not enough.", descent.blame(standard, "It leaves"))
    return Truth.FALSE, sentences("Scaling brings no clear gain here.", descent.blame(standard))


def any_model(found: experiments.LearnerScores, ratio: str) -> Evidence:
    raw, standard = found.plain["none"], found.plain["standard"]
    failed = [raw[name] < 0.5 < standard[name] for name in raw]
    adam = "succeeds" if found.adam["none"] > 0.9 else "fails"
    fail, succeed = ("fail", "succeed") if sum(failed) > 1 else ("fails", "succeeds")
    sentence = (
        f"At a ratio of {number(float(ratio))}, {some_of(sum(failed), len(raw))} learners {fail} on "
        f"raw columns at every rate tried and {succeed} once standardised. Adam {adam} on the raw columns."
    )
    series = {scaler: [*scores.values(), found.adam[scaler]] for scaler, scores in found.plain.items()}
    bars = Bars("Best score: 1 is perfect, 0 is guessing", [*raw, "MSE, Adam"], series, noise=0.005)
    return Evidence(_truth(*failed), sentence, bars=bars)


def intercept(found: experiments.InterceptErrors, _scaler: str) -> Evidence:
    (bare, raw), (shifted, scaled) = found.errors.values()
    series = {scaler: list(errors) for scaler, errors in found.errors.items()}
    table = [["Columns", "MSE without an intercept", "MSE with one"]]
    table += [[SCALERS[scaler].title, *(number(e, 7) for e in errors)] for scaler, errors in series.items()]
    shown = apart(bare, scaled, raw, shifted)
    sentence = (
        f"Raw columns without an intercept give an MSE of {shown[0]} for {quote(found.target)}, and "
        f"scaled ones with an intercept {shown[1]}. Raw ones with an intercept give {shown[2]}"
        f"{_credit(bare, raw, scaled)}. Shifting the columns and fitting no intercept "
        f"{_shifting(shifted, bare, scaled)} {shown[3]}."
    )
    bars = Bars("MSE", ["Without an intercept", "With an intercept"], series, log=min(raw, scaled, bare) > 0)
    return Evidence(_truth(_is_less(scaled, raw)), sentence, table, bars)


def _is_less(error: float, other: float) -> bool:
    return error < other * (1 - 1e-6)


def _credit(bare: float, raw: float, scaled: float) -> str:
    if _is_less(scaled, raw) or _is_less(raw, scaled):
        return ", which differs only through rounding"
    return " too, so the gain is the intercept's" if _is_less(raw, bare) else " too"


def _shifting(shifted: float, bare: float, scaled: float) -> str:
    if _is_less(bare, shifted):
        return "is a trap:"
    return "still falls short of that:" if _is_less(scaled, shifted) else "does no harm here:"


def outliers(found: experiments.PlantedOutlier, sigmas: str) -> Evidence:
    kept, squeeze = found.range_kept, found.squeeze
    table = [["Scaler", "Range left to the other points", "Beside their width without the outlier"]]
    table += [[SCALERS[s].title, percent(kept[s]), _narrower(squeeze[s])] for s in squeeze]
    sentence = (
        f"With one value {sigmas} standard deviations out in {quote(found.column)}, the other points "
        f"span {percent(kept['none'])} of the range before scaling and {percent(kept['standard'])} "
        f"after. Scalers differ only in how they squeeze those points: {_narrower(squeeze['minmax'])} "
        f"under min-max, {_narrower(squeeze['standard'])} under z-scores and "
        f"{_narrower(squeeze['robust'])} under robust."
    )
    bars = Bars("Times narrower than without the outlier", [""], {s: [v] for s, v in squeeze.items()})
    return Evidence(_truth(*(kept[s] > kept["none"] * 1.01 for s in squeeze)), sentence, table, bars)


def _narrower(squeeze: float) -> str:
    times = number(max(squeeze, 1 / squeeze), 3)
    return "no narrower" if times == "1" else f"{times} times {'narrower' if squeeze > 1 else 'wider'}"


def z_range(shares: dict[str, Array], k: str) -> Evidence:
    ((column, within),) = shares.items()
    bound = float(k)
    share = share_at(within, bound)
    verdict = _truth(share >= _NEARLY_ALL, share >= _MOST)
    short = "" if verdict == Truth.TRUE else f", short of the {percent(_NEARLY_ALL)} that would be nearly all"
    sentence = (
        f"{percent(share, 4)} of the z-scores of {quote(column)} lie within ±{k}{short}. No numeric feature "
        f"here has fewer. Normal data has {percent(normal_share(bound), 5)}, and Chebyshev's inequality "
        f"guarantees {percent(chebyshev_share(bound), 4)} for any data."
    )
    return Evidence(verdict, sentence, shares=shares)


def distances(found: experiments.SixModels, _scaler: str) -> Evidence:
    """A verdict may name any scaler that was compared, so each has its scores shown."""
    findings = found.findings
    helped = {name: finding.verdict == Verdict.SCALE for name, finding in findings.items()}
    scalers = list(next(iter(findings.values())).cells)
    table = [["Model", *(SCALERS[scaler].title for scaler in scalers), "Verdict"]]
    for name, finding in findings.items():
        scores = [number(finding.cells[s].score, 3) for s in scalers]
        table.append([MODELS[name].title, *scores, models.advice(finding)])
    series = {s: [max(finding.cells[s].score, 0.0) for finding in findings.values()] for s in scalers}
    bars = Bars("Cross-validated score", [MODELS[name].title for name in findings], series, noise=0.005)
    sentence = sentences(
        f"Scaling gives a clear gain {_gainers(helped, experiments.DISTANCE_MODELS)} distances or variance, "
        f"and {_gainers(helped, experiments.UNIT_FREE_MODELS)} covariance or splits.",
        f"The scores are from {found.rows:,} of the {found.total:,} rows."
        if found.rows < found.total
        else "",
    )
    return Evidence(_truth(*helped.values()), sentence, table, bars)


def _gainers(helped: dict[str, bool], group: tuple[str, ...]) -> str:
    tried = [helped[name] for name in group if name in helped]
    if len(tried) == 1:
        return f"{'for' if tried[0] else 'not for'} the one model that uses"
    return f"for {some_of(sum(tried), len(tried))} models that use"
