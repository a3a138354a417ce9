"""The columns of a frame, each with its role, its numbers and its gaps."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd

from ..arrays import EPS, Array, Indices, Mask
from ..errors import InputError
from ..options.groups import NO_DETECTION
from ..tables.dates import parse_dates
from ..wording import names, quote
from .marks import detect
from .roles import Role, are_labels, role_of
from .values import Numbers, Text, Values, as_text, is_numeral, label, values_of

_USABLE = (Role.AMOUNT, Role.LABEL, Role.DURATION)


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    rows: int
    role: Role
    numbers: Array | None  # NaN in every gap; None unless the column holds numbers
    gaps: Mask | None  # None if there are none
    gap_count: int
    marks: tuple[str, ...]  # the values that are read as gaps, as `missing` spells them
    detected: dict[str, int]  # the marks that were not given, and how many rows hold each
    values: Values = field(repr=False)

    @property
    def usable(self) -> bool:
        """Whether it is a feature by default."""
        return self.role in _USABLE

    @property
    def epsilon(self) -> float:
        """The relative precision of the stored numbers."""
        return self.values.epsilon if isinstance(self.values, Numbers) else EPS

    @property
    def is_as_stored(self) -> bool:
        """Whether the user's frame has its gaps as gaps, so that any program reads it alike."""
        return not self.marks and self.series is self.values.stored

    @property
    def is_plain_numbers(self) -> bool:
        dtype = self.values.stored.dtype
        return self.is_as_stored and isinstance(dtype, np.dtype) and dtype.kind in "fiu"

    @cached_property
    def series(self) -> pd.Series:
        """The column with nothing in its gaps."""
        stored = self.values.stored
        if self.gaps is None or stored.count() == self.rows - self.gap_count:
            return stored
        return stored.mask(self.gaps)

    @cached_property
    def dates(self) -> pd.Series | None:
        """The column as times in UTC, if it holds dates with a single reading."""
        if self.numbers is not None:
            return None
        if self.series.dtype.kind == "M":
            return pd.to_datetime(self.series, utc=True).dt.tz_localize(None)
        return parse_dates(as_text(self.series))

    def levels(self, rows: Indices | slice = slice(None)) -> tuple[Indices, list[str]]:
        """The column as codes into its sorted labels. A gap has the code −1."""
        codes, labels = self._all_levels
        if isinstance(rows, slice) and rows == slice(None):
            return codes, labels
        present = np.bincount(codes[rows] + 1, minlength=len(labels) + 1)[1:] > 0
        return np.append(np.cumsum(present) - 1, -1)[codes[rows]], list(compress(labels, present))

    @cached_property
    def _all_levels(self) -> tuple[Indices, list[str]]:
        values, is_plain = self.values, self.gaps is None and self.series.dtype.kind in "fiu"
        if is_plain and isinstance(values, Numbers) and values.is_indicator:
            return values.array.astype(np.int8), ["0", "1"]  # it is its own codes
        series = as_text(self.series) if self.series.dtype == object else self.series
        codes, found = pd.factorize(series, sort=True)
        return codes, [label(value) for value in found.tolist()]


@dataclass(slots=True, eq=False)
class _Draft:
    """A column while its gap marks are being found."""

    values: Values
    given: list[str] = field(default_factory=list)
    detects: bool = True
    detected: dict[str, int] = field(default_factory=dict)

    def mark(self, mark: str, count: int) -> None:
        if self.detects and mark not in self.given:
            self.detected[mark] = count
            self.values = self.values.without([mark])


def inspect(frame: pd.DataFrame, missing: Sequence[str] = ()) -> dict[str, Column]:
    """Every column of a frame, which is left as it is.

    An item of `missing` is a value that marks a gap, or `none` for no detection. Either applies
    to one column if it is written `Name=value`.
    """
    drafts = {name: _Draft(values_of(series)) for name, series in named_series(frame)}
    for item in [missing] if isinstance(missing, str) else missing:
        _give(drafts, str(item))
    _detect_words([draft for draft in drafts.values() if isinstance(draft.values, Text)])
    _detect_numbers(drafts)
    return {name: _column(name, draft.values, draft.given, draft.detected) for name, draft in drafts.items()}


def read_column(name: str, series: pd.Series, marks: Sequence[str] = ()) -> Column:
    """A column of new rows, with exactly these gap marks.

    Text that is all numerals has `numbers` and keeps its spelling in `levels`, since only the fit
    knows whether it holds amounts or labels.
    """
    values = values_of(series).without(marks)
    if isinstance(values, Text) and all(map(is_numeral, values.cells)):
        numbers = values.as_numbers().without(marks)
        numbers.stored = values.stored
        values = numbers
    return _column(name, values, marks, {})


