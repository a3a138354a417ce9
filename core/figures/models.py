"""The model comparison, and the two pictures that explain it."""

import math
from collections.abc import Mapping

import numpy as np

from ..arrays import Array
from ..models.catalog import MODELS
from ..models.findings import Finding
from ..models.folds import Sample
from ..models.pictures import Projection, Regions
from ..models.verdict import Status
from ..scaling.scalers import SCALERS
from ..text.models import METRICS, gain
from .palette import CLASSES, class_colour, scaler_colour
from .style import QUIET, Figure, Spec, axis, bar, dots, figure, named_axis, text

_GAIN = [[0, "rgba(213,94,0,0.55)"], [0.5, "rgba(138,160,180,0.08)"], [1, "rgba(22,131,199,0.55)"]]
_AMOUNT = [[0, "#8570E0"], [0.5, "#3FAF9F"], [1, "#E6C200"]]
_MOST_POINTS = 400
_MOST_LOADINGS = 8


def _by_model(traces: list[Spec], title: str, x: Spec, findings: Mapping[str, Finding]) -> Figure:
    y = named_axis([MODELS[name].title for name in findings], range=[len(findings) - 0.5, -0.5], ticks="")
    return figure(traces, title, x, y, 150 + 31 * len(findings))


def _scaler_label(scaler: str) -> str:
    title = SCALERS[scaler].title
    return title if SCALERS[scaler].keeps_shape else f"{title}<br>(reshapes)"


def gains(findings: Mapping[str, Finding]) -> Figure:
    scalers = [name for name in next(iter(findings.values())).cells if name != "none"]
    pairs = [[(found.cells[name], found.cells["none"]) for name in scalers] for found in findings.values()]
    z = [[cell.gain_over(raw) for cell, raw in row] for row in pairs]
    look = {"zmin": -0.3, "zmax": 0.3, "colorscale": _GAIN, "showscale": False, "xgap": 3, "ygap": 3}
    # As a text trace, the figures take the theme's colour; a heat map's own would be black or white.
    rows, columns = np.indices((len(z), len(scalers))).reshape(2, -1)
    labels = [gain(*pair) for row in pairs for pair in row]
    traces = [
        {"type": "heatmap", "z": z, **look, **QUIET},
        {"type": "scatter", "mode": "text", "x": columns, "y": rows, "text": labels, **QUIET},
    ]
    x = named_axis(list(map(_scaler_label, scalers)), range=[-0.5, len(scalers) - 0.5], ticks="")
    return _by_model(traces, "Gain in score over raw columns", x, findings)


def scores(findings: Mapping[str, Finding]) -> Figure:
    """Each mean score, with a whisker of one standard deviation over the folds."""
    first, traces = next(iter(findings.values())), []
    for offset, scaler in zip(np.linspace(-0.3, 0.3, len(first.cells)), first.cells):
        cells, colour = [finding.cells[scaler] for finding in findings.values()], scaler_colour(scaler)
        means = [None if cell.status == Status.BLEW_UP else float(cell.bounded.mean()) for cell in cells]
        whiskers = {"array": [cell.spread for cell in cells], "color": colour, "thickness": 1, "width": 0}
        points = means, np.arange(len(cells)) + offset
        traces.append(dots(points, SCALERS[scaler].title, colour, hovertemplate="%{x:.3f}", error_x=whiskers))
    metric = METRICS[first.metric]
    x = axis(metric[0].upper() + metric[1:], showgrid=True)
    return _by_model(traces, "Scores, with their spread over the folds", x, findings)


def _rows(sample: Sample, points: Array) -> list[Spec]:
    step = math.ceil(len(points) / _MOST_POINTS)
    points, y = points[::step], sample.y[::step]
    if sample.classes:
        return [
            dots(points[y == code].T, text(name, 20), class_colour(code), showlegend=code < len(CLASSES))
            for code, name in enumerate(sample.classes)
        ]
    trace = dots(points.T, text(sample.target), y, showlegend=False)
    key = {"title": {"text": text(sample.target, 20), "side": "right"}, "thickness": 8, "outlinewidth": 0}
    trace["marker"] |= {
        "colorscale": _AMOUNT,
        "cmin": sample.y.min(),
        "cmax": sample.y.max(),
        "colorbar": key,
    }
    return [trace]


def regions(sample: Sample, found: Regions, scaler: str) -> Figure:
    scale = _AMOUNT
    if classes := len(sample.classes):
        scale = [[code / (classes - 1), class_colour(code)] for code in range(classes)]
    colours = {"zmin": float(sample.y.min()), "zmax": float(sample.y.max()), "colorscale": scale}
    grid = {"x": found.xs, "y": found.ys, "z": found.predicted.astype(np.float32)}
    backdrop = {"type": "heatmap", "opacity": 0.3, "showscale": False, **grid, **colours, **QUIET}
    x, y = (
        axis(text(sample.features[j], 28), range=[places[0], places[-1]], showgrid=False)
        for j, places in zip(found.pair, (found.xs, found.ys))
    )
    title = f"Neighbours' regions: {SCALERS[scaler].title.lower()}"
    return figure([backdrop, *_rows(sample, sample.x[:, found.pair])], title, x, y, 380)


def projection(sample: Sample, found: Projection, scaler: str) -> Figure:
    x, y = (axis(f"Component {k + 1} ({share:.1%} of variance)") for k, share in enumerate(found.explained))
    return figure(_rows(sample, found.points), f"Projection: {SCALERS[scaler].title.lower()}", x, y)


def loadings(sample: Sample, found: Projection, scaler: str) -> Figure:
    leading = np.argsort(-found.importance)[:_MOST_LOADINGS]
    places, colour = np.arange(len(leading)), scaler_colour(scaler)
    traces = [
        bar(
            found.loadings[k, leading], places, f"Component {k + 1}", colour, orientation="h", opacity=opacity
        )
        for k, opacity in enumerate((1.0, 0.4))
    ]
    y = named_axis([text(sample.features[j], 22) for j in leading], autorange="reversed")
    x = axis("Loading: the column's part in the component", range=[-1.05, 1.05], showgrid=True)
    return figure(traces, f"Loadings: {SCALERS[scaler].title.lower()}", x, y)
