"""A fit's coefficients as tables: with their uncertainty, and on their way back to original units."""

import math

from markupsafe import Markup

from ..answers.best_fit import uncertainty, unscaling
from ..answers.fits import Fit
from ..linear.inference import Inference
from ..linear.problem import INTERCEPT
from ..text.fits import error_title
from ..wording import number, short
from . import parts


def _name(label: str) -> Markup:
    """As markup, which a table does not wrap."""
    return parts.inert(short(label, 48))


def coefficient_table(fit: Fit) -> Markup:
    """Coefficients in original units, with their uncertainty where the fit has any."""
    problem = fit.problem
    if fit.weights is None:
        scaled = zip(problem.labels, fit.theta)
        return parts.records(
            [{"Column": _name(name), "Scaled coefficient": number(w, 6)} for name, w in scaled]
        )
    inference, odds, rows = uncertainty(fit), fit.odds_ratios, []
    for j, (name, weight) in enumerate(zip(problem.labels, problem.denoised(fit.weights))):
        row: dict[str, str] = {"Column": _name(name), "Coefficient": number(weight, 6)}
        if odds is not None:
            row["Odds ratio"] = _near_one(odds[j]) if j >= problem.first_slope else ""
        rows.append(row | _uncertainty(fit, inference, j, weight) if inference else row)
    return parts.records(rows)


def _near_one(ratio: float) -> str:
    """With three digits of its distance from 1, which is what it says."""
    zeros = -math.floor(math.log10(abs(ratio - 1))) if 0 < abs(ratio - 1) < 1 else 1
    return number(ratio, min(15, 3 + zeros))


def _uncertainty(fit: Fit, inference: Inference, j: int, weight: float) -> dict[str, str]:
    margin, digits = inference.margin[j], 4
    if margin and weight:  # enough for the two ends to differ
        digits = 3 + max(0, math.ceil(math.log10(abs(weight) / margin)))
    return {
        error_title(fit): number(inference.errors[j], 3),
        "95% interval": parts.inert(
            f"{number(weight - margin, digits)} to {number(weight + margin, digits)}"
        ),
        "z" if fit.problem.has_classes else "t": number(inference.t[j], 3),
        "p-value": "< 1e-300" if inference.p[j] < 1e-300 else number(inference.p[j], 3),
    }


def unscaling_table(fit: Fit) -> Markup:
    problem, fitted, found = fit.problem, fit.preprocessing.fitted, unscaling(fit)
    rows: list[list[str]] = [["Column", "Centre", "Spread", "Scaled coefficient", "In original units"]]
    for j, name in enumerate(problem.names):
        centre = number(fitted.centre[j], 6, noise=1e-15 * problem.features.magnitude[j])
        spread = number(fitted.spread[j], 6)
        division = f"{number(found.unmixed[j], 6)} ÷ {spread} = {number(found.original[j], 6)}"
        if fitted.whitening is not None:
            division = f"unmixed: {division}"
        rows.append([_name(name), centre, spread, number(found.scaled[j], 6), parts.inert(division)])
    if problem.intercept and fit.weights is not None:
        scaled, shift = (number(value, 6, noise=problem.rounding) for value in (fit.theta[0], found.shift))
        original = number(problem.denoised(fit.weights)[0], 6)
        rows.append([INTERCEPT, "", "", scaled, f"{scaled} − Σ coefficient·centre ({shift}) = {original}"])
    return parts.table(rows)
