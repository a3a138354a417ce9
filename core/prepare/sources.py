"""A column of the table, and how it is read as amounts or as labels: for the fit, and for new rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..arrays import EPS, Array, Indices, Rows
from ..errors import InputError
from ..tables.numbers import is_gap
from ..wording import names, quote
from .columns import Column
from .roles import Role

GAP, OTHER = "(gap)", "(other)"  # the levels of a missing label, and of the rare ones together
FEW_LABELS = 30  # of so few, none is pooled
_RARE_ROWS = 5  # a label is rare in fewer rows, or in under a tenth of the average label's


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    levels: tuple[str, ...] = ()  # of a category; the first is the reference
    origin: pd.Timestamp | None = None  # of a date: day 0
    fences: tuple[float, float] | None = None  # where it is clipped
    marks: tuple[str, ...] = ()  # the values that stand for a gap
    epsilon: float = EPS  # the relative precision of its amounts
    gap_level: str | None = None  # what a missing label counts as

    def read(self, column: Column, rows: Rows) -> NDArray[Any]:
        """Amounts before any clipping, with NaN in a gap; or codes into `levels`, with −1."""
        if self.levels:
            return self._codes(column, rows)
        if column.gaps is not None and column.gaps[rows].all():
            return np.full(len(column.gaps[rows]), np.nan)
        if self.origin is not None:
            return self._days(column, rows)
        if column.numbers is None:
            raise InputError(f"{quote(self.name)} must hold numbers.")
        return column.numbers[rows]

    def _days(self, column: Column, rows: Rows) -> Array:
        dates = None if column.dates is None else column.dates.iloc[rows]
        if dates is None or dates.count() < column.series.iloc[rows].count():
            raise InputError(f"{quote(self.name)} must hold dates, such as 2024-01-31.")
        return np.asarray((dates - self.origin) / pd.Timedelta(days=1), dtype=np.float64)

    def _codes(self, column: Column, rows: Rows) -> Indices:
        exact = {level: place for place, level in enumerate(self.levels)}
        loose = {_loosely(level): place for level, place in exact.items()}
        if len(loose) < len(exact):
            loose = {}
        gap = -1 if self.gap_level is None else exact[self.gap_level]

        def place(label: str) -> int | None:
            if label in exact or OTHER in exact:
                return exact.get(label, exact.get(OTHER))
            return loose.get(_loosely(label), gap if is_gap(label) else None)

        codes, found = column.levels(rows)
        places = [place(label) for label in found]
        if unknown := [label for label, known in zip(found, places) if known is None]:
            raise InputError(
                f"{quote(self.name)} holds {names(unknown)}, which the fit has not seen. It "
                f"knows {names(self.levels)}."
            )
        return np.array([*places, gap], np.intp)[codes]


def _loosely(label: str) -> str:
    """New rows may spell a label another way: TRUE, True and 1 are one, and so are 01 and 1."""
    word = label.casefold()
    return {"true": "1", "false": ""}.get(word, word.lstrip("0") if word.isdigit() else word)


def holds_labels(column: Column) -> bool:
    return column.numbers is None and column.role != Role.DATE and column.series.dtype.kind != "M"


def label_source(column: Column, rows: Rows, fills: bool = False, most: int | None = None) -> Source:
    """With `most`, rare labels are pooled so that no more levels remain.

    A gap is a level of its own, and never the reference. Gaps that are too few to learn a weight from
    count as the commonest label.
    """
    codes, labels = column.levels(rows)
    tally = np.bincount(codes + 1)
    gaps, counts = tally[0], tally[1:]
    levels = labels if most is None or len(labels) <= FEW_LABELS else _common(labels, counts, most)
    gap_level = None
    if fills and gaps >= min(_RARE_ROWS, len(codes) / 100):
        levels, gap_level = [*(level for level in levels if level != GAP), GAP], GAP
    elif fills:
        commonest = labels[counts.argmax()]
        gap_level = commonest if commonest in levels else OTHER
    return Source(column.name, tuple(levels), marks=column.marks, gap_level=gap_level)


def _common(levels: list[str], counts: Indices, most: int) -> list[str]:
    common = counts >= max(_RARE_ROWS, counts.mean() / 10)
    common[np.argsort(-counts, kind="stable")[most - 2 :]] = False  # two places stay for the rest and gaps
    if common.all():
        return levels
    return [*(level for level, kept in zip(levels, common) if kept and level != OTHER), OTHER]


def amount_source(column: Column, rows: Rows) -> Source:
    if column.numbers is not None:
        return Source(column.name, marks=column.marks, epsilon=column.epsilon)
    if column.dates is None:
        raise InputError(
            f"{quote(column.name)} holds dates or times with no single reading, such as "
            f"{quote(column.series.dropna().iloc[0])}. Write them as 2024-01-31."
        )
    origin = column.dates.iloc[rows].min()
    if pd.isna(origin):
        raise InputError(f"{quote(column.name)} is empty in the rows that have a target. Leave it out.")
    return Source(column.name, origin=origin, marks=column.marks)
