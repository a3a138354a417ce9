"""The losses, as the training loop needs them. Numba compiles each into it."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..compiled import helper
from ..linear.problem import Loss

_BLOCK_ROWS = 512  # a product of so many numbers from 1 to 2 cannot overflow


@helper(reorder=True)
def margin(rows: Array, row: int, w: Array) -> float:
    total = 0.0
    for j in range(len(w)):
        total += rows[row, j] * w[j]
    return total


@helper(reorder=True)
def _squared_slope(prediction: float, y: float) -> float:
    return 2 * (prediction - y)


@helper(reorder=True, inline=False)
def _squared_sum(rows: Array, w: Array, g: Array) -> float:
    total, k = 0.0, len(w)
    g.fill(0.0)
    for i in range(len(rows)):
        residual = margin(rows, i, w) - rows[i, k]
        total += residual**2
        for j in range(k):
            g[j] += 2 * residual * rows[i, j]
    return total


@helper(reorder=True)
def _logistic_slope(prediction: float, y: float) -> float:
    return 1 / (1 + math.exp(-prediction)) - y


@helper(reorder=True, inline=False)
def _logistic_sum(rows: Array, w: Array, g: Array) -> float:
    """A row's loss is log(1 + e^−|m|) + max(m, 0) − y·m. A block of rows shares one logarithm."""
    total, k = 0.0, len(w)
    padded, sums = np.zeros(k + 1), np.zeros(k + 1)  # the last column is y
    for j in range(k):
        padded[j] = w[j]
    for start in range(0, len(rows), _BLOCK_ROWS):
        block, product = rows[start : start + _BLOCK_ROWS], 1.0
        margins, slopes = block @ padded, np.empty(len(block))
        for i in range(len(block)):
            slopes[i] = math.exp(-abs(margins[i]))
        for i in range(len(block)):
            m, tail, y = margins[i], slopes[i], block[i, k]
            product *= 1 + tail
            total += max(m, 0.0) - y * m
            slopes[i] = (1.0 if m > 0 else tail) / (1 + tail) - y
        total += math.log(product)
        sums += slopes @ block
    for j in range(k):
        g[j] = sums[j]
    return total


@dataclass(frozen=True)
class LossRule:
    slope: Callable[[float, float], float]  # of one row's loss, by its margin and its y
    summed: Callable[[Array, Array, Array], float]  # over rows [A, b] at w; it writes the gradient to g
    most_bend: float  # the largest second derivative of one row's loss
    # The loss is its own quadratic model. Then k rows stand for the table in a full batch, and theory
    # gives the exact limit of the rate, and the epochs needed.
    is_quadratic: bool


LOSSES = {
    Loss.SQUARED: LossRule(_squared_slope, _squared_sum, most_bend=2.0, is_quadratic=True),
    Loss.LOGISTIC: LossRule(_logistic_slope, _logistic_sum, most_bend=0.25, is_quadratic=False),
}
