"""What each column of a frame is good for, and which one to predict."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array, Indices, Mask, is_constant
from ..errors import InputError
from ..tables.dates import looks_like_dates, parse_dates
from ..wording import names, quote

_MOST_LEVELS = 30
_NUMBERS_AS_OBJECTS = ("decimal", "integer", "floating", "mixed-integer-float")
_COUNTER = re.compile(
    r"|unnamed.*|#|№|no\.?|nr\.?|num|number|index|idx|obs|s\.? ?no\.?|번호|순번|연번"
    r"|rows?([ _.]?(names?|no\.?|num|number|index))?|.*[ _.](no\.?|number|index)",
    re.IGNORECASE,
)
_IDENTIFIER = re.compile(r"row names|(?i:(.*[ _.-])?id|id[ _.-].*)|.*[a-z](Id|ID)")
_LIKELY_TARGETS = (
    re.compile(r"y|target|label|class|outcome|response|y1|y .*", re.IGNORECASE),
    re.compile(r"(sale ?_?|house[ _])?price|sales|salary|mpg|survived|churn|가격", re.IGNORECASE),
)
_UNLIKELY_TARGET = re.compile(
    r"year|month|day|date|time|lat(itude)?|lon(g|gitude)?|연도|년도|.*\b(code|after)", re.IGNORECASE
)


class Kind(StrEnum):
    NUMBER = "number"
    CATEGORY = "category"
    DATE = "date"
    ROW_NUMBER = "row number"
    IDENTIFIER = "identifier"
    TEXT = "free text"
    SPARSE = "mostly empty"


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    rows: int
    kind: Kind
    numbers: Array | None  # None unless the column holds numbers
    gaps: Mask | None  # None if there are none
    get_series: Callable[[], pd.Series]

    @cached_property
    def series(self) -> pd.Series:
        return self.get_series()

    @cached_property
    def dates(self) -> pd.Series | None:
        """The column as times in UTC, if it holds dates with a single reading."""
        if self.numbers is not None:
            return None
        if self.series.dtype.kind == "M":
            return pd.to_datetime(self.series, utc=True).dt.tz_localize(None)
        return parse_dates(as_text(self.series))

    @property
    def usable(self) -> bool:
        """Whether it is a feature by default."""
        return self.kind in (Kind.NUMBER, Kind.CATEGORY)

    @property
    def gap_count(self) -> int:
        return 0 if self.gaps is None else int(self.gaps.sum())

    def levels(self, rows: Indices | slice = slice(None)) -> tuple[Indices, list[str]]:
        """The column as codes into its sorted labels. A gap has the code −1."""
        values = self.series.iloc[rows]
        if values.dtype == object:
            values = as_text(values)
        codes, found = pd.factorize(values, sort=True)
        return codes, [label(value) for value in found]


def as_text(values: pd.Series) -> pd.Series:
    """Any column as text, with its gaps kept. pandas alone fails on bytes that are not UTF-8."""
    plain = values.map(str, na_action="ignore") if values.dtype == object else values
    return plain.astype("str")


def label(value: Any) -> str:
    whole = isinstance(value, float | np.floating) and float(value).is_integer()
    return str(int(value) if whole else value)


def inspect(frame: pd.DataFrame) -> dict[str, Column]:
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"Expected a pandas DataFrame, such as table.frame, not {type(frame).__name__}.")
    labels = list(map(str, frame.columns.tolist()))
    if len(set(labels)) < len(labels):
        twice = dict.fromkeys(name for name in labels if labels.count(name) > 1)
        raise InputError(f"{names(twice)} names two columns. Rename one.")
    return {
        name: _inspect(name, values, partial(_series, frame, j))
        for j, (name, (_, values)) in enumerate(zip(labels, frame.items()))
    }


def _series(frame: pd.DataFrame, place: int) -> pd.Series:
    series = frame.iloc[:, place]
    if series.dtype.kind == "O" and pd.api.types.infer_dtype(series) in _NUMBERS_AS_OBJECTS:
        return series.astype("Float64").astype(np.float64)
    return series.infer_objects()


def _inspect(name: str, values: Any, series: Callable[[], pd.Series]) -> Column:
    if values.dtype.kind not in "fiu":
        series = cache(series)  # so that the column does not work it out again
        values = series()
    numbers = np.asarray(values, dtype=np.float64) if values.dtype.kind in "fiu" else None
    present = values.notna().to_numpy() if numbers is None else np.isfinite(numbers)
    filled = int(np.count_nonzero(present))
    if 2 * filled < len(present) or not filled:
        kind = Kind.SPARSE
    elif numbers is not None:
        kind = _numeric_kind(name, numbers)
    else:
        kind = _text_kind(values[present])
    return Column(name, len(present), kind, numbers, None if filled == len(present) else ~present, series)


def _numeric_kind(name: str, values: Array) -> Kind:
    identifies = _IDENTIFIER.fullmatch(name)
    if not (identifies or _COUNTER.fullmatch(name.strip())) or not np.isfinite(values).all():
        return Kind.NUMBER
    if (values % 1 == 0).all():
        if (np.diff(values) == 1).all():
            return Kind.ROW_NUMBER
        if identifies and len(np.unique(values)) == len(values):
            return Kind.IDENTIFIER
    return Kind.NUMBER


def _text_kind(values: pd.Series) -> Kind:
    if values.dtype.kind in "mM" or looks_like_dates(as_text(values.iloc[:200])):
        return Kind.DATE
    distinct, rows = as_text(values).nunique(), len(values)
    if distinct <= max(2, min(_MOST_LEVELS, rows // 2), min(5, rows - 1)):
        return Kind.CATEGORY
    return Kind.IDENTIFIER if distinct == rows else Kind.TEXT


def find(columns: dict[str, Column], name: str) -> Column:
    """The column of that name or, failing that, the only one that differs in case or spacing."""
    if name in columns:
        return columns[name]
    wanted = name.casefold().split()
    close = [column for column in columns.values() if column.name.casefold().split() == wanted]
    if len(close) != 1:
        raise InputError(f"There is no column {quote(name)}. The columns are {names(columns, 15)}.")
    return close[0]


def require_numbers(columns: dict[str, Column]) -> None:
    if not any(c.numbers is not None and c.gap_count < c.rows for c in columns.values()):
        if not any(column.rows for column in columns.values()):
            raise InputError("The table is empty: it has no rows.")
        raise InputError(
            f"The table has no numeric column: found no numbers in {names(columns)}. Check its "
            "separator and its decimal mark."
        )


def guess_target(columns: dict[str, Column]) -> Column:
    """A column whose name says so, else a label after all the numbers, else the last measurement."""
    usable = [column for column in columns.values() if column.usable] or list(columns.values())
    # Beside an x, and with other measurements after it, y is a coordinate.
    placed = "x" in map(str.lower, columns) and len(usable) > 3
    for pattern in _LIKELY_TARGETS:
        for column in reversed(usable):
            coordinate = placed and column.name.lower() == "y" and column is not usable[-1]
            if pattern.fullmatch(column.name) and not coordinate:
                return column
    numeric = [column for column in usable if column.numbers is not None]
    if not numeric or (len(numeric) > 1 and usable[:-1] == numeric and len(usable[-1].levels()[1]) > 1):
        return usable[-1]
    return next((column for column in reversed(numeric) if _is_measurement(column)), numeric[-1])


def _is_measurement(column: Column) -> bool:
    values = column.series.dropna()
    return not (_UNLIKELY_TARGET.fullmatch(column.name) or is_constant(values.min(), values.max()))
