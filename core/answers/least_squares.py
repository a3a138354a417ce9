"""Does scaling change the fit, and what does the fit say?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Array, row_blocks, with_extremes
from ..linear.inference import Inference, infer
from ..linear.solvers import penalised_solvers
from .fits import Fit
from .study import Study

_MOST_POINTS = 600
_PATH_POINTS = 36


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


def residuals(study: Study, fit: Fit) -> Residuals:
    *terms, target = study.columns
    blocks = row_blocks(len(target), len(terms))
    predicted = np.concatenate([fit.predict_terms([term[block] for term in terms]) for block in blocks])
    actual = np.asarray(target, np.float64)
    rows = with_extremes(np.abs(actual - predicted), _MOST_POINTS)
    return Residuals(fit, actual[rows], predicted[rows])


@dataclass(frozen=True, eq=False)
class PenaltyPath:
    """Penalties from negligible to crushing, and at each the effect of every feature.

    An effect is the coefficient times its column's standard deviation, so that paths under
    different scalers share one axis, in the target's units.
    """

    scaler: str
    solver: str
    names: list[str]  # the feature with the largest effect first
    penalties: Array
    effects: Array  # shape (penalties, features)


def penalty_paths(study: Study, scalers: Sequence[str]) -> list[PenaltyPath]:
    solvers = penalised_solvers()
    work = max(solver.work(len(study.problem.weights)) for solver in solvers.values())
    study.budget(len(scalers) * _PATH_POINTS * work, "Use fewer features.")
    return [_penalty_path(study, scaler, solver) for solver in solvers for scaler in scalers]


def _penalty_path(study: Study, scaler: str, solver: str) -> PenaltyPath:
    scaled, method = study.preprocessing(scaler).scaled, penalised_solvers()[solver]
    problem = scaled.problem
    low, high = np.clip(method.penalty_range(scaled.centred_system, problem.rows), 1e-300, 1e300)
    penalties = np.geomspace(low, high, _PATH_POINTS)
    thetas = np.array([method.solve(scaled, penalty) for penalty in penalties])
    effects = scaled.original(thetas)[:, problem.first_slope :] * problem.features.std
    order = np.argsort(-np.abs(effects[0]))
    return PenaltyPath(scaler, solver, [problem.names[j] for j in order], penalties, effects[:, order])
