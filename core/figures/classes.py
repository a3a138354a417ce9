"""How well a fit tells the classes apart."""

import numpy as np

from ..answers.best_fit import Boundary, Probabilities
from ..prepare.terms import Term
from .palette import CLASSES, GREY, scaler_colour, tint
from .style import QUIET, Figure, Spec, axis, bar, dots, figure, line, text, upright_rule

_NEGATIVE, _POSITIVE = CLASSES[:2]


def class_names(target: Term) -> tuple[str, str]:
    others = [level for level in target.source.levels if level != target.level]
    rest = f"{target.source.name}={others[0]}" if len(others) == 1 else "the other classes"
    return rest, target.name


def _probability_axis(target: Term) -> Spec:
    return axis(f"Predicted probability of {text(target.name, 28)}", tickformat=".0%", range=[0, 1])


def by_class(found: Probabilities) -> Figure:
    target, centres = found.fit.preprocessing.target, (found.edges[:-1] + found.edges[1:]) / 2
    traces = [
        bar(centres, counts, text(name, 28), colour, hovertemplate="%{y:,} rows near %{x:.0%}")
        for counts, name, colour in zip((found.negatives, found.positives), class_names(target), CLASSES)
    ]
    layout: Spec = {"bargap": 0.12, "shapes": [upright_rule(0.5)]}
    return figure(traces, "Probabilities by class", _probability_axis(target), axis("Rows"), 380, **layout)


def calibration(found: Probabilities) -> Figure:
    """A dot for each bin of probabilities, whose area goes with its rows."""
    target, counts = found.fit.preprocessing.target, found.negatives + found.positives
    used = counts > 0
    points = found.means[used], found.positives[used] / counts[used]
    observed = dots(
        points, "rows", scaler_colour(found.fit.scaler), cliponaxis=False, customdata=counts[used]
    )
    observed["marker"]["size"] = 4 + 18 * np.sqrt(counts[used] / counts.max())
    observed["hovertemplate"] = "%{y:.0%} of %{customdata:,} rows near %{x:.0%}"
    traces = [line(([0, 1], [0, 1]), "perfect", GREY, "dot", 1.3, **QUIET), observed]
    y = axis("Share that are in the class", tickformat=".0%", range=[0, 1])
    return figure(traces, "Predicted against observed", _probability_axis(target), y, 380)


def boundary(found: Boundary, target: Term) -> Figure:
    grid = {
        "x": found.xs,
        "y": found.ys,
        "z": found.probabilities.astype(np.float32),
        "showscale": False,
        **QUIET,
    }
    shades = [[0, tint(_NEGATIVE, 0.3)], [0.5, tint(GREY, 0.02)], [1, tint(_POSITIVE, 0.3)]]
    even_odds = {"start": 0.5, "end": 0.5, "size": 1, "coloring": "none"}
    traces: list[Spec] = [
        {"type": "heatmap", "zmin": 0, "zmax": 1, "colorscale": shades, "zsmooth": "best", **grid},
        {"type": "contour", "contours": even_odds, "line": {"color": GREY, "width": 2}, **grid},
    ]
    for rows, name, colour in zip((~found.is_positive, found.is_positive), class_names(target), CLASSES):
        traces.append(dots(found.points[rows].T, text(name, 28), colour, opacity=0.85))
    x, y = (
        axis(text(name, 28), range=[places[0], places[-1]], showgrid=False)
        for name, places in zip(found.names, (found.xs, found.ys))
    )
    return figure(traces, "Decision boundary", x, y, 380)
