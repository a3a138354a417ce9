"""The direct solvers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import EPS, Array, Columns
from ..libraries import sklearn
from . import penalties

if TYPE_CHECKING:  # listing the solvers, as `--help` does, need not load SciPy
    from .scaled import ScaledProblem


def _cubic_work(weights: int) -> float:
    return 2.0 * weights**3


@dataclass(frozen=True)
class LeastSquaresSolver:
    """A way to the least-squares answer. It is graded against the reference."""

    title: str
    solve: Callable[[ScaledProblem, Columns], Array]  # from the problem and its [X, y] to scaled weights
    # The estimator to export, by whether there is an intercept. Without one, the accurate fit is exported.
    exported: Callable[[bool], Any] | None = None
    work: Callable[[int], float] = _cubic_work  # by the number of weights, in the units of `limits.WORK`


@dataclass(frozen=True)
class PenalisedSolver:
    """It answers another question than least squares, so it is not graded. The intercept is spared."""

    title: str
    slopes: Callable[[Array, float, int], Array]  # from the centred system, the penalty and the rows
    penalty_range: Callable[[Array, int], tuple[float, float]]  # of its path, from the same but the penalty
    exported: Callable[[float, bool], Any]  # the estimator, by the penalty and whether there is an intercept
    work: Callable[[int], float] = _cubic_work

    def solve(self, scaled: ScaledProblem, penalty: float) -> Array:
        if penalty == 0:
            return scaled.optimum
        slopes = self.slopes(scaled.centred_system, penalty, scaled.problem.rows)
        if not scaled.problem.intercept:
            return slopes
        means = scaled.system[0]
        return np.append((means[-1] - means[1:-1] @ slopes) / means[0], slopes)


def _svd(scaled: ScaledProblem, columns: Columns) -> Array:
    """θ = V·Σ⁺·Uᵀy, with NumPy's usual cut-off for small singular values."""
    rows = scaled.equivalent_rows(columns)
    return np.asarray(np.linalg.lstsq(rows[:, :-1], rows[:, -1], EPS * scaled.problem.rows)[0])


def _normal(scaled: ScaledProblem, columns: Columns) -> Array:
    """θ = (XᵀX)⁻¹·Xᵀy."""
    rows = scaled.equivalent_rows(columns)
    x, y = rows[:, :-1], rows[:, -1]
    try:
        return np.asarray(np.linalg.inv(x.T @ x) @ (x.T @ y))
    except np.linalg.LinAlgError:
        return np.full(x.shape[1], np.nan)


def _linear_regression(intercept: bool) -> Any:
    return sklearn().linear_model.LinearRegression(fit_intercept=intercept)


def _sklearn(scaled: ScaledProblem, columns: Columns) -> Array:
    rows, problem = scaled.equivalent_rows(columns), scaled.problem
    model = _linear_regression(problem.intercept).fit(rows[:, problem.first_slope : -1], rows[:, -1])
    return np.append(model.intercept_, model.coef_) if problem.intercept else np.asarray(model.coef_)


def _exported_ridge(penalty: float, intercept: bool) -> Any:
    return sklearn().linear_model.Ridge(penalty, fit_intercept=intercept)


def _exported_lasso(penalty: float, intercept: bool) -> Any:
    exact = {"tol": 1e-14, "max_iter": 10_000_000, "precompute": True}
    return sklearn().linear_model.Lasso(penalty, fit_intercept=intercept, **exact)


def _lasso_work(weights: int) -> float:
    """It solves once for each weight that it adds."""
    return weights**3 * (4 + weights / 5)


REFERENCE = "qr"
DIRECT_SOLVERS: dict[str, LeastSquaresSolver | PenalisedSolver] = {
    REFERENCE: LeastSquaresSolver("Refined QR", lambda scaled, _: scaled.optimum),
    "svd": LeastSquaresSolver("SVD", _svd),
    "normal": LeastSquaresSolver("Normal equation", _normal),
    "sklearn": LeastSquaresSolver("scikit-learn", _sklearn, _linear_regression),
    "ridge": PenalisedSolver("Ridge", penalties.ridge, penalties.ridge_range, _exported_ridge),
    "lasso": PenalisedSolver("Lasso", penalties.lasso, penalties.lasso_range, _exported_lasso, _lasso_work),
}


def penalised_solvers() -> dict[str, PenalisedSolver]:
    return {name: solver for name, solver in DIRECT_SOLVERS.items() if isinstance(solver, PenalisedSolver)}
