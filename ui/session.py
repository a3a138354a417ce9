"""What one visitor has chosen and uploaded. It lives in their session, and nowhere else."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from core.errors import InputError
from core.settings import UPLOAD, Settings, parse
from core.tables.reader import read_table
from core.tables.roles import Column, find, guess_target, inspect, require_numbers
from core.tables.table import Table
from core.wording import quote

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class Upload:
    name: str
    content: bytes
    options: dict[str, Any]  # of the reader
    table: Table | None = None
    error: InputError | None = None


@dataclass(eq=False)
class Session:
    settings: Settings
    notices: list[str]
    upload: Upload | None = None  # the last file that could be read
    attempt: Upload | None = None  # a later one that could not
    before_cure: Settings | None = None  # until the next change
    _parked: dict[str, Any] = field(default_factory=dict)  # the upload's settings, while it is not in use
    _slots: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)

    @property
    def is_rereading(self) -> bool:
        """Whether what failed was another way to read the file in use."""
        return bool(self.attempt and self.upload and self.attempt.content is self.upload.content)

    def latest(self, slot: str, key: Hashable, make: Callable[[], Value]) -> Value:
        """Remember one value per slot, so that memory does not grow with a visitor's clicks."""
        held = self._slots.get(slot)
        if held is None or held[0] != key:
            self._slots.pop(slot, None)
            held = self._slots[slot] = (key, make())
        value: Value = held[1]
        return value

    def change(self, **values: Any) -> None:
        """Apply a control's values. One that is not valid changes nothing, and says why."""
        try:
            self.settings, self.notices, self.before_cure = self.settings.change(**values), [], None
        except InputError as error:
            self.notices = [str(error)]

    def adopt(self, settings: Settings) -> None:
        """Take up other settings. Those that belong to the upload are kept for its return."""
        if self.settings.data == UPLOAD and self.upload:
            self._parked = self.settings.values("reader", "columns", "design", "line")
        self.settings, self.notices, self.attempt, self.before_cure = settings, [], None, None

    def _fresh(self, data: str) -> Settings:
        plain = self.settings.reset("generator", "columns", "reader")
        return plain.change(data=data, columns=None, watch=None, axes=None)

    def switch(self, data: str) -> None:
        self.adopt(self._fresh(data).change(**self._parked if data == UPLOAD else {}))

    def receive(self, name: str, content: bytes, options: dict[str, Any] | None = None) -> None:
        """Read a file. If that fails, the table and the settings stay as they were."""
        awaited = self.settings.data == UPLOAD and self.upload is None  # by a link
        if options is None:
            options = self.settings.values("reader") if awaited else {}
        try:
            table = read_table(content, **options)
            columns = inspect(table.frame)
            require_numbers(columns)
            if min(table.frame.shape) < 2:
                lack = "one row" if len(table.frame) < 2 else "one column"
                raise InputError(f"The table has only {lack}, and a fit needs at least two.")
        except InputError as error:
            self.attempt = Upload(name, content, options, error=error.with_traceback(None))
            return
        same_kind = self.settings.data == UPLOAD and (awaited or not _unknown(self.settings, columns))
        self.upload, self.attempt, self.notices = Upload(name, content, options, table), None, []
        if not same_kind:
            self.adopt(self._fresh(UPLOAD))
        self.settings = self.settings.reset("reader").change(**options)

    def reread(self, **overrides: Any) -> None:
        """Read the latest file again with other options."""
        if file := self.attempt or self.upload:
            try:
                options = {name: parse(name, value) for name, value in overrides.items()}
            except InputError as error:
                self.notices = [str(error)]
                return
            self.receive(file.name, file.content, file.options | options)

    def reconcile(self, columns: dict[str, Column]) -> None:
        """Let settings that name what this table lacks fall back, each with a notice."""
        for name, missing in _unknown(self.settings, columns).items():
            kept = (
                None
                if name in ("target", "positive")
                else [n for n in getattr(self.settings, name) if n not in missing]
            )
            self.settings = self.settings.change(**{name: kept})
            self.notices += [
                f"This table has no {'class' if name == 'positive' else 'column'} {quote(value)}, so "
                f"the setting {name} goes without it."
                for value in missing[:5]
            ]


def _unknown(settings: Settings, columns: dict[str, Column]) -> dict[str, list[str]]:
    def lacks(name: str) -> bool:
        try:
            find(columns, name)
        except InputError:
            return True
        return False

    given = {
        "target": [] if settings.target is None else [settings.target],
        "features": settings.features,
        "categories": settings.categories,
    }
    unknown = {name: missing for name, values in given.items() if (missing := list(filter(lacks, values)))}
    if settings.positive is not None:
        target = (
            guess_target(columns)
            if "target" in unknown or settings.target is None
            else find(columns, settings.target)
        )
        if settings.positive not in target.levels()[1]:
            unknown["positive"] = [settings.positive]
    return unknown
