"""The pictures of the overview."""

from collections.abc import Mapping

from ..answers.descent import weight_curves
from ..answers.overview import Overview
from . import columns, runs
from .style import Figure

_HEIGHT = 340


def overview(found: Overview, truth: Mapping[str, float]) -> list[Figure]:
    fits = [curve.fit for curve in found.curves]
    first, *others = (
        runs.weight(weight_curves(fits, label, True), label, True, truth.get(label), _HEIGHT)
        for label in found.watched
    )
    losses = runs.losses(found.curves, _HEIGHT)
    return [losses, first, columns.ranges(found.ranges, _HEIGHT), *others]
