"""From a path, bytes or an open file to its content: unpacked, and as UTF-8 if it is text."""

import gzip
import io
import mmap
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import chardet
import numpy as np

from .. import limits
from ..errors import InputError
from ..wording import names, quote
from .facts import Fact, Kind

File = str | os.PathLike[str] | bytes | IO[bytes] | IO[str]
Bytes = bytes | mmap.mmap

ZIP = b"PK\x03\x04"
_GZIP = b"\x1f\x8b"
_XLS = b"\xd0\xcf\x11\xe0"
_PARQUET = b"PAR1"
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp949", "cp1252")
_ASCII_EVIDENCE = 1 << 16
_MAPPED_FROM = 1 << 20
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
_WORKBOOK_PARTS = ("xl/", "content.xml", "[Content_Types].xml")
_OTHER_TEXT = {
    "JSON": re.compile(rb'\s*(?:\[\s*)*\{\s*"[^"]*"\s*:|\s*\[\s*\[|\s*\[\s*\]\s*$'),
    "HTML": re.compile(rb"\s*<(?:!doctype html|html|table)[\s>]", re.IGNORECASE),
    "XML": re.compile(rb"\s*<\?xml"),
}


@dataclass(frozen=True, eq=False)
class Content:
    data: Bytes
    path: Path | None = None  # a file that holds the same bytes
    is_decoded: bool = False  # it came as text

    @property
    def is_parquet(self) -> bool:
        return self.data[:5] == _PARQUET + b"\x15" or self.data[:4] == self.data[-4:] == _PARQUET

    @property
    def is_workbook(self) -> bool:
        return self.data[:4] in (ZIP, _XLS)

    @property
    def is_text(self) -> bool:
        return not (self.is_parquet or self.is_workbook or self.data[:2] == _GZIP)


def load(file: File, facts: list[Fact]) -> Content:
    content = _open(file)
    limits.check_file(len(content.data), "This file", "Use a sample of its rows.")
    if content.data[:4] == ZIP:
        content = Content(_unzip(content.data[:], facts))
    if content.data[:2] == _GZIP:
        with opening("gzip"), gzip.open(io.BytesIO(content.data)) as stream:
            content = Content(stream.read(_past_limit()))
        check_unpacked(len(content.data))
        facts.append(Fact(Kind.GZIP))
    if not content.data[: 1 << 16].strip():
        raise InputError("The file is empty.")
    return content


def _past_limit() -> int:
    return (limits.MEGABYTES.most << 20) + 1


def check_unpacked(size: float) -> None:
    limits.check_file(size, "Unpacked, this file", "Save only the part that you need.")


@contextmanager
def opening(kind: str, *errors: type[Exception]) -> Iterator[None]:
    """Turn a library's errors on a damaged file into a message."""
    damage: tuple[type[Exception], ...] = (*_DAMAGE, *errors)
    try:
        yield
    except InputError:
        raise
    except damage as error:
        if "limit exceeded" in str(error).lower():
            check_unpacked(np.inf)
        raise InputError(
            f"This file cannot be opened as {kind}: it is damaged, protected by a password or of "
            "another kind. Save the table as CSV or xlsx."
        ) from None


def _open(file: File) -> Content:
    if isinstance(file, bytes):
        return Content(file)
    if isinstance(file, str | os.PathLike):
        return _open_path(file)
    if file.seekable():
        file.seek(0)
    data = file.read(_past_limit())
    if isinstance(data, str):
        return Content(data.removeprefix("\ufeff").encode(errors="replace"), is_decoded=True)
    return Content(data)


def _open_path(file: str | os.PathLike[str]) -> Content:
    path = Path(file).absolute()
    try:
        with path.open("rb") as stream:
            if path.is_file() and path.stat().st_size > _MAPPED_FROM:  # mapping it spares a copy
                return Content(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ), path)
            return Content(stream.read(_past_limit()))
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read the file {quote(file)}: {reason}.") from None


def _unzip(data: bytes, facts: list[Fact]) -> bytes:
    """The one file in an archive. A workbook is an archive too, and stays as it is."""
    with opening("a workbook or a zip archive"), zipfile.ZipFile(io.BytesIO(data)) as archive:
        held = archive.namelist()
        if any(name.startswith(_WORKBOOK_PARTS) for name in held):
            return data
        files = [name for name in held if not name.endswith("/") and not Path(name).name.startswith(".")]
        if len(files) != 1:
            listed = names(files) or "no file"
            raise InputError(f"This zip archive holds {listed}. Unpack it, and choose one table.")
        check_unpacked(archive.getinfo(files[0]).file_size)
        facts.append(Fact(Kind.ZIP, found=files))
        return member(archive, files[0])


def member(archive: zipfile.ZipFile, name: str) -> bytes:
    """A file in an archive, unpacked no further than the size that it declares."""
    with archive.open(name) as stream:
        return stream.read(archive.getinfo(name).file_size)


def decode(content: Content, given: str | None) -> tuple[Content, str]:
    """The content as UTF-8, and the name of the encoding that it had."""
    if content.data[-2:] == b"\n\x1a":  # DOS's end of file
        content = Content(content.data[:-1], is_decoded=content.is_decoded)
    encoding = "utf-8" if content.is_decoded else given or _detect(content.data)
    if given or encoding != "utf-8":
        try:
            content = Content(str(content.data, encoding).removeprefix("\ufeff").encode())
        except UnicodeError as error:
            raise InputError(f"The file is not {encoding} text ({error}). Set another encoding.") from None
    for kind, start in _OTHER_TEXT.items():
        if start.match(content.data[:1000]):
            raise _not_a_table(kind)
    return content, encoding.lower()


def _detect(data: Bytes) -> str:
    # All of a file is evidence, but past its start plain ASCII has nothing more to say.
    is_ascii = np.frombuffer(data, np.uint8).max() < 128
    evidence = data[:_ASCII_EVIDENCE] if is_ascii else data[:]
    found = chardet.detect(evidence, max_bytes=len(evidence), include_encodings=("ascii", *_ENCODINGS))
    if found["encoding"]:
        return found["encoding"].replace("ascii", "utf-8")
    family, _, kind = str(found["mime_type"]).partition("/")
    if kind == "octet-stream":
        raise _not_a_table("binary data, or text with NUL bytes (if so, set its encoding)")
    raise _not_a_table(f"an image ({kind})" if family == "image" else f"{kind.removeprefix('x-')} data")


def _not_a_table(what: str) -> InputError:
    return InputError(
        f"This file holds {what}, which ScaleLab does not read. Use CSV, TSV, xlsx, xls, ods or Parquet."
    )
