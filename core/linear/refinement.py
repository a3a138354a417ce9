"""The residual and its gradient in doubled precision, from error-free sums and products."""

import numpy as np

from ..arrays import Array, Columns
from ..compiled import Compiled, fma, helper
from .factor import blocks

_LANES = 64  # separate running sums, so that the processor can advance several at once
_ONES = np.ones(2 * _LANES)


@helper()
def _add_product(high: float, low: float, a: float, b: float) -> tuple[float, float]:
    """(high + low) + a·b as a new pair, in which `low` collects what `high` rounds away."""
    product = a * b
    total = high + product
    virtual = total - high
    lost = (high - (total - virtual)) + (product - virtual)
    return total, low + (lost + fma(a, b, -product))


@Compiled
def _accumulate(block: Array, combination: Array, sums: Array) -> None:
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
            upper, lower = sums[j, :_LANES], sums[j, _LANES:]
            for i in range(lanes):
                upper[i], lower[i] = _add_product(upper[i], lower[i] + x[i] * low[i], x[i], high[i])


@Compiled
def exact_products(matrix: Array, vector: Array) -> Array:
    """matrix·vector, rounded once however much its terms cancel."""
    products = np.empty(len(matrix))
    for i in range(len(matrix)):
        high = low = 0.0
        for j in range(len(vector)):
            high, low = _add_product(high, low, matrix[i, j], vector[j])
        products[i] = high + low
    return products


def residual_products(columns: Columns, anchor: Array, weights: Array) -> tuple[Array, float]:
    """Aᵀr and rᵀr, for [A, y] = [1, columns − anchor] and r = y − A·weights."""
    combination = np.concatenate((-weights, [1.0]))
    sums = np.zeros((len(combination), 2 * _LANES))
    for block in blocks(columns, anchor):
        _accumulate(block, combination, sums)
    totals = exact_products(sums, _ONES)
    return totals[:-1], float(totals[-1])
