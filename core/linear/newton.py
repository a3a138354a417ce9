"""Newton's method for the log loss, which also finds out when there is no minimum."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from ..arrays import Array
from .log_loss import Objective, Point

_MOST_STEPS = 100
_USUAL_STEPS = 8  # a search that takes more may be running off to infinity
_FLAT = 1e-8  # a mean p·(1 − p) so small, along some direction, may be only rounding
LAST_STEP = 1e-8  # in margins; the error that is left after it is about its square


class Minimum(NamedTuple):
    v: Array
    cholesky: Array  # of the Hessian, upper


class Unbounded(NamedTuple):
    """The loss falls for ever: along this direction, or else as all the weights grow."""

    direction: Array | None


def minimise(objective: Objective, may_separate: bool, guess: Array | None = None) -> Minimum | Unbounded:
    """From the guess, and from zero if that settles nothing."""
    start = np.zeros(len(objective.r)) if guess is None else guess
    for count, (v, step, cholesky) in enumerate(_steps(objective, start)):
        if guess is not None and _is_flat(objective, cholesky):
            break
        if _is_last(objective, v, step):
            return Minimum(v + step, cholesky)
        if may_separate and count >= _USUAL_STEPS and _separates(objective, step):
            return Unbounded(step)
    return Unbounded(None) if guess is None else minimise(objective, may_separate)


def _is_flat(objective: Objective, cholesky: Array) -> bool:
    """A guess may lie so far along a separating direction that it would pass for a minimum."""
    pivots = cholesky.diagonal() / objective.r.diagonal()
    return bool(np.square(pivots).min() < _FLAT * objective.table.rows)


def _steps(objective: Objective, start: Array) -> Iterator[tuple[Array, Array, Array]]:
    """The weights, the step from them and the Hessian's Cholesky factor, while a minimum may exist."""
    point = objective.at(start)
    for _ in range(_MOST_STEPS):
        cholesky, failed = lapack.dpotrf(point.hessian)
        if failed or (point.least_margin > 0 and not len(objective.penalty)):
            return
        step = -lapack.dpotrs(cholesky, point.gradient)[0]
        yield point.v, step, cholesky
        point = _descend(objective, point, step)


def _is_last(objective: Objective, v: Array, step: Array) -> bool:
    """What only rounds a weight does not count, as a wild value would magnify it."""
    return objective.length(np.where(np.abs(step) <= 1e-13 * np.abs(v), 0.0, step)) <= LAST_STEP


def _descend(objective: Objective, point: Point, step: Array) -> Point:
    """Take the step, halved until it raises the objective by no more than rounding."""
    following = objective.at(point.v + step)
    if following.gradient @ step <= 0:  # it is convex, so it has fallen all the way
        return following
    if objective.length(step) * math.sqrt(objective.table.rows) < 1:
        return following  # a Newton step that moves no margin by 1 always lowers the log loss
    highest = objective.value(point.v) * (1 + 1e-12)
    for halvings in range(50):
        v = point.v + step / 2**halvings
        if objective.value(v) <= highest:
            break
    return objective.at(v) if halvings else following


def _separates(objective: Objective, direction: Array) -> bool:
    """Whether going this way widens some margins, narrows none, and costs no penalty."""
    changes = [direction @ block for block in objective.table.blocks()]
    negligible = 1e-7 * max(change.max() for change in changes)
    is_free = np.abs(objective.penalty @ direction).max(initial=0) <= negligible
    if not is_free or min(change.min() for change in changes) < -negligible:
        return False
    return not _narrows_in_proportion(objective, direction)


def _narrows_in_proportion(objective: Objective, direction: Array) -> bool:
    """Whether the direction's main weights narrow a margin by much, for the size of that row's values.

    Beside one wild value, the changes of all other rows look negligible.
    """
    parts = np.abs(direction) * np.linalg.norm(objective.r, axis=0)
    main = np.where(parts > 1e-6 * parts.max(), direction, 0.0)
    return any((2 * main @ block < -np.abs(main) @ np.abs(block)).any() for block in objective.table.blocks())
