"""A check-up of the columns: the shape of each, and what the table suggests but cannot prove."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array, Mask, is_constant
from ..options.groups import NO_DETECTION
from .columns import Column
from .flags import (
    AddMissing,
    DetectedMark,
    Flag,
    LeaveOut,
    LikelyIdentifier,
    SuspiciousValue,
    SuspiciousZeros,
)
from .leaks import find_leaks
from .marks import candidates, same_rows
from .roles import Role, are_years, whole_numbers
from .values import Numbers, Text, is_numeral

BINS = 16
COMMONEST = 5
_SAMPLE = 20_000  # rows that are enough to judge a column's shape

_FEWEST_ZEROS = 3
_MEASURED = 15  # with fewer different values a column counts things, and 0 is a count
_LOW_END = 0.0005  # the quantile that stands for the smallest value, which sinks as a table grows
_HOLLOW = 0.1  # the share of the median below which such a column has nothing but zeros
_ABSENT = 7  # values that an even spread would have put there; fewer can be absent by chance
_SMALL_COUNT = 2  # among whole numbers that come down to this, 0 is merely the next

_FEWEST_ROWS = 20  # x = 1, 2, 3 is usual in a shorter table
_LONG_NUMBER = 1e6  # measurements of seven digits and more seldom all have the same length
_CODE_NAME = re.compile(r"(?i:(.*[ _.-])?(id|key|code|no\.?|nr\.?))|.*[a-z](Id|ID|Key|Code|No)")
_AXIS_NAME = re.compile(
    r"[txn]\d?|.*(time|date|year|month|week|day|hour|minute|second|step|epoch|period|age|rank).*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class ColumnReport:
    name: str
    role: Role
    rows: int
    gap_count: int
    # Shares of the filled rows: in equal bins from `low` to `high`, or of the `labels`.
    histogram: tuple[float, ...] = ()
    labels: tuple[str, ...] = ()  # the commonest
    distinct: int | None = None  # of text
    low: float | None = None
    high: float | None = None
    spread: float | None = None  # the standard deviation
    skew: float | None = None
    flags: tuple[Flag, ...] = ()


def check_up(columns: dict[str, Column], target: Column) -> list[ColumnReport]:
    features = [column for column in columns.values() if column.usable and column.name != target.name]
    leaks = find_leaks(features, target)
    reports = []
    for column in columns.values():
        flags: list[Flag] = list(_detected_marks(column))
        if column.role == Role.AMOUNT:
            flags += _possible_marks(column, columns.values())
        if column in features and _may_identify(column):
            flags.append(LikelyIdentifier(LeaveOut(column.name)))
        if column.name in leaks:
            flags.append(leaks[column.name])
        reports.append(replace(_describe(column), flags=tuple(flags)))
    return reports


def _describe(column: Column) -> ColumnReport:
    report = ColumnReport(column.name, column.role, column.rows, column.gap_count)
    values = column.values
    if column.gap_count == column.rows:
        return report
    if isinstance(values, Numbers):
        return _with_shape(report, _present(values), values.low, values.high)
    if isinstance(values, Text):
        return _with_labels(report, values)
    assert column.dates is not None
    times = column.dates.dropna().to_numpy().astype(np.int64).astype(np.float64)
    return replace(report, histogram=_with_shape(report, times, times.min(), times.max()).histogram)


def _present(numbers: Numbers) -> Array:
    return numbers.array if numbers.gaps is None else numbers.array[~numbers.gaps]


def _with_shape(report: ColumnReport, values: Array, low: float, high: float) -> ColumnReport:
    if is_constant(low, high):
        return replace(report, histogram=(1.0,), low=low, high=high, spread=0.0)
    # From 0 to 1, so that no power overflows or vanishes.
    size = max(abs(low), abs(high))
    width = high / size - low / size
    unit = (values / size - low / size) / width
    counts = np.bincount(np.minimum((unit * BINS).astype(np.intp), BINS - 1), minlength=BINS)
    unit -= unit.mean()
    squares = unit * unit
    deviation = float(np.sqrt(squares.mean()))
    return replace(
        report,
        histogram=tuple((counts / len(values)).tolist()),
        low=low,
        high=high,
        spread=deviation * width * size,
        skew=float((squares * unit).mean()) / deviation**3,
    )


def _with_labels(report: ColumnReport, text: Text) -> ColumnReport:
    if report.role != Role.LABEL:
        return replace(report, distinct=len(text.cells))
    counts = np.bincount(text.codes[text.codes >= 0])
    commonest = np.argsort(-counts, kind="stable")[:COMMONEST]
    return replace(
        report,
        histogram=tuple((counts[commonest] / counts.sum()).tolist()),
        labels=tuple(text.cells[code] for code in commonest),
        distinct=len(text.cells),
    )


def _missing(column: Column, value: str) -> AddMissing:
    return AddMissing(f"{column.name}={value}")


def _detected_marks(column: Column) -> Iterator[DetectedMark]:
    for mark, count in column.detected.items():
        # A word among amounts can only be a gap, so there is nothing to undo.
        if column.numbers is None or is_numeral(mark):
            yield DetectedMark(mark, count, _missing(column, NO_DETECTION))


def _possible_marks(column: Column, table: Iterable[Column]) -> Iterator[Flag]:
    numbers = column.values
    assert isinstance(numbers, Numbers)
    for candidate in candidates(numbers):
        if candidate.suspicious:
            yield SuspiciousValue(candidate.mark, candidate.count, _missing(column, candidate.mark))
    if numbers.low != 0:
        return
    zeros = numbers.array == 0
    count = int(zeros.sum())
    if count < _FEWEST_ZEROS or 2 * count >= column.rows - column.gap_count:
        return
    if _is_hollow(numbers) and not any(_means_none(zeros, other) for other in table):
        yield SuspiciousZeros(count, numbers.without(["0"]).low, _missing(column, "0"))


def _is_hollow(numbers: Numbers) -> bool:
    """Whether measurements stop well short of zero, as blood pressures do and rainfall does not."""
    sample = numbers.array[:: len(numbers.array) // _SAMPLE + 1]
    sample = sample[sample > 0]
    distinct = np.unique(sample)
    if len(distinct) < _MEASURED:
        return False
    if distinct[0] <= _SMALL_COUNT * np.diff(distinct).min():
        return False
    low_end, median = np.quantile(sample, [_LOW_END, 0.5], method="lower")
    hollow = low_end / median
    return bool(hollow >= _HOLLOW and hollow * len(sample) / 2 >= _ABSENT)


def _means_none(zeros: Mask, other: Column) -> bool:
    """Whether a label or an honest zero singles out the same rows: no garage area without cars."""
    step = len(zeros) // _SAMPLE + 1
    zeros, values = zeros[::step], other.values
    if not zeros.any():
        return False
    if isinstance(values, Text):
        codes = values.codes[::step]
        return same_rows(zeros, codes == np.median(codes[zeros]))
    if not isinstance(values, Numbers) or values.low != 0:
        return False
    return same_rows(zeros, values.array[::step] == 0) and not _is_hollow(values)


def _may_identify(column: Column) -> bool:
    numbers = column.values
    if column.role != Role.AMOUNT or not isinstance(numbers, Numbers):
        return False
    low, high = numbers.low, numbers.high
    if not (low >= 0 and low.is_integer() and high > low + 1) or (whole := whole_numbers(numbers)) is None:
        return False
    if _CODE_NAME.fullmatch(column.name):
        return True
    if len(whole) < _FEWEST_ROWS or are_years(low, high) or _AXIS_NAME.fullmatch(column.name):
        return False
    consecutive = high - low < len(whole)
    one_length = low >= _LONG_NUMBER and len(str(int(low))) == len(str(int(high)))
    return (consecutive or one_length) and bool(np.diff(np.sort(whole)).all())
