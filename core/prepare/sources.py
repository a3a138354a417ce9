"""A column of the table, and how it is read as amounts or as labels: for the fit, and for new rows."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..arrays import EPS, Array, Indices, Rows
from ..errors import InputError
from ..tables.dates import DAY_FIRST, is_day_first, read_dates
from ..tables.numbers import is_gap
from ..wording import names, quote
from .cells import GAP as GAP
from .cells import OTHER as OTHER
from .cells import find_levels
from .columns import Column
from .roles import Role
from .values import as_text, is_numeral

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
    day_first: bool | None = None  # of a date, if it was written as 31/01/2024 or 01/31/2024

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
        cells = column.series.iloc[rows]
        if column.numbers is None and cells.dtype.kind != "M":
            dates = read_dates(as_text(cells), self.day_first)
        else:
            dates = None if column.dates is None else column.dates.iloc[rows]
        if dates is None or dates.count() < cells.count():
            raise InputError(f"{quote(self.name)} must hold dates, such as 2024-01-31.")
        return self.days(dates)

    def days(self, dates: pd.Series) -> Array:
        return np.asarray((dates - self.origin) / pd.Timedelta(days=1), dtype=np.float64)

    def date(self, days: float) -> datetime:
        """To the second."""
        date: datetime = (
            (pd.Timestamp(self.origin).floor("us").as_unit("us") + timedelta(days=days))
            .round("s")
            .to_pydatetime()
        )
        return date

    def _codes(self, column: Column, rows: Rows) -> Indices:
        codes, found = column.levels(rows)
        if tuple(found) == self.levels and column.gaps is None:
            return codes
        levels = find_levels(found, list(self.levels))
        if unknown := [label for label, level in zip(found, levels) if level is None and not is_gap(label)]:
            raise InputError(
                f"{quote(self.name)} holds {names(unknown)}, which the fit has not seen. It "
                f"knows {names(self.levels)}."
            )
        places: dict[str | None, int] = {level: place for place, level in enumerate(self.levels)}
        gap = places.get(self.gap_level, -1)
        return np.array([*(places.get(level, gap) for level in levels), gap], np.intp)[codes]


def holds_labels(column: Column) -> bool:
    return column.numbers is None and column.role != Role.DATE and column.series.dtype.kind != "M"


def gap_marks(column: Column) -> list[float | str]:
    """As its cells are: numbers, or text."""
    return [float(mark) if is_numeral(mark) and column.numbers is not None else mark for mark in column.marks]


def label_source(column: Column, rows: Rows, fills: bool = False, most: int | None = None) -> Source:
    """With `most`, rare labels are pooled so that no more levels remain.

    A gap is a level of its own, and never the reference. Gaps that are too few to learn a weight from
    count as the commonest label.
    """
    codes, labels = column.levels(rows)
    levels = labels if most is None or len(labels) <= FEW_LABELS else _common(labels, _counts(codes), most)
    gap_level = None
    if fills and np.count_nonzero(codes < 0) >= min(_RARE_ROWS, len(codes) / 100):
        levels, gap_level = [*(level for level in levels if level != GAP), GAP], GAP
    elif fills:
        commonest = labels[_counts(codes).argmax()]
        gap_level = commonest if commonest in levels else OTHER
    return Source(column.name, tuple(levels), marks=column.marks, gap_level=gap_level)


def _counts(codes: Indices) -> Indices:
    return np.bincount(codes + 1)[1:]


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
    return Source(column.name, origin=origin, marks=column.marks, day_first=_day_first(column))


def _day_first(column: Column) -> bool | None:
    """As its text shows or, if the reader has made dates of that, as the reader saw."""
    if column.series.dtype.kind != "M":
        return is_day_first(as_text(column.series), column.dates)
    seen: bool | None = column.values.stored.attrs.get(DAY_FIRST, {}).get(column.name)
    return seen
