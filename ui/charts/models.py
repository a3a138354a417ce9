"""The model comparison, and the two pictures that explain it."""

from typing import Any

import numpy as np

from core.linear.scalers import SCALERS
from core.models.catalog import MODELS
from core.models.comparison import Finding
from core.models.folds import Sample
from core.models.pictures import Projection, Regions
from core.models.verdict import Cell, Status
from ui.charts.style import CLASSES, Figure, Spec, axis, dots, figure, named_axis, text

_GAIN = [[0, "rgba(213,94,0,0.55)"], [0.5, "rgba(138,160,180,0.08)"], [1, "rgba(22,131,199,0.55)"]]
_AMOUNT = [[0, "#8570E0"], [0.5, "#3FAF9F"], [1, "#E6C200"]]
_MOST_POINTS = 400


def _model_axis(found: dict[str, Finding]) -> Spec:
    return named_axis([MODELS[name].title for name in found], range=[len(found) - 0.5, -0.5], ticks="")


def _gain_label(cell: Cell, raw: Cell) -> str:
    if cell.status == Status.BLEW_UP:
        return "blows up"
    gain = cell.gain_over(raw)
    shown = "rescues" if raw.status == Status.BLEW_UP else f"{gain:+.2f}" if abs(gain) >= 0.005 else "0"
    return shown + "*" * cell.reused + "!" * (cell.status == Status.NOT_CONVERGED)


def gains(found: dict[str, Finding]) -> Figure:
    scalers = [name for name in next(iter(found.values())).cells if name != "none"]
    pairs = [[(finding.cells[name], finding.cells["none"]) for name in scalers] for finding in found.values()]
    z = [[cell.gain_over(raw) for cell, raw in row] for row in pairs]
    trace = {
        "type": "heatmap", "z": z, "zmin": -0.3, "zmax": 0.3, "colorscale": _GAIN, "showscale": False,
        "xgap": 3, "ygap": 3, "hoverinfo": "skip",
    }  # fmt: skip
    # As a text trace, the figures take the theme's colour; a heat map's own would be black or white.
    rows, columns = np.indices((len(z), len(scalers))).reshape(2, -1)
    figures = {"type": "scatter", "mode": "text", "x": columns, "y": rows, "hoverinfo": "skip",
               "text": [_gain_label(*pair) for row in pairs for pair in row]}  # fmt: skip
    titles = [SCALERS[s].title + "<br>(reshapes)" * (not SCALERS[s].keeps_shape) for s in scalers]
    x = named_axis(titles, range=[-0.5, len(scalers) - 0.5], ticks="")
    return figure(
        [trace, figures],
        "Gain in score over raw columns",
        x,
        _model_axis(found),
        150 + 31 * len(z),
        showlegend=False,
    )


def scores(found: dict[str, Finding]) -> Figure:
    """Each mean score, with a whisker of one standard deviation over the folds."""
    scalers, traces = list(next(iter(found.values())).cells), []
    for place, name in zip(np.linspace(-0.3, 0.3, len(scalers)), scalers):
        cells, colour = [finding.cells[name] for finding in found.values()], SCALERS[name].colour
        means = [None if cell.status == Status.BLEW_UP else float(cell.bounded.mean()) for cell in cells]
        whiskers = {"array": [cell.spread for cell in cells], "color": colour, "thickness": 1, "width": 0}
        hover = {"hovertemplate": "%{x:.3f}", "error_x": whiskers}
        traces.append(dots((means, np.arange(len(cells)) + place), SCALERS[name].title, colour, **hover))
    metric = next(iter(found.values())).metric
    x = axis(metric[0].upper() + metric[1:], showgrid=True)
    return figure(
        traces, "Scores, with their spread over the folds", x, _model_axis(found), 150 + 31 * len(found)
    )


def _rows(sample: Sample, points: Any) -> list[Spec]:
    step = -(-len(points) // _MOST_POINTS)
    points, y = points[::step], sample.y[::step]
    if not sample.classes:
        trace = dots(points.T, text(sample.target), y, showlegend=False)
        bar = {"title": {"text": text(sample.target, 20), "side": "right"}, "thickness": 8, "outlinewidth": 0}
        trace["marker"] |= {
            "colorscale": _AMOUNT,
            "cmin": sample.y.min(),
            "cmax": sample.y.max(),
            "colorbar": bar,
        }
        return [trace]
    return [
        dots(
            points[y == code].T, text(name, 20), CLASSES[code % len(CLASSES)], showlegend=code < len(CLASSES)
        )
        for code, name in enumerate(sample.classes)
    ]


def regions(sample: Sample, pair: list[int], found: Regions, scaler: str) -> Figure:
    scale, low, high = _AMOUNT, float(sample.y.min()), float(sample.y.max())
    if classes := len(sample.classes):
        scale = [[c / (classes - 1), CLASSES[c % len(CLASSES)]] for c in range(classes)]
    backdrop = {
        "type": "heatmap", "x": found.xs, "y": found.ys, "z": found.predicted.astype(np.float32),
        "zmin": low, "zmax": high, "colorscale": scale, "opacity": 0.3, "showscale": False,
        "hoverinfo": "skip", "showlegend": False,
    }  # fmt: skip
    x, y = (
        axis(text(sample.features[j], 28), range=[grid[0], grid[-1]], showgrid=False)
        for j, grid in zip(pair, (found.xs, found.ys))
    )
    title = f"Neighbours' regions: {SCALERS[scaler].title.lower()}"
    return figure([backdrop, *_rows(sample, sample.x[:, pair])], title, x, y, 380)


def projection(sample: Sample, found: Projection, scaler: str) -> Figure:
    x, y = (axis(f"Component {k + 1} ({share:.1%} of variance)") for k, share in enumerate(found.explained))
    return figure(_rows(sample, found.points), f"Projection: {SCALERS[scaler].title.lower()}", x, y)


def loadings(sample: Sample, found: Projection, scaler: str) -> Figure:
    leading = np.argsort(-np.square(found.loadings).T @ found.explained)[:8]
    traces = [
        {"type": "bar", "orientation": "h", "name": f"Component {k + 1}", "x": found.loadings[k, leading],
         "y": np.arange(len(leading)), "marker": {"color": SCALERS[scaler].colour, "opacity": opacity}}
        for k, opacity in enumerate((1.0, 0.4))
    ]  # fmt: skip
    y = named_axis([text(sample.features[j], 22) for j in leading], autorange="reversed")
    x = axis("Loading: the column's part in the component", range=[-1.05, 1.05], showgrid=True)
    return figure(traces, f"Loadings: {SCALERS[scaler].title.lower()}", x, y)
