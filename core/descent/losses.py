"""The losses, as the training loop needs them. Numba compiles each into it."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..compiled import helper
from ..linear.problem import Loss

_BLOCK_ROWS = 512  # a product of so many numbers from 1 to 2 cannot overflow
_LEAST_EXPONENT = -600.0  # as good as −∞, and clear of subnormal numbers, which are slow
_LN2 = math.log(2)
_TAYLOR = tuple(1 / math.factorial(power) for power in range(13, -1, -1))  # of eʳ, highest power first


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
        _block_margins(columns, start, stop, w, margins)
        total += _block_loss(margins, columns[k, start:stop], slopes)
        _add_block_gradient(columns, start, stop, slopes, g)
    return total


@helper(reorder=True)
def _four(columns: Array, j: int, start: int, stop: int) -> tuple[Array, Array, Array, Array]:
    """Columns go four at a time, as the loops are bound by their loads and stores."""
    part = slice(start, stop)
    return columns[j, part], columns[j + 1, part], columns[j + 2, part], columns[j + 3, part]


@helper(reorder=True)
def _block_margins(columns: Array, start: int, stop: int, w: Array, margins: Array) -> None:
    margins.fill(0.0)
    for j in range(len(w) % 4):
        a, weight = columns[j, start:stop], w[j]
        for i in range(len(a)):
            margins[i] += weight * a[i]
    for j in range(len(w) % 4, len(w), 4):
        a, b, c, d = _four(columns, j, start, stop)
        wa, wb, wc, wd = w[j], w[j + 1], w[j + 2], w[j + 3]
        for i in range(len(a)):
            margins[i] += wa * a[i] + wb * b[i] + wc * c[i] + wd * d[i]


@helper(reorder=True)
def _add_block_gradient(columns: Array, start: int, stop: int, slopes: Array, g: Array) -> None:
    for j in range(len(g) % 4):
        a, ga = columns[j, start:stop], g[j]
        for i in range(len(a)):
            ga += slopes[i] * a[i]
        g[j] = ga
    for j in range(len(g) % 4, len(g), 4):
        a, b, c, d = _four(columns, j, start, stop)
        ga, gb, gc, gd = g[j], g[j + 1], g[j + 2], g[j + 3]
        for i in range(len(a)):
            slope = slopes[i]
            ga, gb, gc, gd = ga + slope * a[i], gb + slope * b[i], gc + slope * c[i], gd + slope * d[i]
        g[j], g[j + 1], g[j + 2], g[j + 3] = ga, gb, gc, gd


@helper(reorder=True)
def _block_loss(margins: Array, y: Array, slopes: Array) -> float:
    """A row's loss is log(1 + e^−|m|) + max(m, 0) − y·m, and a block shares one logarithm."""
    total, product = 0.0, 1.0
    for i in range(len(y)):
        slopes[i] = _exp(-abs(margins[i]))
    for i in range(len(y)):
        m, tail = margins[i], slopes[i]
        product *= 1 + tail
        total += (m if m > 0 else 0.0) - y[i] * m
        slopes[i] = (1.0 if m > 0 else tail) / (1 + tail) - y[i]
    return total + math.log(product)


@helper(reorder=True)
def _exp(x: float) -> float:
    """eˣ for x ≤ 0, as 2ᵏ·eʳ with |r| ≤ ln(2)/2. Unlike `math.exp`, it compiles to vector instructions."""
    x = x if x > _LEAST_EXPONENT else _LEAST_EXPONENT
    k = np.rint(x * (1 / _LN2))
    r, series = x - k * _LN2, 0.0
    for coefficient in _TAYLOR:
        series = series * r + coefficient
    exponent = np.int64(np.int32(k) + 1023)  # AVX2 converts floats to 32-bit integers only
    power: float = np.int64(exponent << 52).view(np.float64)
    return series * power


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
