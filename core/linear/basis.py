"""Which columns a fit can use: those that vary, and among them those that depend on no others."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from .. import limits
from ..arrays import EPS, Array, Columns
from ..errors import InputError
from ..wording import names, number, quote
from .factor import Factor, factorize
from .facts import ConstantColumns, DependentColumns, LinearFact, TooFewRows


class Basis(NamedTuple):
    names: list[str]  # of the features that stay
    kept: list[int]  # their places among the columns given
    facts: list[LinearFact]
    intercept: bool
    factor: Factor  # of [X, y]
    holdout: Factor | None

    @property
    def places(self) -> list[int]:
        """Of its weights' columns in [1, X]."""
        slopes = [j + 1 for j in self.kept]
        return [0, *slopes] if self.intercept else slopes

    def take(self, columns: Columns) -> Columns:
        """Its [X, y], from all the columns."""
        return [*(columns[j] for j in self.kept), columns[-1]]


class Bases(NamedTuple):
    independent: Basis
    varying: Basis  # for a penalised fit, which has one answer even on dependent columns


def find_bases(
    labels: list[str],
    factor: Factor,
    held: Columns | None,
    intercept: bool,
    epsilon: Array | float = EPS,
    dependent: Collection[int] = (),
) -> Bases:
    """For the factor's labelled columns, of which the last is the target.

    `epsilon` is each one's relative precision. Those in `dependent` are known to depend on others.
    """
    check_magnitudes(labels, factor.magnitude)
    holdout = factorize(held) if held else None

    def basis(kept: list[int], facts: list[LinearFact]) -> Basis:
        used = [*kept, len(labels) - 1]
        held_out = holdout.select(used) if holdout else None
        return Basis([labels[j] for j in kept], kept, facts, intercept, factor.select(used), held_out)

    varying = basis(*_varying(labels[:-1], factor, intercept))
    room = factor.rows - 1 if intercept else factor.rows
    with np.errstate(over="ignore", invalid="ignore"):
        kept = factor.independent([j for j in varying.kept if j not in dependent], intercept, epsilon)[:room]
    if not kept:
        raise _nothing_varies(labels[:-1])
    facts = list(varying.facts)
    if left_out := sorted(set(varying.kept) - set(kept)):
        facts.append(DependentColumns(tuple(labels[j] for j in left_out), few_rows=len(kept) == room))
    if len(kept) == room:
        facts.append(TooFewRows(factor.rows))
    return Bases(basis(kept, facts) if facts != varying.facts else varying, varying)


def check_magnitudes(labels: list[str], magnitudes: Array) -> None:
    for name, size in zip(labels, magnitudes.tolist()):
        if size and not limits.SMALLEST <= size <= limits.LARGEST:
            raise InputError(
                f"{quote(name)} reaches {number(size)}, outside the limits of "
                f"{number(limits.SMALLEST)} to {number(limits.LARGEST)}. Change its unit."
            )


def _varying(labels: list[str], factor: Factor, intercept: bool) -> tuple[list[int], list[LinearFact]]:
    # Through the origin, a column of ones is the user's own intercept and must stay.
    idle = (factor.constant if intercept else factor.magnitude == 0).tolist()
    constant = tuple(label for label, is_idle in zip(labels, idle) if is_idle)
    return [j for j in range(len(labels)) if not idle[j]], [ConstantColumns(constant)] if constant else []


def _nothing_varies(labels: list[str]) -> InputError:
    verb = "is" if len(labels) == 1 else "are"
    return InputError(
        f"No feature varies: {names(labels)} {verb} constant in the rows used. Choose other features."
    )
