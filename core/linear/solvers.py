"""The direct solvers. Each takes a scaled problem and a penalty, and gives scaled weights."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import EPS, Array
from ..lazy import load

if TYPE_CHECKING:
    from .scaled import Scaled


def _svd(scaled: Scaled, _penalty: float) -> Array:
    """θ = V·Σ⁺·Uᵀy, with NumPy's usual cut-off for small singular values."""
    rows = scaled.stand_in()
    return np.asarray(np.linalg.lstsq(rows[:, :-1], rows[:, -1], EPS * scaled.problem.rows)[0])


def _normal(scaled: Scaled, _penalty: float) -> Array:
    """θ = (XᵀX)⁻¹·Xᵀy."""
    rows = scaled.stand_in()
    x, y = rows[:, :-1], rows[:, -1]
    try:
        return np.asarray(np.linalg.inv(x.T @ x) @ (x.T @ y))
    except np.linalg.LinAlgError:
        return np.full(x.shape[1], np.nan)


def _sklearn(scaled: Scaled, _penalty: float) -> Array:
    rows, intercept = scaled.stand_in(), scaled.problem.intercept
    model = load("sklearn.linear_model.LinearRegression")(fit_intercept=intercept).fit(
        rows[:, intercept:-1], rows[:, -1]
    )
    return np.append([model.intercept_] * intercept, model.coef_)


def _penalised(slopes: Callable[[Array, Array, float, int], Array]) -> Callable[..., Array]:
    """A solver that spares the intercept: below its first row, R belongs to centred columns."""

    def solve(scaled: Scaled, penalty: float) -> Array:
        if penalty == 0:
            return scaled.optimum
        system, first = scaled.system, int(scaled.problem.intercept)
        w = slopes(system[first:, first:-1], system[first:, -1], penalty, scaled.problem.rows)
        return np.append((system[0, -1] - system[0, 1:-1] @ w) / system[0, 0], w) if first else w

    return solve


def _ridge(a: Array, b: Array, penalty: float, _rows: int) -> Array:
    """Minimise ‖A·w − b‖² + α·‖w‖², as least squares with the extra rows √α·I."""
    extra = np.eye(len(b), len(b) + 1) * np.sqrt(penalty)
    # Householder QR is accurate for rows of very different sizes if the large ones come first.
    rows = np.vstack((np.column_stack((a, b)), extra))
    r = np.asarray(np.linalg.qr(rows[np.argsort(-np.abs(rows[:, :-1]).max(axis=1))], mode="r"))
    return np.asarray(np.linalg.solve(r[:-1, :-1], r[:-1, -1]))


def _lasso(a: Array, b: Array, penalty: float, rows: int) -> Array:
    """Minimise ‖A·w − b‖²/2n + α·‖w‖₁ exactly, through its dual.

    The dual is min ‖A⁻ᵀs − b‖ with |s| ≤ nα. Only weights whose s is at a bound are not zero, and
    they solve Aᵀ(b − A·w) = s. Columns are brought to length 1 first, so no tolerance has a unit.
    """

    w, lengths, size = np.zeros(len(b)), np.linalg.norm(a, axis=0), np.linalg.norm(b) or 1.0
    unit, bound = a / lengths, rows * penalty / (lengths * size)
    dual = load("scipy.optimize.lsq_linear")(
        np.linalg.inv(unit).T, b / size, (-bound, bound), "bvls", tol=1e-15, max_iter=10 * len(b)
    )
    active = dual.active_mask != 0
    if active.any():
        q, r = np.linalg.qr(unit[:, active])
        pull = np.linalg.solve(r.T, (dual.active_mask * bound)[active])
        w[active] = np.linalg.solve(r, q.T @ b / size - pull) * size / lengths[active]
    return w


@dataclass(frozen=True)
class Solver:
    title: str
    solve: Callable[[Scaled, float], Array]
    penalised: bool = False  # answers another question, so it is not graded


DIRECT_SOLVERS = {
    "qr": Solver("Refined QR", lambda scaled, _: scaled.optimum),
    "svd": Solver("SVD", _svd),
    "normal": Solver("Normal equation", _normal),
    "sklearn": Solver("scikit-learn", _sklearn),
    "ridge": Solver("Ridge", _penalised(_ridge), penalised=True),
    "lasso": Solver("Lasso", _penalised(_lasso), penalised=True),
}


def solver_work(solver: str, weights: int) -> float:
    """Of one direct solve, in the units of `limits.WORK`. Lasso solves once per weight it adds."""
    return float(weights**3 * (4 + weights / 5 if solver == "lasso" else 2))