def find(columns: dict[str, Column], name: str) -> Column:
    """The column of that name or, failing that, the only one that differs in case or spacing."""
    return columns[require_name(columns, name)]


def require_name(known: Collection[str], name: str) -> str:
    found = _match(known, name)
    if found is None:
        raise InputError(f"There is no column {quote(name)}. The columns are {names(known, 15)}.")
    return found


def _match(known: Collection[str], name: str) -> str | None:
    if name in known:
        return name
    wanted = name.casefold().split()
    close = [other for other in known if other.casefold().split() == wanted]
    return close[0] if len(close) == 1 else None


def named_series(frame: pd.DataFrame) -> list[tuple[str, pd.Series]]:
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"Expected a pandas DataFrame, such as table.frame, not {type(frame).__name__}.")
    labels = list(map(str, frame.columns.tolist()))
    if len(set(labels)) < len(labels):
        twice = dict.fromkeys(name for name in labels if labels.count(name) > 1)
        raise InputError(f"{names(twice)} names two columns. Rename one.")
    return [(name, series) for name, (_, series) in zip(labels, frame.items())]


def _give(drafts: dict[str, _Draft], item: str) -> None:
    chosen, value = _scope(drafts, item)
    for name in chosen:
        draft = drafts[name]
        if value == NO_DETECTION:
            draft.detects = False
        elif value and value not in draft.given:
            draft.given.append(value)


def stray_marks(known: Collection[str], missing: Sequence[str]) -> dict[str, str]:
    """The items of `missing` that are for a column which is not there, each with that name."""
    return {
        item: item.rpartition("=")[0] for item in missing if _scope(known, item)[0] is known and "=" in item
    }


def _scope(known: Collection[str], item: str) -> tuple[Collection[str], str]:
    """The columns that an item of `missing` is for, and its value. A name may hold `=` itself."""
    for place in reversed(range(len(item))):
        if item[place] == "=" and (name := _match(known, item[:place])) is not None:
            return [name], item[place + 1 :].strip()
    return known, item.strip()


def _detect_words(drafts: list[_Draft]) -> None:
    """Read numbers that are stored as text. The words for their gaps mark gaps in labels too."""
    used: dict[str, None] = {}
    for draft in drafts:
        used |= dict.fromkeys(_read_numerals(draft))
    for draft in drafts:
        for word in used:
            if isinstance(draft.values, Text) and word in draft.values.cells:
                draft.mark(word, draft.values.count(word))


def _read_numerals(draft: _Draft) -> list[str]:
    """Turn a column of numerals and gap words into numbers, and return those words.

    A word cannot be an amount, so it is a gap even where detection is off.
    """
    stored = draft.values
    assert isinstance(stored, Text)
    draft.values = text = stored.without([mark for mark in draft.given if not is_numeral(mark)])
    words = text.gap_words()
    if words is None:
        return []
    if text is stored and not words and _are_numbered_labels(text):
        return []
    draft.detected = {word: text.count(word) for word in words}
    draft.values = text.without(words).as_numbers()
    return words


def _are_numbered_labels(text: Text) -> bool:
    """With no word to force it, whole numbers that repeat were made text on purpose."""
    filled = int(np.count_nonzero(text.codes >= 0))
    return are_labels(len(text.cells), text.rows, filled) and all(map(str.isdigit, text.cells))


def _detect_numbers(drafts: dict[str, _Draft]) -> None:
    """Find marks from the outside in, as −9999 hides −999.

    The first round sees every column as it is stored, so that a choice for one column takes no
    evidence from the others.
    """
    pending = drafts
    while pending:
        numeric = {name: draft.values for name, draft in pending.items() if isinstance(draft.values, Numbers)}
        proven = detect(numeric)
        for name, draft in pending.items():
            if draft.given:
                draft.values = draft.values.without(draft.given)
            if name in proven and _is_new(proven[name].mark, draft.given):
                draft.mark(proven[name].mark, proven[name].count)
        pending = {name: drafts[name] for name in numeric if drafts[name].values is not numeric[name]}


def _is_new(mark: str, given: Sequence[str]) -> bool:
    return all(float(other) != float(mark) for other in given if is_numeral(other))


def _column(name: str, values: Values, given: Sequence[str], detected: dict[str, int]) -> Column:
    rows, gaps = values.rows, values.gaps
    gap_count = 0 if gaps is None else int(np.count_nonzero(gaps))
    numbers = values.array if isinstance(values, Numbers) else None
    role = role_of(name, values, rows, rows - gap_count)
    return Column(name, rows, role, numbers, gaps, gap_count, (*detected, *given), detected, values)
