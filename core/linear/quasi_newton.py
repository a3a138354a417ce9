"""A start for Newton's method. Where Hessians are dear, it leaves only one step to take."""

import math

import numpy as np
from scipy.linalg import lapack

from ..arrays import Array
from .basis import Basis
from .factor import invert
from .log_loss import Objective, margins_in, misses
from .newton import LAST_STEP

_DEAR_HESSIAN = 25_000  # cells
_MOST_STEPS = 15
_ROWS_PER_WEIGHT = 200  # of a sample whose Hessian is good enough
# Lengths, in margins:
_LONGEST_STEP = 2.0  # as no line search guards a step
_NEAR = 0.5  # a Hessian from farther away is out of date
_FINE_STEP = 1e-5  # what is left after it is too small for single precision


def start_for(objective: Objective, basis: Basis) -> Array | None:
    with np.errstate(all="ignore"):
        v = invert(objective.r) @ _discriminant(basis)
        is_dear = objective.table.rows * len(v) >= _DEAR_HESSIAN
        near = approach(objective, v) if is_dear else v
    return near if np.isfinite(near).all() else None


def _discriminant(basis: Basis) -> Array:
    """Fisher's linear discriminant, as weights of the orthogonal columns [1, X]·R⁻¹ of size 1.

    It is the least-squares fit of the classes, over its residual variance. Where the classes are normal
    clouds of one shape, logistic regression estimates the same weights. Through the origin it is 0.
    """
    if not basis.intercept:
        return np.zeros(len(basis.kept))
    factor = basis.factor
    fitted = factor.r[1:, -1] / math.sqrt(factor.rows)
    slopes, share = fitted[:-1] / fitted[-1] ** 2, factor.mean[-1]
    midpoint = slopes @ fitted[:-1] * (1 / share - 1 / (1 - share)) / 2
    intercept = np.log(share / (1 - share)) - midpoint
    return np.concatenate(([intercept * np.sign(factor.r[0, 0])], slopes))


def approach(objective: Objective, v: Array) -> Array:
    """Quasi-Newton steps from v, to the minimum or some way along a separating direction."""
    rough = objective._replace(table=objective.table.rounded())
    gradient, bend, hessian_times_v = _survey(rough, v)
    even_cholesky = math.sqrt(bend) * objective.r  # of the Hessian, if all rows bent the loss alike
    inverse_hessian, travelled, last_length = _inverse(even_cholesky), 0.0, math.inf
    if v.any():  # rows far along v bend it least, so that is where the even Hessian is most wrong
        inverse_hessian = _updated(inverse_hessian, v, hessian_times_v)
    for _ in range(_MOST_STEPS):
        step = -inverse_hessian @ gradient
        length = objective.length(step)
        next_length = length * max(0.1, 2 * length / last_length)  # a cautious guess
        if not next_length > LAST_STEP:
            return v + step
        step *= min(1.0, _LONGEST_STEP / length)
        v, last_gradient, last_length = v + step, gradient, length
        travelled += length
        if travelled <= _NEAR:
            gradient = _gradient(rough if length > _FINE_STEP else objective, v)
            inverse_hessian = _updated(inverse_hessian, step, gradient - last_gradient)
        elif sampled := _sampled(rough, v, even_cholesky):
            (gradient, inverse_hessian), travelled = sampled, 0.0
        else:
            break
    return v


def _gradient(objective: Objective, v: Array) -> Array:
    gradient = objective.penalty_gradient(v)
    for block in objective.table.blocks():
        gradient -= block @ misses(margins_in(block, v))
    return gradient


def _survey(objective: Objective, v: Array) -> tuple[Array, float, Array]:
    """The gradient, the sum of the rows' second derivatives p·(1 − p), and the Hessian times v."""
    gradient = objective.penalty_gradient(v)
    bend, hessian_times_v = 0.0, gradient.copy()
    for block in objective.table.blocks():
        margins = margins_in(block, v)
        wrong = misses(margins)
        bends = wrong * (1 - wrong)
        gradient -= block @ wrong
        bend += float(bends.sum())
        hessian_times_v += block @ (bends * margins)
    return gradient, bend, hessian_times_v


def _sampled(objective: Objective, v: Array, even_cholesky: Array) -> tuple[Array, Array] | None:
    """The gradient, and the inverse of a sample's Hessian. None where the classes seem to separate.

    A sample may miss a rare label, so it gets a little of the even Hessian: one row's worth a weight.
    """
    rows = objective.table.rows
    stride = rows // (_ROWS_PER_WEIGHT * len(v)) | 1  # odd, as classes may alternate
    point, share = objective.at(v, stride), (stride - 1) * len(v) / rows
    cholesky, failed = lapack.dpotrf(point.hessian + share * even_cholesky.T @ even_cholesky)
    return None if failed or point.least_margin > 0 else (point.gradient, _inverse(cholesky))


def _inverse(cholesky: Array) -> Array:
    inverse = invert(cholesky)
    return inverse @ inverse.T


def _updated(inverse_hessian: Array, step: Array, change: Array) -> Array:
    """McCormick's update, after which it takes the gradient's `change` to the `step` that made it.

    With no line search it needs no more steps than BFGS, and each costs less.
    """
    miss = step - inverse_hessian @ change
    return np.asarray(inverse_hessian + miss[:, None] * (step / (step @ change)))
