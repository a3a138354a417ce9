"""From columns to a solved least-squares problem."""

import numpy as np
from scipy.linalg import lapack

from .. import limits
from ..arrays import Array, Columns
from ..errors import InputError
from ..wording import names, number, quote
from .factor import Factor, factorize, invert
from .facts import ConstantColumns, DependentColumns, LinearFact, TooFewRows
from .problem import Problem
from .refinement import exact_products, residual_products


def least_squares(labels: list[str], columns: Columns, held: Columns | None, intercept: bool) -> Problem:
    """The problem for these labelled columns, of which the last is the target."""
    with np.errstate(over="ignore", invalid="ignore"):
        factor = factorize(columns)
    check_magnitudes(labels, factor.magnitude)
    kept, facts = _usable(labels[:-1], factor, intercept)
    used = [*kept, len(labels) - 1]
    factor = factor.select(used)
    holdout = factorize([held[j] for j in used]) if held else None
    answer = _refined_answer([columns[j] for j in used], factor, intercept)
    return Problem([labels[j] for j in kept], kept, facts, intercept, factor, holdout, *answer)


def check_magnitudes(labels: list[str], magnitudes: Array) -> None:
    for name, size in zip(labels, magnitudes.tolist()):
        if size and not limits.SMALLEST <= size <= limits.LARGEST:
            raise InputError(
                f"{quote(name)} reaches {number(size)}, outside the limits of "
                f"{number(limits.SMALLEST)} to {number(limits.LARGEST)}. Change its unit."
            )


def _usable(labels: list[str], factor: Factor, intercept: bool) -> tuple[list[int], list[LinearFact]]:
    # Through the origin, a column of ones is the user's own intercept and must stay.
    idle = (factor.constant if intercept else factor.magnitude == 0).tolist()
    varying = [j for j in range(len(labels)) if not idle[j]]
    room = factor.rows - 1 if intercept else factor.rows
    with np.errstate(over="ignore", invalid="ignore"):
        kept = factor.independent(varying, intercept)[:room]
    if not kept:
        raise InputError(
            f"No feature varies: {names(labels)} {'is' if len(labels) == 1 else 'are'} constant "
            "in the rows used. Choose other features."
        )
    facts: list[LinearFact] = []
    if constant := tuple(label for label, is_idle in zip(labels, idle) if is_idle):
        facts.append(ConstantColumns(constant))
    if dependent := sorted(set(varying) - set(kept)):
        facts.append(DependentColumns(tuple(labels[j] for j in dependent), few_rows=len(kept) == room))
    if len(kept) == room:
        facts.append(TooFewRows(factor.rows))
    return kept, facts


def _refined_answer(columns: Columns, factor: Factor, intercept: bool) -> tuple[Array, float, float, Array]:
    """Solve R·w = Qᵀy, then add the correction R⁻¹R⁻ᵀ·Xᵀr with Xᵀr in doubled precision."""
    system = factor.system(intercept)
    r, projection = system[:-1, :-1], system[:-1, -1]
    anchor = factor.anchor if intercept else np.zeros(len(columns))
    first = lapack.dtrtrs(r, projection)[0]
    gradient, squares = residual_products(columns, anchor, first if intercept else np.append(0.0, first))
    explained = lapack.dtrtrs(r, gradient if intercept else gradient[1:], trans=1)[0]
    correction = lapack.dtrtrs(r, explained)[0]
    weights, inverse = first + correction, invert(r)
    anchored_intercept = float(weights[0]) if intercept else 0.0
    if anchor.any():
        # Moving the intercept back from the anchor cancels digits, so it is done exactly.
        move = np.concatenate(([1.0], -anchor[:-1]))
        parts = np.concatenate((first, correction, anchor[-1:]))
        weights[0] = exact_products(parts[None], np.concatenate((move, move, [1.0])))[0]
        inverse[0] -= anchor[:-1] @ inverse[1:]
    mse = max(squares - float(explained @ explained), 0.0) / factor.rows
    return weights, anchored_intercept, mse, np.hypot.reduce(inverse, axis=1, initial=0.0)
