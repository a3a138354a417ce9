"""A small table inside a link. docs/links.md describes the format."""

import base64
import zlib
from dataclasses import replace
from typing import NamedTuple

from core.errors import InputError
from core.options.groups import ReaderOptions
from core.tables.files import Content
from core.tables.reader import as_text
from ui.state.uploads import Upload

MOST_CHARACTERS = 6000  # proxies refuse an address of about 8,000
_MOST_BYTES = 250_000
_LINKED = "link"  # in place of an uploader's id
_SEND_IT = "Use fewer rows or columns, or send the file beside the link."


class Packed(NamedTuple):
    text: str
    is_sheet: bool = False  # of a workbook, whose other sheets stay behind

    def reader_options(self, own: ReaderOptions) -> ReaderOptions:
        """Those that read it as `own` read the file."""
        return replace(own, sheet=None, encoding="utf-8", separator="comma") if self.is_sheet else own


def pack(upload: Upload, options: ReaderOptions) -> Packed:
    too_large = InputError(f"This table is far too large for a link. {_SEND_IT}")
    if len(upload.content) > _MOST_BYTES:
        raise too_large
    content, is_sheet = as_text(upload.content, options.sheet)
    if len(content) > _MOST_BYTES:
        raise too_large
    text = base64.urlsafe_b64encode(zlib.compress(content, 9)).decode().rstrip("=")
    if len(text) > MOST_CHARACTERS:
        raise InputError(
            f"This table takes {len(text):,} characters, and a link holds {MOST_CHARACTERS:,}. {_SEND_IT}"
        )
    return Packed(text, is_sheet)


def unpack(text: str) -> Upload:
    damaged = InputError("The link's table is damaged. The link may have been cut short: ask for it again.")
    stream = zlib.decompressobj()
    try:
        content = stream.decompress(base64.urlsafe_b64decode(text[:MOST_CHARACTERS] + "=="), _MOST_BYTES + 1)
    except ValueError, zlib.error:
        raise damaged from None
    if len(content) > _MOST_BYTES or len(text) > MOST_CHARACTERS:
        raise InputError("The link's table is larger than a link may hold. Ask for the file.")
    if not stream.eof or not Content(content).is_text:  # an archive could unpack to any size
        raise damaged
    return Upload("shared.csv", content, _LINKED)
