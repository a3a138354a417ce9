"""The direct solvers. On classes, each takes the steps of Newton's method in its own way."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import EPS, Array, Columns
from ..libraries import sklearn
from . import penalties

if TYPE_CHECKING:  # listing the solvers, as `--help` does, need not load SciPy
    from .scaled import ScaledProblem

type Solve = Callable[[ScaledProblem, Columns], Array]  # from the problem and its [X, y] to scaled weights
type Maker = Callable[[ScaledProblem], Any]  # of the scikit-learn estimator for a problem
type PenalisedMaker = Callable[[ScaledProblem, float], Any]  # and for a penalty


def _cubic_work(weights: int) -> float:
    return 2.0 * weights**3


@dataclass(frozen=True)
class GradedSolver:
    """A way to the best fit. It is graded against the reference."""

    title: str
    solve: Solve
    exported: Maker | None = None  # without one, the accurate fit is exported
    work: Callable[[int], float] = _cubic_work  # by the number of weights, in the units of `limits.WORK`
    title_for_classes: str | None = None


@dataclass(frozen=True)
class PenalisedSolver:
    """It answers another question than the reference does, so it is not graded."""

    title: str
    slopes: Callable[[Array, float, int], Array]  # from the centred system, the penalty and the rows
    cost: Callable[[Array], float]  # of slopes under a penalty of 1, beside the summed log loss
    penalty_range: Callable[[Array, int], tuple[float, float]]  # of its path, from the system and the rows
    exported: PenalisedMaker
    work: Callable[[int], float] = _cubic_work
    title_for_classes: str | None = None

    def solve(self, scaled: ScaledProblem, columns: Columns, penalty: float) -> Array:
        if penalty == 0:
            return scaled.optimum
        return scaled.solve_penalised(
            columns,
            slopes=lambda system, rows: self.slopes(system, penalty, rows),
            cost=lambda slopes: penalty * self.cost(slopes),
        )


def _svd(scaled: ScaledProblem, columns: Columns) -> Array:
    """θ = V·Σ⁺·Uᵀy, with NumPy's usual cut-off for small singular values."""
    cutoff = EPS * scaled.problem.rows
    return scaled.solve(
        columns, lambda rows: np.asarray(np.linalg.lstsq(rows[:, :-1], rows[:, -1], cutoff)[0])
    )


def _normal(scaled: ScaledProblem, columns: Columns) -> Array:
    """θ = (XᵀX)⁻¹·Xᵀy."""

    def solve(rows: Array) -> Array:
        x, y = rows[:, :-1], rows[:, -1]
        try:
            return np.asarray(np.linalg.inv(x.T @ x) @ (x.T @ y))
        except np.linalg.LinAlgError:
            return np.full(x.shape[1], np.nan)

    return scaled.solve(columns, solve)


def _default_estimator(scaled: ScaledProblem) -> Any:
    """With scikit-learn's defaults, but for a penalty where the reference has none."""
    models, problem = sklearn().linear_model, scaled.problem
    if not problem.has_classes:
        return models.LinearRegression(fit_intercept=problem.intercept)
    penalises_all = len(scaled.penalty_rows) == len(problem.names)
    return models.LogisticRegression(alpha=1.0 if penalises_all else 0.0, fit_intercept=problem.intercept)


def _sklearn(scaled: ScaledProblem, columns: Columns) -> Array:
    problem = scaled.problem
    rows = scaled.table(columns) if problem.has_classes else scaled.equivalent_rows(columns)
    with warnings.catch_warnings(action="ignore"):  # its grade says whether it converged
        model = _default_estimator(scaled).fit(rows[:, problem.first_slope : -1], rows[:, -1])
    return np.append(model.intercept_, model.coef_) if problem.intercept else np.ravel(model.coef_)


def exact_logistic(intercept: bool, penalty: float) -> Any:
    """The default solver stops after a few digits."""
    exact = {"solver": "newton-cholesky", "tol": 1e-12, "max_iter": 1000}
    return sklearn().linear_model.LogisticRegression(alpha=penalty, fit_intercept=intercept, **exact)


def _exported_ridge(scaled: ScaledProblem, penalty: float) -> Any:
    if scaled.problem.has_classes:
        return exact_logistic(scaled.problem.intercept, penalty)
    return sklearn().linear_model.Ridge(penalty, fit_intercept=scaled.problem.intercept)


def _exported_lasso(scaled: ScaledProblem, penalty: float) -> Any:
    models, intercept = sklearn().linear_model, scaled.problem.intercept
    if scaled.problem.has_classes:
        exact = {"solver": "saga", "tol": 1e-10, "max_iter": 100_000, "random_state": 0}
        return models.LogisticRegression(alpha=penalty, l1_ratio=1, fit_intercept=intercept, **exact)
    return models.Lasso(penalty, fit_intercept=intercept, tol=1e-14, max_iter=10_000_000, precompute=True)


REFERENCE = "qr"
DIRECT_SOLVERS: dict[str, GradedSolver | PenalisedSolver] = {
    REFERENCE: GradedSolver(
        "Refined QR", lambda scaled, _: scaled.optimum, title_for_classes="Newton with QR"
    ),
    "svd": GradedSolver("SVD", _svd, title_for_classes="Newton with SVD"),
    "normal": GradedSolver("Normal equation", _normal, title_for_classes="Newton with the normal equation"),
    "sklearn": GradedSolver("scikit-learn", _sklearn, _default_estimator),
    "ridge": PenalisedSolver(
        "Ridge", penalties.ridge, lambda w: float(w @ w) / 2, penalties.ridge_range, _exported_ridge
    ),
    "lasso": PenalisedSolver(
        "Lasso",
        penalties.lasso,
        lambda w: float(np.abs(w).sum()),
        penalties.lasso_range,
        _exported_lasso,
        work=lambda weights: weights**2 * (3.0 * weights + 500),
    ),
}


def penalised_solvers() -> dict[str, PenalisedSolver]:
    return {name: solver for name, solver in DIRECT_SOLVERS.items() if isinstance(solver, PenalisedSolver)}
