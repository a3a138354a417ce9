"""Reading a table as people really save it."""

import mmap
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

import pandas as pd

from .. import limits
from ..errors import InputError
from ..options.groups import DECIMALS, ReaderOptions
from ..wording import quote
from .cells import convert
from .facts import DecimalComma, EmptyColumn, Fact, ReadAs, ReadAsText
from .layout import Layout, find_layout
from .naming import distinct_names
from .numbers import is_number, proven_mark
from .rows import drop_furniture, drop_subtotals
from .source import Bytes, Text, detect, open_text, to_utf8

File = str | os.PathLike[str] | bytes | IO[bytes] | IO[str]


@dataclass(frozen=True, eq=False)
class Reading:
    frame: pd.DataFrame
    facts: list[Fact]
    choices: dict[str, str] = field(default_factory=dict)  # by the option that overrides each
    sheets: list[str] = field(default_factory=list)


def read(file: File, options: ReaderOptions) -> Reading:
    """The table in a file, which is judged by its content and not by its name."""
    data, path, known = _load(file)
    encoding, media = (known, "") if known else detect(data)
    facts: list[Fact] = []
    choices: dict[str, str] = {}
    sheets: list[str] = []
    if encoding is None and "parquet" in media:
        return _from_parquet(data[:])
    if encoding is None and data[:2] in (b"PK", b"\xd0\xcf"):
        from .binary import read_workbook

        data, choices["sheet"], sheets = read_workbook(data[:], options.sheet, facts)
        text = open_text(data, None, "comma")
    else:
        chosen = known or options.encoding or encoding
        if chosen is None or media.endswith(("html", "xml", "json")):
            raise _not_a_table(media)
        if not chosen == encoding == "utf-8":
            data, path = to_utf8(data, chosen), None
        text = open_text(data, path, options.separator)
        choices = {"encoding": chosen.lower(), "separator": text.name}
        facts.append(ReadAsText(chosen.lower(), text.name))
    del data  # pandas can use the memory, if it reads from the path
    layout = find_layout(text.head, options.header_row, text.like_r)
    frame, decimal = _read_body(text, layout, options, facts)
    choices |= {"header_row": str(layout.header_row), "decimal": decimal}
    return Reading(frame, facts, choices, sheets)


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


def _from_parquet(data: bytes) -> Reading:
    from .binary import read_parquet

    frame = read_parquet(data)
    facts: list[Fact] = [ReadAs("Parquet")]
    frame.columns = distinct_names(list(frame.columns), facts)
    frame.index += 1
    return Reading(_finish(convert(frame, None, set(), facts)[0], facts), facts)


def _read_body(
    text: Text, layout: Layout, options: ReaderOptions, facts: list[Fact]
) -> tuple[pd.DataFrame, str]:
    """pandas types the plain columns, which is fast, given the decimal mark that the head proves."""
    head = [[row[j] for row in text.head[layout.start :] if j < len(row)] for j in layout.numeric]
    marks = [proven_mark(column) for column in head]
    proven = {mark for mark in marks if mark}
    unsure: list[int] = []
    if text.separator == ";" and not proven:  # here 1.234 may well be a thousand
        unsure = [
            j for j, cells in zip(layout.numeric, head) if any("." in c and is_number(c) for c in cells)
        ]
    decimal = options.decimal or ("comma" if proven == {"comma"} else "point")
    while True:
        found = list(layout.facts)
        cells = drop_furniture(_parse(text, layout, decimal, unsure), layout, found)
        cells.columns = layout.names
        frame, all_proven = convert(cells, options.decimal, proven, found)
        if options.decimal or decimal == "comma" or all_proven != {"comma"} or not _has_fractions(cells):
            break
        # Only later rows showed it, so what pandas read with a point is void.
        decimal, proven = "comma", all_proven
    if not options.decimal and all_proven == {"comma"}:
        decimal = "comma"
    facts += found
    if decimal == "comma":
        facts.append(DecimalComma())
    return _finish(drop_subtotals(frame, cells.select_dtypes("str"), facts), facts), decimal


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


def _finish(frame: pd.DataFrame, facts: list[Fact]) -> pd.DataFrame:
    if frame.empty:
        raise InputError("The file has no rows of data, only a header or a title.")
    limits.check_shape(*frame.shape)
    unfilled = frame.columns[frame.iloc[0].isna()]
    if empty := [name for name in unfilled if not frame[name].count()]:
        facts.extend(EmptyColumn(name) for name in empty)
        frame = frame.drop(columns=empty)
    return frame.reset_index(drop=True)
