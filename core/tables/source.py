"""From a file of any supported kind to delimited UTF-8 text, judged by content and not by name."""

import csv
import io
import itertools
import mmap
import re
import warnings
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import chardet
import numpy as np
import pandas as pd

from .. import limits
from ..errors import InputError
from ..options.groups import SEPARATORS
from .aligned import cells_of, find_columns
from .numbers import is_number

Bytes = bytes | mmap.mmap
HEAD_ROWS = 250
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp949", "cp1252")
_SAMPLE_BYTES = 1 << 20
_PIECE = 1 << 18  # bytes that stay in the processor's cache
_LONE_RETURN = re.compile(rb"\r[^\n]")
_TOO_WIDE = re.compile(r"Expected \d+ fields in line (\d+), saw (\d+)")


def detect(data: Bytes) -> tuple[str | None, str]:
    """The encoding, or None for a binary file, and the media type."""
    # All of a file is evidence, but past its start plain ASCII has nothing more to say.
    evidence = data[: _PIECE if np.frombuffer(data, np.uint8).max() < 128 else None]
    found = chardet.detect(
        evidence, max_bytes=len(evidence), prefer_superset=True, include_encodings=_ENCODINGS
    )
    return found["encoding"], found["mime_type"] or ""


def to_utf8(data: Bytes, encoding: str) -> bytes:
    try:
        return str(data, encoding).removeprefix("\ufeff").encode()
    except UnicodeError as error:
        raise InputError(f"The file is not {encoding} text ({error}). Set another encoding.") from None


@dataclass(frozen=True, eq=False)
class Text:
    """Delimited text. Rows are numbered from 1 as a spreadsheet would show them, blank ones too."""

    content: bytes | Path  # pandas reads a path on all cores
    separator: str
    name: str  # of the separator in the file
    lines: int
    head: list[list[str]]
    starts: list[int]  # the lines before each row of the head, and after its last
    padded: bool  # a cell may start with spaces; skipping them slows pandas down
    like_r: bool  # spaced, or with its first cells quoted

    def body(self, skip: int, width: int, **options: Any) -> pd.DataFrame:
        """The rows after the first `skip`, with only empty cells as gaps."""
        limits.check_shape(self.lines - skip - 1, width - 1)
        source: Any = self.content
        left = skip
        if isinstance(source, bytes):  # on one core, pandas reads a third slower if it must skip
            source, left = io.BytesIO(source), 0
            for _ in range(self.starts[skip]):
                source.readline()
        try:
            with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
                frame = pd.read_csv(
                    source, sep=r"\s+" if self.separator == " " else self.separator,
                    header=None, names=range(width), index_col=False, skiprows=left,
                    skip_blank_lines=False, skipinitialspace=self.padded, compression=None,
                    keep_default_na=False, na_values=[""], encoding_errors="replace", **options,
                )  # fmt: skip
        except pd.errors.ParserError as error:
            if wide := _TOO_WIDE.search(str(error)):
                raise InputError(
                    f"Row {int(wide[1]) + skip - left:,} has {wide[2]} cells, but the table has {width - 1} "
                    "columns. Put quotes around text that holds the separator."
                ) from None
            raise InputError('A quote (") is opened and never closed. Close or remove it.') from None
        frame.index += skip + 1
        return frame


def open_text(data: Bytes, path: Path | None, separator: str | None) -> Text:
    """`path` holds the same bytes as `data`, if it is given."""
    if _LONE_RETURN.search(data, 0, _SAMPLE_BYTES):  # pandas miscounts the rows that it skips there
        data, path = data[:].replace(b"\r\n", b"\n").replace(b"\r", b"\n"), None
    sample = data[:_SAMPLE_BYTES].decode(errors="ignore")
    lines = list(itertools.islice(io.StringIO(sample, newline=""), 4 * HEAD_ROWS))
    if len(data) > _SAMPLE_BYTES and len(lines) > 1:
        lines.pop()  # it may be cut short
    mark = SEPARATORS[separator] if separator else _separator(lines[:100])
    if mark == " " and (columns := find_columns(lines[:100])):
        limits.check_shape(_count_lines(data) - HEAD_ROWS, len(columns))
        rows = (cells_of(line, columns) for line in str(data, "utf-8", "replace").split("\n"))
        return replace(open_text("\n".join(map("\t".join, rows)).encode(), None, "tab"), name="space")
    if mark == " ":
        lines = [line.replace("\t", " ").strip(" \r\n") + "\n" for line in lines]
    head, starts = [], [0]
    try:
        records = csv.reader(lines, delimiter=mark, skipinitialspace=True)
        for row in itertools.islice(records, HEAD_ROWS):
            head.append([cell.strip() for cell in row])
            starts.append(records.line_num)
    except csv.Error:
        raise InputError("A cell is over the limit of 131,072 characters. Is a quote left open?") from None
    limits.check_shape(0, max(map(len, head), default=0) - 1)
    padded = f"{mark} " in sample or mark == " " or data.find(b" ", data.find(b"\n")) >= 0
    like_r = mark in " \t" or any(line.startswith('"') for line in lines[1:])
    name = next(name for name, known in SEPARATORS.items() if known == mark)
    return Text(path or data[:], mark, name, _count_lines(data), head, starts, padded, like_r)


def _count_lines(data: Bytes) -> int:
    values = np.frombuffer(data, np.uint8)
    pieces = (values[start : start + _PIECE] for start in range(0, len(values), _PIECE))
    return 1 + sum(int(np.count_nonzero(piece == ord("\n"))) for piece in pieces)


def _separator(lines: list[str]) -> str:
    """The mark that yields the most cells that are numbers, and among equals the most rows of one width.

    Numbers settle what shape alone cannot: a long title, or decimal commas between semicolons.
    """
    sample = "".join(line[:2000] for line in lines)[:6000]
    marks = [mark for mark in SEPARATORS.values() if mark in sample]
    if len(marks) < 2:
        return (*marks, ",")[0]
    try:
        merits = {mark: _merit(lines, mark) for mark in marks}
    except csv.Error:
        return marks[0]
    return max(marks, key=merits.__getitem__)


def _merit(lines: list[str], mark: str) -> tuple[int, int]:
    rows = [row for row in csv.reader(lines, delimiter=mark, skipinitialspace=True) if row]
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
    cells = (cell.strip() for row in rows if len(row) == width > 1 for cell in row)
    # Commas and spaces also occur inside numbers, so what they split off counts for less.
    return sum(map(is_number, cells)) * {" ": 2, ",": 3}.get(mark, 12), sum(
        len(row) == width > 1 for row in rows
    )
