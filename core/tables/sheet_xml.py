"""What a workbook's XML shows before its cells are loaded: its size, and formulas with no result.

A sheet is loaded as a full rectangle, so a few far cells can ask for gigabytes.
"""

import io
import re
import zipfile
from pathlib import PurePosixPath
from xml.etree import ElementTree

from .. import limits
from .files import ZIP, check_unpacked, member

_BYTES_PER_CELL = 8
_BOOK = "xl/workbook.xml"
_FORMULA = re.compile(rb"<f(?: [^<>]*)?(?:/>|>[^<]*</f>)(?:<v>([^<]*)</v>)?")
_NO_VALUE = re.compile(rb'<c r="\w+"(?: s="\d+")?><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_ROW = re.compile(rb'r="[A-Z]+(\d+)"')
_TEXT_CELL = re.compile(rb' t="(?:s|inlineStr)"')
_CALCULATE_ON_LOAD = re.compile(rb'fullCalcOnLoad="(?:1|true)"')


class Package:
    """The XML of an xlsx or ods file. For a workbook of another kind it holds nothing."""

    def __init__(self, data: bytes) -> None:
        self.is_ods = False
        self._sheets: dict[str, bytes] = {}
        self._is_calculated = True
        if not data.startswith(ZIP):
            return
        archive = zipfile.ZipFile(io.BytesIO(data))
        check_unpacked(sum(entry.file_size for entry in archive.infolist()))
        self.is_ods = "content.xml" in archive.namelist()
        if self.is_ods:  # all its sheets are loaded at once
            check_unpacked(_ods_cells(member(archive, "content.xml")) * _BYTES_PER_CELL)
        elif _BOOK in archive.namelist():
            book = member(archive, _BOOK)
            self._sheets = _sheets(archive, book)
            self._is_calculated = b"calcPr" in book and not _CALCULATE_ON_LOAD.search(book)

    def check_size(self, sheet: str) -> None:
        check_cells(*_rectangle(self._sheets.get(sheet, b"")))

    def has_few_numbers(self, sheet: str) -> bool:
        """Whether the sheet is known to have too few for a table, so that it need not be loaded."""
        xml = self._sheets.get(sheet, b"")
        return b"<sheetData" in xml and xml.count(b"</c>") - len(_TEXT_CELL.findall(xml)) < 3

    def has_empty_formulas(self, sheet: str) -> bool:
        return bool(_NO_VALUE.search(self._sheets.get(sheet, b"")))

    def uncalculated_rows(self, sheet: str) -> list[int]:
        """Programs that write formulas store 0 for each, and leave the calculation to a spreadsheet."""
        xml = b"" if self._is_calculated else self._sheets.get(sheet, b"")
        formulas = [found for found in _FORMULA.finditer(xml) if found[1]]
        if any(found[1] != b"0" for found in formulas):
            return []
        return [_row_at(xml, found.start()) for found in formulas]


def check_cells(rows: int, width: int) -> None:
    limits.check_shape(rows, width)
    check_unpacked(rows * width * _BYTES_PER_CELL)


def _sheets(archive: zipfile.ZipFile, book: bytes) -> dict[str, bytes]:
    """Each sheet's XML, by the sheet's name."""
    links = ElementTree.fromstring(member(archive, "xl/_rels/workbook.xml.rels"))
    files = {link.get("Id"): PurePosixPath(link.get("Target", "")).name.lower() for link in links}
    in_sheets = (name for name in archive.namelist() if name.lower().startswith("xl/worksheets/"))
    parts = {PurePosixPath(name).name.lower(): member(archive, name) for name in in_sheets}
    sheets = {}
    for sheet in ElementTree.fromstring(book).iterfind(".//{*}sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        sheets[sheet.get("name", "")] = parts.get(files.get(link, ""), b"")
    return sheets


def _row_at(xml: bytes, place: int) -> int:
    """The row of the cell that is open at this place."""
    found = _ROW.search(xml, max(xml.rfind(b"<c ", 0, place), 0), place)
    return int(found[1]) if found else 0


def _rectangle(xml: bytes) -> tuple[int, int]:
    """The rows and columns that hold the cells with content. Those with only a style end in `/>`."""
    far = set(re.findall(rb'<c r="([A-Z]{2,3})\d+"[^>/]*>', xml))
    return _row_at(xml, xml.rfind(b"</c>")), max(map(_column_number, far), default=1)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))


def _ods_cells(xml: bytes) -> int:
    """The cells of all sheets, where rows and cells can say that they repeat. Empty ends are free."""
    cells = 0
    for sheet in xml.split(b"</table:table>"):
        rows = _to_last_value(sheet).split(b"<table:table-row")[1:]
        used = (_to_last_value(row) for row in rows if b"value-type" in row)
        width = max((_repeats(b"columns", row) + row.count(b"<table:table-cell") for row in used), default=0)
        cells += (len(rows) + sum(_repeats(b"rows", row) for row in rows)) * width
    return cells


def _repeats(kind: bytes, part: bytes) -> int:
    return sum(int(count) - 1 for count in re.findall(b'number-%s-repeated="(\\d+)"' % kind, part))


def _to_last_value(part: bytes) -> bytes:
    return part[: part.find(b">", part.rfind(b"value-type"))]
