"""A run's path over the loss: as an animated map, and as a surface."""

import numpy as np

from ..answers.descent import Landscape
from ..descent.landscape import Path
from ..descent.optimizers import OPTIMIZERS
from ..scaling.scalers import SCALERS
from ..text.fits import words
from .palette import FAINT, GOLD, GREY, optimizer_dash, scaler_colour, tint
from .player import player
from .runs import thin, weight_title
from .style import QUIET, Figure, Spec, axis, dots, figure, line

_RINGS = (0.08, 0.25, 0.5, 0.75, 1.0, 1.3, 1.7, 2.2, 3.0, 4.5, 7.0, 11.0, 18.0, 30.0)
_SCENE_AXIS = {
    "nticks": 4,
    "exponentformat": "e",
    "showbackground": False,
    "gridcolor": FAINT,
    "tickfont": {"size": 10},
}
_CAMERA = {"aspectratio": {"x": 1, "y": 1, "z": 0.7}, "camera": {"eye": {"x": 1.55, "y": -1.55, "z": 1.35}}}


def _thinned(path: Path) -> Path:
    at = np.union1d(thin(path.epochs, 70), np.arange(min(len(path.epochs), 40)))
    return Path(path.epochs[at], path.points[at], path.leaves)


def _heading(found: Landscape) -> str:
    first = found.fits[0]
    title = SCALERS[first.scaler].title
    return f"{title}: {first.outcome}" if len(found.fits) == 1 else title


def path_map(found: Landscape, animate: bool = True) -> Figure:
    """Contours of the loss under one scaler, with a path for each optimizer."""
    plane, paths = found.plane, [_thinned(path) for path in found.paths]
    backdrop, trails = _backdrop(found), _trails(found, paths)
    low, high = plane.centre - plane.window, plane.centre + plane.window
    x = axis(weight_title(found.labels[0]), range=[low[0], high[0]], showgrid=False, nticks=5)
    y = axis(weight_title(found.labels[1]), range=[low[1], high[1]], showgrid=False)
    y |= {"scaleanchor": "x", "scaleratio": plane.stretch}
    above = 22 * ((len(paths) + 1) // 2) if len(paths) > 1 else 0  # room for the legend
    below = 130 if animate else 8
    layout: Spec = {
        "margin": {"l": 64, "r": 14, "t": 40 + above, "b": below},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": {"size": 11}},
    }
    if animate:
        layout |= player(paths, list(range(len(backdrop), len(backdrop) + len(trails))))
    return figure([*backdrop, *trails], _heading(found), x, y, 345 + above + below, **layout)


def _backdrop(found: Landscape) -> list[Spec]:
    plane, colour = found.plane, scaler_colour(found.fits[0].scaler)
    gap = np.full((1, 2), np.nan)
    rings = np.vstack([part for share in _RINGS for part in (plane.contour(share), gap)])
    shade: Spec = {"fill": "toself", "fillcolor": tint(colour, 0.06), "width": 0, **QUIET}
    labelled = {"mode": "markers+text", "text": ["start"], "textposition": "bottom center"}
    traces = [
        *(line(plane.contour(share).T, "contours", colour, **shade) for share in _RINGS[1:5]),
        line(rings.T, "contours", FAINT, width=1.1, **QUIET),
        dots(([0], [0]), "start", GREY, 9, "circle-open", showlegend=False, **labelled),
        dots(plane.centre[:, None], "optimum", GOLD, 20, "star", showlegend=False),
    ]
    if found.truth is not None:
        traces.append(dots(found.truth[:, None], "true weights", GREY, 24, "diamond-open", showlegend=False))
    return traces


def _trails(found: Landscape, paths: list[Path]) -> list[Spec]:
    """For each run its trail, then its head."""
    alone: Spec = {"width": 2, "mode": "lines+markers", "marker": {"size": 4}}
    look = alone if len(paths) == 1 else {"width": 1.4}
    traces = []
    for fit, path in zip(found.fits, paths):
        colour, title = scaler_colour(fit.scaler), OPTIMIZERS[fit.solver].title
        traces.append(line(path.points.T, title, colour, optimizer_dash(fit.solver), **look))
        traces.append(dots(path.points[-1:].T, fit.solver, colour, 9, **QUIET))
    return traces


def surface(found: Landscape) -> Figure:
    """The bowl is built from its own contours, so that a thin valley is as smooth as a round one."""
    plane, colour = found.plane, scaler_colour(found.fits[0].scaler)
    rings = np.array([plane.contour(share) for share in np.linspace(0, 1.14, 20)])
    heights = plane.loss(rings)
    shade = {"opacity": 0.4, "colorscale": [[0, "#5F6B7A"], [1, "#C9D1DB"]], "showscale": False, **QUIET}
    traces: list[Spec] = [{"type": "surface", "x": rings[..., 0], "y": rings[..., 1], "z": heights, **shade}]
    look = {
        "mode": "lines+markers",
        "line": {"color": colour, "width": 6},
        "marker": {"size": 3, "color": colour},
    }
    for fit, path in zip(found.fits, found.paths):
        points = _thinned(path).points
        place = {"x": points[:, 0], "y": points[:, 1], "z": plane.loss(points)}
        traces.append({"type": "scatter3d", "name": fit.solver, **place, **look})
    titles = [*map(weight_title, found.labels), words(found.fits[0].problem).title]
    spans = [*zip(plane.centre - plane.window, plane.centre + plane.window), (0, 1.3 * float(heights.max()))]
    scene = {
        f"{name}axis": _SCENE_AXIS | {"title": {"text": title, "font": {"size": 11}}, "range": span}
        for name, title, span in zip("xyz", titles, spans)
    }
    layout: Spec = {"dragmode": "turntable", "margin": {"l": 0, "r": 0, "t": 30, "b": 0}}
    return figure(traces, _heading(found), {}, {}, 380, scene=scene | _CAMERA, **layout)
