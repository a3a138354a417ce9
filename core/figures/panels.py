"""The stage's panels, as plain data for ui/static/stage.js. Places run from 0 to 1 along each axis."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..answers.descent import Landscape, LossCurve
from ..answers.fits import DescentFit
from ..answers.scene import GRID, Scene, View
from ..arrays import Array, Indices
from ..descent.landscape import RINGS
from ..linear.problem import INTERCEPT
from ..text.fits import descent_words
from ..wording import number, short
from .palette import CLASSES, FAINT, GOLD, GREY, tint
from .runs import START, LossScale
from .style import Spec

Coloured = Sequence[tuple[DescentFit, str]]

_OFF_STAGE = 1000  # a browser cannot draw a line of 1e30 pixels


class Axis(NamedTuple):
    title: str
    low: float
    high: float
    is_log: bool = False

    def place(self, values: Any) -> Array:
        with np.errstate(all="ignore"):
            low, high, at = map(np.log if self.is_log else np.asarray, (self.low, self.high, values))
            return np.asarray(np.fmax(np.fmin((at - low) / (high - low), _OFF_STAGE), -_OFF_STAGE))

    def spec(self, ticks: dict[float, str] | None = None) -> Spec:
        ticks = ticks or (_log_ticks if self.is_log else _ticks)(self.low, self.high)
        return {
            "title": self.title,
            "ticks": list(zip(self.place(list(ticks)).round(4).tolist(), ticks.values())),
        }


def _labelled(values: list[float], digits: int) -> dict[float, str]:
    """Written out if all are short so, and otherwise as 2e7."""
    labels = [number(value, digits) for value in values]
    if max(map(len, labels), default=0) > 7:
        parts = (f"{value:.{digits - 1}e}".partition("e") for value in values)
        powers = [f"{number(float(lead), digits)}e{int(power)}" for lead, _, power in parts]
        if max(map(len, powers)) < max(map(len, labels)):
            labels = [label if len(label) < 4 else power for label, power in zip(labels, powers)]
    return dict(zip(values, labels))


def _ticks(low: float, high: float) -> dict[float, str]:
    """Two to five round values."""
    power = 10.0 ** math.floor(math.log10((high - low) / 5))
    step = next(digit * power for digit in (1, 2, 5, 10, 20) if (high - low) / (digit * power) <= 5)
    values = [k * step for k in range(math.ceil(low / step), math.floor(high / step) + 1)]
    digits = min(15, 2 + math.floor(math.log10(max(abs(low), abs(high), step) / step)))
    return _labelled(values, digits)


def _log_ticks(low: float, high: float) -> dict[float, str]:
    decades = math.log10(high) - math.log10(low)
    if decades < 0.8:
        return _ticks(low, high)
    if decades < 2.5:
        first = math.floor(math.log10(low))
        marks = (digit * 10.0**power for power in range(first, first + 4) for digit in (1, 3))
        return _labelled([mark for mark in marks if low <= mark <= high], 1)
    step = math.ceil(decades / 5)
    powers = range(math.ceil(math.log10(low) / step) * step, math.floor(math.log10(high)) + 1, step)
    return _labelled([10.0**power for power in powers], 1)


def epoch_axis(epochs: int) -> Axis:
    return Axis("Epoch", START, max(epochs, 1), is_log=True)


def _mark(kind: str, colour: str, x: Any, y: Any = None, **look: Any) -> Spec:
    return {"kind": kind, "colour": colour, "x": x, "y": y, **look}


def _note(text: str, x: float, y: float, anchor: str, below: bool = False) -> Spec:
    return _mark("note", "currentColor", [x], [y], text=text, anchor=anchor, drop=12 if below else -5)


def fit_panel(scene: Scene, runs: Coloured, epochs: Indices) -> Spec:
    """The fit, moving over the data."""
    target = short(runs[0][0].preprocessing.target.name, 20)
    titles = {
        View.CURVE: (*scene.names, target),
        View.BOUNDARY: scene.names,
        View.PREDICTED: (f"Actual {target}", "Predicted"),
        View.PROBABILITIES: ("Best fit's log-odds", "Probability"),
    }[scene.view]
    x, y = (Axis(short(title, 26), *ends) for title, ends in zip(titles, scene.window))
    marks = _backdrop(scene, x, y)
    for fit, colour in runs:
        predicted = scene.predictions(fit, epochs)
        if scene.view == View.BOUNDARY:
            shades = [tint(shade, 0.16) for shade in CLASSES[:2]] if len(runs) == 1 else None
            frames = np.nan_to_num(predicted).clip(-1e30, 1e30)
            marks.append(_mark("boundary", colour, None, frames=frames, side=GRID, shades=shades, width=2.5))
        elif scene.view == View.CURVE:
            marks.append(_mark("line", colour, x.place(scene.probe_x), frames=y.place(predicted), width=3))
        else:
            some = slice(max(40, len(scene.probe_x) // len(runs)))
            frames = y.place(predicted[:, some])
            marks.append(_mark("dots", colour, x.place(scene.probe_x[some]), frames=frames, opacity=0.7))
    return {"x": x.spec(), "y": y.spec(), "marks": marks}


def _backdrop(scene: Scene, x: Axis, y: Axis) -> list[Spec]:
    if scene.view == View.PREDICTED:
        return [
            _mark("line", GREY, [0, 1], [0, 1], width=1.3, dash="4 4"),
            _note("perfect", 0.8, 0.85, "end"),
        ]
    colours = CLASSES[:2] if scene.view == View.BOUNDARY else [GREY]
    groups = (scene.target == 0, scene.target == 1) if len(colours) == 2 else [slice(None)]
    key = [_note("actual", 0.02, 0.82, "start")] if scene.view == View.PROBABILITIES else []
    return key + [
        _mark("dots", colour, x.place(scene.points[0, rows]), y.place(scene.points[1, rows]), opacity=0.75)
        for colour, rows in zip(colours, groups)
    ]


def path_panel(found: Landscape, colours: Sequence[str], shade: str, epochs: Indices) -> Spec:
    """The runs over the loss's contours."""
    plane = found.plane
    titles = ("Intercept" if name == INTERCEPT else f"Weight of {short(name, 18)}" for name in found.labels)
    x, y = map(Axis, titles, plane.centre - plane.window, plane.centre + plane.window)

    def at(kind: str, colour: str, points: Any, **look: Any) -> Spec:
        return _mark(kind, colour, x.place(np.array(points)[:, 0]), y.place(np.array(points)[:, 1]), **look)

    fills = [tint(shade, 0.07) if share <= 1.7 else None for share in RINGS]
    rings = zip(x.place(plane.rings[..., 0]), y.place(plane.rings[..., 1]), fills)
    marks = [_mark("line", FAINT, xs, ys, width=1, fill=fill) for xs, ys, fill in rings]
    marks += [at("dots", GREY, [(0, 0)], width=8), at("symbol", GOLD, [plane.centre], text="★")]
    if found.truth is not None and (np.abs(found.truth - plane.centre) > 0.03 * plane.window).any():
        marks.append(at("symbol", GREY, [found.truth], text="◇"))
    for path, colour in zip(found.paths, colours):
        shown = np.isin(path.epochs, epochs)
        shown[-1] = True
        marks.append(at("trail", colour, path.points[shown], width=2.2))
    return {"x": x.spec(), "y": y.spec(), "marks": marks, "square": True}


