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
    """The rows are stored by column, so that each loop over a block takes several rows at once."""
    total, columns, k = 0.0, rows.T, len(w)
    margins, slopes = np.empty(_BLOCK_ROWS), np.empty(_BLOCK_ROWS)
    g.fill(0.0)
    for start in range(0, len(rows), _BLOCK_ROWS):
        stop = start + _BLOCK_ROWS
        margins.fill(0.0)
        for j in range(k):
            column, weight = columns[j, start:stop], w[j]
            for i in range(len(column)):
                margins[i] += weight * column[i]
        total += _block_loss(margins, columns[k, start:stop], slopes)
        for j in range(k):
            column, pull = columns[j, start:stop], 0.0
            for i in range(len(column)):
                pull += slopes[i] * column[i]
            g[j] += pull
    return total


@helper(reorder=True)
def _block_loss(margins: Array, y: Array, slopes: Array) -> float:
    """A row's loss is log(1 + e^−|m|) + max(m, 0) − y·m, and a block shares one logarithm."""
    total, product = 0.0, 1.0
    for i in range(len(y)):
        slopes[i] = math.exp(-abs(margins[i]))
    for i in range(len(y)):
        m, tail = margins[i], slopes[i]
        product *= 1 + tail
        total += (m if m > 0 else 0.0) - y[i] * m
        slopes[i] = (1.0 if m > 0 else tail) / (1 + tail) - y[i]
    return total + math.log(product)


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
