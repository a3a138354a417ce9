"""Newton's method for the log loss, on rows whose columns are orthogonal and of size 1.

Each row is multiplied by the sign of its class, so its margin t is positive when it is classed
rightly, and its loss is log(1 + e^−t).
"""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from ..arrays import Array

# The rows, a block at a time: shape (weights, rows in the block). For a rough answer they may be float32.
Blocks = Callable[[], Iterable[Array]]

_MOST_STEPS = 100
_USUAL_STEPS = 8  # a search that takes more may be running off to infinity
LAST_STEP = 1e-8  # in margins; the error that is left after it is about its square
_MOST_CHEAP_STEPS = 40
_SLAB_WORK = 250_000  # multiplications


class Point(NamedTuple):
    """The derivatives of the objective at the weights v."""

    v: Array
    gradient: Array
    hessian: Array
    least_margin: float


class Minimum(NamedTuple):
    v: Array
    cholesky: Array  # of the Hessian, upper


class Unbounded(NamedTuple):
    """The loss falls for ever: along this direction, or else as all the weights grow."""

    direction: Array | None


def slabs(rows: Array) -> list[Array]:
    """Parts small enough to multiply on one BLAS thread: waking more costs far more than it saves."""
    step = max(_SLAB_WORK // len(rows) ** 2, 2 * len(rows))
    return [rows[:, start : start + step] for start in range(0, rows.shape[1], step)]


def misses(margins: Array) -> Array:
    """The probability that each row gives to the wrong class."""
    with np.errstate(over="ignore"):
        odds = np.exp(margins)
    odds += 1
    return np.reciprocal(odds, odds)


def losses(margins: Array) -> Array:
    """−log of the probability that each row gives to its own class."""
    return np.asarray(np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0))


def objective(blocks: Blocks, penalty: Array, v: Array) -> float:
    """The summed loss plus ‖penalty·v‖²/2."""
    return sum(float(losses(v @ rows).sum()) for rows in blocks()) + float(np.square(penalty @ v).sum()) / 2


def evaluate(blocks: Blocks, penalty: Array, v: Array) -> Point:
    hessian = penalty.T @ penalty
    gradient, least_margin = hessian @ v, np.inf
    for rows in blocks():
        margins = _margins(rows, v)
        wrong = misses(margins)
        gradient -= rows @ wrong
        for part in slabs(rows * np.sqrt(wrong * (1 - wrong))):
            hessian += part @ part.T
        least_margin = min(least_margin, float(margins.min()))
    return Point(v, gradient, hessian, least_margin)


def _margins(rows: Array, v: Array) -> Array:
    """In the precision of the rows."""
    return v.astype(rows.dtype) @ rows


def approach(blocks: Blocks, v: Array, inverse_hessian: Array, tolerance: float) -> Array | None:
    """The minimum by BFGS, whose steps need no Hessian of the rows. None if it does not get there.

    The error that a step leaves is taken to be the next step, if they go on shrinking at the same rate.
    """

    def gradient_at(v: Array) -> Array:
        return -sum((rows @ misses(_margins(rows, v)) for rows in blocks()), np.zeros(len(v)))

    gradient, last_length = gradient_at(v), 0.0
    for _ in range(_MOST_CHEAP_STEPS):
        step = -inverse_hessian @ gradient
        v, length = v + step, math.sqrt(step @ step)
        if length**2 <= tolerance * max(last_length, length):
            return v
        change = gradient_at(v) - gradient
        gradient, bend, last_length = gradient + change, step @ change, length
        if not bend > 0:
            break
        turned = inverse_hessian @ change / bend
        half = step[:, None] * ((1 + change @ turned) / (2 * bend) * step - turned)
        inverse_hessian = inverse_hessian + half + half.T
    return None


def minimise(blocks: Blocks, penalty: Array, start: Array, may_separate: bool) -> Minimum | Unbounded:
    point = evaluate(blocks, penalty, start)
    for count in range(_MOST_STEPS):
        cholesky, failed = lapack.dpotrf(point.hessian)
        if failed or (point.least_margin > 0 and not len(penalty)):
            break
        step = -lapack.dpotrs(cholesky, point.gradient)[0]
        if step @ step <= LAST_STEP**2:
            return Minimum(point.v + step, cholesky)
        if may_separate and count >= _USUAL_STEPS and _separates(blocks, penalty, step):
            return Unbounded(step)
        point = _descend(blocks, penalty, point, step)
    return Unbounded(None)


def _descend(blocks: Blocks, penalty: Array, point: Point, step: Array) -> Point:
    """Take the step, halved until it raises the objective by no more than rounding."""
    following = evaluate(blocks, penalty, point.v + step)
    if following.gradient @ step <= 0:  # it is convex, so it has fallen all the way
        return following
    highest = objective(blocks, penalty, point.v) * (1 + 1e-12)
    for halvings in range(50):
        v = point.v + step / 2**halvings
        if objective(blocks, penalty, v) <= highest:
            break
    return evaluate(blocks, penalty, v) if halvings else following


def _separates(blocks: Blocks, penalty: Array, direction: Array) -> bool:
    """Whether going this way widens some margins, narrows none, and costs no penalty."""
    changes = [direction @ rows for rows in blocks()]
    negligible = 1e-7 * max(change.max() for change in changes)
    is_free = np.abs(penalty @ direction).max(initial=0) <= negligible
    return bool(is_free and min(change.min() for change in changes) >= -negligible)
