"""A fit's coefficients as tables: with their uncertainty, and on their way back to original units."""

import math

from markupsafe import Markup

from ..answers.best_fit import Unscaling, uncertainty, unscaling
from ..answers.fits import Fit
from ..arrays import Array
from ..linear.inference import Inference
from ..linear.problem import INTERCEPT
from ..text.fences import clipping
from ..text.fits import error_title
from ..wording import number, short
from . import parts

_LONG_TEXT = 400
_MOST_TERMS = 2
_MIXING = (
    "Whitening mixes the z-scores, by their correlation matrix to the power −1/2. So first multiply the "
    "scaled coefficients by that matrix, and then divide each by its spread."
)


def _name(label: str) -> Markup:
    """As markup, which a table does not wrap."""
    return parts.inert(short(label, 48))


def fences(fit: Fit) -> Markup:
    """Empty if nothing is clipped. A long list scrolls, as a long equation does."""
    said = clipping(fit)
    if not said:
        return Markup()
    return parts.plain(said) if len(said) < _LONG_TEXT else parts.equation(said)


def coefficient_table(fit: Fit) -> Markup:
    return parts.joined(fences(fit), _coefficients(fit))


def _coefficients(fit: Fit) -> Markup:
    """In original units, with their uncertainty where the fit has any."""
    problem = fit.problem
    if fit.weights is None:
        scaled = zip(problem.labels, fit.theta)
        return parts.records(
            [{"Column": _name(name), "Scaled coefficient": number(w, 6)} for name, w in scaled]
        )
    inference, odds, rows = uncertainty(fit), fit.odds_ratios, []
    for j, (name, weight) in enumerate(zip(problem.labels, problem.denoised(fit.weights))):
        row: dict[str, str] = {"Column": _name(name), "Coefficient": number(weight, 6)}
        if inference:
            row |= _uncertainty(fit, inference, j, weight)
        if odds is not None:
            row["Odds ratio"] = _near_one(odds[j]) if j >= problem.first_slope else ""
        rows.append(row)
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
        rows.append([_name(name), centre, spread, number(found.scaled[j], 6), parts.inert(division)])
    if problem.intercept and fit.weights is not None:
        scaled, shift = (number(value, 6, noise=problem.rounding) for value in (fit.theta[0], found.shift))
        original = number(problem.denoised(fit.weights)[0], 6)
        rows.append([INTERCEPT, "", "", scaled, f"{scaled} − Σ coefficient·centre ({shift}) = {original}"])
    if fitted.whitening is None:
        return parts.table(rows)
    steps = ["Unmixed", *(_unmixing(row, found, j) for j, row in enumerate(fitted.whitening)), ""]
    table = parts.table([[*row[:4], step, row[4]] for row, step in zip(rows, steps)])
    return parts.joined(parts.plain(_MIXING), table)


def _unmixing(row: Array, found: Unscaling, j: int) -> Markup:
    """One row of the whitening matrix times the scaled coefficients. Of many terms, its own stands alone."""
    shown = range(len(row)) if len(row) <= _MOST_TERMS else [j]
    terms = [f"{_signed(row[k])}·{_signed(found.scaled[k])}" for k in shown]
    if len(shown) < len(row):
        terms.append(f"{_signed(row @ found.scaled - row[j] * found.scaled[j])} from the others")
    return parts.inert(f"{' + '.join(terms)} = {number(found.unmixed[j], 6)}")


def _signed(value: float) -> str:
    return f"({number(value, 6)})" if value < 0 else number(value, 6)
