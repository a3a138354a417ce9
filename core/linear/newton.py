"""Newton's method for the log loss, which also finds out when there is no minimum."""

import math
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from ..arrays import Array
from .factor import invert
from .log_loss import Objective, Point

_MOST_STEPS = 100
# The mean p·(1 − p), along the direction in which it is least:
_RUNNING_OFF = 1e-3  # may be on its way to 0
_FLAT = 1e-8  # may be only rounding
LAST_STEP = 1e-8  # in margins; the error that is left after it is about its square


class Minimum(NamedTuple):
    v: Array
    cholesky: Array  # of the Hessian, upper


class Unbounded(NamedTuple):
    """The loss falls for ever: along this direction, or else as all the weights grow."""

    direction: Array | None


def minimise(objective: Objective, may_separate: bool, guess: Array | None = None) -> Minimum | Unbounded:
    """From the guess, and from zero if that settles nothing."""
    point = objective.at(np.zeros(len(objective.r)) if guess is None else guess)
    for _ in range(_MOST_STEPS):
        if may_separate and point.least_margin > 0:
            return Unbounded(None)
        cholesky, failed = lapack.dpotrf(point.hessian)
        if failed:
            break
        bend = _least_bend(objective, cholesky)
        if guess is not None and bend < _FLAT:
            break  # so far along a separating direction, a guess would pass for a minimum
        step = -lapack.dpotrs(cholesky, point.gradient)[0]
        is_far_out = bend < _RUNNING_OFF
        if objective.length(step) <= LAST_STEP or (is_far_out and _is_slight(objective, point.v, step)):
            return Minimum(point.v + step, cholesky)
        if may_separate and is_far_out and (unbounded := _along(objective, step)):
            return unbounded
        point = _descend(objective, point, step)
    return Unbounded(_flattest(objective, point)) if guess is None else minimise(objective, may_separate)


def _least_bend(objective: Objective, cholesky: Array) -> float:
    pivots = cholesky.diagonal() / objective.r.diagonal()
    return float(np.square(pivots).min()) / objective.table.rows


def _flattest(objective: Objective, point: Point) -> Array:
    """The direction in which the loss bends least, the way that the search went. It may not bend at all."""
    inverse = invert(objective.r)
    axis = np.linalg.eigh(inverse.T @ point.hessian @ inverse).eigenvectors[:, 0]
    way_gone = math.copysign(1, axis @ objective.r @ point.v)
    return np.asarray(way_gone * inverse @ axis)


def _is_slight(objective: Objective, v: Array, step: Array) -> bool:
    """Whether it changes each margin little for its size. A wild value magnifies the rounding in a step."""
    return all(
        (np.abs(step @ block) <= LAST_STEP * np.maximum(np.abs(v @ block), 1)).all()
        for block in objective.table.blocks()
    )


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


def _along(objective: Objective, step: Array) -> Unbounded | None:
    """If the step widens some margins or all, narrows none, and costs no penalty.

    Where the loss falls as e^−t, Newton's step widens t by 1. A much shorter one is closing in on a minimum.
    """
    changes = [step @ block for block in objective.table.blocks()]
    least, most = min(change.min() for change in changes), max(change.max() for change in changes)
    negligible = 1e-7 * most
    is_free = np.abs(objective.penalty @ step).max(initial=0) <= negligible
    if most < 0.5 or least < -negligible or not is_free:
        return None
    return Unbounded(None if least > negligible else step)
