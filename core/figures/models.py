"""The two pictures that explain the model comparison."""

import math

import numpy as np

from ..arrays import Array
from ..models.pictures import Projection, Regions
from ..models.sample import Sample
from ..scaling.scalers import SCALERS
from .palette import CLASSES, class_colour, scaler_colour
from .style import QUIET, Figure, Spec, axis, bar, dots, figure, named_axis, text

_AMOUNT = [[0, "#8570E0"], [0.5, "#3FAF9F"], [1, "#E6C200"]]
_MOST_POINTS = 400
_MOST_LOADINGS = 8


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
