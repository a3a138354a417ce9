"""What does the fit say: how sure is it, where does it miss, and what would a penalty change?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array, Indices, Mask, row_blocks, stack, with_extremes
from ..limits import affordable
from ..linear.inference import Inference, infer
from ..linear.solvers import penalised_solvers
from ..options.groups import SolverOptions
from ..prepare.terms import compute
from .fits import Fit
from .study import Study

_MOST_POINTS = 600
_BINS = 20
_GRID = 80


def compared(
    study: Study, scalers: Sequence[str], solvers: Sequence[str], options: SolverOptions
) -> list[Fit]:
    """Each solver under each scaler."""
    return study.for_races.fits(scalers, solvers, options)


def uncertainty(fit: Fit) -> Inference | None:
    return None if fit.standard_errors is None else infer(fit.problem)


@dataclass(frozen=True, eq=False)
class Unscaling:
    """The arithmetic from scaled coefficients to original ones. Rounding noise is 0 in it."""

    scaled: Array  # for each feature
    unmixed: Array  # the same, once any whitening is undone
    original: Array
    shift: float  # Σ coefficient·centre, which the intercept gives up


def unscaling(fit: Fit) -> Unscaling:
    problem, fitted = fit.problem, fit.preprocessing.fitted
    assert fit.weights is not None
    original = problem.denoised(fit.weights)[problem.first_slope :]
    scaled = fit.theta[problem.first_slope :]
    if fitted.whitening is None:
        scaled = unmixed = np.where(original == 0, 0.0, scaled)
    else:
        unmixed = np.where(original == 0, 0.0, fitted.whitening @ scaled)
    return Unscaling(scaled, unmixed, original, float(original @ fitted.centre))


def _actual_and_predicted(study: Study, fit: Fit) -> tuple[Array, Array]:
    """For the training rows."""
    design, terms = study.design, fit.preprocessing.terms
    rows = np.arange(design.rows)[design.training]
    parts = (compute(terms, design.values, rows[block]) for block in row_blocks(len(rows), len(terms)))
    return np.asarray(study.columns[-1], np.float64), np.concatenate(
        [fit.predict_terms(part) for part in parts]
    )


@dataclass(frozen=True, eq=False)
class Residuals:
    """Of some training rows, among them those with the largest residuals."""

    fit: Fit
    actual: Array
    predicted: Array

    @property
    def values(self) -> Array:
        residuals = self.actual - self.predicted
        return np.where(np.abs(residuals) <= 8 * self.fit.problem.rounding, 0.0, residuals)


@dataclass(frozen=True, eq=False)
class Boundary:
    """The probability over a grid of the only two amounts, and some of the rows."""

    names: list[str]
    xs: Array
    ys: Array
    probabilities: Array  # shape (len(ys), len(xs))
    points: Array  # shape (rows, 2)
    is_positive: Mask


@dataclass(frozen=True, eq=False)
class Probabilities:
    """How many rows of each class got each probability."""

    fit: Fit
    edges: Array
    negatives: Array
    positives: Array
    means: Array  # of the probabilities in each bin; NaN in an empty one
    boundary: Boundary | None


def misses(study: Study, fit: Fit) -> Residuals | Probabilities:
    actual, predicted = _actual_and_predicted(study, fit)
    if not fit.problem.has_classes:
        rows = with_extremes(np.abs(actual - predicted), _MOST_POINTS)
        return Residuals(fit, actual[rows], predicted[rows])
    bins = np.minimum((predicted * _BINS).astype(np.intp), _BINS - 1)
    counts, positives, sums = (np.bincount(bins, weights, _BINS) for weights in (None, actual, predicted))
    means = np.divide(sums, counts, np.full(_BINS, np.nan), where=counts > 0)
    edges, hits = np.linspace(0, 1, _BINS + 1), positives.astype(np.float64)
    return Probabilities(fit, edges, counts - hits, hits, means, _boundary(study, fit))


def _boundary(study: Study, fit: Fit) -> Boundary | None:
    design, terms = study.design, fit.preprocessing.terms
    sources = list(dict.fromkeys(term.source for term in terms))
    if len(sources) != 2 or any(source.levels for source in sources):
        return None
    rows = np.arange(design.rows)[design.training]
    rows = np.random.default_rng(0).choice(rows, min(len(rows), _MOST_POINTS), replace=False)
    points = stack([design.values[source] for source in sources], rows)
    margin = np.ptp(points, axis=0) * 0.04
    xs, ys = np.linspace(points.min(axis=0) - margin, points.max(axis=0) + margin, _GRID).T
    grid = dict(zip(sources, (axis.ravel() for axis in np.meshgrid(xs, ys))))
    probabilities = fit.predict_terms(compute(terms, grid, slice(None))).reshape(_GRID, _GRID)
    is_positive = design.target.compute(design.values[design.target.source][rows])
    return Boundary([source.name for source in sources], xs, ys, probabilities, points, is_positive)


@dataclass(frozen=True, eq=False)
class PenaltyPath:
    """Penalties from negligible to crushing, and at each the effect of every feature.

    An effect is the coefficient times its column's standard deviation, so that paths under
    different scalers share one axis.
    """

    scaler: str
    solver: str
    names: list[str]
    penalties: Array
    effects: Array  # shape (penalties, features)

    def reordered(self, order: Indices) -> PenaltyPath:
        return replace(self, names=[self.names[j] for j in order], effects=self.effects[:, order])


def penalty_paths(study: Study, scalers: Sequence[str]) -> list[PenaltyPath]:
    """Under affine scalers. All list the features in one order, the largest effect first."""
    study = study.for_races
    pairs = [(scaler, solver) for solver in penalised_solvers() for scaler in scalers]
    work = sum(study.work(*pair, SolverOptions()) for pair in pairs)
    points = affordable(work, fewest=9, most=36)
    study.budget(points * work, "Use fewer features or scalers.")
    paths = [_penalty_path(study, *pair, points) for pair in pairs]
    order = np.argsort(-np.abs(paths[-1].effects[0]))
    return [path.reordered(order) for path in paths]


def _penalty_path(study: Study, scaler: str, solver: str, points: int) -> PenaltyPath:
    stage, method = study.stage(scaler, penalised=True), penalised_solvers()[solver]
    scaled = stage.preprocessing.scaled
    problem, first = scaled.problem, scaled.problem.first_slope
    rows = 1 if problem.has_classes else problem.rows  # the log loss is summed, and not averaged
    low, high = np.clip(method.penalty_range(scaled.compressed[first:, first:], rows), 1e-300, 1e300)
    penalties = np.geomspace(low, high, points)
    with np.errstate(all="ignore"):
        thetas = np.array([method.solve(scaled, stage.columns, penalty) for penalty in penalties])
    effects = scaled.original(thetas)[:, first:] * problem.features.std
    return PenaltyPath(scaler, solver, problem.names, penalties, effects)
