"""How a table's columns become a model's: powers, 0/1 columns and elapsed days."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..arrays import Columns, Indices, Mask, Rows
from ..errors import InputError
from ..wording import names, quote
from .columns import Column, Kind, find, inspect


def _loosely(label: str) -> str:
    """New rows may spell a label another way: TRUE, True and 1 are one, and so are 01 and 1."""
    word = label.casefold()
    return {"true": "1", "false": ""}.get(word, word.lstrip("0") if word.isdigit() else word)


@dataclass(frozen=True)
class Source:
    """A column of the table, and how it is read as amounts or as labels."""

    name: str
    levels: tuple[str, ...] = ()  # of a category; the first is the reference
    origin: pd.Timestamp | None = None  # of a date: day 0
    fences: tuple[float, float] | None = None  # where it is clipped

    def read(self, column: Column, rows: Rows) -> NDArray[Any]:
        """Amounts before any clipping, or codes into `levels`."""
        if self.levels:
            codes, found = column.levels(rows)
            places = {_loosely(level): place for place, level in enumerate(self.levels)}
            exact = {level: place for place, level in enumerate(self.levels)}
            places = places if len(places) == len(exact) else {}
            matched = [exact.get(level, places.get(_loosely(level), -1)) for level in found]
            if unknown := [level for level, place in zip(found, matched) if place < 0]:
                raise InputError(
                    f"{quote(self.name)} holds {names(unknown)}, which the fit has not seen. It "
                    f"knows {names(self.levels)}."
                )
            return np.array(matched, np.intp)[codes]
        if self.origin is not None and column.dates is not None and column.dates.iloc[rows].notna().all():
            days = (column.dates.iloc[rows] - self.origin) / pd.Timedelta(days=1)
            return np.asarray(days, dtype=np.float64)
        if column.numbers is None or self.origin is not None:
            wanted = "numbers" if self.origin is None else "dates, such as 2024-01-31"
            raise InputError(f"{quote(self.name)} must hold {wanted}.")
        return column.numbers[rows]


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


def source_of(column: Column, rows: Rows, as_category: bool) -> Source:
    timed = column.numbers is None and column.series.dtype.kind == "M"  # even if mostly empty
    if timed or (column.kind == Kind.DATE and not as_category):
        if column.series.dtype.kind == "m":
            raise InputError(
                f"{quote(column.name)} holds durations. Give them as a number of seconds or days."
            )
        if column.dates is None:
            raise InputError(
                f"{quote(column.name)} holds dates or times with no single reading, such as "
                f"{quote(column.series.dropna().iloc[0])}. Write them as 2024-01-31."
            )
        return Source(column.name, origin=column.dates.iloc[rows].min())
    if as_category or column.numbers is None:
        return Source(column.name, levels=tuple(column.levels(rows)[1]))
    return Source(column.name)


def terms_of(sources: Sequence[Source], degree: int) -> list[Term]:
    """The terms, with names that never clash with a column of the table or with each other."""
    taken, terms = {source.name for source in sources}, []
    for source in sources:
        if source.levels:
            # A category with one level gets its constant column, to be left out and named.
            derived = [(f"={level}", 1, level) for level in source.levels[1:] or source.levels]
        else:
            terms.append(Term(source.name, source))
            derived = [(f"^{power}", power, None) for power in range(2, degree + 1)]  # type: ignore[misc]
        for suffix, power, level in derived:
            name = source.name + suffix
            while name in taken:
                name += "′"
            taken.add(name)
            terms.append(Term(name, source, power, level))
    return terms


def complete_rows(columns: Sequence[Column]) -> Mask | None:
    """Which rows have no gap, or None if all of them."""
    gaps = [column.gaps for column in columns if column.gaps is not None]
    return ~np.logical_or.reduce(gaps) if gaps else None


def compute(terms: Sequence[Term], values: Mapping[Source, NDArray[Any]], rows: Rows) -> Columns:
    """These terms in some rows, from their sources' values."""
    chosen = {source: values[source][rows] for source in sources_of(terms)}
    return [term.compute(chosen[term.source]) for term in terms]


def sources_of(terms: Sequence[Term]) -> list[Source]:
    return list(dict.fromkeys(term.source for term in terms))


def read_sources(
    frame: pd.DataFrame, sources: Sequence[Source]
) -> tuple[dict[Source, NDArray[Any]], Indices]:
    """The values of new rows, and which of the frame's rows they are: those without gaps."""
    table = inspect(frame)
    columns = {source: find(table, source.name) for source in sources}
    complete = complete_rows(list(columns.values()))
    rows = np.arange(len(frame)) if complete is None else np.flatnonzero(complete)
    if not len(rows):
        return {}, rows
    return {source: source.read(column, rows) for source, column in columns.items()}, rows
