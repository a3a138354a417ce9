"""One table, and all that a visitor has chosen or typed for it."""

from dataclasses import dataclass, field
from typing import Any

from core import limits
from core.answers.settings import UPLOAD, Settings
from core.api.table import Table
from core.options.groups import ReaderOptions
from ui.state.uploads import Fingerprint, Upload


@dataclass(eq=False)
class Workspace:
    settings: Settings
    upload: Upload | None = None
    table: Table | None = None  # as read from the upload
    fingerprint: Fingerprint | None = None  # of the upload, or of the file that a link asks for
    before_cure: Settings | None = None  # until the next change
    typed_row: dict[str, Any] = field(default_factory=dict)  # to predict, by column
    new_rows: Upload | None = None  # to predict

    @property
    def source(self) -> str:
        return self.upload.name if self.upload else self.settings.picks.data

    @property
    def awaits_file(self) -> bool:
        return self.settings.picks.data == UPLOAD and self.upload is None

    @property
    def megabytes(self) -> float:
        """That its files hold while it is in use."""
        size = sum(len(file.content) for file in (self.upload, self.new_rows) if file)
        return limits.table_megabytes(size, self.table.frame.size if self.table else 0)

    def reader_options_for(self, upload: Upload) -> ReaderOptions:
        """How this table was read holds only for the same file, or a pasted table with corrected cells."""
        same_file = self.fingerprint is None or self.fingerprint.content == upload.checksum
        corrected = upload.is_pasted and self.upload is not None and _header(self.upload) == _header(upload)
        return self.settings.reader if same_file or corrected else ReaderOptions()

    def continues_in(self, upload: Upload, fingerprint: Fingerprint) -> bool:
        """Whether the upload is this table again, and so takes over its choices."""
        if self.fingerprint is None or self.fingerprint.content == fingerprint.content:
            return True
        same_name = self.upload is None or self.upload.name == upload.name
        return same_name and self.fingerprint.columns == fingerprint.columns


def _header(upload: Upload) -> bytes:
    return upload.content.partition(b"\n")[0]
