"""The picture of a lesson's evidence."""

from ..scaling.scalers import SCALERS
from ..text.evidence import Bars, Evidence
from ..wording import number
from . import columns, runs
from .palette import scaler_colour
from .style import Figure, Spec, axis, bar, figure, log_axis, named_axis


def evidence(found: Evidence, position: str) -> Figure:
    if found.curves:
        return runs.losses(found.curves)
    if found.bars:
        return _bars(found.bars)
    return columns.z_shares(found.shares, float(position))


def _bars(found: Bars) -> Figure:
    """Horizontal, so that the names stay readable on a phone."""
    traces = [_series(scaler, values, found.noise) for scaler, values in found.series.items()]
    values = [value for series in found.series.values() for value in series]
    x = axis(found.axis, range=[0, 1.15 * max(values) or 1], showgrid=True)
    if found.log:
        x = log_axis(f"{found.axis} (log scale)", min(values) / 4, max(values) * 6)
    names = found.groups
    layout: Spec = {"bargroupgap": 0.08, "margin": {"l": 8, "r": 14, "t": 8, "b": 8}}
    if len(found.groups) == 1:  # then each bar is named on the axis
        traces = [trace | {"y": [place], "width": 0.7} for place, trace in enumerate(traces)]
        names = [trace["name"] for trace in traces]
        layout |= {"showlegend": False, "barmode": "overlay"}
    height = 130 + 26 * max(len(values), 4) + 8 * len(found.groups)
    return figure(traces, "", x, named_axis(names, autorange="reversed"), height, **layout)


def _series(scaler: str, values: list[float], noise: float) -> Spec:
    return bar(
        values,
        list(range(len(values))),
        SCALERS[scaler].title,
        scaler_colour(scaler),
        orientation="h",
        text=[number(value, 3, noise) for value in values],
        textposition="outside",
        cliponaxis=False,
        hoverinfo="name+text",
    )
