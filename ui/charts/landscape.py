"""A run's path over the loss: as an animated map, and as a surface."""

import numpy as np

from core.arrays import Array, Indices
from core.descent.landscape import Slice
from core.descent.optimizers import OPTIMIZERS
from core.descent.run import Outcome
from core.linear.scalers import SCALERS
from core.result import Result
from core.wording import join, number, quote
from ui.charts.runs import thin, weight_title
from ui.charts.style import ACCENT, FAINT, GREY, Figure, Spec, axis, dots, figure, line, run_look, tint

_QUIET = {"showlegend": False, "hoverinfo": "skip"}
_RINGS = (0.08, 0.25, 0.5, 0.75, 1.0, 1.3, 1.7, 2.2, 3.0, 4.5, 7.0, 11.0, 18.0, 30.0)
Walk = tuple[Indices, Array, bool]


def _walks(results: list[Result], plane: Slice) -> list[Walk]:
    walks = []
    for result in results:
        assert result.run is not None
        epochs, points, leaves = plane.path(result.run)
        at = np.union1d(thin(epochs, 70), np.arange(min(len(epochs), 40)))
        walks.append((epochs[at], points[at], leaves))
    return walks


def _titles(result: Result, plane: Slice) -> list[str]:
    return [weight_title(result.problem.labels[j]) for j in plane.pair]


def _heading(results: list[Result]) -> str:
    title = SCALERS[results[0].scaler].title
    return f"{title}: {results[0].outcome}" if len(results) == 1 else title


def caption(results: list[Result], plane: Slice) -> str:
    """What the picture cannot show by itself."""
    labels = [results[0].problem.labels[j] for j in plane.pair]
    said = ["True proportions."]
    if plane.stretch != 1:
        factor = number(max(plane.stretch, 1 / plane.stretch))
        stretched = quote(labels[plane.stretch > 1])
        said = [f"The {stretched} axis is stretched {factor} times, so the real valley is far narrower."]
    fates: dict[str, list[str]] = {}
    for result, (epochs, points, leaves) in zip(results, _walks(results, plane)):
        short = (np.abs(points[-1] - plane.centre) > 0.05 * plane.window).any()
        if leaves or (result.outcome == Outcome.STALLED and short):
            fate = f"left the picture at epoch {epochs[-1]:,}" if leaves else "stopped short of the star"
            fates.setdefault(fate, []).append(OPTIMIZERS[result.solver].title)
    said += [f"{'The run' if len(results) == 1 else join(who)} {fate}." for fate, who in fates.items()]
    return " ".join(said)


def true_point(result: Result, plane: Slice, truth: dict[str, float]) -> Array | None:
    """Where the generator's weights lie in this picture, if there are any."""
    if not truth or not SCALERS[result.scaler].affine:
        return None
    scaled = result.scaled
    error = np.array(list(truth.values())) - result.problem.weights
    return np.asarray(scaled.optimum + np.linalg.solve(scaled.back, error))[plane.pair]


