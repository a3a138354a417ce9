"""CSV files that open correctly in a spreadsheet, where no text becomes a formula."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from ..answers.fits import Fit
from ..answers.new_rows import FilePredictions
from ..answers.study import Study
from ..arrays import Indices, row_blocks, stack
from ..prepare.design import Design
from ..prepare.sources import GAP, Source
from ..prepare.terms import compute
from ..prepare.values import as_text, label
from ..tables.naming import fresh_name
from ..text.predictions import remarks
from .encoding import needed_sources

_SIGNED = re.compile(r"[-+]\d[\d.,]*(?:[eE][-+]?\d+)?%?")
_ROWS_TO_MEASURE = 100
_STARTS_FORMULA = ("=", "+", "-", "@", "＝", "＋", "－", "＠", "'")


def guard(text: str) -> str:
    """An apostrophe keeps a cell text. One that starts with an apostrophe gets it too, to differ."""
    risky = text.lstrip().startswith(_STARTS_FORMULA) or text.startswith(("\t", "\r"))
    return f"'{text}" if risky else text


def csv_blocks(frames: Iterable[pd.DataFrame], numerals_stay: bool = False) -> Iterator[bytes]:
    """The parts of one table. UTF-8 with a byte-order mark, without which Excel misreads all but ASCII."""
    yield codecs.BOM_UTF8
    for place, frame in enumerate(frames):
        columns = [_cells(column, numerals_stay) for _, column in frame.items()]
        out, options = io.BytesIO(), pyarrow.csv.WriteOptions(include_header=place == 0)
        table = pa.table(columns, list(map(guard, frame.columns)))
        pyarrow.csv.write_csv(table, out, options)  # ten times as fast as pandas
        yield out.getvalue()


def to_csv(frame: pd.DataFrame, numerals_stay: bool = False) -> bytes:
    """With `numerals_stay`, text such as -5 gets no apostrophe."""
    return b"".join(csv_blocks([frame], numerals_stay))


def _cells(column: pd.Series, numerals_stay: bool) -> pa.Array:
    if column.dtype.kind in "fiu":
        return pa.array(column, from_pandas=True)
    codes, found = pd.factorize(column if column.dtype == "category" else as_text(column))
    texts = map(label, found.tolist())
    cells = [text if numerals_stay and _SIGNED.fullmatch(text) else guard(text) for text in texts]
    return pa.array(cells, pa.string()).take(pa.array(codes, mask=codes < 0))


def holdout_name(design: Design) -> str:
    return fresh_name("held_out", [source.name for source in design.values])


def _used_rows(design: Design) -> Indices:
    """The training and the held-out rows, in the table's order."""
    training = np.arange(design.rows)[design.training]
    return training if design.held is None else np.union1d(training, design.held)


def _sheet(design: Design, frame: pd.DataFrame, sources: list[Source], rows: Indices) -> pd.DataFrame:
    """The frame, and after it these sources and the mark of the held-out rows."""
    taken = list(frame.columns)
    columns = {fresh_name(s.name, taken) if taken else s.name: _as_written(design, s, rows) for s in sources}
    if design.held is not None:
        columns[holdout_name(design)] = np.isin(rows, design.held).astype(int)
    return pd.concat([frame, pd.DataFrame(columns)], axis=1)


def _as_written(design: Design, source: Source, rows: Indices) -> object:
    """With its gaps."""
    values = (design.unfilled or design.values)[source][rows]
    if source.levels:
        labels = pd.Categorical.from_codes(values, source.levels)
        return labels.remove_categories(GAP) if source.gap_level == GAP else labels
    whole = np.abs(values).max() < 2**53 and (values % 1 == 0).all()
    return values.astype(np.int64) if whole else values


def cleaned(study: Study, fit: Fit) -> pd.DataFrame:
    """The columns and rows that the fit used. Dates are elapsed days; nothing is clipped or filled yet."""
    design = study.design
    sources = [*needed_sources(fit.preprocessing), design.target.source]
    return _sheet(design, pd.DataFrame(), sources, _used_rows(design))


def scaled(study: Study, fit: Fit, rows: Indices | None = None) -> pd.DataFrame:
    """In some rows, or in all that the fit used."""
    design, terms = study.design, fit.preprocessing.terms
    rows = _used_rows(design) if rows is None else rows
    z = fit.preprocessing.fitted.transform(stack(compute(terms, design.values, rows)))
    return _sheet(
        design, pd.DataFrame(z, columns=[term.name for term in terms]), [design.target.source], rows
    )


def scaled_blocks(study: Study, fit: Fit) -> Iterator[pd.DataFrame]:
    """A column of 400 labels becomes 400 columns, so the whole may not fit in memory."""
    rows = _used_rows(study.design)
    return (scaled(study, fit, rows[block]) for block in row_blocks(len(rows), len(fit.preprocessing.terms)))


def scaled_megabytes(study: Study, fit: Fit) -> float:
    """As its first rows suggest."""
    rows = _used_rows(study.design)
    first = scaled(study, fit, rows[:_ROWS_TO_MEASURE])
    return len(to_csv(first)) / len(first) * len(rows) / 2**20


def with_predictions(found: FilePredictions) -> pd.DataFrame:
    """Each row's prediction and what must be said of it, and then its own cells."""
    predictions, taken = found.predictions, list(found.cells.columns)
    predictor = predictions.predictor
    what = "probability of" if predictor.gives_probability else "predicted"
    columns = {f"{what} {predictor.target}": predictions.values, "note": remarks(predictions)}
    return pd.concat(
        [pd.DataFrame({fresh_name(n, taken): c for n, c in columns.items()}), found.cells], axis=1
    )
