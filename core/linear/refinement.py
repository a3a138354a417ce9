"""The residual and its gradient in doubled precision, from error-free sums and products."""

import math

import numpy as np

from ..arrays import Array, Columns
from ..compiled import compiled, fma
from .factor import blocks

_LANES = 64  # separate running sums, so that the processor can advance several at once


@compiled(inline=True)
def _add_product(high: float, low: float, a: float, b: float) -> tuple[float, float]:
    """(high + low) + a·b as a new pair, in which `low` collects what `high` rounds away."""
    product = a * b
    total = high + product
    virtual = total - high
    lost = (high - (total - virtual)) + (product - virtual)
    return total, low + (lost + fma(a, b, -product))


@compiled()
def _accumulate(block: Array, combination: Array, sum_high: Array, sum_low: Array) -> None:
    """Add each column's products with the residual, and last its square, to the running sums."""
    width, rows = block.shape
    high, low = np.empty(_LANES), np.empty(_LANES)
    for start in range(0, rows, _LANES):
        lanes = min(_LANES, rows - start)
        for i in range(lanes):
            high[i] = low[i] = 0.0
        for j in range(width):
            x, weight = block[j, start:], combination[j]
            for i in range(lanes):
                high[i], low[i] = _add_product(high[i], low[i], x[i], weight)
        for i in range(lanes):
            high[i], low[i] = _add_product(high[i], 0.0, low[i], 1.0)
        for j in range(width):
            x = block[j, start:] if j < width - 1 else high
            upper, lower = sum_high[j], sum_low[j]
            for i in range(lanes):
                upper[i], lower[i] = _add_product(upper[i], lower[i] + x[i] * low[i], x[i], high[i])


def residual_products(columns: Columns, anchor: Array, weights: Array) -> tuple[Array, float]:
    """Aᵀr and rᵀr, for [A, y] = [1, columns − anchor] and r = y − A·weights."""
    combination = np.append(-weights, 1.0)
    sums = np.zeros((2, len(combination), _LANES))
    for block in blocks(columns, anchor):
        _accumulate(block, combination, sums[0], sums[1])
    *gradient, squares = (math.fsum(high + low) for high, low in zip(*sums.tolist()))
    return np.array(gradient), squares