def path_map(results: list[Result], plane: Slice, truth: Array | None = None, animate: bool = True) -> Figure:
    """Contours of the loss under one scaler, with a path for each optimizer."""
    colour, walks = SCALERS[results[0].scaler].colour, _walks(results, plane)
    gap = np.full((1, 2), np.nan)
    rings = np.vstack([part for share in _RINGS for part in (plane.contour(share), gap)])
    shade = {"fill": "toself", "fillcolor": tint(colour, 0.06), "width": 0, **_QUIET}
    traces = [
        *(line(plane.contour(share).T, "contours", colour, **shade) for share in _RINGS[1:5]),
        line(rings.T, "contours", FAINT, width=1.1, **_QUIET),
        dots(([0], [0]), "start", GREY, size=9, symbol="circle-open", showlegend=False, mode="markers+text",
             text=["start"], textposition="bottom center"),
        dots(plane.centre[:, None], "optimum", "#E6B800", size=20, symbol="star", showlegend=False),
    ]  # fmt: skip
    if truth is not None:
        traces.append(
            dots(truth[:, None], "true weights", GREY, size=24, symbol="diamond-open", showlegend=False)
        )
    moving = list(range(len(traces), len(traces) + 2 * len(results)))
    for result, (_, points, _) in zip(results, walks):
        dash, alone = run_look(result, results)[2], len(results) == 1
        look = {"width": 2, "mode": "lines+markers", "marker": {"size": 4}} if alone else {"width": 1.4}
        trail = line(points.T, OPTIMIZERS[result.solver].title, colour, dash=dash, **look)
        traces += [trail, dots(points[-1:].T, result.solver, colour, size=9, **_QUIET)]
    (x_title, y_title), low, high = (
        _titles(results[0], plane),
        plane.centre - plane.window,
        plane.centre + plane.window,
    )
    x = axis(x_title, range=[low[0], high[0]], showgrid=False, nticks=5)
    y = axis(y_title, range=[low[1], high[1]], showgrid=False, scaleanchor="x", scaleratio=plane.stretch)
    layout = _player(walks, moving) if animate else {"margin": {"l": 64, "r": 14, "t": 40, "b": 8}}
    legend = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": {"size": 11}}
    above = 22 * ((len(results) + 1) // 2) * (len(results) > 1)
    layout["margin"]["t"] += above
    return figure(traces, _heading(results), x, y, (470 if animate else 360) + above, legend=legend, **layout)


def _player(walks: list[Walk], moving: list[int]) -> Spec:
    """Frames, a scrubber and buttons, all of which run in the browser."""
    longest = max((epochs for epochs, _, _ in walks), key=lambda epochs: epochs[-1])
    # No frames for the time after everything has visibly stopped.
    spans = [np.ptp(points, axis=0) for _, points, _ in walks]
    busy = max(
        epochs[np.flatnonzero((np.abs(points - points[-1]) > span / 300).any(axis=1)).max(initial=-1) + 1]
        for (epochs, points, _), span in zip(walks, spans)
    )
    stops = np.union1d(longest[longest <= busy][thin(longest[longest <= busy], 45)], longest[-1:]).tolist()
    frames = []
    for stop in stops:
        data = []
        for epochs, points, _ in walks:
            so_far = points[: epochs.searchsorted(stop, side="right")]
            data += [{"x": part[:, 0].tolist(), "y": part[:, 1].tolist()} for part in (so_far, so_far[-1:])]
        frames.append({"name": str(stop), "data": data, "traces": moving})

    def timing(duration: int) -> Spec:
        return {
            "frame": {"duration": duration, "redraw": False},
            "mode": "immediate",
            "transition": {"duration": 0},
        }

    pace = min(600, max(120, 4500 // len(stops)))
    buttons = [
        {"label": "Play", "method": "animate", "args": [None, timing(pace) | {"fromcurrent": True}]},
        {"label": "Pause", "method": "animate", "args": [[None], timing(0)]},
    ]
    steps = [{"label": f"{s:,}", "method": "animate", "args": [[str(s)], timing(0)]} for s in stops]
    under = {"y": 0, "yanchor": "top", "x": 0, "xanchor": "left"}
    return {
        "frames": frames,
        "margin": {"l": 64, "r": 14, "t": 40, "b": 130},
        "updatemenus": [under | {
            "type": "buttons", "direction": "left", "buttons": buttons, "showactive": False,
            "pad": {"t": 52}, "bordercolor": ACCENT, "bgcolor": "rgba(0,0,0,0)", "font": {"color": ACCENT},
        }],
        "sliders": [under | {
            "steps": steps, "active": len(steps) - 1, "pad": {"t": 62}, "ticklen": 0, "minorticklen": 0,
            "font": {"color": "rgba(0,0,0,0)", "size": 1}, "bgcolor": FAINT, "bordercolor": GREY,
            "activebgcolor": GREY, "tickcolor": "rgba(0,0,0,0)", "transition": {"duration": 0},
            "currentvalue": {"prefix": "Epoch ", "xanchor": "right", "font": {"size": 13, "color": GREY}},
        }],
    }  # fmt: skip


def surface(results: list[Result], plane: Slice) -> Figure:
    """The bowl is built from its own contours, so that a thin valley is as smooth as a round one."""
    colour = SCALERS[results[0].scaler].colour
    rings = np.array([plane.contour(share) for share in np.linspace(0, 1.14, 20)])
    heights = plane.loss(rings)
    traces: list[Spec] = [{
        "type": "surface", "x": rings[..., 0], "y": rings[..., 1], "z": heights, "opacity": 0.4,
        "colorscale": [[0, "#5F6B7A"], [1, "#C9D1DB"]], "showscale": False, **_QUIET,
    }]  # fmt: skip
    top = float(heights.max())
    for result, (_, points, _) in zip(results, _walks(results, plane)):
        traces.append({
            "type": "scatter3d", "mode": "lines+markers", "name": result.solver,
            "x": points[:, 0], "y": points[:, 1], "z": plane.loss(points),
            "line": {"color": colour, "width": 6}, "marker": {"size": 3, "color": colour},
        })  # fmt: skip
    low, high = plane.centre - plane.window, plane.centre + plane.window
    plain = {
        "nticks": 4,
        "exponentformat": "e",
        "showbackground": False,
        "gridcolor": FAINT,
        "tickfont": {"size": 10},
    }
    scene = {
        f"{name}axis": plain | {"title": {"text": title, "font": {"size": 11}}, "range": span}
        for name, title, span in zip(
            "xyz", [*_titles(results[0], plane), "MSE"], [*zip(low, high), (0, 1.3 * top)]
        )
    }
    view = {"aspectratio": {"x": 1, "y": 1, "z": 0.7}, "camera": {"eye": {"x": 1.55, "y": -1.55, "z": 1.35}}}
    return figure(
        traces,
        _heading(results),
        {},
        {},
        380,
        scene=scene | view,
        dragmode="turntable",
        margin={"l": 0, "r": 0, "t": 30, "b": 0},
    )
