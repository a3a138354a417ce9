"""Reading a table as people really save it."""

import mmap
import os
from pathlib import Path
from typing import IO, Any

import pandas as pd

from .. import limits
from ..errors import InputError
from ..settings import DECIMALS, Settings, from_options
from ..wording import count, names, quote
from .cells import convert
from .layout import Layout, find_layout
from .naming import tidy_names
from .numbers import is_number, proven_mark
from .rows import drop_furniture, drop_subtotals
from .source import Bytes, Text, detect, open_text, to_utf8
from .table import Table

File = str | os.PathLike[str] | bytes | IO[bytes] | IO[str]


def read_table(file: File, **options: Any) -> Table:
    """Read CSV, TSV, spaced text, xlsx, xls, ods or Parquet from a path, bytes or an open file.

    `encoding`, `separator`, `header_row`, `decimal` and `sheet` override what it detects.
    """
    settings = from_options(options, "reader")
    data, path, known = _load(file)
    encoding, media = (known, "") if known else detect(data)
    notes: list[str] = []
    choices: dict[str, str] = {}
    sheets: list[str] = []
    if encoding is None and "parquet" in media:
        return _from_parquet(data[:])
    if encoding is None and data[:2] in (b"PK", b"\xd0\xcf"):
        from .binary import read_workbook

        data, choices["sheet"], sheets = read_workbook(data[:], settings.sheet, notes)
        text = open_text(data, None, "comma")
    else:
        chosen = known or settings.encoding or encoding
        if chosen is None or media.endswith(("html", "xml", "json")):
            raise _not_a_table(media)
        if not chosen == encoding == "utf-8":
            data, path = to_utf8(data, chosen), None
        text = open_text(data, path, settings.separator)
        choices = {"encoding": chosen.lower(), "separator": text.name}
        notes.append(f"Read as {chosen.lower()} text, with a {text.name} between cells.")
    del data  # pandas can use the memory, if it reads from the path
    layout = find_layout(text.head, settings.header_row, text.like_r)
    frame, decimal = _read_body(text, layout, settings, notes)
    choices |= {"header_row": str(layout.header_row), "decimal": decimal}
    return Table(frame, notes, choices, sheets)


def _load(file: File) -> tuple[Bytes, Path | None, str | None]:
    """The bytes, the path if it can be read again, and the encoding if they came as text."""
    most, path = limits.MEGABYTES.most << 20, None
    if isinstance(file, str | os.PathLike):
        path = Path(file).absolute()
        try:
            with path.open("rb") as stream:
                if path.is_file() and path.stat().st_size > 1 << 20:  # mapping it spares a copy
                    content: Bytes | str = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
                else:
                    content, path = stream.read(most + 1), None
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or error
            raise InputError(f"Cannot read the file {quote(file)}: {reason}.") from None
    elif isinstance(file, bytes):
        content = file
    else:
        if file.seekable():
            file.seek(0)
        content = file.read(most + 1)
    limits.MEGABYTES.check(len(content) / 2**20, "This file", "Use a sample of its rows.")
    if not content[: 1 << 16].strip():
        raise InputError("The file is empty.")
    if isinstance(content, str):
        return content.removeprefix("\ufeff").encode(errors="replace"), None, "utf-8"
    if content[-2:] == b"\n\x1a":  # DOS's end of file
        return content[:-1], None, None
    return content, path, None


def _not_a_table(media: str) -> InputError:
    family, _, kind = media.partition("/")
    what = f"an image ({kind})" if family == "image" else f"{kind} data"
    if kind == "octet-stream":
        what = "binary data, or text with NUL bytes (if so, set its encoding)"
    return InputError(f"This file is not a table: it holds {what}. Use CSV, TSV, xlsx, xls, ods or Parquet.")


def _from_parquet(data: bytes) -> Table:
    from .binary import read_parquet

    frame, notes = read_parquet(data), ["Read as Parquet."]
    frame.columns = tidy_names(list(frame.columns), notes)
    frame.index += 1
    return Table(_finish(convert(frame, None, set(), notes)[0], notes), notes)


def _read_body(text: Text, layout: Layout, settings: Settings, notes: list[str]) -> tuple[pd.DataFrame, str]:
    """pandas types the plain columns, which is fast, given the decimal mark that the head proves."""
    head = [[row[j] for row in text.head[layout.start :] if j < len(row)] for j in layout.numeric]
    marks = [proven_mark(column) for column in head]
    proven = {mark for mark in marks if mark}
    unsure: list[int] = []
    if text.separator == ";" and not proven:  # here 1.234 may well be a thousand
        unsure = [
            j for j, cells in zip(layout.numeric, head) if any("." in c and is_number(c) for c in cells)
        ]
    decimal = settings.decimal or ("comma" if proven == {"comma"} else "point")
    while True:
        found = list(layout.notes)
        cells = drop_furniture(_parse(text, layout, decimal, unsure), layout, found)
        cells.columns = layout.names
        frame, all_proven = convert(cells, settings.decimal, proven, found)
        if settings.decimal or decimal == "comma" or all_proven != {"comma"} or not _has_fractions(cells):
            break
        # Only later rows showed it, so what pandas read with a point is void.
        decimal, proven = "comma", all_proven
    if not settings.decimal and all_proven == {"comma"}:
        decimal = "comma"
    notes += [*found, *["Read a comma as the decimal mark."] * (decimal == "comma")]
    return _finish(drop_subtotals(frame, cells.select_dtypes("str"), notes), notes), decimal


def _has_fractions(frame: pd.DataFrame) -> bool:
    return any(dtype.kind == "f" for dtype in frame.dtypes)


def _parse(text: Text, layout: Layout, decimal: str, as_text: list[int]) -> pd.DataFrame:
    """Each column as numbers or as trimmed text, with columns to spare for overlong rows."""
    width = max(len(layout.names), *(len(row) for row in text.head[layout.start :] or [[]])) + 1
    typed = {"decimal": DECIMALS[decimal], "dtype": dict.fromkeys(as_text, "str") or None}
    frame = text.body(layout.start, width, **typed)
    if mixed := [j for j, kind in enumerate(frame.dtypes) if kind.kind not in "fiu" and kind != "str"]:
        typed["dtype"] = dict.fromkeys([*as_text, *mixed], "str")
        frame = text.body(layout.start, width, **typed)
    for j in frame.select_dtypes("str"):
        trimmed = frame[j].str.strip()
        frame[j] = trimmed.mask(trimmed == "")
    return frame


def _finish(frame: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    if frame.empty:
        raise InputError("The file has no rows of data, only a header or a title.")
    limits.check_shape(*frame.shape)
    unfilled = frame.columns[frame.iloc[0].isna()]
    if empty := [name for name in unfilled if not frame[name].count()]:
        notes.append(f"Skipped {count(len(empty), 'empty column')}: {names(empty)}.")
        frame = frame.drop(columns=empty)
    return frame.reset_index(drop=True)
