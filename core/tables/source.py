"""From a file of any supported kind to delimited UTF-8 text, judged by content and not by name."""

import csv
import io
import itertools
import re
import warnings
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import chardet
import numpy as np
import pandas as pd
from clevercsv import Detector

from .. import limits
from ..errors import InputError
from ..settings import SEPARATORS
from .numbers import is_number

HEAD_ROWS = 250
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp949", "cp1252")
_SAMPLE_BYTES = 1 << 20
_LONE_RETURN = re.compile(rb"\r[^\n]")
_TOO_WIDE = re.compile(r"Expected \d+ fields in line (\d+), saw (\d+)")


def detect(data: bytes) -> tuple[str | None, str]:
    """The encoding, or None for a binary file, and the media type."""
    # All of a file is evidence, but past its start plain ASCII has nothing more to say.
    evidence = _SAMPLE_BYTES if data.isascii() else len(data)
    found = chardet.detect(data, max_bytes=evidence, prefer_superset=True, include_encodings=_ENCODINGS)
    return found["encoding"], found["mime_type"] or ""


def to_utf8(data: bytes, encoding: str) -> bytes:
    if encoding.lower() == "utf-8" and data.isascii():
        return data
    try:
        return data.decode(encoding).removeprefix("\ufeff").encode()
    except UnicodeError as error:
        raise InputError(f"The file is not {encoding} text ({error}). Set another encoding.") from None


@dataclass(frozen=True, eq=False)
class Text:
    """Delimited text. Rows are numbered from 1 as a spreadsheet would show them, blank ones too."""

    content: bytes | Path  # pandas reads a path on all cores
    separator: str
    lines: int
    head: list[list[str]]

    def body(self, skip: int, width: int, **options: Any) -> pd.DataFrame:
        """The rows after the first `skip`, with only empty cells as gaps."""
        limits.check_shape(self.lines - skip - 1, width - 1)
        try:
            with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
                frame = pd.read_csv(
                    io.BytesIO(self.content) if isinstance(self.content, bytes) else self.content,
                    sep=r"\s+" if self.separator == " " else self.separator,
                    header=None, names=range(width), index_col=False, skiprows=skip,
                    skip_blank_lines=False, skipinitialspace=True, compression=None,
                    keep_default_na=False, na_values=[""], **options,
                )  # fmt: skip
        except pd.errors.ParserError as error:
            if wide := _TOO_WIDE.search(str(error)):
                raise InputError(
                    f"Row {int(wide[1]):,} has {wide[2]} cells, but the table has {width - 1} "
                    "columns. Put quotes around text that holds the separator."
                ) from None
            raise InputError('A quote (") is opened and never closed. Close or remove it.') from None
        frame.index += skip + 1
        return frame


def open_text(data: bytes, path: Path | None, separator: str | None) -> Text:
    """`path` holds the same bytes as `data`, if it is given."""
    if _LONE_RETURN.search(data, 0, _SAMPLE_BYTES):  # pandas miscounts the rows that it skips there
        data, path = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n"), None
    sample = data[:_SAMPLE_BYTES].decode(errors="ignore")
    lines = list(itertools.islice(io.StringIO(sample, newline=""), 4 * HEAD_ROWS))
    if len(data) > _SAMPLE_BYTES and len(lines) > 1:
        lines.pop()  # it may be cut short
    mark = SEPARATORS[separator] if separator else _separator(lines[:100])
    if mark == " ":
        lines = [line.replace("\t", " ").strip(" \r\n") + "\n" for line in lines]
    try:
        records = csv.reader(lines, delimiter=mark, skipinitialspace=True)
        head = [[cell.strip() for cell in row] for row in itertools.islice(records, HEAD_ROWS)]
    except csv.Error:
        raise InputError("A cell is over the limit of 131,072 characters. Is a quote left open?") from None
    limits.check_shape(0, max(map(len, head), default=0) - 1)
    return Text(path or data, mark, _count_lines(data), head)


def _count_lines(data: bytes) -> int:
    values, step = np.frombuffer(data, np.uint8), 1 << 18
    parts = (values[start : start + step] for start in range(0, len(values), step))
    return 1 + sum(int(np.count_nonzero(part == ord("\n"))) for part in parts)


def _separator(lines: list[str]) -> str:
    """CleverCSV's choice, unless another mark yields more cells that are numbers.

    That settles what shape alone cannot: a long title, or decimal commas between semicolons.
    """
    sample = "".join(line[:2000] for line in lines)[:6000]
    marks = [mark for mark in SEPARATORS.values() if mark in sample]
    if len(marks) < 2:
        return (*marks, ",")[0]
    dialect = Detector().detect(sample, delimiters=marks)

    def merit(mark: str) -> tuple[int, bool, bool]:
        rows = [row for row in csv.reader(lines, delimiter=mark, skipinitialspace=True) if row]
        width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
        cells = (cell.strip() for row in rows if len(row) == width > 1 for cell in row)
        # Commas and spaces also occur inside numbers, so what they split off counts for less.
        weight = {" ": 2, ",": 3}.get(mark, 12)
        numbers = sum(map(is_number, cells))
        return numbers * weight, dialect is not None and dialect.delimiter == mark, mark != " "

    try:
        return max(marks, key=merit)
    except csv.Error:
        return marks[0]
