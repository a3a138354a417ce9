"""Householder's QR of a long, narrow block, on which LAPACK's general code takes twice as long."""

import math

import numpy as np

from ..arrays import Array
from ..compiled import compiled

MOST_COLUMNS = 64
SIZES = (1e-100, 1e100)  # within these no square overflows, and none that matters vanishes


@compiled(reorder=True)
def absorb(r: Array, block: Array) -> None:
    """Make `r` the R of its own rows and those of `block`, which is transposed and is overwritten.

    Step k reflects along (rₖₖ − β, column k), which leaves β on the diagonal and zeros below it.
    The pass that applies it also takes the products that step k + 1 needs.
    """
    width, rows = block.shape
    products = np.zeros(width)  # of column k with each later one
    for k in range(-1, width):
        v, following = block[max(k, 0)], block[min(k + 1, width - 1)]
        head = scale = 0.0
        if k >= 0 and products[k] > 1e-290:
            beta = -math.copysign(math.sqrt(r[k, k] ** 2 + products[k]), r[k, k])
            head = r[k, k] - beta
            r[k, k], scale = beta, 1 / (beta * head)
        for j in range(k + 1, width):
            column, share, total = block[j], (products[j] + head * r[k, j]) * scale, 0.0
            r[k, j] += share * head
            if j == k + 1:
                for i in range(rows):
                    column[i] += share * v[i]
                    total += column[i] * column[i]
            else:
                for i in range(rows):
                    column[i] += share * v[i]
                    total += column[i] * following[i]
            products[j] = total
