"""The pictures of the overview."""

from collections.abc import Mapping

from ..answers.descent import weight_curves
from ..answers.overview import Overview
from . import columns, runs
from .style import Figure

_HEIGHT = 340


def overview(found: Overview, truth: Mapping[str, float]) -> list[Figure]:
    """The cause, and the weight that suffers most from it."""
    label, fits = found.watched, [curve.fit for curve in found.curves]
    weight = runs.weight(weight_curves(fits, label, True), label, True, truth.get(label), _HEIGHT)
    return [columns.ranges(found.ranges, _HEIGHT), weight]
