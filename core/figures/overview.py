"""The pictures of the overview."""

from collections.abc import Mapping

from ..answers.descent import loss_curves, weight_curves
from ..answers.overview import Overview
from . import columns, runs
from .style import Figure

_HEIGHT = 340


def overview(found: Overview, truth: Mapping[str, float]) -> list[Figure]:
    first, *others = (
        runs.weight(weight_curves(found.runs, label, True), label, True, truth.get(label), _HEIGHT)
        for label in found.watched
    )
    losses = runs.losses(loss_curves(found.runs), _HEIGHT)
    return [losses, first, columns.ranges(found.ranges, _HEIGHT), *others]
