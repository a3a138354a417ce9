"""Reading a table as people really save it: from bytes to text, to rows of data, to typed columns."""

from dataclasses import dataclass

import pandas as pd

from .. import limits
from ..errors import InputError
from ..options.groups import ReaderOptions
from .body import read_body
from .columns import type_columns
from .decimals import Evidence, first_evidence
from .delimited import Text, open_text
from .facts import Fact, Kind
from .files import Content, File, decode, load
from .layout import Layout, find_layout
from .rows import data_rows
from .strings import arrow_strings
from .totals import drop_totals


@dataclass(frozen=True, eq=False)
class Reading:
    frame: pd.DataFrame
    facts: list[Fact]
    choices: dict[str, str]  # by the option that overrides each
    sheets: list[str]


@arrow_strings()
def read(file: File, options: ReaderOptions) -> Reading:
    """The table in a file, which is judged by its content and not by its name.

    If rows of data are lost, `frame.attrs["rows_unread"]` is [how many, the frame's length].
    """
    facts: list[Fact] = []
    content = load(file, facts)
    if content.is_parquet:
        from .parquet import read_parquet  # its library takes long to load

        cells = read_parquet(content.data[:], facts)
        frame, _ = type_columns(cells, Evidence(options.decimal), options.missing, facts)
        return Reading(_finished(frame, facts), facts, {}, [])
    if content.is_workbook:
        from .workbook import read_sheet  # its library takes long to load

        sheet = read_sheet(content.data[:], options.sheet, facts)
        frame, choices = _read_text(open_text(Content(sheet.csv), "comma"), options, facts)
        sheet.check_calculated(frame.index)
        return Reading(_finished(frame, facts), facts, {"sheet": sheet.name} | choices, sheet.sheets)
    content, encoding = decode(content, options.encoding)
    text = open_text(content, options.separator)
    del content  # pandas can use the memory, if it reads from the path
    facts.append(Fact(Kind.TEXT, found=[encoding, text.name]))
    frame, choices = _read_text(text, options, facts)
    choices = {"encoding": encoding, "separator": text.name} | choices
    return Reading(_finished(frame, facts), facts, choices, [])


def as_text(file: File, sheet: str | None) -> tuple[bytes, bool]:
    """The text that `read` finds the table in, and whether that is a workbook's sheet as CSV."""
    content = load(file, [])
    if content.is_workbook:
        from .workbook import read_sheet

        return read_sheet(content.data[:], sheet, []).csv, True
    if not content.is_text:
        raise InputError("A Parquet file holds no text to share. Save the table as CSV.")
    return content.data[:], False


def _read_text(text: Text, options: ReaderOptions, facts: list[Fact]) -> tuple[pd.DataFrame, dict[str, str]]:
    layout = find_layout(text, options, facts)
    evidence = first_evidence(options.decimal, text.name, [layout.columns[j] for j in layout.numeric])
    frame, decimal = _read_rows(text, layout, evidence, options.missing, facts)
    if decimal == "comma":
        facts.append(Fact(Kind.DECIMAL_COMMA))
    return frame, {"header_row": str(layout.header_row), "decimal": decimal}


def _read_rows(
    text: Text, layout: Layout, evidence: Evidence, missing: tuple[str, ...], facts: list[Fact]
) -> tuple[pd.DataFrame, str]:
    """The typed rows of data, and their decimal mark."""
    found: list[Fact] = []
    body = read_body(text, layout, evidence)
    cells = data_rows(body, layout, found)
    frame, proven = type_columns(cells, evidence, missing, found, lambda: body.all_gap_marks(cells.index))
    if (evidence.mark, proven.mark) == ("point", "comma"):  # only later rows showed it
        return _read_rows(text, layout, proven, missing, facts)
    facts.extend(found)
    return drop_totals(frame, cells.select_dtypes("str"), facts), evidence.mark


def _finished(frame: pd.DataFrame, facts: list[Fact]) -> pd.DataFrame:
    if frame.empty:
        raise InputError("The file has no rows of data, only a header or a title.")
    limits.check_shape(*frame.shape)
    unfilled = frame.columns[frame.iloc[:1].isna().to_numpy()[0]]
    if empty := [name for name in unfilled if not frame[name].count()]:
        facts.extend(Fact(Kind.EMPTY_COLUMN, name) for name in empty)
        frame = frame.drop(columns=empty)
    frame = frame.reset_index(drop=True)
    if lost := sum(len(fact.rows) for fact in facts if fact.kind is Kind.OVERLONG):
        frame.attrs["rows_unread"] = [lost, len(frame)]
    return frame
