"""One sheet of a workbook as CSV, so that all tables take one path."""

import csv
import datetime
import io
import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import Any
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from .. import limits
from ..errors import InputError
from ..wording import names, quote
from .facts import Fact, Kind
from .files import check_unpacked, opening
from .sheet_xml import Package, check_cells

_THREE_DECIMALS = re.compile(r"-?\d+\.\d{3}")
Range = tuple[tuple[int, int], tuple[int, int]]


@dataclass(frozen=True)
class Sheet:
    name: str
    sheets: list[str]  # all of the workbook's, the visible ones first
    csv: bytes
    uncalculated: list[int]  # the rows with a formula that holds 0 for want of a result

    def check_calculated(self, rows: Container[int]) -> None:
        if zeroed := [row for row in self.uncalculated if row in rows]:
            raise InputError(
                f"The workbook's formulas were never calculated, and hold 0, as in row {zeroed[0]:,}. Open "
                "it in a spreadsheet, recalculate it and save it."
            )


def read_sheet(data: bytes, wanted: str | None, facts: list[Fact]) -> Sheet:
    with opening("a workbook", CalamineError, ParseError, KeyError):
        package = Package(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        found = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        visible = [sheet.name for sheet in found if sheet.visible == SheetVisibleEnum.Visible]
        sheets = visible + [sheet.name for sheet in found if sheet.name not in visible]
        if not sheets or (wanted is not None and wanted not in sheets):
            raise InputError(f"There is no sheet {quote(wanted)}. The sheets are {names(sheets)}.")
        name = wanted or _first_table(book, package, visible or sheets)
        if len(sheets) > 1:
            facts.append(Fact(Kind.SHEET, found=sheets, chosen=[name]))
        if package.has_empty_formulas(name):
            facts.append(Fact(Kind.EMPTY_FORMULAS))
        package.check_size(name)
        cells = book.get_sheet_by_name(name, load_merged_cells=not package.is_ods)
        merged = [] if package.is_ods else cells.merged_cell_ranges
        return Sheet(name, sheets, _as_csv(cells, merged), package.uncalculated_rows(name))


def _first_table(book: CalamineWorkbook, package: Package, sheets: list[str]) -> str:
    """The first sheet that starts with rows of data, unlike a cover or a page of notes."""
    if len(sheets) == 1:
        return sheets[0]
    for name in sheets:
        if package.has_few_numbers(name):
            continue
        package.check_size(name)
        cells = book.get_sheet_by_name(name, load_merged_cells=False)
        rows = cells.to_python(nrows=60) if cells.width <= limits.COLUMNS.most else []
        if sum(map(_is_data, rows)) > 2:
            return name
    return sheets[0]


def _is_data(row: list[Any]) -> bool:
    return len(row) - row.count("") > 1 and any(isinstance(cell, int | float) for cell in row)


def _as_csv(cells: CalamineSheet, merged: list[Range]) -> bytes:
    check_cells(cells.total_height, cells.width)
    out = io.StringIO()
    writer = csv.writer(out)
    for row in _unmerged(cells, merged):
        writer.writerow(map(_written, row))
        check_unpacked(out.tell())
    return out.getvalue().encode()


def _unmerged(cells: CalamineSheet, merged: list[Range]) -> Iterator[list[Any]]:
    """The rows. A cell that is merged down a column stands in each of its rows."""
    margin = (cells.start or (0, 0))[1]
    tall = [(top, left - margin, end) for (top, left), (end, right) in merged if left == right]
    tall.sort(reverse=True)
    carried: dict[int, tuple[int, Any]] = {}
    for i, row in enumerate(cells.iter_rows() if cells.height else ()):
        while tall and tall[-1][0] <= i:
            _, j, end = tall.pop()
            if 0 <= j < len(row):
                carried[j] = end, row[j]
        for j, (end, value) in carried.items():
            if i <= end:
                row[j] = value
        yield row


def _written(cell: Any) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        return text + "0" if _THREE_DECIMALS.fullmatch(text) else text  # 1.234 could be a thousand
    if isinstance(cell, datetime.timedelta) and cell.days < 0:
        return f"-{-cell}"
    return str(cell)
