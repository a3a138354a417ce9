"""Filling the gaps in amounts, from what the training rows say of how the features go together."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Indices, Mask, row_blocks, stack
from .imputation import impute, learn_moments, learning_rows
from .terms import Term, Values, compute


@dataclass(frozen=True, eq=False)
class Filler:
    terms: list[Term]  # every feature, without its powers
    moments: tuple[Array, ...]

    def fill(self, values: Values) -> Values:
        incomplete = np.flatnonzero(gaps_in(values))
        amounts = {j: term.source for j, term in enumerate(self.terms) if term.level is None}
        gappy = {j: source for j, source in amounts.items() if np.isnan(values[source][incomplete]).any()}
        filled = {source: values[source].copy() for source in gappy.values()}
        for block in row_blocks(len(incomplete), len(self.terms)):
            rows = incomplete[block]
            x = impute(stack(compute(self.terms, values, rows)), *self.moments)
            for j, source in gappy.items():
                known = values[source][rows]
                filled[source][rows] = np.where(np.isnan(known), x[:, j], known)
        return values | filled


def gaps_in(values: Values) -> Mask:
    """The rows in which an amount is missing."""
    found = np.zeros(len(next(iter(values.values()))), bool)
    for source, column in values.items():
        if not source.levels:
            found |= np.isnan(column)
    return found


def learn_filler(terms: list[Term], values: Values, training: Indices) -> Filler:
    plain = [term for term in terms if term.power == 1]
    rows = training[learning_rows(len(training), len(plain))]
    with np.errstate(all="ignore"):  # a column too large for this is refused, by name, at the fit
        return Filler(plain, learn_moments(stack(compute(plain, values, rows))))


def filling_work(values: Values, width: int) -> float:
    """In the units of `limits.WORK`. A row costs the square of its width, and the cube of its gaps."""
    gaps = np.sum([np.isnan(column) for source, column in values.items() if not source.levels], axis=0)
    if not np.any(gaps):
        return 0.0
    each = width**2 / 12 + 40 * width + np.mean(gaps**3 / 2 + 30 * gaps**2)
    return float(each * (np.count_nonzero(gaps) + 12 * len(learning_rows(len(gaps), width))))
