"""A table of two classes as logistic regression reads it, pass after pass.

Each row of [1, X − centre] is multiplied by the sign of its class, so its margin is positive when it is
classed rightly. Signs cancel in a product of two columns, so the same rows also give the table's factor.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from ..arrays import Array, Columns, Mask, stack
from .factor import Extremes, Factor, extremes, factorize, invert, recentre, triangle

_MOST_KEPT_CELLS = 25_000_000  # more are worked out again at each pass, to spare memory
_BLOCK_ROWS, _BLOCK_CELLS = 16_800, 280_000  # NumPy broadcasts over much shorter rows at half the speed
_SLAB_WORK = 250_000  # multiplications that stay on one BLAS thread: waking more costs more than it saves
_SAMPLE_ROWS = 50
_MOST_INFLATION = 1000  # of a variance: sums of products then lose three digits at most
_SAFE_EXPONENT = 100  # columns of sizes within 10 to this power have products far from overflow

Blocks = Callable[[], Iterable[Array]]  # transposed: each of shape (weights, rows in the block)


class SignedRows(NamedTuple):
    blocks: Blocks
    fill: Blocks  # works them out from the table's columns, always in the same memory
    rows: int
    centre: Array

    @property
    def width(self) -> int:
        """Of [1, X]."""
        return len(self.centre) + 1

    def turned(self, places: list[int], matrix: Array) -> SignedRows:
        """These columns of [1, X − centre] times the matrix. They overwrite the blocks."""
        turn = np.zeros((len(matrix), self.width))
        turn[:, places] = matrix.T

        def blocks() -> Iterator[Array]:
            for block in self.fill():
                for part in _slabs(block):
                    part[..., : len(turn), :] = turn @ part
                yield block[: len(turn)]

        return self._replace(blocks=blocks).kept()

    def rounded(self) -> SignedRows:
        """In single precision, in which a pass takes half the time."""
        return self._replace(blocks=lambda: (block.astype(np.float32) for block in self.blocks())).kept()

    def kept(self) -> SignedRows:
        """With its blocks worked out once, if they have memory of their own."""
        if self.rows * self.width > _MOST_KEPT_CELLS:
            return self
        blocks = list(self.blocks())
        return self._replace(blocks=lambda: blocks)


def signed_rows(columns: Columns, intercept: bool) -> SignedRows:
    """Of [X, y]. Through the origin the centre is 0."""
    *features, y = columns
    rows, width = len(y), len(columns)
    centre = _rough_medians(features) if intercept else np.zeros(len(features))
    longest = min(_BLOCK_ROWS, max(_BLOCK_CELLS // width, 1000))
    step = math.ceil(rows / math.ceil(rows / longest))  # equal blocks, as a short last one is slow
    is_kept = rows * width <= _MOST_KEPT_CELLS
    memory = np.empty((width, rows if is_kept else step))

    def blocks() -> Iterator[Array]:
        for start in range(0, rows, step):
            part = slice(start, min(start + step, rows))
            block = memory[:, part] if is_kept else memory[:, : part.stop - start]
            signs = np.multiply(y[part], 2.0, block[0])
            signs -= 1
            for out, column, shift in zip(block[1:], features, centre.tolist()):
                np.subtract(column[part], shift, out)
                out *= signs
            yield block

    return SignedRows(blocks, blocks, rows, centre).kept()


def _rough_medians(columns: Columns) -> Array:
    """One wild value would draw a mean away from all the other rows, and cost them their digits."""
    sample = stack(columns, slice(None, None, len(columns[0]) // _SAMPLE_ROWS | 1))
    return np.asarray(np.sort(sample, axis=0)[len(sample) // 2])


def factor_of(table: SignedRows, columns: Columns, known: Extremes) -> Factor:
    """Of [X, y], from Cholesky's factor of the Gram matrix. Nearly dependent columns need QR instead."""
    width = len(columns)
    products = np.zeros((width + 1, width + 1))
    for block in table.blocks():
        y = np.maximum(block[0], 0)
        products[:width, :width] += gram(block)
        products[:width, width] += block @ y
    products[width, width] = products[0, width]
    r, failed = lapack.dpotrf(products)
    if failed or not is_well_conditioned(r):
        return factorize(columns, known)
    low, high, anchor = extremes(columns, known)
    recentre(r, np.append(table.centre, 0.0), anchor)
    return Factor(table.rows, low, high, anchor, r)


def is_well_conditioned(r: Array) -> bool:
    """Whether sums of products of R's columns keep their digits."""
    return bool(_stand_alone(r).all())


@np.errstate(all="ignore")
def _stand_alone(r: Array) -> Mask:
    """The columns whose variance is not much inflated by the others, and whose size is safe."""
    sizes = np.sqrt(np.square(r).sum(axis=0))
    inflation = np.square(sizes[:, None] * invert(r)).sum(axis=1)
    return np.asarray((inflation <= _MOST_INFLATION) & (np.abs(np.log10(sizes)) <= _SAFE_EXPONENT))


def entanglement(r: Array) -> Array:
    """A triangle whose inverse makes R's nearly dependent columns orthogonal, and only scales the rest.

    A column with a wild value is among the rest: mixed with others, its other rows would lose their digits.
    """
    tangled, matrix = ~_stand_alone(r), np.diag(np.linalg.norm(r, axis=0))
    matrix[np.ix_(tangled, tangled)] = triangle(r[:, tangled])
    return matrix


def gram(block: Array) -> Array:
    """B·Bᵀ."""
    slabs, rest = _slabs(block)
    return np.asarray(rest @ rest.T + (slabs @ slabs.transpose(0, 2, 1)).sum(axis=0))


def _slabs(block: Array) -> tuple[Array, Array]:
    """Views of it: a stack of equal parts that each multiply on one BLAS thread, and what is left."""
    width, rows = block.shape
    step = max(_SLAB_WORK // width**2, 2 * width)
    whole = rows - rows % step
    return block[:, :whole].reshape(width, -1, step).transpose(1, 0, 2), block[:, whole:]
