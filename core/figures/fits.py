"""How well a fit does, and how a penalty changes it."""

import numpy as np

from ..answers.best_fit import PenaltyPath, Probabilities, Residuals, uncertainty
from ..answers.descent import LossCurve
from ..answers.fits import DescentFit, Fit
from ..text.fits import title, title_of
from ..wording import number
from . import classes, runs
from .palette import CLASSES, FAINT, GREY, scaler_colour
from .style import (
    QUIET,
    Figure,
    Spec,
    axis,
    dots,
    figure,
    line,
    log_axis,
    named_axis,
    rule,
    text,
    upright_rule,
)

_NAMED, _FAINT = 6, 30  # features in a penalty's path
_EFFECTS = 15


def misses(found: Residuals | Probabilities) -> list[Figure]:
    if isinstance(found, Residuals):
        return [_predicted(found), _residuals(found)]
    if found.boundary:
        return [classes.boundary(found.boundary, found.fit.preprocessing.target), classes.by_class(found)]
    return [classes.by_class(found), classes.calibration(found)]


def _predicted(found: Residuals) -> Figure:
    name, ends = text(found.fit.preprocessing.target.name, 28), [found.actual.min(), found.actual.max()]
    traces = [
        line((ends, ends), "perfect", GREY, "dot", 1.3, **QUIET),
        dots((found.actual, found.predicted), "rows", scaler_colour(found.fit.scaler), opacity=0.6),
    ]
    return figure(traces, "Predicted against actual", axis(f"Actual {name}"), axis(f"Predicted {name}"))


def _residuals(found: Residuals) -> Figure:
    traces = [dots((found.predicted, found.values), "rows", scaler_colour(found.fit.scaler), opacity=0.6)]
    x = axis(f"Predicted {text(found.fit.preprocessing.target.name, 28)}")
    return figure(traces, "Residuals", x, axis("Actual − predicted"), shapes=[rule(0)])


def penalty_path(path: PenaltyPath, penalty: float) -> Figure:
    penalties = path.penalties
    curves = [((penalties, effects), text(name, 22)) for effects, name in zip(path.effects.T, path.names)]
    traces = [line(*curve, FAINT, width=1, showlegend=False) for curve in curves[_NAMED:][:_FAINT]]
    traces += [line(*curve, colour) for curve, colour in zip(curves[:_NAMED], CLASSES)]
    x = log_axis("Penalty α (log scale)", min(penalties[0], penalty or np.inf), max(penalties[-1], penalty))
    marks = _penalty_mark(penalty) if penalty else {}
    y = axis("Coefficient × column's std")
    return figure(traces, title(path.scaler, path.solver), x, y, 370, **marks)


def _penalty_mark(penalty: float) -> Spec:
    """Its label stands above the curves. A shape's own label would be cut off at the axis's end."""
    place = {"x": np.log10(penalty), "y": 1, "yref": "paper", "xanchor": "right", "yanchor": "bottom"}
    label = {"text": f"α = {number(penalty, 2)}", "showarrow": False, "font": {"size": 12, "color": GREY}}
    return {"shapes": [upright_rule(penalty)], "annotations": [label | place]}


def of_result(fit: Fit) -> Figure:
    """A picture that needs none of the rows: a descent's loss, or else the largest effects."""
    if isinstance(fit, DescentFit):
        return runs.losses([LossCurve(fit, fit.run.losses, None)])
    problem, first, inference = fit.problem, fit.problem.first_slope, uncertainty(fit)
    slopes, std = (fit.theta if fit.weights is None else fit.weights)[first:], problem.features.std
    largest = np.argsort(-np.abs(slopes * std))[:_EFFECTS]
    trace = dots(((slopes * std)[largest], np.arange(len(largest))), "effect", scaler_colour(fit.scaler), 10)
    if inference:
        trace["error_x"] = {"array": (inference.margin[first:] * std)[largest], "width": 0}
    x = axis("Coefficient × column's std" + (", with its 95% interval" if inference else ""), showgrid=True)
    y = named_axis([text(problem.names[j], 26) for j in largest], range=[len(largest) - 0.5, -0.5])
    return figure([trace], title_of(fit), x, y, 150 + 26 * len(largest), shapes=[upright_rule(0)])
