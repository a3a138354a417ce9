"""A column of any pandas type as numbers or as text, with its gaps."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import EPS, Array, Indices, Mask
from ..tables.numbers import is_gap

_NUMBERS_AS_OBJECTS = ("decimal", "integer", "floating", "mixed-integer-float")
_NUMERAL = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)
# A leading zero, or more digits than a float holds, would be lost in a number.
_DIGITS_AS_CODE = re.compile(r"0\d+|\d{17,}", re.ASCII)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d.*", re.ASCII)


@dataclass(eq=False)
class Numbers:
    stored: pd.Series  # as the frame has it, with its gap marks
    array: Array  # NaN in every gap
    gaps: Mask | None
    low: float  # NaN if there are only gaps
    high: float
    epsilon: float

    @property
    def rows(self) -> int:
        return len(self.array)

    @cached_property
    def is_two_valued(self) -> bool:
        # The first rows settle it for nearly every column of amounts.
        for part in (self.array[:20], self.array):
            if ((self.low < part) & (part < self.high)).any():
                return False
        return self.low < self.high

    @property
    def is_indicator(self) -> bool:
        """Whether it holds 0 and 1 and nothing else, apart from gaps."""
        return (self.low, self.high) == (0, 1) and self.is_two_valued

    def matches(self, value: float) -> Mask:
        """The rows that hold this value, as the column's type stores it: float32 has no −99.99."""
        if self.epsilon > EPS:
            with np.errstate(over="ignore"):
                value = float(np.float32(value))
        return np.asarray(self.array == value)

    def without(self, marks: Sequence[str]) -> Numbers:
        hits = [self.matches(float(mark)) for mark in marks if is_numeral(mark)]
        if not any(hit.any() for hit in hits):
            return self
        array = np.where(np.logical_or.reduce(hits), np.nan, self.array)
        return _numbers(self.stored, array, self.epsilon)


@dataclass(slots=True, eq=False)
class Text:
    stored: pd.Series
    codes: Indices  # places in `cells`, or −1 in a gap
    cells: list[str]  # the distinct values, without spaces around them

    @property
    def rows(self) -> int:
        return len(self.codes)

    @property
    def gaps(self) -> Mask | None:
        return _if_any(self.codes < 0)

    def count(self, mark: str) -> int:
        places = [place for place, cell in enumerate(self.cells) if cell == mark]
        return int(np.isin(self.codes, places).sum())

    def without(self, marks: Sequence[str]) -> Text:
        unwanted = {mark for mark in marks if mark in self.cells}
        if not unwanted:
            return self
        kept = np.array([cell not in unwanted for cell in self.cells])
        places = np.where(kept, np.cumsum(kept) - 1, -1)
        cells = [cell for cell in self.cells if cell not in unwanted]
        return Text(self.stored, np.append(places, -1)[self.codes], cells)

    def gap_words(self) -> list[str] | None:
        """Words such as `?` and `NA`, if all the other cells are numbers. None if it is text."""
        if isinstance(self.stored.dtype, pd.CategoricalDtype):
            return None
        words = []
        for cell in self.cells:
            if is_numeral(cell) and not _DIGITS_AS_CODE.fullmatch(cell):
                continue
            if not is_gap(cell):
                return None
            words.append(cell)
        return words if len(words) < len(self.cells) else None

    def as_numbers(self) -> Numbers:
        """The same column as numbers. Every cell must be a numeral."""
        array = np.array([*map(float, self.cells), np.nan])[self.codes]
        return _numbers(pd.Series(array, self.stored.index, name=self.stored.name), array, EPS)


@dataclass(slots=True, eq=False)
class Times:
    stored: pd.Series

    @property
    def rows(self) -> int:
        return len(self.stored)

    @property
    def gaps(self) -> Mask | None:
        return _if_any(self.stored.isna().to_numpy())

    def without(self, marks: Sequence[str]) -> Times:
        written = [mark for mark in marks if _ISO_DATE.fullmatch(mark)]
        if not written:
            return self
        times = pd.to_datetime(written, format="ISO8601", errors="coerce", utc=True)
        return replace(self, stored=self.stored.mask(pd.to_datetime(self.stored, utc=True).isin(times)))


Values = Numbers | Text | Times


def is_numeral(text: str) -> bool:
    return _NUMERAL.fullmatch(text) is not None


def as_text(values: pd.Series) -> pd.Series:
    """Any column as text, with its gaps kept. pandas alone fails on bytes that are not UTF-8."""
    plain = values.map(str, na_action="ignore") if values.dtype == object else values
    return plain.astype(pd.StringDtype(na_value=np.nan))


def label(value: Any) -> str:
    whole = isinstance(value, float | np.floating) and float(value).is_integer()
    return str(int(value) if whole else value)


def values_of(series: pd.Series) -> Values:
    dtype = series.dtype
    if dtype.kind in "OS":
        series = _unboxed(series)
        dtype = series.dtype
    if dtype.kind in "fiu":
        return _numbers(series, _floats(series, dtype), _epsilon(dtype))
    if dtype.kind == "m":
        return _numbers(series, series.dt.total_seconds().to_numpy(np.float64, na_value=np.nan), EPS)
    if dtype.kind == "M":
        return Times(series)
    return _text(series)


def _unboxed(series: pd.Series) -> pd.Series:
    """Python objects, such as decimals, in the type that they stand for."""
    if isinstance(series.dtype, pd.StringDtype):
        return series
    held = pd.api.types.infer_dtype(series)
    if held == "bytes":
        return series.astype(object)
    if held not in _NUMBERS_AS_OBJECTS:
        return series.infer_objects()
    try:
        return series.astype("Float64").astype(np.float64)
    except OverflowError:  # whole numbers of hundreds of digits
        return series


def _floats(series: pd.Series, dtype: Any) -> Array:
    if isinstance(dtype, np.dtype):
        return np.asarray(series.values, np.float64)
    return np.asarray(series.to_numpy(np.float64, na_value=np.nan))


def _epsilon(dtype: Any) -> float:
    dtype = getattr(dtype, "subtype", dtype)  # of a sparse column
    if dtype.kind == "f" and dtype.itemsize < 8:
        return float(np.finfo(f"f{dtype.itemsize}").eps)
    return EPS


def _numbers(stored: pd.Series, array: Array, epsilon: float) -> Numbers:
    if not len(array):
        return Numbers(stored, array, None, math.nan, math.nan, epsilon)
    # A NaN or an infinity shows in the extremes, so a clean column needs no other pass.
    low, high = float(np.minimum.reduce(array)), float(np.maximum.reduce(array))
    if math.isfinite(low) and math.isfinite(high):
        return Numbers(stored, array, None, low, high, epsilon)
    infinite = np.isinf(array)
    if infinite.any():
        array = np.where(infinite, np.nan, array)
    low, high = float(np.fmin.reduce(array)), float(np.fmax.reduce(array))
    return Numbers(stored, array, np.isnan(array), low, high, epsilon)


def _text(series: pd.Series) -> Text:
    try:
        codes, found = pd.factorize(as_text(series) if series.dtype == object else series)
    except TypeError, NotImplementedError:  # Arrow's lists and structs
        series = pd.Series(series.tolist(), series.index, object, series.name)
        codes, found = pd.factorize(as_text(series))
    cells = found.tolist()
    if not isinstance(found.dtype, pd.StringDtype):
        cells = map(label, cells)
    return Text(series, codes, list(map(str.strip, cells))).without([""])


def _if_any(mask: Mask) -> Mask | None:
    return mask if mask.any() else None
