"""The look of every chart, and the few shapes that they share."""

import math
from html import escape
from typing import Any

import plotly.graph_objects as go

from core.descent.optimizers import OPTIMIZERS
from core.linear.scalers import SCALERS
from core.result import Result
from core.wording import number, short

Figure = Any
Spec = dict[str, Any]

GREY = "#8A8F98"
FAINT = "rgba(138,143,152,0.35)"
ACCENT = "#2B8FD0"
ALARM = "#E5484D"
CLASSES = ("#8570E0", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#999933", "#B0556F", GREY)

_AXIS = {
    "automargin": True, "zeroline": False, "exponentformat": "e", "minexponent": 7,
    "separatethousands": True, "gridcolor": "rgba(138,143,152,0.16)",
}  # fmt: skip
# Streamlit fills in the font and the text colour of the visitor's theme. It would also override a
# template's axes, so `figure` sets those.
_TEMPLATE = {"layout": {"paper_bgcolor": "rgba(0,0,0,0)", "plot_bgcolor": "rgba(0,0,0,0)"}}


def text(name: object, most: int = 40) -> str:
    """A user's text for Plotly, which would otherwise read tags, %{templates} and $maths$ in it."""
    return escape(short(name, most), quote=False).replace("%", "&#37;").replace("$", "&#36;")


def figure(traces: list[Spec], title: str, x: Spec, y: Spec, height: int = 340, **layout: Any) -> Figure:
    """Plotly's validation is skipped: it takes longer than the fit. A test runs it on every chart."""
    frames = layout.pop("frames", None)
    base = {
        "template": _TEMPLATE,
        "height": height,
        "title": {"text": title, "x": 0, "xanchor": "left", "xref": "container", "y": 1,
                  "yanchor": "top", "pad": {"t": 8, "l": 2}, "font": {"size": 15}},
        "margin": {"l": 56, "r": 14, "t": 40, "b": 8},
        "legend": {"orientation": "h", "x": 0, "y": 0, "yref": "container", "yanchor": "bottom"},
        "showlegend": sum(trace.get("showlegend", True) for trace in traces) > 1,
        "dragmode": False,  # so that a finger on a chart still scrolls the page
        "xaxis": _AXIS | x,
        "yaxis": _AXIS | y,
    }  # fmt: skip
    return go.Figure({"data": traces, "layout": base | layout, "frames": frames}, _validate=False)


def axis(title: str, **options: Any) -> Spec:
    return {"title": {"text": title, "standoff": 12, "font": {"size": 13}}, **options}


def log_axis(title: str, low: float, high: float) -> Spec:
    """A log axis with at most about seven labels."""
    ends = [math.log10(low), math.log10(high)]
    decades = ends[1] - ends[0]
    if decades < 1.5:
        return axis(title, type="log", range=ends, nticks=6, minorloglabels="complete")
    step = math.ceil(decades / 7)
    powers = range(math.ceil(ends[0] / step) * step, math.floor(ends[1]) + 1, step)
    labels = [number(10.0**power) if abs(power) < 4 else f"1e{power}" for power in powers]
    ticks = {"tickvals": [10.0**power for power in powers], "ticktext": labels}
    return axis(title, type="log", range=ends, showgrid=True, **ticks)


def named_axis(labels: list[str], **options: Any) -> Spec:
    """Positions 0, 1, 2… with these labels, which Plotly must not read as numbers or dates."""
    return {"tickvals": list(range(len(labels))), "ticktext": labels, "showgrid": False, **options}


def _scatter(xy: Any, name: str, mode: str) -> Spec:
    return {"type": "scatter", "mode": mode, "x": xy[0], "y": xy[1], "name": name}


def line(xy: Any, name: str, colour: str, **options: Any) -> Spec:
    """Takes `dash` and `width`, and any attribute of a trace."""
    look = {"color": colour, "dash": options.pop("dash", "solid"), "width": options.pop("width", 2.4)}
    return _scatter(xy, name, "lines") | {"line": look} | options


def dots(xy: Any, name: str, colour: Any, **options: Any) -> Spec:
    """Takes `size` and `symbol`, and any attribute of a trace."""
    look = {"color": colour, "size": options.pop("size", 6), "symbol": options.pop("symbol", "circle")}
    return _scatter(xy, name, "markers") | {"marker": look} | options


def tint(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def rule(value: float, label: str = "", colour: str = GREY, corner: str = "top right") -> Spec:
    """A dotted line across the chart, with its label above or below one end."""
    side, end = corner.split()
    place = {"textposition": "start" if end == "left" else "end", "xanchor": end}
    place["yanchor"] = "bottom" if side == "top" else "top"
    return {
        "type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": value, "y1": value, "layer": "below",
        "line": {"color": colour, "width": 1.3, "dash": "dot"},
        "label": {"text": label, "textangle": 0, "font": {"size": 12, "color": colour}, **place},
    }  # fmt: skip


def upright_rule(value: float, label: str = "", colour: str = GREY) -> Spec:
    upright = {"xref": "x", "x0": value, "x1": value, "yref": "paper", "y0": 0, "y1": 1}
    return rule(value, label, colour, "bottom right") | upright


def run_look(result: Result, among: list[Result]) -> tuple[str, str, str]:
    """A run's name, colour and dash: the scaler gives the colour, and the optimizer the dash."""
    name, dash = SCALERS[result.scaler].title, OPTIMIZERS[result.solver].dash
    if any(other.solver != result.solver for other in among):
        name += f", {result.solver}"
    twins = [r for r in among if (r.scaler, r.solver) == (result.scaler, result.solver)]
    if len(twins) > 1:
        name += f", rate {number(result.learning_rate, 2)}"
        dash = dash if result is twins[0] else "3px,3px"
    return name, SCALERS[result.scaler].colour, dash
