"""A visitor's own table, before and after it is read."""

import zlib
from dataclasses import dataclass
from typing import NamedTuple

from core.api.reading import file_table
from core.api.table import Table
from core.errors import InputError
from core.options.groups import ReaderOptions
from core.prepare.selection import require_data
from core.prepare.table import inspect_frame

PASTED_NAME = "pasted.csv"


class Fingerprint(NamedTuple):
    """Two short checksums, by which a link knows its file again. They give away no row."""

    content: str
    columns: str


def _checksum(data: bytes) -> str:
    return f"{zlib.crc32(data):08x}"


@dataclass(frozen=True, eq=False)
class Upload:
    name: str
    content: bytes
    id: str | None = None  # of the file in Streamlit's uploader; None for a pasted table

    @property
    def is_pasted(self) -> bool:
        return self.id is None

    @property
    def checksum(self) -> str:
        return _checksum(self.content)

    def read(self, options: ReaderOptions) -> Table:
        table = file_table(self.content, options)
        rows, columns = table.frame.shape
        if min(rows, columns) < 2:
            lack = "one row" if rows < 2 else "one column"
            raise InputError(f"The table has only {lack}, and a fit needs at least two.")
        require_data(inspect_frame(table.frame, options.missing))
        return table

    def fingerprint(self, table: Table) -> Fingerprint:
        return Fingerprint(self.checksum, _checksum("\0".join(table.frame.columns).encode()))


@dataclass(eq=False)
class Arrival:
    """A table that has yet to be read, or could not be."""

    upload: Upload
    options: ReaderOptions | None = None  # None until the visitor sets some
    error: InputError | None = None
