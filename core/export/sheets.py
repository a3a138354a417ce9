"""CSV files that open correctly in a spreadsheet, where no text becomes a formula."""

import codecs
import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from ..arrays import stack
from ..data.terms import Source
from ..result import Result
from ..tables.naming import tidy_names
from ..tables.roles import as_text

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


def sources(result: Result) -> list[Source]:
    return list(dict.fromkeys(term.source for term in result.view.terms))


def fresh_name(name: str, taken: list[str]) -> str:
    return tidy_names([*taken, name], [])[-1]


def holdout_name(result: Result) -> str:
    return fresh_name("held_out", [source.name for source in result.view.design.values])


def _marked(result: Result, columns: dict[str, object]) -> pd.DataFrame:
    """The training and the held-out rows, in the table's order."""
    design = result.view.design
    frame, used = pd.DataFrame(columns), np.zeros(design.rows, bool)
    used[design.training] = True
    if design.held is not None:
        frame[holdout_name(result)] = (~used).astype(int)
        used[design.held] = True
    return frame[used]


def _as_written(result: Result, source: Source) -> object:
    values = result.view.design.values[source]
    if source.levels:
        return pd.Categorical.from_codes(values, source.levels)
    whole = np.abs(values).max() < 2**53 and (values % 1 == 0).all()
    return values.astype(np.int64) if whole else values


def cleaned(result: Result) -> pd.DataFrame:
    """The columns and rows that the fit used. Dates are elapsed days; nothing is clipped yet."""
    used = [*sources(result), result.view.design.target.source]
    return _marked(result, {source.name: _as_written(result, source) for source in used})


def scaled(result: Result) -> pd.DataFrame:
    view, target = result.view, result.view.design.target.source
    x = stack([term.compute(view.design.values[term.source]) for term in view.terms])
    columns: dict[str, object] = dict(zip((term.name for term in view.terms), view.scaling.transform(x).T))
    return _marked(result, columns | {fresh_name(target.name, list(columns)): _as_written(result, target)})


def with_predictions(result: Result, frame: pd.DataFrame) -> pd.DataFrame:
    name = fresh_name(f"predicted {result.view.design.target.name}", list(frame.columns))
    return pd.concat([pd.DataFrame({name: result.predict(frame)}, frame.index), frame], axis=1)
