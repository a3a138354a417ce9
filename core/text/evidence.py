"""What each lesson's experiment found: a verdict, a sentence, and the figures behind them."""

from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from ..answers import experiments
from ..answers.descent import LossCurve
from ..answers.fits import Fit, PenalisedFit
from ..arrays import Array
from ..descent.run import Outcome
from ..models.catalog import MODELS
from ..models.findings import Finding
from ..models.verdict import Verdict
from ..scaling.distributions import chebyshev_share, normal_share, share_at
from ..scaling.scalers import SCALERS
from ..wording import number, percent, quote, sentences
from . import descent, models
from .fits import equation_of, explanation, loss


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
    spread = f"The MSE runs from {loss(problem, min(errors))} to {loss(problem, max(errors))}."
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
    fits = [curve.fit for curve in curves]
    raw, standard = fits[0], fits[-1]
    table = [["Columns", "Outcome", "Epochs", "Rate", "Condition number"]]
    for fit in fits:
        figures = [number(fit.run.epochs, 6), number(fit.run.rate, 2), number(fit.scaled.condition_number, 2)]
        table.append([SCALERS[fit.scaler].title, fit.outcome, *figures])
    verdict = Truth.FALSE
    if raw.outcome != Outcome.CONVERGED:
        verdict = Truth.TRUE if standard.outcome == Outcome.CONVERGED else Truth.PARTLY
    sentence = sentences("Raw:", *explanation(raw), "Standardised:", descent.outcome(standard.run))
    return Evidence(verdict, sentence, table, curves=curves)


def any_model(found: experiments.LearnerScores, ratio: str) -> Evidence:
    raw, standard = found.plain["none"], found.plain["standard"]
    failed = [raw[name] < 0.5 < standard[name] for name in raw]
    adam = "succeeds" if found.adam["none"] > 0.9 else "fails"
    sentence = (
        f"At a ratio of {number(float(ratio))}, {sum(failed)} of these {len(raw)} learners fail on "
        f"raw columns at every rate tried and succeed once standardised. Adam {adam} on the raw columns."
    )
    series = {scaler: [*scores.values(), found.adam[scaler]] for scaler, scores in found.plain.items()}
    bars = Bars("Best score: 1 is perfect, 0 is guessing", [*raw, "MSE, Adam"], series, noise=0.005)
    return Evidence(_truth(*failed), sentence, bars=bars)


def intercept(found: experiments.InterceptErrors, _scaler: str) -> Evidence:
    (bare, raw), (trap, scaled) = found.errors.values()
    series = {scaler: list(errors) for scaler, errors in found.errors.items()}
    table = [["Columns", "MSE without an intercept", "MSE with one"]]
    table += [[SCALERS[scaler].title, *(number(e, 7) for e in errors)] for scaler, errors in series.items()]
    sentence = (
        f"Raw columns without an intercept give {number(bare)} for {quote(found.target)}, and "
        f"scaled ones with an intercept {number(scaled)}. But raw ones with an intercept give "
        f"{number(raw)} too. Shifting the columns and fitting no intercept is a trap: {number(trap)}."
    )
    bars = Bars("MSE", ["Without an intercept", "With an intercept"], series, log=min(raw, scaled, bare) > 0)
    return Evidence(_truth(scaled < raw * (1 - 1e-6)), sentence, table, bars)


def outliers(found: experiments.PlantedOutlier, sigmas: str) -> Evidence:
    kept, squeeze = found.range_kept, found.squeeze
    table = [["Scaler", "Range left to the other points", "Narrower than without the outlier"]]
    table += [[SCALERS[s].title, percent(kept[s]), f"{number(squeeze[s], 3)} times"] for s in squeeze]
    sentence = (
        f"With one value {sigmas} standard deviations out in {quote(found.column)}, the other points "
        f"span {percent(kept['none'], 2)} of the range before scaling and {percent(kept['standard'], 2)} "
        f"after. Scalers differ only in how they squeeze those points: {number(squeeze['minmax'], 3)} "
        f"times under min-max, {number(squeeze['standard'], 3)} under z-scores and "
        f"{number(squeeze['robust'], 3)} under robust."
    )
    bars = Bars("Times narrower than without the outlier", [""], {s: [v] for s, v in squeeze.items()})
    return Evidence(_truth(*(kept[s] > kept["none"] * 1.01 for s in squeeze)), sentence, table, bars)


def z_range(shares: dict[str, Array], k: str) -> Evidence:
    ((column, within),) = shares.items()
    bound = float(k)
    share = share_at(within, bound)
    sentence = (
        f"{percent(share, 4)} of the z-scores of {quote(column)} lie within ±{k}. Normal "
        f"data has {percent(normal_share(bound), 5)}, and Chebyshev's inequality guarantees "
        f"{percent(chebyshev_share(bound), 4)} for any data."
    )
    return Evidence(_truth(share >= chebyshev_share(bound)), sentence, shares=shares)


def distances(findings: dict[str, Finding], scaler: str) -> Evidence:
    helped = {name: finding.verdict == Verdict.SCALE for name, finding in findings.items()}

    def tally(group: tuple[str, ...]) -> str:
        tried = [helped[name] for name in group if name in helped]
        return f"{sum(tried)} of the {len(tried)}"

    sentence = (
        f"Scaling helps {tally(experiments.DISTANCE_MODELS)} models that use distances or variance, and "
        f"{tally(experiments.UNIT_FREE_MODELS)} that use covariance or splits."
    )
    table = [["Model", "Raw", SCALERS[scaler].title, "Verdict"]]
    for name, finding in findings.items():
        scores = [number(finding.cells[s].score, 3) for s in ("none", scaler)]
        table.append([MODELS[name].title, *scores, models.advice(finding)])
    series = {
        s: [max(finding.cells[s].score, 0.0) for finding in findings.values()] for s in ("none", scaler)
    }
    bars = Bars("Cross-validated score", [MODELS[name].title for name in findings], series, noise=0.005)
    return Evidence(_truth(*helped.values()), sentence, table, bars)
