"""Delimited UTF-8 text: its first rows as cells, and all of it through pandas."""

import io
import itertools
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from .. import limits
from ..arrays import Indices
from ..errors import InputError
from ..options.groups import SEPARATORS
from .aligned import cells_of, find_columns
from .cells import Row
from .files import Bytes, Content
from .separator import choose_separator, split

_HEAD_ROWS = 250
_LINES_TO_JUDGE = 100
_SAMPLE_BYTES = 1 << 20
_PIECE = 1 << 18  # bytes that stay in the processor's cache
_LONE_RETURN = re.compile(rb"\r[^\n]")
_TOO_WIDE = re.compile(r"Expected \d+ fields in line \d+, saw (\d+)")


@dataclass(frozen=True, eq=False)
class Text:
    """Rows are numbered from 1 as a spreadsheet would show them, blank ones too."""

    source: bytes | Path  # pandas reads a path on all cores
    separator: str
    name: str  # of the separator in the file
    offsets: Indices  # where each line starts, and where the last ends
    head: list[Row]
    starts: list[int]  # the lines before each row of the head, and after its last
    is_padded: bool  # a cell may start with spaces; skipping them slows pandas down
    like_r: bool  # spaced, or with its first cells quoted

    def offsets_after(self, skip: int) -> Indices:
        """Where each line after the first `skip` rows starts."""
        return self.offsets[self.starts[skip] : -1]

    def lines_at(self, offsets: Indices) -> Iterator[str]:
        stream: IO[bytes]
        with self.source.open("rb") if isinstance(self.source, Path) else io.BytesIO(self.source) as stream:
            for offset in offsets.tolist():
                stream.seek(offset)
                yield stream.readline().decode(errors="replace")

    def parse(self, skip: int, width: int, **options: Any) -> pd.DataFrame:
        """The rows after the first `skip`, in `width` columns or more. `options` are for `read_csv`."""
        limits.check_shape(len(self.offsets_after(skip)), width - 1)
        try:
            with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
                frame = self._read_csv(skip, names=range(width), **options)
        except pd.errors.ParserError as error:
            if wide := _TOO_WIDE.search(str(error)):  # with room to spare, so that few tries are needed
                return self.parse(skip, int(wide[1]) + width // 4, **options)
            raise InputError('A quote (") is opened and never closed. Close or remove it.') from None
        except UnicodeError:
            raise InputError("The file is not utf-8 text throughout. Set another encoding.") from None
        frame.index += skip + 1
        return frame

    def _read_csv(self, skip: int, **options: Any) -> pd.DataFrame:
        source: Path | IO[bytes]
        if isinstance(self.source, Path):
            source, options["skiprows"] = self.source, skip
        else:  # on one core, pandas reads a third slower if it must skip
            source = io.BytesIO(self.source)
            source.seek(self.offsets[self.starts[skip]])
        return pd.read_csv(
            source,
            sep=r"\s+" if self.separator == " " else self.separator,
            header=None,
            index_col=False,
            skip_blank_lines=False,
            skipinitialspace=self.is_padded,
            compression=None,
            keep_default_na=False,
            **options,
        )


def open_text(content: Content, separator: str | None) -> Text:
    data, path = content.data, content.path
    if _LONE_RETURN.search(data, 0, _SAMPLE_BYTES):  # pandas miscounts the rows that it skips there
        data, path = data[:].replace(b"\r\n", b"\n").replace(b"\r", b"\n"), None
    offsets = _line_offsets(data)
    lines = _first_lines(data)
    mark = SEPARATORS[separator] if separator else choose_separator(lines[:_LINES_TO_JUDGE])
    if mark == " " and (columns := find_columns(lines[:_LINES_TO_JUDGE])):
        limits.check_shape(len(offsets) - _HEAD_ROWS, len(columns))
        rows = (cells_of(line, columns) for line in str(data, "utf-8", "replace").split("\n"))
        tabbed = "\n".join(map("\t".join, rows)).encode()
        return replace(open_text(Content(tabbed), "tab"), name="space")
    first = list(itertools.islice(split(lines, mark), _HEAD_ROWS))
    head = [row for row, _ in first]
    starts = [0, *(end for _, end in first)]
    limits.check_shape(0, max(map(len, head), default=0) - 1)
    name = next(name for name, known in SEPARATORS.items() if known == mark)
    is_padded = f"{mark} " in "".join(lines) or (data.find(b'"') >= 0 and data.find(b" ") >= 0)
    like_r = mark in " \t" or any(line.startswith('"') for line in lines[1:])
    return Text(path or data[:], mark, name, offsets, head, starts, is_padded, like_r)


def _first_lines(data: Bytes) -> list[str]:
    sample = data[:_SAMPLE_BYTES].decode(errors="ignore")
    lines = list(itertools.islice(io.StringIO(sample, newline=""), 4 * _HEAD_ROWS))
    if len(data) > _SAMPLE_BYTES and len(lines) > 1:
        lines.pop()  # it may be cut short
    return lines


def _line_offsets(data: Bytes) -> Indices:
    values = np.frombuffer(data, np.uint8)[:-1]
    pieces, lines = [], 0
    for start in range(0, len(values), _PIECE):
        limits.ROWS.check(lines - _HEAD_ROWS, "This table", "Use a sample of its rows.")
        pieces.append(np.flatnonzero(values[start : start + _PIECE] == ord("\n")) + (start + 1))
        lines += len(pieces[-1])
    return np.concatenate([[0], *pieces, [len(data)]])
