"""Workbooks and Parquet files. Their size is judged before they are unpacked."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from .. import limits
from ..errors import InputError
from ..wording import names, quote
from .facts import EmptyFormulas, Fact, SheetChosen

_THREE_DECIMALS = re.compile(r"-?\d+\.\d{3}")
_BYTES_PER_CELL = 8
_NO_VALUE = re.compile(rb'<c r="\w+"(?: s="\d+")?><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


@contextmanager
def _opening(kind: str) -> Iterator[None]:
    try:
        yield
    except (CalamineError, zipfile.BadZipFile, pa.ArrowException, OSError, RuntimeError) as error:
        if "limit exceeded" in str(error).lower():
            _check_unpacked(np.inf)
        raise InputError(
            f"This file cannot be opened as {kind}: it is damaged, protected by a password or of "
            "another kind. Save the table as CSV or xlsx."
        ) from None


def _check_unpacked(size: float) -> None:
    limits.MEGABYTES.check(size / 2**20, "Unpacked, this file", "Save only the part that you need.")


def read_parquet(data: bytes) -> pd.DataFrame:
    with _opening("Parquet"):
        meta = pq.ParquetFile(pa.BufferReader(data)).metadata
        limits.check_shape(meta.num_rows, meta.num_columns)
        _check_unpacked(sum(meta.row_group(i).total_byte_size for i in range(meta.num_row_groups)))
        # Text stays a dictionary, because a long label repeated in every row could fill memory.
        text = [field.name for field in meta.schema.to_arrow_schema() if "string" in str(field.type)]
        table = pq.ParquetFile(pa.BufferReader(data), read_dictionary=text).read()
        flat = [field for field in table.schema if not pa.types.is_nested(field.type)]
        plain = [f.with_type(pa.float64()) if pa.types.is_decimal(f.type) else f for f in flat]
        table = table.select([f.name for f in flat]).cast(pa.schema(plain))
        frame = table.to_pandas(ignore_metadata=True, date_as_object=False)
    for name, column in frame.select_dtypes("category").items():
        frame[name] = column.cat.reorder_categories(sorted(column.cat.categories))
    return frame.drop(columns=[name for name in frame if name.startswith("__index_level_")])


def read_workbook(data: bytes, sheet: str | None, facts: list[Fact]) -> tuple[bytes, str, list[str]]:
    """One sheet as CSV, so that all tables take one path; its name; and all the sheets' names."""
    with _opening("a workbook"):
        is_ods = False
        if zipfile.is_zipfile(io.BytesIO(data)):
            _check_archive(archive := zipfile.ZipFile(io.BytesIO(data)), facts)
            is_ods = "content.xml" in archive.namelist()
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        found = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        sheets = [s.name for s in sorted(found, key=lambda s: s.visible != SheetVisibleEnum.Visible)]
        if not sheets or (sheet is not None and sheet not in sheets):
            raise InputError(f"There is no sheet {quote(sheet)}. The sheets are {names(sheets)}.")
        chosen = sheet or next((name for name in sheets if _has_table(book, name)), sheets[0])
        if len(sheets) > 1:
            facts.append(SheetChosen(chosen, tuple(sheets)))
        cells = book.get_sheet_by_name(chosen, load_merged_cells=not is_ods)
        return _as_csv(cells, [] if is_ods else cells.merged_cell_ranges), chosen, sheets


def _as_csv(cells: CalamineSheet, merged: list[tuple[tuple[int, int], tuple[int, int]]]) -> bytes:
    """A cell that is merged down a column stands in each of its rows."""
    limits.check_shape(cells.total_height, cells.width)
    _check_unpacked(cells.total_height * cells.width * _BYTES_PER_CELL)
    out, margin = io.StringIO(), (cells.start or (0, 0))[1]
    tall = sorted((top, left - margin, end) for (top, left), (end, right) in merged if left == right)[::-1]
    writer, carried = csv.writer(out), dict[int, tuple[int, Any]]()
    for i, row in enumerate(cells.iter_rows() if cells.height else ()):
        while tall and tall[-1][0] == i:
            _, j, end = tall.pop()
            carried |= {j: (end, row[j])} if 0 <= j < len(row) else {}
        for j, (end, value) in carried.items():
            row[j] = value if i <= end else row[j]
        writer.writerow(map(_written, row))
        if out.tell() > limits.MEGABYTES.most << 20:
            _check_unpacked(out.tell())
    return out.getvalue().encode()


def _has_table(book: CalamineWorkbook, name: str) -> bool:
    """Whether a sheet starts with rows of data, unlike a cover or a page of facts."""
    cells = book.get_sheet_by_name(name, load_merged_cells=False)
    rows = cells.to_python(nrows=60) if cells.width <= limits.COLUMNS.most else []
    filled = ([cell for cell in row if cell != ""] for row in rows)
    return sum(len(r) > 1 and any(isinstance(c, int | float) for c in r) for r in filled) > 2


def _written(cell: Any) -> str:
    if not isinstance(cell, float):
        return str(cell)
    text = repr(cell).removesuffix(".0")
    return text + "0" if _THREE_DECIMALS.fullmatch(text) else text  # 1.234 could be a thousand


def _check_archive(archive: zipfile.ZipFile, facts: list[Fact]) -> None:
    """A sheet is loaded as a full rectangle, so a few far cells can ask for gigabytes."""
    _check_unpacked(sum(entry.file_size for entry in archive.infolist()))
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            _check_unpacked(_xlsx_cells(xml := archive.read(name)) * _BYTES_PER_CELL)
            if _NO_VALUE.search(xml) and EmptyFormulas() not in facts:
                facts.append(EmptyFormulas())
        elif name == "content.xml":
            _check_unpacked(_ods_cells(archive.read(name)) * _BYTES_PER_CELL)


def _xlsx_cells(xml: bytes) -> int:
    """The rectangle that holds the cells with content. Those with only a style end in `/>`."""
    end = xml.rfind(b"</c>")
    last = re.search(rb'r="[A-Z]+(\d+)"', xml[max(xml.rfind(b"<c ", 0, end), 0) : end])
    wide = set(re.findall(rb'<c r="([A-Z]{2,3})\d+"[^>/]*>', xml))
    width = max((sum((c - 64) * 26**i for i, c in enumerate(w[::-1])) for w in wide), default=1)
    rows = int(last[1]) if last else 0
    limits.check_shape(rows, width)
    return rows * width


def _ods_cells(xml: bytes) -> int:
    """The same, where rows and cells can say that they repeat. Empty ones at the end are free."""

    def repeats(kind: bytes, part: bytes) -> int:
        return sum(int(n) - 1 for n in re.findall(b'number-%s-repeated="(\\d+)"' % kind, part))

    def to_last_value(part: bytes) -> bytes:
        return part[: part.find(b">", part.rfind(b"value-type"))]

    cells = 0
    for sheet in xml.split(b"</table:table>"):
        rows = to_last_value(sheet).split(b"<table:table-row")[1:]
        used = (to_last_value(row) for row in rows if b"value-type" in row)
        width = max((repeats(b"columns", row) + row.count(b"<table:table-cell") for row in used), default=0)
        cells += (len(rows) + sum(repeats(b"rows", row) for row in rows)) * width
    return cells
