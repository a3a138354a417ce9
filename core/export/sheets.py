"""CSV files that open correctly in a spreadsheet, where no text becomes a formula."""

import codecs
import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from ..answers.fits import Fit
from ..answers.predictions import Predictor
from ..answers.study import Study
from ..arrays import stack
from ..prepare.design import Design
from ..prepare.sources import GAP, Source
from ..prepare.terms import compute, sources_of
from ..prepare.values import as_text
from ..tables.naming import tidy_names
from .encoding import plain_terms

_STARTS_FORMULA = ("=", "+", "-", "@", "＝", "＋", "－", "＠", "'")


def guard(text: str) -> str:
    """An apostrophe keeps a cell text. One that starts with an apostrophe gets it too, to differ."""
    risky = text.lstrip().startswith(_STARTS_FORMULA) or text.startswith(("\t", "\r"))
    return f"'{text}" if risky else text


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with a byte-order mark, without which Excel misreads all but ASCII."""
    table = pa.table([_cells(column) for _, column in frame.items()], list(map(guard, frame.columns)))
    out = io.BytesIO()
    out.write(codecs.BOM_UTF8)
    pyarrow.csv.write_csv(table, out)  # ten times as fast as pandas
    return out.getvalue()


def _cells(column: pd.Series) -> pa.Array:
    if column.dtype.kind in "fiu":
        return pa.array(column, from_pandas=True)
    codes, found = pd.factorize(as_text(column))
    return pa.array([guard(text) for text in found], pa.string()).take(pa.array(codes, mask=codes < 0))


def fresh_name(name: str, taken: list[str]) -> str:
    return tidy_names([*taken, name])[-1]


def holdout_name(design: Design) -> str:
    return fresh_name("held_out", [source.name for source in design.values])


def _used_rows(design: Design, columns: dict[str, object]) -> pd.DataFrame:
    """The training and the held-out rows, in the table's order."""
    frame, used = pd.DataFrame(columns), np.zeros(design.rows, bool)
    used[design.training] = True
    if design.held is not None:
        frame[holdout_name(design)] = (~used).astype(int)
        used[design.held] = True
    return frame[used]


def _as_written(design: Design, source: Source) -> object:
    """With its gaps."""
    values = (design.unfilled or design.values)[source]
    if source.levels:
        labels = pd.Categorical.from_codes(values, source.levels)
        return labels.remove_categories(GAP) if source.gap_level == GAP else labels
    whole = np.abs(values).max() < 2**53 and (values % 1 == 0).all()
    return values.astype(np.int64) if whole else values


def cleaned(study: Study, fit: Fit) -> pd.DataFrame:
    """The columns and rows that the fit used. Dates are elapsed days; nothing is clipped or filled yet."""
    design = study.design
    sources = sources_of([*plain_terms(fit.preprocessing), design.target])
    return _used_rows(design, {source.name: _as_written(design, source) for source in sources})


def scaled(study: Study, fit: Fit) -> pd.DataFrame:
    design, terms = study.design, fit.preprocessing.terms
    z = fit.preprocessing.fitted.transform(stack(compute(terms, design.values, slice(None))))
    columns: dict[str, object] = dict(zip((term.name for term in terms), z.T))
    target = design.target.source
    columns[fresh_name(target.name, list(columns))] = _as_written(design, target)
    return _used_rows(design, columns)


def with_predictions(predictor: Predictor, frame: pd.DataFrame) -> pd.DataFrame:
    what = "probability of" if predictor.gives_probability else "predicted"
    name = fresh_name(f"{what} {predictor.target}", list(frame.columns))
    return pd.concat([pd.DataFrame({name: predictor.predict(frame)}, frame.index), frame], axis=1)
