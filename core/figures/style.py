"""The look of every chart, and the few shapes that they share."""

import math
from typing import Any

import plotly.graph_objects as go
from markupsafe import escape

from ..wording import number, short
from .palette import CLEAR, GREY

Figure = Any
Spec = dict[str, Any]

QUIET: Spec = {"showlegend": False, "hoverinfo": "skip"}

# Streamlit fills in the font and the text colour of the visitor's theme. It would also override a
# template's axes, so `figure` sets those.
_TEMPLATE = {"layout": {"paper_bgcolor": CLEAR, "plot_bgcolor": CLEAR}}
_AXIS = {
    "automargin": True,
    "zeroline": False,
    "exponentformat": "e",
    "minexponent": 7,
    "separatethousands": True,
    "gridcolor": "rgba(138,143,152,0.16)",
}
_TITLE = {
    "x": 0,
    "xanchor": "left",
    "xref": "container",
    "y": 1,
    "yanchor": "top",
    "pad": {"t": 8, "l": 2},
    "font": {"size": 15},
}


def text(name: object, most: int = 40) -> str:
    """A user's text for Plotly, which would otherwise read tags, %{templates} and $maths$ in it."""
    return str(escape(short(name, most))).replace("%", "&#37;").replace("$", "&#36;")


def figure(
    traces: list[Spec], title: str, x: Spec, y: Spec, height: int | None = 340, **layout: Any
) -> Figure:
    """Plotly's validation is skipped: it takes longer than the fit. A test runs it on every chart."""
    base = {
        "template": _TEMPLATE,
        "height": height,
        "title": _TITLE | {"text": title},
        "margin": {"l": 56, "r": 14, "t": 40, "b": 8},
        "legend": {"orientation": "h", "x": 0, "y": 0, "yref": "container", "yanchor": "bottom"},
        "showlegend": sum(trace.get("showlegend", True) for trace in traces) > 1,
        "dragmode": False,  # so that a finger on a chart still scrolls the page
        "xaxis": _AXIS | x,
        "yaxis": _AXIS | y,
    }
    return go.Figure({"data": traces, "layout": base | layout}, _validate=False)


def axis(title: str, **options: Any) -> Spec:
    return {"title": {"text": title, "standoff": 12, "font": {"size": 13}}, **options}


def log_axis(title: str, low: float, high: float) -> Spec:
    """A log axis with at most about seven labels."""
    ends = [math.log10(low), math.log10(high)]
    decades = ends[1] - ends[0]
    if decades < 1.5:
        marks = {"dtick": "D2"} if decades > 0.8 else {"nticks": 6}  # at 1, 2 and 5
        return axis(title, type="log", range=ends, minorloglabels="complete", **marks)
    step = math.ceil(decades / 7)
    powers = range(math.ceil(ends[0] / step) * step, math.floor(ends[1]) + 1, step)
    labels = [number(10.0**power) if abs(power) < 4 else f"1e{power}" for power in powers]
    ticks = {"tickvals": [10.0**power for power in powers], "ticktext": labels}
    return axis(title, type="log", range=ends, showgrid=True, **ticks)


def named_axis(labels: list[str], **options: Any) -> Spec:
    """Positions 0, 1, 2… with these labels, which Plotly must not read as numbers or dates."""
    return {"tickvals": list(range(len(labels))), "ticktext": labels, "showgrid": False, **options}


def line(xy: Any, name: str, colour: str, dash: str = "solid", width: float = 2.4, **options: Any) -> Spec:
    look = {"color": colour, "dash": dash, "width": width}
    return {"type": "scatter", "mode": "lines", "x": xy[0], "y": xy[1], "name": name, "line": look} | options


def dots(xy: Any, name: str, colour: Any, size: int = 6, symbol: str = "circle", **options: Any) -> Spec:
    look = {"color": colour, "size": size, "symbol": symbol}
    return {
        "type": "scatter",
        "mode": "markers",
        "x": xy[0],
        "y": xy[1],
        "name": name,
        "marker": look,
    } | options


def bar(x: Any, y: Any, name: str, colour: str, **options: Any) -> Spec:
    return {"type": "bar", "x": x, "y": y, "name": name, "marker": {"color": colour}} | options


def rule(value: float, label: str = "", colour: str = GREY, above: bool = True, left: bool = False) -> Spec:
    """A dotted line across the chart, with its label above or below one end."""
    return {
        "type": "line",
        "layer": "below",
        **{"xref": "paper", "x0": 0, "x1": 1, "y0": value, "y1": value},
        "line": {"color": colour, "width": 1.3, "dash": "dot"},
        "label": {
            "text": label,
            "textangle": 0,
            "font": {"size": 12, "color": colour},
            "textposition": "start" if left else "end",
            "xanchor": "left" if left else "right",
            "yanchor": "bottom" if above else "top",
        },
    }


def upright_rule(value: float, label: str = "", colour: str = GREY, side: str = "left") -> Spec:
    upright = {"xref": "x", "x0": value, "x1": value, "yref": "paper", "y0": 0, "y1": 1}
    shape: Spec = rule(value, label, colour, above=False) | upright
    shape["label"]["xanchor"] = "right" if side == "left" else "left"
    return shape
