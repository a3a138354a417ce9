"""Share links: the settings as a query string. docs/links.md describes the format."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import quote, urlencode

from core import wording
from core.answers.settings import OPTIONS, UPLOAD, Settings
from core.errors import InputError
from core.options.parsers import to_text
from ui.state.sharing import unpack
from ui.state.uploads import Fingerprint

PAGES = {
    "overview": "Overview",
    "data": "Data",
    "scalers": "Scalers",
    "least_squares": "The fit",
    "descent": "Descent",
    "models": "Models",
    "lessons": "Lessons",
    "export": "Export",
}
VERSION = "2"
# The defaults of a link that has settings and no version, where today's differ.
_VERSION_1 = {"gaps": "drop", "loss": "squared", "compared": "minmax,maxabs,robust"}
_TRACKING = ("utm_", "fbclid", "gclid")  # added by sites that carry links
_FILE = re.compile(r"([0-9a-f]{8})-([0-9a-f]{8})")


@dataclass(frozen=True)
class Link:
    settings: Settings
    file: Fingerprint | None = None
    notices: list[str] = field(default_factory=list)  # for each value that fell back to its default
    table: str | None = None  # packed

    @property
    def parameters(self) -> dict[str, str]:
        changed = {name: to_text(value) for name, value in self.settings.changed().items()}
        file = {"file": "-".join(self.file)} if self.file else {}
        table = {"table": self.table} if self.table else {}  # last, so a link cut short loses only this
        return {"v": VERSION, "data": self.settings.picks.data} | changed | file | table

    @property
    def query(self) -> str:
        return urlencode(self.parameters, safe=",", quote_via=quote)


def read_link(parameters: Mapping[str, str]) -> Link:
    settings, file, notices = Settings(), None, []
    if parameters.get("v", "1") == "1" and parameters.keys() & OPTIONS.keys():
        settings = settings.change(**_VERSION_1)
    for name, value in parameters.items():
        try:
            if name in OPTIONS:
                settings = settings.change(**{name: value})
            elif name == "v":
                notices += _version_notices(value)
            elif name == "file":
                file = _fingerprint(value)
            elif name != "table" and not name.startswith(_TRACKING):
                notices.append(f"The link has an unknown setting, {wording.quote(name)}, which is ignored.")
        except InputError as error:
            notices.append(f"In the link, {error} The default is used.")
    link = Link(settings, file, notices)
    return _with_table(link, parameters["table"]) if "table" in parameters else link


def _with_table(link: Link, table: str) -> Link:
    settings = link.settings.change(data=UPLOAD)
    try:
        unpack(table)
    except InputError as error:
        return Link(settings, link.file, [*link.notices, str(error)])
    return Link(settings, None, link.notices, table)


def _version_notices(version: str) -> list[str]:
    if version in ("1", VERSION):
        return []
    return [
        f"The link is of an unknown version, v={wording.quote(version)}, so it may not open as it was made."
    ]


def _fingerprint(text: str) -> Fingerprint:
    if not (match := _FILE.fullmatch(text)):
        raise InputError(f"{wording.quote(text)} is not a valid file: it should be two checksums.")
    return Fingerprint(*match.groups())
