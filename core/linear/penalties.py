"""Ridge and lasso, solved exactly. Each takes the rows [A, b] of centred columns, and gives the slopes."""

import numpy as np

from ..arrays import Array
from ..libraries import IMPORTING


def ridge(system: Array, penalty: float, _rows: int) -> Array:
    """Minimise ‖A·w − b‖² + α·‖w‖², as least squares with the extra rows √α·I."""
    rows = np.vstack((system, np.eye(*system.shape) * np.sqrt(penalty)))
    # Householder QR is accurate for rows of very different sizes if the large ones come first.
    order = np.argsort(-np.abs(rows[:, :-1]).max(axis=1))
    r = np.asarray(np.linalg.qr(rows[order], mode="r"))
    return np.asarray(np.linalg.solve(r[:-1, :-1], r[:-1, -1]))


def ridge_range(system: Array, _rows: int) -> tuple[float, float]:
    """From a negligible penalty to a crushing one. A weight gives way near its column's squared length."""
    turns = np.linalg.norm(system[:, :-1], axis=0) ** 2
    return turns.min() / 1e4, turns.max() * 1e3


def lasso(system: Array, penalty: float, rows: int) -> Array:
    """Minimise ‖A·w − b‖²/2n + α·‖w‖₁ exactly, through its dual.

    The dual is min ‖A⁻ᵀs − b‖ with |s| ≤ nα. Only weights whose s is at a bound are not zero, and
    they solve Aᵀ(b − A·w) = s. Columns are brought to length 1 first, so no tolerance has a unit.
    """
    with IMPORTING:
        from scipy.optimize import lsq_linear
    a, b = system[:, :-1], system[:, -1]
    w, lengths, size = np.zeros(len(b)), np.linalg.norm(a, axis=0), np.linalg.norm(b) or 1.0
    unit, bound = a / lengths, rows * penalty / (lengths * size)
    dual = lsq_linear(
        np.linalg.inv(unit).T, b / size, (-bound, bound), "bvls", tol=1e-15, max_iter=10 * len(b)
    )
    active = dual.active_mask != 0
    if active.any():
        q, r = np.linalg.qr(unit[:, active])
        pull = np.linalg.solve(r.T, (dual.active_mask * bound)[active])
        w[active] = np.linalg.solve(r, q.T @ b / size - pull) * size / lengths[active]
    return w


def lasso_range(system: Array, rows: int) -> tuple[float, float]:
    """From a negligible penalty to one that leaves no weight."""
    turns = np.linalg.norm(system[:, :-1], axis=0) * np.linalg.norm(system[:, -1]) / rows
    return turns.min() / 1e4, turns.max() * 2
