"""Which weights of logistic regression run off to infinity along a direction in which the loss falls."""

from itertools import compress

import numpy as np

from ..arrays import Array, Columns, Mask
from .basis import Basis
from .factor import factorize, invert, triangle
from .problem import unit_errors
from .signed import SignedRows


def main_weights(direction: Array, r: Array) -> Array:
    """The direction, with 0 for the columns of R that take no real part in it.

    A column counts by the change in the margins that no other could make. Its weight is no guide: those of
    two nearly equal columns can move far, and cancel.
    """
    own_change = np.abs(direction) / unit_errors(r, None)
    return np.where(own_change > 1e-4 * own_change.max(), direction, 0.0)


def running_off(basis: Basis, columns: Columns, table: SignedRows, direction: Array, exempt: Mask) -> Mask:
    """The features that move along the direction, and that no row holds back.

    Beside one wild value the changes of all other rows look negligible, but those rows still fix its weight.
    This refills the table's memory, so the columns must be conditioned again.
    """
    not_widened = np.concatenate([direction @ block[basis.places] <= 0 for block in table.fill()])
    running: Mask = (direction[-len(exempt) :] != 0) & ~exempt
    if running.any() and not_widened.any():
        moving = [column[not_widened] for column in compress(columns, running)]
        running[running] = _left_free(moving, basis.intercept)
    return running


@np.errstate(all="ignore")
def _left_free(columns: Columns, intercept: bool) -> Mask:
    """Those that depend on others in these rows, and the others that they depend on."""
    factor, free = factorize(columns), np.ones(len(columns), bool)
    if kept := factor.independent(range(len(columns)), intercept):
        r = factor.r[1:, 1:] if intercept else factor.system(intercept=False)
        dependent = np.delete(r, kept, axis=1)
        kept_first = triangle(np.hstack((r[:, kept], dependent)))
        own, shared = np.hsplit(kept_first[: len(kept)], [len(kept)])
        coefficients = invert(own) @ shared  # of each dependent column, regressed on the kept ones
        parts = coefficients / unit_errors(own, None)[:, None]  # what no other kept column could supply
        free[kept] = (np.abs(parts) > 1e-8 * np.linalg.norm(dependent, axis=0)).any(axis=1)
    return free
