"""The log loss and its derivatives. A signed row with the margin t has the loss log(1 + e^−t)."""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from .signed import SignedRows, gram


def margins_in(block: Array, v: Array) -> Array:
    """In the block's precision."""
    return v.astype(block.dtype) @ block


@np.errstate(over="ignore")
def misses(margins: Array) -> Array:
    """The probability that each row gives to the wrong class."""
    odds = np.exp(margins)
    odds += 1
    return np.reciprocal(odds, odds)


def losses(margins: Array, wrong: Array | None = None) -> Array:
    """−log of the probability that each row gives to its own class. `wrong` is their `misses`, if known."""
    wrong = misses(margins) if wrong is None else wrong
    return np.asarray(np.maximum(-margins, 0) - np.log1p(np.maximum(-wrong, wrong - 1)))


class Point(NamedTuple):
    """The derivatives of the objective at the weights v."""

    v: Array
    gradient: Array
    hessian: Array
    least_margin: float


class Objective(NamedTuple):
    """The summed loss of the rows, plus ‖penalty·v‖²/2."""

    table: SignedRows
    r: Array  # a triangle: RᵀR is the rows' Gram matrix over their number, with the penalty's or without
    penalty: Array  # of shape (penalised features, weights)

    def length(self, v: Array) -> float:
        """The root mean square of the margins at v: a measure of weights that no unit changes."""
        margins = self.r @ v
        return math.sqrt(margins @ margins)

    def value(self, v: Array) -> float:
        loss = sum(float(losses(v @ block).sum()) for block in self.table.blocks())
        return loss + float(np.square(self.penalty @ v).sum()) / 2

    def penalty_gradient(self, v: Array) -> Array:
        return self.penalty @ v @ self.penalty

    def at(self, v: Array, stride: int = 1) -> Point:
        """With a stride, the Hessian is an estimate from one row in so many."""
        gradient, hessian, least_margin = self.penalty_gradient(v), self.penalty.T @ self.penalty, np.inf
        for block in self.table.blocks():
            margins = margins_in(block, v)
            wrong = misses(margins)
            gradient -= block @ wrong
            sampled = wrong[::stride]
            hessian += stride * gram(block[:, ::stride] * np.sqrt(sampled * (1 - sampled)))
            least_margin = min(least_margin, float(margins.min()))
        return Point(v, gradient, hessian, least_margin)
