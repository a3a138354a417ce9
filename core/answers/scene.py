"""What does a descent's fit look like over the data, epoch by epoch?"""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from ..arrays import Array, Columns, Indices, stack
from ..linear.solvers import REFERENCE
from ..options.groups import SolverOptions
from ..prepare.terms import Values, compute, sources_of
from .fits import DescentFit
from .study import Study

GRID = 13  # places along each side of a decision boundary's grid
_CURVE = 40
_MOST_ROWS = 150
_MARGIN = 0.06


class View(Enum):
    CURVE = auto()  # the target against the only feature
    BOUNDARY = auto()  # the classes over the only two
    PREDICTED = auto()  # predicted against actual
    PROBABILITIES = auto()  # against the best fit's log-odds


@dataclass(frozen=True, eq=False)
class Scene:
    """Some training rows, and the places at which a fit is asked for its prediction."""

    view: View
    names: list[str]  # of the features on its axes
    target: Array
    points: Array  # the rows, as they stand still: shape (2, rows)
    window: Array  # the ends of each axis: shape (2, 2)
    probes: Values
    probe_x: Array  # where those lie along the first axis

    def predictions(self, fit: DescentFit, epochs: Indices) -> Array:
        """Shape (epochs that the run reached, probes). Over a boundary they are log-odds."""
        trace, preprocessing = fit.run.trace, fit.preprocessing
        thetas = trace.path[np.isin(trace.marks, epochs)]
        features = preprocessing.features(stack(compute(preprocessing.terms, self.probes, slice(None))))
        predict = fit.scaled.linear if self.view == View.BOUNDARY else fit.scaled.predict
        with np.errstate(all="ignore"):
            return predict(features, thetas.T).T


def scene_of(study: Study) -> Scene:
    study = study.for_races
    design, sources = study.design, sources_of(study.terms)
    rows = np.arange(design.rows)[design.training]
    rows = np.random.default_rng(0).choice(rows, min(len(rows), _MOST_ROWS), replace=False)
    values = {source: design.values[source][rows] for source in sources}
    y = np.asarray(design.target.compute(design.values[design.target.source][rows]), np.float64)
    names = [] if any(source.levels for source in sources) else [source.name for source in sources]
    if len(names) == 1:
        points = np.array([*values.values(), y])
        xs = _places(points, _CURVE)[0]
        return Scene(View.CURVE, names, y, points, _window(points), {sources[0]: xs}, xs)
    if len(names) == 2 and study.problem.has_classes:
        points = np.array(list(values.values()))
        grid = [axis.ravel() for axis in np.meshgrid(*_places(points, GRID))]
        return Scene(View.BOUNDARY, names, y, points, _window(points), dict(zip(sources, grid)), grid[0])
    best = _best(study, compute(study.terms, values, slice(None)))
    if study.problem.has_classes:
        points = np.array([_log_odds(best), y])
        return Scene(View.PROBABILITIES, [], y, points, _window(points), values, points[0])
    both = np.append(y, best)
    return Scene(View.PREDICTED, [], y, np.array([y, y]), _window(np.array([both, both])), values, y)


def _best(study: Study, terms: Columns) -> Array:
    return study.fit("none", REFERENCE, SolverOptions()).predict_terms(terms)


def _window(points: Array) -> Array:
    low, high = points.min(axis=1), points.max(axis=1)
    margin = _MARGIN * np.where(high > low, high - low, np.maximum(np.abs(high), 1.0))
    return np.column_stack((low - margin, high + margin))


def _places(points: Array, count: int) -> Array:
    """Evenly along each axis: shape (2, count)."""
    low, high = _window(points).T
    return np.asarray(np.linspace(low, high, count).T)


def _log_odds(probabilities: Array) -> Array:
    within = probabilities.clip(1e-15, 1 - 1e-15)
    return np.asarray(np.log(within) - np.log1p(-within))
