"""The reference answer of logistic regression."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy.linalg import lapack

from ..arrays import Array, Columns, Mask
from ..errors import InputError
from . import newton
from .basis import Basis
from .factor import blocks, invert
from .facts import Separable
from .problem import Loss, Problem, Scores, unit_errors

_MOST_KEPT_CELLS = 25_000_000  # more are worked out again at each pass, to spare memory
_BLOCK_ROWS, _BLOCK_CELLS = 8400, 200_000  # NumPy broadcasts over much shorter rows at half the speed
_DEAR_HESSIAN = 12_000  # cells
_MOST_STRIDE, _ROWS_PER_WEIGHT = 17, 500  # of a sample whose answer is a good start
_ROUGH = 0.01  # an error in the margins at which the Hessian is close to that at the minimum
_FLAT = 0.01  # a sample with a pivot so much smaller than another has missed a rare label


@dataclass(frozen=True, eq=False)
class LogisticProblem(Problem):
    """The loss is the mean log loss, plus Σ(penaltyⱼ·wⱼ)²/2n where the classes can be separated."""

    loss = Loss.LOGISTIC
    hessian: Array  # R, where RᵀR/n is the loss's Hessian at the optimum, in anchored weights
    penalty: Array  # for each feature, its standard deviation or 0
    scores: Scores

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
    rows, start = _orthogonal_rows(columns, basis, inverse)
    sizes = np.where(features.constant, features.magnitude, features.std)
    standardised = inverse[first:] * sizes[:, None]
    minimum, penalty = _minimum(rows, standardised, start)
    weights = inverse @ minimum.v
    anchored_intercept, anchor = 0.0, None
    if basis.intercept:
        anchored_intercept, anchor = float(weights[0]), features.anchor
        weights[0] = math.fsum([anchored_intercept, *(-anchor * weights[1:])])
    if penalty.any():
        separating = tuple(name for name, is_penalised in zip(basis.names, penalty) if is_penalised)
        basis = basis._replace(facts=[*basis.facts, Separable(separating, bool(penalty.all()))])
    hessian = minimum.cholesky @ r
    scores = class_scores(minimum.v @ block for block in rows())
    cost = float(np.square(standardised[penalty] @ minimum.v).sum()) / (2 * factor.rows)
    answer = weights, anchored_intercept, scores.loss + cost, unit_errors(hessian, anchor)
    return LogisticProblem(*basis, *answer, hessian, np.where(penalty, sizes, 0.0), scores)


def class_scores(blocks_of_margins: Iterable[Array]) -> Scores:
    """A margin is positive where its row is classed rightly. One of 0 is half right."""
    loss = squares = lead = rows = 0.0
    for margins in blocks_of_margins:
        wrong = newton.misses(margins)
        loss += float(newton.losses(margins).sum())
        squares += float(wrong @ wrong)
        lead += np.count_nonzero(margins > 0) - np.count_nonzero(margins < 0)
        rows += len(margins)
    return Scores(loss / rows, squares / rows, (rows + lead) / (2 * rows))


def _orthogonal_rows(columns: Columns, basis: Basis, inverse: Array) -> tuple[newton.Blocks, Array]:
    """The rows as Newton's method wants them, and the weights to start it from."""
    count, width = basis.factor.rows, len(inverse)
    if count * width > _MOST_KEPT_CELLS:
        return lambda: (inverse.T @ block for block in _signed(columns, basis)), np.zeros(width)
    rows, stop = np.empty((width, count)), 0
    for slab in chain.from_iterable(map(newton.slabs, _signed(columns, basis))):
        start, stop = stop, stop + slab.shape[1]
        np.matmul(inverse.T, slab, out=rows[:, start:stop])
    return _in_blocks(rows), _start(rows)


def _signed(columns: Columns, basis: Basis) -> Iterator[Array]:
    anchor = basis.factor.anchor if basis.intercept else np.zeros(len(columns))
    for block in blocks(columns, anchor, _block_rows(len(columns))):
        features = block[:-1] if basis.intercept else block[1:-1]
        features *= 2 * block[-1] - 1
        yield features


def _block_rows(width: int) -> int:
    return min(_BLOCK_ROWS, max(_BLOCK_CELLS // width, 1000))


def _in_blocks(rows: Array) -> newton.Blocks:
    step = _block_rows(len(rows))
    parts = [rows[:, start : start + step] for start in range(0, rows.shape[1], step)]
    return lambda: parts


def _start(rows: Array) -> Array:
    """Where Hessians are dear, all but Newton's last step are taken by BFGS."""
    if rows.size < _DEAR_HESSIAN:
        return np.zeros(len(rows))
    near = newton.approach(_in_blocks(rows), *_estimate(rows), newton.LAST_STEP / 3)
    return np.zeros(len(rows)) if near is None else near


def _estimate(rows: Array) -> tuple[Array, Array]:
    """The minimum and the inverse Hessian there, roughly: from a sample, in single precision."""
    width, count = rows.shape
    stride = min(count // (_ROWS_PER_WEIGHT * width) | 1, _MOST_STRIDE)  # odd, as classes may alternate
    sample = _in_blocks(rows[:, ::stride].astype(np.float32))
    zero, at_zero = np.zeros(width), np.eye(width) * 4 / count  # exact, as the columns are orthogonal
    v = newton.approach(sample, zero, at_zero * stride, _ROUGH)
    if v is None:
        return zero, at_zero
    cholesky, failed = lapack.dpotrf(newton.evaluate(sample, np.empty((0, width)), v).hessian)
    if failed or cholesky.diagonal().min() < _FLAT * cholesky.diagonal().max():
        return zero, at_zero
    inverse = invert(cholesky)
    return v, inverse @ inverse.T / stride


def _minimum(rows: newton.Blocks, standardised: Array, start: Array) -> tuple[newton.Minimum, Mask]:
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
