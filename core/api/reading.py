"""Files as tables."""

from dataclasses import replace
from pathlib import PureWindowsPath

from ..options.groups import ReaderOptions
from ..tables.facts import Fact, Kind
from ..tables.files import File
from ..tables.reader import read
from ..text.reading import describe
from .keywords import Marks, names_its_options
from .table import Table


@names_its_options
def read_table(
    file: File,
    *,
    encoding: str | None = None,
    separator: str | None = None,
    header_row: int | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    missing: Marks = (),
) -> Table:
    """Read CSV, TSV, spaced text, xlsx, xls, ods or Parquet from a path, bytes or an open file.

    Each keyword overrides what would be detected.
    """
    return file_table(file, ReaderOptions().taking(locals()))


def file_table(file: File, options: ReaderOptions) -> Table:
    reading = read(file, options)
    return Table(
        reading.frame, describe(map(_without_folder, reading.facts)), reading.choices, reading.sheets
    )


def _without_folder(fact: Fact) -> Fact:
    """Notes go into reports, and the names of an archive's folders are private."""
    if fact.kind is not Kind.ZIP:
        return fact
    return replace(fact, found=[PureWindowsPath(name).name for name in fact.found])
