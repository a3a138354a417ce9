"""Frames, a scrubber and buttons that replay paths. All of it runs in the browser."""

import numpy as np

from ..descent.landscape import Path
from .palette import ACCENT, CLEAR, FAINT, GREY
from .runs import thin
from .style import Spec

_UNDER = {"y": 0, "yanchor": "top", "x": 0, "xanchor": "left"}


def player(paths: list[Path], moving: list[int]) -> Spec:
    """`moving` holds the places of two traces for each path: its trail and its head."""
    stops = _stops(paths)
    frames = [{"name": str(stop), "data": _frame(paths, stop), "traces": moving} for stop in stops]
    return {"frames": frames, "updatemenus": [_buttons(len(stops))], "sliders": [_scrubber(stops)]}


def _stops(paths: list[Path]) -> list[int]:
    """The epochs that get a frame. There are none for the time after everything has visibly stopped."""
    epochs = max((path.epochs for path in paths), key=lambda epochs: epochs[-1])
    busy = epochs[epochs <= max(map(_settles_at, paths))]
    stops: list[int] = np.union1d(busy[thin(busy, 45)], epochs[-1:]).tolist()
    return stops


def _settles_at(path: Path) -> int:
    away = np.abs(path.points - path.points[-1]) > np.ptp(path.points, axis=0) / 300
    return int(path.epochs[np.flatnonzero(away.any(axis=1)).max(initial=-1) + 1])


def _frame(paths: list[Path], stop: int) -> list[Spec]:
    data = []
    for path in paths:
        trail = path.points[: path.epochs.searchsorted(stop, side="right")]
        data += [{"x": part[:, 0].tolist(), "y": part[:, 1].tolist()} for part in (trail, trail[-1:])]
    return data


def _timing(duration: int) -> Spec:
    return {
        "frame": {"duration": duration, "redraw": False},
        "mode": "immediate",
        "transition": {"duration": 0},
    }


def _buttons(frames: int) -> Spec:
    pace = min(600, max(120, 4500 // frames))
    play = {"label": "Play", "method": "animate", "args": [None, _timing(pace) | {"fromcurrent": True}]}
    pause = {"label": "Pause", "method": "animate", "args": [[None], _timing(0)]}
    look = {"bordercolor": ACCENT, "bgcolor": CLEAR, "font": {"color": ACCENT}, "showactive": False}
    return {
        "type": "buttons",
        "direction": "left",
        "buttons": [play, pause],
        "pad": {"t": 52},
        **look,
        **_UNDER,
    }


def _scrubber(stops: list[int]) -> Spec:
    return {
        "steps": [{"label": f"{s:,}", "method": "animate", "args": [[str(s)], _timing(0)]} for s in stops],
        "active": len(stops) - 1,
        "currentvalue": {"prefix": "Epoch ", "xanchor": "right", "font": {"size": 13, "color": GREY}},
        "transition": {"duration": 0},
        "pad": {"t": 62},
        **{"ticklen": 0, "minorticklen": 0, "tickcolor": CLEAR, "font": {"color": CLEAR, "size": 1}},
        **{"bgcolor": FAINT, "bordercolor": GREY, "activebgcolor": GREY},
        **_UNDER,
    }
