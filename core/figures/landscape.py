"""A run's path over the loss: as a map, and as a surface."""

import numpy as np

from ..answers.descent import Landscape
from ..descent.landscape import Path
from ..scaling.scalers import SCALERS
from ..text.fits import descent_words
from .palette import FAINT, GOLD, GREY, scaler_colour, tint
from .runs import look, thin, weight_title
from .style import QUIET, Figure, Spec, axis, dots, figure, line

_SCENE_AXIS = {
    "nticks": 4,
    "exponentformat": "e",
    "showbackground": False,
    "showspikes": False,
    "gridcolor": FAINT,
    "tickfont": {"size": 12},
}
_CAMERA = {
    "aspectratio": {"x": 1, "y": 1, "z": 0.75},
    "camera": {"eye": {"x": 1.38, "y": -1.38, "z": 0.95}, "center": {"x": 0, "y": 0, "z": -0.16}},
}


def _thinned(path: Path) -> Path:
    at = np.union1d(thin(path.epochs, 70), np.arange(min(len(path.epochs), 40)))
    return Path(path.epochs[at], path.points[at], path.leaves)


def _heading(found: Landscape) -> str:
    first = found.fits[0]
    title = SCALERS[first.scaler].title
    return f"{title}: {first.outcome}" if len(found.fits) == 1 else title


def path_map(found: Landscape) -> Figure:
    """Contours of the loss under one scaler, with the first run's path."""
    plane, colour, path = found.plane, scaler_colour(found.fits[0].scaler), _thinned(found.paths[0])
    rings = np.vstack([part for ring in plane.rings for part in (ring, np.full((1, 2), np.nan))])
    shade: Spec = {"fill": "toself", "fillcolor": tint(colour, 0.06), "width": 0, **QUIET}
    labelled = {"mode": "markers+text", "text": ["start"], "textposition": "bottom center"}
    traces = [
        *(line(ring.T, "contours", colour, **shade) for ring in plane.rings[1:5]),
        line(rings.T, "contours", FAINT, width=1.1, **QUIET),
        dots(([0], [0]), "start", GREY, 9, "circle-open", **labelled),
        dots(plane.centre[:, None], "optimum", GOLD, 20, "star"),
        line(path.points.T, "descent", colour, width=2, mode="lines+markers", marker={"size": 4}),
    ]
    low, high = plane.centre - plane.window, plane.centre + plane.window
    x = axis(weight_title(found.labels[0]), range=[low[0], high[0]], showgrid=False, nticks=5)
    y = axis(weight_title(found.labels[1]), range=[low[1], high[1]], showgrid=False)
    y |= {"scaleanchor": "x", "scaleratio": plane.stretch}
    return figure(traces, _heading(found), x, y, 355, showlegend=False)


def surface(found: Landscape) -> Figure:
    """The bowl is built from its own contours, so that a thin valley is as smooth as a round one."""
    plane = found.plane
    rings = plane.contours(np.linspace(0, 1.3, 20))
    heights = plane.loss(rings)
    contours = {"z": {"show": True, "color": GREY, "highlight": False}}
    shade = {"opacity": 0.45, "colorscale": [[0, "#5F6B7A"], [1, "#C9D1DB"]], "showscale": False, **QUIET}
    bowl = {"x": rings[..., 0], "y": rings[..., 1], "z": heights}
    traces: list[Spec] = [{"type": "surface", "contours": contours, **bowl, **shade}]
    for fit, path in zip(found.fits, found.paths):
        points, style = _thinned(path).points, look(fit, found.fits)
        place = {"x": points[:, 0], "y": points[:, 1], "z": plane.loss(points)}
        drawn = {"line": {"color": style.colour, "width": 7}, "marker": {"size": 3.5, "color": style.colour}}
        traces.append({"type": "scatter3d", "mode": "lines+markers", "name": style.name, **place, **drawn})
    optimum = {"x": plane.centre[:1], "y": plane.centre[1:], "z": [plane.floor]}
    traces.append({"type": "scatter3d", "marker": {"size": 6, "color": GOLD}, **optimum, **QUIET})
    titles = [*(weight_title(label, 16) for label in found.labels), ""]  # the heading names the height
    spans = [
        *zip(plane.centre - plane.window, plane.centre + plane.window),
        (plane.floor, float(heights.max())),
    ]
    scene = {
        f"{name}axis": _SCENE_AXIS | {"title": {"text": title, "font": {"size": 14}}, "range": span}
        for name, title, span in zip("xyz", titles, spans)
    }
    layout: Spec = {"dragmode": "turntable", "margin": {"l": 0, "r": 0, "t": 30, "b": 0}}
    return figure(
        traces,
        f"{_heading(found)}. Height: {descent_words(found.fits[0].problem).name}",
        {},
        {},
        None,
        scene=scene | _CAMERA,
        **layout,
    )
