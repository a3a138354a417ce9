"""Array types, the one test of whether a column is constant, and ways to take some rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
# A table as separate columns, so that they can stay views of the user's frame.
Columns = Sequence[NDArray[Any]]
Rows = Indices | slice

EPS = float(np.finfo(np.float64).eps)
_BLOCK_CELLS = 500_000


def is_constant(low: Any, high: Any) -> Any:
    """Whether values from `low` to `high` differ only in their last digits, in any unit."""
    return high - low <= 4 * EPS * np.maximum(abs(low), abs(high))


def stack(columns: Columns, rows: Rows = slice(None)) -> Array:
    """The chosen rows as one (rows, columns) matrix."""
    return np.array([column[rows] for column in columns], dtype=np.float64).T


def with_extremes(extremity: Array, most: int) -> Indices:
    """A seeded sample of rows that keeps the most extreme ones."""
    if len(extremity) <= most:
        return np.arange(len(extremity))
    extreme = np.argpartition(extremity, -most // 6)[-most // 6 :]
    return np.union1d(extreme, np.random.default_rng(0).choice(len(extremity), most, replace=False))


def evenly_spaced(ordered: NDArray[Any], most: int) -> NDArray[Any]:
    """Some of the values, with both ends among them."""
    return ordered.take(np.linspace(0, len(ordered) - 1, min(len(ordered), most)).round().astype(int))


def row_blocks(rows: int, width: int) -> list[slice]:
    """Slices of a table that take a few megabytes each as a matrix."""
    step = max(1, _BLOCK_CELLS // width)
    return [slice(start, start + step) for start in range(0, rows, step)]
