"""What one visitor has chosen and uploaded. It lives in their session, and nowhere else.

Widgets call these methods from their callbacks, so each is instant, except `read_arrival`.
"""

from collections.abc import Mapping
from dataclasses import replace
from threading import Lock
from typing import Any
from weakref import WeakKeyDictionary

from cachetools import LRUCache

from core import limits
from core.answers.settings import UPLOAD, Settings
from core.api.table import Table
from core.datasets.catalog import DATASETS
from core.errors import InputError
from core.options.groups import ReaderOptions
from core.wording import quote
from ui.state.link import Link, read_link
from ui.state.memory import Memory
from ui.state.room import Reservation
from ui.state.sharing import Packed, pack, unpack
from ui.state.uploads import Arrival, Upload
from ui.state.workspace import Workspace

# A dataset's workspace goes by the dataset's name, and a file's by UPLOAD.
PASTED = "pasted"
LESSON = "lesson"  # a lesson's set-up, opened in the lab
_ADDRESSES = 500


class Session:
    def __init__(self, link: Link) -> None:
        self.key = link.settings.picks.data
        self.workspaces = {self.key: Workspace(link.settings, fingerprint=link.file)}
        self.notices = list(link.notices)
        self.arrival: Arrival | None = None
        self.draft = ""  # the text in the box for a pasted table
        self.downloads: dict[str, str] = {}  # the files asked for, each by a name for that click
        self.memory = Memory(1)  # of the table in use
        self.reservation = Reservation()
        self._last_dataset = Settings().picks.data
        self._addresses: LRUCache[object, str] = LRUCache(_ADDRESSES)  # the workspace that each showed
        self._reading = Lock()
        self._packed: WeakKeyDictionary[Upload, Packed] = WeakKeyDictionary()  # as their owners asked
        self.why_unshared = ""  # if the table in use was refused a place in the link
        self._receive_from(link)

    @property
    def workspace(self) -> Workspace:
        return self.workspaces[self.key]

    @property
    def settings(self) -> Settings:
        return self.workspace.settings

    @property
    def link(self) -> Link:
        awaited = self.arrival.upload if self.arrival and self.workspace.awaits_file else None
        upload = self.workspace.upload or awaited
        if upload is None or (packed := self._packed.get(upload)) is None:
            return Link(self.settings, self.workspace.fingerprint)
        reader = packed.reader_options(self.settings.reader)
        return Link(replace(self.settings, reader=reader), table=packed.text)

    def share_table(self, wanted: bool) -> None:
        """Put the table in use in the link, or take it out. The next table is not put in unasked."""
        if upload := self.workspace.upload:
            self._packed.pop(upload, None)
            try:
                if wanted:
                    self._packed[upload] = pack(upload, self.settings.reader)
            except InputError as error:
                self.why_unshared = str(error)

    def _receive_from(self, link: Link) -> None:
        if link.table and self.workspace.awaits_file and not self.is_reading:
            self.arrival = Arrival(unpack(link.table), link.settings.reader)
            self._packed[self.arrival.upload] = Packed(link.table)

    def change(self, **values: Any) -> None:
        """Apply a control's values. One that is not valid changes nothing, and says why."""
        try:
            self.adopt(self.settings.change(**values))
        except InputError as error:
            self.notices = [str(error)]

    def adopt(self, settings: Settings) -> None:
        self.workspace.settings, self.workspace.before_cure = settings, None
        self.notices = []

    def switch(self, key: str) -> None:
        """Turn to another table, as it was left. Where the visitor is looking stays the same."""
        page = self.settings.page
        if self.settings.picks.data != UPLOAD:
            self._last_dataset = self.key
        if key not in self.workspaces:
            self.workspaces[key] = Workspace(Settings().change(data=key))
        self.workspaces[key].settings = replace(self.workspaces[key].settings, page=page)
        self.key, self.memory = key, Memory(1)
        self.arrival, self.notices, self.why_unshared = None, [], ""
        self._release_memory()

    def open_lesson(self, settings: Settings, with_own_table: bool) -> None:
        """In a workspace of its own, so that it overwrites none of the visitor's choices."""
        own = replace(self.workspace, settings=settings, before_cure=None, typed_row={})
        self.workspaces[LESSON] = own if with_own_table else Workspace(settings)
        self.switch(LESSON)
        self.adopt(settings)

    def remember_address(self, page: str) -> None:
        self._addresses[page, frozenset(self.link.parameters.items())] = self.key

    def go_back(self, page: str, parameters: Mapping[str, str]) -> None:
        """Return to the table and the view of an earlier address. The table keeps its latest choices."""
        link = read_link(parameters)
        key = self._addresses.get((page, frozenset(parameters.items())))
        if key not in self.workspaces:
            key = link.settings.picks.data
            self.workspaces.setdefault(key, Workspace(link.settings, fingerprint=link.file))
        if key != self.key and not self.is_reading:
            self.switch(key)
        self.workspace.settings = replace(self.settings, page=link.settings.page)
        self._receive_from(link)

    @property
    def is_reading(self) -> bool:
        return self.arrival is not None and self.arrival.error is None

    @property
    def is_rereading(self) -> bool:
        """Whether what has arrived is another way to read the table in use."""
        return self.arrival is not None and self.arrival.upload is self.workspace.upload

    def receive(self, upload: Upload | None) -> None:
        """None takes back what had arrived and is not yet in use."""
        self.arrival = Arrival(upload) if upload else None

    def dismiss(self) -> None:
        self.arrival = None

    def reread(self, **overrides: Any) -> None:
        """Have the latest file read again, with other options."""
        upload = self.arrival.upload if self.arrival else self.workspace.upload
        try:
            if upload:
                self.arrival = Arrival(upload, self.reader_options.taking(overrides))
        except InputError as error:
            self.notices = [str(error)]

    @property
    def reader_options(self) -> ReaderOptions:
        """Of the latest file."""
        return (self.arrival and self.arrival.options) or self.settings.reader

    def remove(self, upload: Upload) -> None:
        """Forget a table, and go back to the last dataset if it was in use."""
        if self.arrival and self.arrival.upload is upload:
            self.dismiss()
        gone = [key for key, workspace in self.workspaces.items() if workspace.upload is upload]
        if self.key in gone:
            self.switch(Settings().picks.data if self._last_dataset in gone else self._last_dataset)
        for key in gone:
            del self.workspaces[key]
        self._release_memory()

    def _release_memory(self) -> None:
        self.reservation.shrink(max(workspace.megabytes for workspace in self.workspaces.values()))

    def admits(self, name: str, size: int) -> bool:
        """Whether the server has room to keep a file."""
        try:
            self.reservation.grow(limits.table_megabytes(size))
        except InputError as error:
            self.notices = [f"Could not use {quote(name)}. {error}"]
            return False
        return True

    def limit_generated_rows(self) -> None:
        """More rows than the server takes fall back to the preset's."""
        dataset, options = DATASETS.get(self.settings.picks.data), self.settings.generator
        if dataset and options.rows and (recipe := dataset.recipe(options)):
            try:
                limits.check_shape(recipe.rows, len(recipe.sizes) + 1)
            except InputError as error:
                self.workspace.settings = self.settings.change(rows=None)
                self.notices.append(f"{error} The preset's number of rows is used.")

    def read_arrival(self) -> None:
        """If it cannot be read, the table and the settings stay as they were."""
        with self._reading:  # an earlier run of the page may be at it still
            arrival = self.arrival
            if arrival is None or arrival.error:
                return
            earlier = self._predecessor(arrival.upload)
            if arrival.options is None:
                arrival.options = earlier.reader_options_for(arrival.upload) if earlier else ReaderOptions()
            try:
                table = arrival.upload.read(arrival.options)
            except InputError as error:
                arrival.error = error.with_traceback(None)
                return
            if self.arrival is arrival:
                self._take_up(arrival.upload, arrival.options, table, earlier)

    def _predecessor(self, upload: Upload) -> Workspace | None:
        """The workspace whose choices an upload may take over."""
        if self.workspace.awaits_file or self.workspace.upload is upload:
            return self.workspace
        return self.workspaces.get(PASTED if upload.is_pasted else UPLOAD)

    def _take_up(
        self, upload: Upload, options: ReaderOptions, table: Table, earlier: Workspace | None
    ) -> None:
        fingerprint = upload.fingerprint(table)
        workspace = Workspace(Settings().change(data=UPLOAD))
        continues = earlier is not None and earlier.continues_in(upload, fingerprint)
        if earlier and continues:
            workspace = earlier
        settings = replace(
            workspace.settings, reader=replace(options, missing=workspace.settings.design.missing)
        )
        key = PASTED if upload.is_pasted else UPLOAD
        was_awaited = self.workspace.awaits_file
        notices = self.notices if was_awaited and upload in self._packed else []  # on the link just opened
        if options.sheet != workspace.settings.reader.sheet and not was_awaited:
            self._packed.pop(upload, None)
        self.workspaces[key] = replace(
            workspace,
            settings=settings,
            upload=upload,
            table=table,
            fingerprint=fingerprint,
            before_cure=None,
        )
        self.switch(key)
        self.notices = notices
        if was_awaited and upload.is_pasted:
            del self.workspaces[UPLOAD]
        if was_awaited and not continues:
            self.notices = [
                f"{quote(upload.name)} is not the table that the link was made with, so it starts afresh."
            ]
