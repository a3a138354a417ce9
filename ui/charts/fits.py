"""How well a fit does, and how a penalty bends it."""

import numpy as np

from core.arrays import Array
from core.lessons.evidence import Bars
from core.linear.scalers import SCALERS
from core.result import Result
from core.wording import number
from ui.charts.style import (
    CLASSES,
    FAINT,
    GREY,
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


def predicted(result: Result, actual: Array, fitted: Array) -> Figure:
    name, ends = text(result.view.design.target.name, 28), [actual.min(), actual.max()]
    traces = [
        line((ends, ends), "perfect", GREY, dash="dot", width=1.3, showlegend=False, hoverinfo="skip"),
        dots((actual, fitted), "rows", SCALERS[result.scaler].colour, opacity=0.6),
    ]
    return figure(traces, "Predicted against actual", axis(f"Actual {name}"), axis(f"Predicted {name}"))


def residuals(result: Result, actual: Array, fitted: Array) -> Figure:
    left = actual - fitted
    left[np.abs(left) <= 8 * result.problem.rounding] = 0.0
    name = text(result.view.design.target.name, 28)
    traces = [dots((fitted, left), "rows", SCALERS[result.scaler].colour, opacity=0.6)]
    return figure(
        traces, "Residuals", axis(f"Predicted {name}"), axis("Actual − predicted"), shapes=[rule(0)]
    )


def penalty_path(
    result: Result, penalties: Array, effects: Array, penalty: float, leading: list[int]
) -> Figure:
    """The `leading` features have a colour and a name; up to 30 others are drawn faintly."""
    others = [j for j in range(effects.shape[1]) if j not in leading][:30]
    labels = [text(name, 22) for name in result.problem.names]
    traces = [line((penalties, effects[:, j]), labels[j], FAINT, width=1, showlegend=False) for j in others]
    traces += [line((penalties, effects[:, j]), labels[j], colour) for j, colour in zip(leading, CLASSES)]
    x = log_axis("Penalty α (log scale)", min(penalties[0], penalty or np.inf), max(penalties[-1], penalty))
    marks = [upright_rule(penalty, f"α = {number(penalty, 2)} ")] if penalty else []
    return figure(traces, result.title, x, axis("Coefficient × column's std"), 370, shapes=marks)


def bars(found: Bars) -> Figure:
    """Horizontal, so that the names stay readable on a phone."""
    traces = [
        {
            "type": "bar", "orientation": "h", "name": SCALERS[name].title, "x": values,
            "y": list(range(len(values))), "marker": {"color": SCALERS[name].colour},
            "text": [number(value, 3, noise=0.005 * ("score" in found.axis)) for value in values],
            "textposition": "outside", "cliponaxis": False, "hoverinfo": "name+text",
        }
        for name, values in found.series.items()
    ]  # fmt: skip
    values = [value for series in found.series.values() for value in series]
    x = axis(found.axis, range=[0, 1.15 * max(values) or 1], showgrid=True)
    if found.log:
        x = log_axis(f"{found.axis} (log scale)", min(values) / 4, max(values) * 6)
    y = named_axis(found.groups, autorange="reversed")
    layout: Spec = {"bargroupgap": 0.08, "margin": {"l": 8, "r": 14, "t": 8, "b": 8}}
    if len(found.groups) == 1:  # then each bar is named on the axis
        traces = [trace | {"y": [place], "width": 0.7} for place, trace in enumerate(traces)]
        y = named_axis([SCALERS[name].title for name in found.series], autorange="reversed")
        layout |= {"showlegend": False, "barmode": "overlay"}
    return figure(traces, "", x, y, 130 + 26 * max(len(values), 4) + 8 * len(found.groups), **layout)