def loss_panel(
    curves: Sequence[tuple[LossCurve, str, str | None]], scale: LossScale, epochs: Indices
) -> Spec:
    """Each curve comes with its colour and its dashes."""
    first = curves[0][0].fit
    x = epoch_axis(first.run.trainer.epochs)
    low, high = scale.window
    y = Axis(
        f"{descent_words(first.problem).title} (log scale)", low / (high / low) ** 0.05, high, is_log=True
    )
    best = float(y.place(scale.best))
    marks = [_mark("line", GREY, [0, 1], [best, best], width=1.2, dash="4 4")]
    marks.append(
        _note("exact fit" if first.problem.is_exact else "best possible", 0.02, best, "start", below=True)
    )
    for curve, colour, dash in curves:
        reached = epochs[epochs < len(curve.training)]
        places = x.place(np.maximum(reached, START))
        if curve.holdout is not None:
            held = curve.holdout[np.isin(curve.fit.run.trace.marks, reached)].clip(scale.floor)
            marks.append(_mark("trail", colour, places, y.place(held), width=1, opacity=0.6))
        losses = y.place(curve.training[reached].clip(scale.floor))
        marks.append(_mark("trail", colour, places, losses, width=2.5, dash=dash))
    powers = range(0, int(math.log10(x.high)) + 1, 1 if x.high < 1e4 else 2)
    ticks = {START: "0"} | {10.0**power: f"{10**power:,}" for power in powers}
    return {"x": x.spec(ticks), "y": y.spec(), "marks": marks}
