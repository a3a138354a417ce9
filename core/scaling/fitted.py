"""What a scaler learns from, and what it has learnt."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Protocol

import numpy as np

from ..arrays import Array, Columns, Mask


class Statistics(Protocol):
    """Of the training columns, with one entry for each. The QR factor gives them without the rows."""

    @property
    def rows(self) -> int: ...
    @property
    def low(self) -> Array: ...
    @property
    def high(self) -> Array: ...
    @property
    def mean(self) -> Array: ...
    @property
    def std(self) -> Array: ...
    @property
    def magnitude(self) -> Array: ...
    @property
    def constant(self) -> Mask: ...

    def shifted(self, centre: Array | float) -> Array:
        """A small matrix with the same Gram matrix as [1, X − centre]."""


class Fallback(Enum):
    """What a scaler does with a column on which its formula fails."""

    DIVIDES_BY_STD = auto()
    STANDARDISES_FIRST = auto()


@dataclass(frozen=True, eq=False)
class FittedScaler:
    """z = (x − centre)/spread, then the matrix `whitening` or scikit-learn's `transformer`."""

    centre: Array
    spread: Array
    whitening: Array | None = None
    transformer: Any = None
    fallback: Fallback | None = None
    fallback_columns: tuple[int, ...] = ()

    def stretch(self, centred: Array) -> Array:
        z = centred / self.spread
        return z if self.whitening is None else z @ self.whitening

    def transform(self, x: Array) -> Array:
        z = self.stretch(x - self.centre)
        if self.transformer is None:
            return z
        with np.errstate(all="ignore"):
            return np.asarray(self.transformer.transform(z))


@dataclass(frozen=True)
class UsedFallback:
    fallback: Fallback
    columns: tuple[str, ...]


@dataclass(frozen=True)
class Reshaped:
    """The fit has no form in original units."""

    scaler: str


ScalingFact = UsedFallback | Reshaped


def quartiles(columns: Columns) -> Array:
    """Shape (3, columns)."""
    return np.array([np.percentile(np.asarray(column, np.float64), [25, 50, 75]) for column in columns]).T
