"""A file's cells as they were written, for a caller that knows what each column must hold."""

from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from ..errors import AmbiguityError, InputError
from ..options.groups import ReaderOptions
from ..wording import quote
from .amounts import sort_cells
from .body import read_words
from .columns import read_amounts
from .dates import dates_in_order, from_serial, read_dates, read_durations
from .decimals import Evidence, first_evidence, proven_mark
from .delimited import Text, open_text
from .facts import Fact, Kind
from .files import Content, File, decode, load
from .layout import find_layout
from .rows import data_rows
from .words import DATE_NAME

_ORDERS = {"with the day first": True, "with the month first": False}


@dataclass(frozen=True, eq=False)
class Written:
    cells: pd.DataFrame  # text, but for a Parquet file's typed columns; the rows have the file's numbers
    evidence: Evidence
    numeric: list[str]  # the columns that look so
    facts: list[Fact]  # reading a column adds to them

    def numbers(self, name: str, cells: pd.Series) -> pd.Series:
        """With NaN where there is none. A duration is its seconds."""
        if (seconds := read_durations(cells)) is not None:
            self.facts.append(Fact(Kind.DURATIONS, name))
            return seconds
        return read_amounts(name, sort_cells(cells), self._proven, self.facts)

    @cached_property
    def _proven(self) -> Evidence:
        """With the decimal marks that later rows show."""
        numeric = (self.cells[name] for name in self.numeric if self.cells[name].dtype == "str")
        marks = filter(None, (proven_mark(sort_cells(cells)) for cells in numeric))
        return replace(self.evidence, proven=self.evidence.proven.union(marks))

    def dates(self, name: str, cells: pd.Series, day_first: bool | None, order: str | None) -> pd.Series:
        """With NaT where there is none. `order` answers the question that this may raise."""
        if DATE_NAME.search(name):
            serial = from_serial(pd.to_numeric(cells, errors="coerce"))
            if serial is not None and serial.count() == cells.count():
                self.facts.append(Fact(Kind.SERIAL_DATES, name))
                return serial
        if (dates := read_dates(cells, day_first)) is not None:
            return dates
        if order is None:
            raise _question(name, cells)
        return dates_in_order(cells, _ORDERS[order])


def _question(name: str, cells: pd.Series) -> AmbiguityError:
    readings = pd.DataFrame(
        {order: dates_in_order(cells, first) for order, first in _ORDERS.items()}
    ).dropna()
    row = readings.index[readings.iloc[:, 0] != readings.iloc[:, 1]][0]
    return AmbiguityError(
        f"The date {quote(cells[row])} (row {row:,} of {quote(name)}) is ambiguous: does its day come "
        "first, or its month?",
        "dates",
        {order: f"{date.day} {date:%B %Y}" for order, date in readings.loc[row].items()},
    )


def read_written(file: File, options: ReaderOptions) -> Written:
    facts: list[Fact] = []
    content = load(file, facts)
    if content.is_parquet:
        from .parquet import read_parquet  # its library takes long to load

        return _filled(Written(read_parquet(content.data[:], facts), Evidence(options.decimal), [], facts))
    if content.is_workbook:
        from .workbook import read_sheet  # its library takes long to load

        sheet = read_sheet(content.data[:], options.sheet, facts)
        written = _of_text(open_text(Content(sheet.csv), "comma"), options, facts)
        sheet.check_calculated(written.cells.index)
        return written
    return _of_text(open_text(decode(content, options.encoding)[0], options.separator), options, facts)


def _of_text(text: Text, options: ReaderOptions, facts: list[Fact]) -> Written:
    layout = find_layout(text, options, facts)
    evidence = first_evidence(options.decimal, text.name, [layout.columns[j] for j in layout.numeric])
    cells = data_rows(read_words(text, layout, evidence), layout, facts)
    return _filled(Written(cells, evidence, [layout.names[j] for j in layout.numeric], facts))


def _filled(written: Written) -> Written:
    if written.cells.empty:
        raise InputError("The file has no rows of data, only a header or a title.")
    return written
