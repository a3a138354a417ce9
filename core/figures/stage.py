"""The stage: runs side by side, on one clock. It is plain data, which ui/static/stage.js plays."""

import base64
import json
from collections.abc import Sequence

import numpy as np

from ..answers.descent import Landscape, LossCurve
from ..answers.fits import DescentFit
from ..answers.scene import Scene, View
from ..arrays import Array, Indices
from ..descent.optimizers import OPTIMIZERS
from ..scaling.scalers import SCALERS
from ..text.fits import descent_words, loss
from ..wording import short
from . import panels
from .classes import class_names
from .palette import CLASSES, optimizer_colour, scaler_colour
from .runs import START, loss_scale, thin
from .style import Spec

_EVERY_EPOCH = 40  # at first, so that a zigzag shows
_LATER_STOPS = 60


def race(scene: Scene, curves: Sequence[LossCurve], landscapes: Sequence[Landscape]) -> Spec:
    """A column for each scaler, or a row if each has its own loss.

    Where several optimizers race, they get the colours."""
    fits, epochs = [curve.fit for curve in curves], _stops(curves)
    scale, optimizers = loss_scale(curves), dict.fromkeys(fit.solver for fit in fits)
    maps = {found.fits[0].scaler: found for found in landscapes}
    scalers = dict.fromkeys(fit.scaler for fit in fits)
    one_loss_each = len(optimizers) > 1 or len(scalers) == 1

    def colour(fit: DescentFit) -> str:
        return optimizer_colour(fit.solver) if len(optimizers) > 1 else scaler_colour(fit.scaler)

    columns = []
    for scaler in scalers:
        own = [curve for curve in curves if curve.fit.scaler == scaler]
        colours = [colour(curve.fit) for curve in own]
        shown = [panels.fit_panel(scene, [(c.fit, colour(c.fit)) for c in own], epochs)]
        if scaler in maps:
            shown.append(panels.path_panel(maps[scaler], colours, scaler_colour(scaler), epochs))
        if one_loss_each:
            shown.append(panels.loss_panel([(c, colour(c.fit), None) for c in own], scale, epochs))
        columns.append(_column(SCALERS[scaler].title, own, shown, epochs))
    if not one_loss_each:
        columns.append(_losses([(curve, colour(curve.fit), None) for curve in curves], epochs))
    legend = [(OPTIMIZERS[name].title, optimizer_colour(name)) for name in optimizers if len(optimizers) > 1]
    return _stage(columns, curves, epochs) | {
        "legend": [*legend, *_classes(scene, fits[0])],
        "rows": one_loss_each,
    }


def glance(scene: Scene, curves: Sequence[LossCurve]) -> Spec:
    """The overview's: a column for each run, with its fit alone. A scaler's second run is a faster one."""
    epochs, columns, lines = _stops(curves), [], list[tuple[LossCurve, str, str | None]]()
    for curve in sorted(curves, key=lambda curve: curve.fit.run.rate_was_given):
        scaler, colour = curve.fit.scaler, scaler_colour(curve.fit.scaler)
        is_second = any(earlier.fit.scaler == scaler for earlier, _, _ in lines)
        title = SCALERS[scaler].title + (", high rate" if is_second else "")
        columns.append(
            _column(title, [curve], [panels.fit_panel(scene, [(curve.fit, colour)], epochs)], epochs)
        )
        lines.append((curve, colour, "2 5" if is_second else None))
    stage = _stage([*columns, _losses(lines, epochs)], curves, epochs)
    return stage | {"legend": _classes(scene, curves[0].fit), "autoplay": True}


def _classes(scene: Scene, fit: DescentFit) -> list[tuple[str, str]]:
    if scene.view != View.BOUNDARY:
        return []
    return [(short(name, 28), colour) for name, colour in zip(class_names(fit.preprocessing.target), CLASSES)]


def encoded(stage: Spec) -> bytes:
    """As JSON, with each array in Base64: writing out its digits would take longer than the runs."""

    def packed(array: Array) -> Spec:
        floats = base64.b64encode(array.astype("<f4").tobytes()).decode()
        return {"floats": floats, "width": array.shape[1] if array.ndim > 1 else None}

    return json.dumps(stage, default=packed, separators=(",", ":"), allow_nan=False).encode()


def _stops(curves: Sequence[LossCurve]) -> Indices:
    """The epochs that get a frame."""
    marks = max((curve.fit.run.trace.marks for curve in curves), key=len)
    return np.union1d(marks[thin(marks, _LATER_STOPS)], marks[: marks.searchsorted(_EVERY_EPOCH)])


def _stage(columns: list[Spec], curves: Sequence[LossCurve], epochs: Indices) -> Spec:
    clock = panels.epoch_axis(curves[0].fit.run.trainer.epochs).place(np.maximum(epochs, START))
    return {"columns": columns, "clock": clock, "epochs": [f"{epoch:,}" for epoch in epochs]}


def _column(title: str, curves: Sequence[LossCurve], shown: list[Spec], epochs: Indices) -> Spec:
    """A lone run has its loss at each frame in the heading, and its outcome from the frame that shows it."""
    fit, column = curves[0].fit, {"title": title, "panels": shown}
    if len(curves) > 1:
        return column
    column["colour"] = scaler_colour(fit.scaler)
    losses = curves[0].training
    figures = [loss(fit.problem, losses[k], 3) if k < len(losses) else "overflows" for k in epochs]
    return column | {
        "outcome": fit.outcome.value,
        "known_from": min(int(epochs.searchsorted(fit.run.epochs)), len(epochs) - 1),
        "readings": [f"{descent_words(fit.problem).title} {figure}" for figure in figures],
    }


def _losses(lines: Sequence[tuple[LossCurve, str, str | None]], epochs: Indices) -> Spec:
    curves = [curve for curve, _, _ in lines]
    held = ["thin lines: hold-out rows"] if curves[0].holdout is not None else []
    return {
        "title": "Loss",
        "readings": held,
        "panels": [panels.loss_panel(lines, loss_scale(curves), epochs)],
    }
