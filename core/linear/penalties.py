"""Ridge and lasso, solved exactly. Each takes the rows [A, b] of centred columns, and gives the slopes.

The columns may depend on each other, and may outnumber the table's rows.
"""

import numpy as np

from ..arrays import EPS, Array
from ..libraries import IMPORTING


def ridge(system: Array, penalty: float, _rows: int) -> Array:
    """Minimise ‖A·w − b‖² + α·‖w‖², as least squares with the extra rows √α·I."""
    width = system.shape[1] - 1
    rows = np.vstack((system, np.eye(width, width + 1) * np.sqrt(penalty)))
    # Householder QR is accurate for rows of very different sizes if the large ones come first.
    order = np.argsort(-np.abs(rows[:, :-1]).max(axis=1))
    r = np.asarray(np.linalg.qr(rows[order], mode="r"))
    return np.asarray(np.linalg.solve(r[:-1, :-1], r[:-1, -1]))


def ridge_range(system: Array, _rows: int) -> tuple[float, float]:
    """From a negligible penalty to a crushing one. A weight gives way near its column's squared length."""
    turns = np.linalg.norm(system[:, :-1], axis=0) ** 2
    return turns.min() / 1e4, turns.max() * 1e3


def lasso(system: Array, penalty: float, rows: int) -> Array:
    """Minimise ‖A·w − b‖²/2n + α·‖w‖₁. Columns are brought to length 1, so that no tolerance has a unit."""
    a, b = system[:, :-1], system[:, -1]
    lengths, size = np.linalg.norm(a, axis=0), np.linalg.norm(b) or 1.0
    search = _ActiveSet(a / lengths, b / size, rows * penalty / (lengths * size))
    return np.asarray(search.solve() * size / lengths)


def lasso_range(system: Array, rows: int) -> tuple[float, float]:
    """From a negligible penalty to one that leaves no weight."""
    turns = np.linalg.norm(system[:, :-1], axis=0) * np.linalg.norm(system[:, -1]) / rows
    return turns.min() / 1e4, turns.max() * 2


class _ActiveSet:
    """Minimises ‖A·w − b‖²/2 + Σ priceⱼ·|wⱼ|, one column at a time.

    At the minimum a column's pull, Aⱼᵀ(b − A·w), is ±priceⱼ if its weight is not zero, and otherwise
    no larger. The active columns keep that balance at every step, and stay independent.
    """

    def __init__(self, a: Array, b: Array, prices: Array) -> None:
        self.a, self.b, self.prices = a, b, prices
        self.w = np.zeros(len(prices))
        self.active: list[int] = []
        self.q, self.r = np.eye(len(b)), np.empty((len(b), 0))  # of the active columns

    def solve(self) -> Array:
        for _ in range(20 * len(self.w)):  # rounding could make it go round in a circle
            pulls = self.a.T @ (self.b - self.a @ self.w)
            surplus = np.abs(pulls) - self.prices
            surplus[self.active] = 0
            j = int(surplus.argmax())
            if surplus[j] <= 8 * EPS * (1 + np.abs(self.w).sum()):
                break
            if not self._admit(j, np.sign(pulls[j]), surplus[j]):
                break
        return self._balanced()

    def _admit(self, j: int, sign: float, surplus: float) -> bool:
        """Grow weight j until its surplus is spent. An active weight that reaches zero on the way leaves."""
        with IMPORTING:
            from scipy.linalg import qr_delete, qr_insert, solve_triangular
        while True:
            count, column = len(self.active), self.q.T @ self.a[:, j]
            falls = sign * solve_triangular(self.r[:count], column[:count], check_finite=False)
            own = float(column[count:] @ column[count:])  # the squared length outside the active columns
            to_balance = surplus / own if own > 1e-26 else np.inf
            with np.errstate(divide="ignore", invalid="ignore"):
                to_zero = np.where(falls * self.w[self.active] > 0, self.w[self.active] / falls, np.inf)
            step = min(to_balance, to_zero.min(initial=np.inf))
            if step == np.inf:
                return False
            self.w[self.active] -= step * falls
            self.w[j] += sign * step
            if step == to_balance:
                self.q, self.r = qr_insert(self.q, self.r, self.a[:, j], count, "col", check_finite=False)
                self.active.append(j)
                return True
            leaving = int(to_zero.argmin())
            self.w[self.active.pop(leaving)] = 0.0
            self.q, self.r = qr_delete(self.q, self.r, leaving, which="col", check_finite=False)
            surplus -= step * own

    def _balanced(self) -> Array:
        """The weights afresh, without the rounding of all the steps: AᵀA·w = Aᵀb − sign(w)·price."""
        w = np.zeros(len(self.w))
        if self.active:
            q, r = np.linalg.qr(self.a[:, self.active])
            held_back = np.linalg.solve(r.T, (np.sign(self.w) * self.prices)[self.active])
            w[self.active] = np.linalg.solve(r, q.T @ self.b - held_back)
        return w
