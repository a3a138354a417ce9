"""How a table's columns become a model's: powers, 0/1 columns and elapsed days."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Columns, Rows
from .sources import Source

Values = dict[Source, NDArray[Any]]  # as `Source.read` gives them


@dataclass(frozen=True)
class Term:
    """One column of the model: a power of a source, or the 0/1 indicator of one of its levels."""

    name: str
    source: Source
    power: int = 1
    level: str | None = None

    def compute(self, values: NDArray[Any]) -> NDArray[Any]:
        if self.level is not None:
            return np.asarray(values == self.source.levels.index(self.level))
        if self.source.fences:
            values = np.clip(values, *self.source.fences)
        if self.power == 1:
            return values
        with np.errstate(over="ignore"):
            return np.asarray(values**self.power)


def terms_of(sources: Sequence[Source], degree: int) -> list[Term]:
    """The terms, with names that never clash with a column of the table or with each other."""
    taken = {source.name for source in sources}

    def unique(name: str) -> str:
        while name in taken:
            name += "′"
        taken.add(name)
        return name

    terms = []
    for source in sources:
        if source.levels:
            # A category with one level gets its constant column, to be left out and named.
            levels = source.levels[1:] or source.levels
            terms += [Term(unique(f"{source.name}={level}"), source, level=level) for level in levels]
        else:
            terms.append(Term(source.name, source))
            terms += [Term(unique(f"{source.name}^{power}"), source, power) for power in range(2, degree + 1)]
    return terms


def sources_of(terms: Sequence[Term]) -> list[Source]:
    return list(dict.fromkeys(term.source for term in terms))


def compute(terms: Sequence[Term], values: Values, rows: Rows) -> Columns:
    """These terms in some rows, from their sources' values."""
    chosen = {source: values[source][rows] for source in sources_of(terms)}
    return [term.compute(chosen[term.source]) for term in terms]
