"""The reference answer of logistic regression."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Columns, Mask
from ..errors import InputError
from . import newton
from .basis import Basis
from .factor import blocks, invert
from .facts import Separable
from .problem import Loss, Problem, unit_errors

_MOST_KEPT_CELLS = 25_000_000  # more are worked out again at each pass, to spare memory
_LONG = 10_000  # rows, from which a sample's answer is a quicker start
_STRIDE = 17


@dataclass(frozen=True, eq=False)
class LogisticProblem(Problem):
    """The loss is the mean log loss, plus Σ(penaltyⱼ·wⱼ)²/2n where the classes can be separated."""

    loss = Loss.LOGISTIC
    hessian: Array  # R, where RᵀR/n is the loss's Hessian at the optimum, in anchored weights
    penalty: Array  # for each feature, its standard deviation or 0

    @property
    def null_loss(self) -> float:
        share = float(self.factor.mean[-1])
        return -share * math.log(share) - (1 - share) * math.log1p(-share)

    @property
    def gradient_noise(self) -> float:
        return 0.5

    @property
    def is_penalised(self) -> bool:
        return bool(self.penalty.any())

    @property
    def is_arbitrary(self) -> Mask:
        held_back = (self.penalty > 0) & ~self.penalty.all()
        return np.concatenate((np.zeros(self.first_slope, bool), held_back))

    @property
    def standard_errors(self) -> Array | None:
        """√diag of the inverse of the summed loss's Hessian. A fit that is all penalised has none."""
        return None if self.penalty.all() else self.unit_errors


def logistic(basis: Basis, columns: Columns) -> Problem:
    """Newton's method in the orthogonal columns [1, X − anchor]·R⁻¹, which no affine scaler changes."""
    factor, features = basis.factor, basis.factor.without_last()
    r = features.system(basis.intercept) / math.sqrt(factor.rows)
    inverse, first = invert(r), 1 if basis.intercept else 0
    rows = _signed_rows(columns, basis, inverse)
    sizes = np.where(features.constant, features.magnitude, features.std)
    minimum, penalty = _minimum(rows, inverse[first:] * sizes[:, None], _start(rows, factor.rows, len(r)))
    weights = inverse @ minimum.v
    anchored_intercept, anchor = 0.0, None
    if basis.intercept:
        anchored_intercept, anchor = float(weights[0]), features.anchor
        weights[0] = math.fsum([anchored_intercept, *(-anchor * weights[1:])])
    if penalty.any():
        separating = tuple(name for name, is_penalised in zip(basis.names, penalty) if is_penalised)
        basis = basis._replace(facts=[*basis.facts, Separable(separating, bool(penalty.all()))])
    hessian = minimum.cholesky @ r
    answer = weights, anchored_intercept, minimum.loss / factor.rows, unit_errors(hessian, anchor)
    return LogisticProblem(*basis, *answer, hessian, np.where(penalty, sizes, 0.0))


def _signed_rows(columns: Columns, basis: Basis, inverse: Array) -> newton.Blocks:
    anchor = basis.factor.anchor if basis.intercept else np.zeros(len(columns))
    first = 0 if basis.intercept else 1

    def rows() -> Iterator[Array]:
        for block in blocks(columns, anchor):
            orthogonal = inverse.T @ block[first:-1]
            orthogonal *= 2 * block[-1] - 1
            yield orthogonal

    if basis.factor.rows * len(inverse) > _MOST_KEPT_CELLS:
        return rows
    kept = list(rows())
    return lambda: kept


def _start(rows: newton.Blocks, count: int, width: int) -> Array:
    if count < _LONG:
        return np.zeros(width)
    sample = np.hstack([block[:, ::_STRIDE].copy() for block in rows()])
    parts = np.array_split(sample, 1 + sample.shape[1] // 2000, axis=1)
    start = _start(lambda: parts, sample.shape[1], width)
    found = newton.minimise(lambda: parts, np.empty((0, width)), start, may_separate=True)
    return found.v if isinstance(found, newton.Minimum) else np.zeros(width)


def _minimum(rows: newton.Blocks, standardised: Array, start: Array) -> tuple[newton.Minimum, Array]:
    """The minimum, and which features had to be penalised for there to be one.

    `standardised` takes the weights v to those of standardised features. Their penalty is
    scikit-learn's default, C = 1.
    """
    penalised = np.zeros(len(standardised), bool)
    while True:
        found = newton.minimise(rows, standardised[penalised], start, may_separate=not penalised.all())
        if isinstance(found, newton.Minimum):
            return found, penalised
        if penalised.all():
            raise InputError("Logistic regression finds no answer on these columns. Use fewer features.")
        running = np.ones(len(penalised), bool)
        if found.direction is not None:
            moves = np.abs(standardised @ found.direction)
            running = moves > 1e-4 * moves.max()
        penalised = penalised | running if (running & ~penalised).any() else np.ones(len(penalised), bool)
        start = np.zeros(len(start))
