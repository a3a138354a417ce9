"""Array types, and the one test of whether a column is constant."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
# A table as separate columns, so that they can stay views of the user's frame.
Columns = Sequence[NDArray[Any]]

EPS = float(np.finfo(np.float64).eps)


def is_constant(low: Any, high: Any) -> Any:
    """Whether values from `low` to `high` differ only in their last digits, in any unit."""
    return high - low <= 4 * EPS * np.maximum(abs(low), abs(high))


def stack(columns: Columns, rows: Indices | slice = slice(None)) -> Array:
    """The chosen rows as one (rows, columns) matrix."""
    return np.array([column[rows] for column in columns], dtype=np.float64).T
