"""What is predicted for new rows, typed or in a file, and what must be said of each?"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
import pandas as pd

from .. import limits
from ..arrays import Mask
from ..options.groups import ReaderOptions
from ..options.parsers import typed_amount
from ..prepare.cells import GAP, OTHER, as_labels, as_numbers, find_levels, without_marks
from ..prepare.columns import require_name
from ..prepare.values import as_text
from ..tables.facts import Fact, Kind
from ..tables.words import GAP as GAP_WORD
from ..tables.words import is_gap_word
from ..tables.written import Written, read_written
from .predictions import Field, Predictor, Value


class Trouble(Enum):
    UNREAD = auto()  # the cell holds no number, or no date
    GAP = auto()
    UNSEEN = auto()  # a label that no fitted row has
    CLIPPED = auto()
    BEYOND = auto()  # what was fitted


class Flag(NamedTuple):
    trouble: Trouble
    field: Field
    rows: Mask


@dataclass(frozen=True, eq=False)
class Predictions:
    predictor: Predictor
    values: pd.Series  # with a gap for each row that has none
    flags: list[Flag]


class _Cells(NamedTuple):
    """A column of new rows, read as its field needs it."""

    values: pd.Series  # numbers, dates or text
    unread: Mask


def of_typed_row(predictor: Predictor, row: Mapping[str, Value]) -> Predictions:
    def read(field: Field) -> _Cells:
        value = row[field.name]
        if field.source.levels or not isinstance(value, str):
            return _Cells(pd.Series([value]), np.zeros(1, bool))
        with suppress(ValueError):
            return _Cells(pd.Series([typed_amount(value)]), np.zeros(1, bool))
        return _Cells(pd.Series([np.nan]), np.array([not is_gap_word(value.strip())]))

    return _predict(predictor, {field: read(field) for field in predictor.fields})


class FilePredictions(NamedTuple):
    predictions: Predictions
    cells: pd.DataFrame  # as they were written
    facts: list[Fact]


def of_file(
    predictor: Predictor, content: bytes, decimal: str | None = None, dates: str | None = None
) -> FilePredictions:
    """The file is judged on its own. `decimal` and `dates` answer the questions that it may raise."""
    written = _open(content, decimal, [field.name for field in predictor.fields])
    fields = [*predictor.fields, *(field for field in predictor.spare if field.name in written.cells)]
    predictions = _predict(predictor, {field: _read(field, written, dates) for field in fields})
    facts = [fact for fact in written.facts if fact.kind is not Kind.STRAYS]  # the flags tell of those
    return FilePredictions(predictions, written.cells.reset_index(drop=True), facts)


def _open(content: bytes, decimal: str | None, names: list[str]) -> Written:
    written = read_written(content, ReaderOptions(decimal=decimal))
    if len(names) > 1 or names[0] in written.cells:
        return written
    # In a file of one column, a comma is part of a number.
    unsplit = read_written(content, ReaderOptions(decimal=decimal, separator="semicolon"))
    return unsplit if names[0] in unsplit.cells else written


def _read(field: Field, written: Written, order: str | None) -> _Cells:
    source, name = field.source, require_name(written.cells.columns, field.name)
    cells = written.cells[name]
    kinds = "M" if source.origin is not None else "fiu"
    if cells.dtype.kind in kinds or (source.levels and not (field.holds_numbers and cells.dtype == "str")):
        return _Cells(cells, np.zeros(len(cells), bool))
    text = without_marks(as_text(cells), field.marks).astype("str")
    text = text.mask(text.str.fullmatch(GAP_WORD.pattern, case=False))
    if source.origin is None:
        values = written.numbers(name, text)
    else:
        values = written.dates(name, text, source.day_first, order)
    return _Cells(values, (values.isna() & text.notna()).to_numpy())


def _predict(predictor: Predictor, columns: dict[Field, _Cells]) -> Predictions:
    flags, clean = list[Flag](), {}
    for field, cells in columns.items():
        clean[field.name], troubles = (_labels if field.source.levels else _amounts)(field, cells)
        if field in predictor.fields:
            flags += [Flag(trouble, field, rows) for trouble, rows in troubles.items()]
    frame = pd.DataFrame(clean).reindex(columns=[f.name for f in (*predictor.fields, *predictor.spare)])
    withheld = np.zeros(len(frame), bool)
    for rows in _hopeless(predictor, flags):
        withheld |= rows
    frame = frame[~withheld]
    of_a_figure = (Trouble.CLIPPED, Trouble.BEYOND)
    flags = [f._replace(rows=f.rows & ~withheld) if f.trouble in of_a_figure else f for f in flags]
    for field in predictor.spare:  # a label that it cannot take must not cost the row
        if field.source.levels:
            frame[field.name] = frame[field.name].where(frame[field.name].isin(field.labels))
    with np.errstate(all="ignore"):
        values = pd.Series(predictor.predict(frame) if len(frame) else [], frame.index)
    values = values.astype("Int64") if values.dtype.kind in "iu" else values
    return Predictions(predictor, values.reindex(range(len(withheld))), [f for f in flags if f.rows.any()])


def _hopeless(predictor: Predictor, flags: list[Flag]) -> Iterator[Mask]:
    """Rows for which any figure would be made up."""
    for trouble, field, rows in flags:
        is_handled = {
            Trouble.UNREAD: False,
            Trouble.GAP: predictor.fills,
            Trouble.UNSEEN: predictor.takes_any_label or OTHER in field.source.levels,
        }
        if not is_handled.get(trouble, True):
            yield rows


def _labels(field: Field, cells: _Cells) -> tuple[pd.Series, dict[Trouble, Mask]]:
    """Each spelt as the table spells it."""
    codes, found = as_labels(cells.values, field.marks)
    labels = [
        known or (None if label == GAP or is_gap_word(label) else label)
        for label, known in zip(found, find_levels(found, list(field.labels)))
    ]
    column = pd.Series(labels, dtype="str").take(codes).reset_index(drop=True)
    gaps = column.isna().to_numpy()
    unseen = ~gaps & ~column.isin(field.fitted).to_numpy()
    gaps = gaps & ~cells.unread & (GAP not in field.fitted)  # a level of its own is a label like any other
    return column, {Trouble.UNREAD: cells.unread, Trouble.GAP: gaps, Trouble.UNSEEN: unseen}


def _amounts(field: Field, cells: _Cells) -> tuple[pd.Series, dict[Trouble, Mask]]:
    source = field.source
    if source.origin is None:
        x = as_numbers(cells.values, field.marks)
        column = pd.Series(x)
    else:
        column = pd.to_datetime(cells.values, utc=True).dt.tz_localize(None).reset_index(drop=True)
        x = source.days(column)
    unread = cells.unread | (np.abs(x) > limits.LARGEST)
    x = np.where(unread, np.nan, x)
    clipped = np.clip(x, *source.fences or (None, None))
    slack = max(source.epsilon, 1e-14) * max(abs(field.low), abs(field.high))  # an end may have been rounded
    return column, {
        Trouble.UNREAD: unread,
        Trouble.GAP: np.isnan(x) & ~unread,
        Trouble.CLIPPED: np.abs(clipped - x) > 0,
        Trouble.BEYOND: (clipped < field.low - slack) | (clipped > field.high + slack),
    }
