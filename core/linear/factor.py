"""One pass over the rows leaves a small triangle that holds all that least squares needs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

import numpy as np
from scipy.linalg import lapack

from ..arrays import EPS, Array, Columns, Mask, is_constant

# Blocks and panels are small enough to stay in the processor's cache and on one BLAS thread: waking
# more costs far more than it saves. A power of two would make a block's columns collide in the cache.
_BLOCK_ROWS, _BLOCK_CELLS = 2040, 62_000

Extremes = Sequence[tuple[float, float] | None]  # of each column, where they need not be looked for


@dataclass(frozen=True, eq=False)
class Factor:
    """R of the QR factorisation of [1, X − anchor], of shape (p + 1, p + 1) for p columns.

    RᵀR equals that matrix's Gram matrix, so R's rows can stand in for the table's in any sum of
    squares. A column far from zero is moved by an anchor that subtracts without rounding.
    """

    rows: int
    low: Array
    high: Array
    anchor: Array
    r: Array

    @cached_property
    def mean(self) -> Array:
        mean: Array = self.anchor + self.r[0, 1:] / self.r[0, 0]
        return mean

    @cached_property
    def std(self) -> Array:
        std: Array = np.sqrt(np.square(self.r[1:, 1:]).sum(axis=0) / self.rows)
        return std

    @cached_property
    def magnitude(self) -> Array:
        return np.maximum(-self.low, self.high)

    @cached_property
    def constant(self) -> Mask:
        constant: Mask = is_constant(self.low, self.high)
        return constant

    def shifted(self, centre: Array | float) -> Array:
        """R of [1, X − centre]."""
        r = self.r.copy()
        recentre(r, self.anchor, centre)
        return r

    def system(self, intercept: bool) -> Array:
        """R of the matrix that a fit uses: [1, X − anchor], or X alone through the origin."""
        return self.r if intercept else triangle(self.shifted(0.0)[:, 1:])

    def select(self, kept: Sequence[int]) -> Factor:
        """The factor of some of the columns, without another pass over the rows."""
        if len(kept) == len(self.low):
            return self
        at = list(kept)
        r = triangle(self.r[:, [0, *(j + 1 for j in at)]])
        return Factor(self.rows, self.low[at], self.high[at], self.anchor[at], r)

    @cached_property
    def without_last(self) -> Factor:
        return Factor(self.rows, self.low[:-1], self.high[:-1], self.anchor[:-1], self.r[:-1, :-1])

    def independent(
        self, candidates: Sequence[int], intercept: bool, epsilon: Array | float = EPS
    ) -> list[int]:
        """The candidates that are not combinations of earlier ones, up to rounding.

        Column j is a combination if rounding in the columns could account for all that is left of
        it after projection: Σᵢ noiseᵢ·|R⁻¹ᵢⱼ| ≥ 1. Units cancel in each term of that sum.
        `epsilon` is the relative precision in which each column was stored.
        """
        full = self.r if intercept else self.shifted(0.0)
        root = np.sqrt(self.rows)
        noise = EPS * (32 + root) * np.sqrt(np.square(full).sum(axis=0))
        noise[1:] += 2 * EPS * root * np.abs(self.mean)
        noise[1:] += (epsilon - EPS) * root * np.hypot(self.mean, self.std)
        at = [j + 1 for j in candidates]
        if intercept:
            at.insert(0, 0)
        leading = at == list(range(len(at)))
        r = full[: len(at), : len(at)] if leading else triangle(full[:, at])
        while at:
            stands_out = noise[at] @ np.abs(invert(r)) < 1
            if stands_out.all():
                break
            first = int(stands_out.argmin())
            del at[first]
            r = triangle(np.delete(r, first, axis=1))
        return [j - 1 for j in at if j]


def recentre(r: Array, old: Array, new: Array | float) -> None:
    """Turn R of [1, X − old] into that of [1, X − new], in place. Only its first row changes."""
    r[0, 1:] += r[0, 0] * (old - new)


def triangle(matrix: Array) -> Array:
    """The square R of a matrix's QR factorisation."""
    width = matrix.shape[1]
    r = np.zeros((width, width), order="F")
    return _absorb(r, np.array(matrix, order="F")) if width else r


def _absorb(r: Array, block: Array) -> Array:
    """R of the rows of `r` and `block` together. Both are overwritten."""
    panel = min(len(r), 4) if len(r) < 30 else max(8, len(r) // 12)
    updated: Array = lapack.dtpqrt(0, panel, r, block, overwrite_a=True, overwrite_b=True)[0]
    return updated


def invert(r: Array) -> Array:
    """The inverse of an upper triangle. Columns from a zero on the diagonal onwards are inf."""
    inverse: Array
    inverse, zero = lapack.dtrtri(r)
    if zero:
        inverse[:] = np.inf
        if zero > 1:
            inverse[:, : zero - 1] = 0
            inverse[: zero - 1, : zero - 1] = invert(r[: zero - 1, : zero - 1])
    return inverse


def blocks(columns: Columns, anchor: Array) -> Iterator[Array]:
    """Blocks of rows of [1, X − anchor], each transposed: shape (p + 1, rows in the block).

    Each takes the place of the last in memory.
    """
    rows, width = len(columns[0]), len(columns) + 1
    step = min(_BLOCK_ROWS, max(_BLOCK_CELLS // width, 1000))
    memory, shifts = np.empty(width * min(rows, step)), anchor.tolist()
    for start in range(0, rows, step):
        stop = min(start + step, rows)
        block = memory[: width * (stop - start)].reshape(width, -1)
        block[0] = 1.0
        for out, column, shift in zip(block[1:], columns, shifts):
            if shift:
                np.subtract(column[start:stop], shift, out)
            else:
                out[:] = column[start:stop]
        yield block


def extremes(columns: Columns, known: Extremes) -> tuple[Array, Array, Array]:
    """Each column's lowest value, its highest, and its anchor."""
    pairs = [pair or (column.min(), column.max()) for column, pair in zip_longest(columns, known)]
    low, high = np.array(pairs, np.float64).T
    # Sterbenz's lemma: x − c is exact when x lies between c/2 and 2c.
    far_from_zero = high - low <= np.minimum(abs(low), abs(high))
    return low, high, np.where(far_from_zero, low / 2 + high / 2, 0.0)


def factorize(columns: Columns, known: Extremes = ()) -> Factor:
    low, high, anchor = extremes(columns, known)
    r = np.zeros((len(columns) + 1, len(columns) + 1), order="F")
    for block in blocks(columns, anchor):
        r = _absorb(r, block.T)
    return Factor(len(columns[0]), low, high, anchor, r)
