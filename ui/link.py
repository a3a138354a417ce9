"""Share links: the settings as a query string. docs/links.md describes the format."""

import shlex
from collections.abc import Mapping
from urllib.parse import quote, urlencode

from core import wording
from core.errors import InputError
from core.settings import FIELDS, FIT, Settings, names_in

PAGES = {
    "overview": "Overview", "data": "Data", "scalers": "Scalers", "least_squares": "Least squares",
    "descent": "Descent", "models": "Models", "lessons": "Lessons", "export": "Export",
}  # fmt: skip


def to_query(settings: Settings) -> str:
    return urlencode({"data": settings.data} | settings.changed(), safe=",", quote_via=quote)


def from_query(query: Mapping[str, str]) -> tuple[Settings, list[str]]:
    """The settings, and a notice for each value that had to fall back to its default."""
    settings, notices = Settings(), []
    for name, value in query.items():
        try:
            if name in FIELDS:
                settings = settings.change(**{name: value})
            elif not name.startswith(("utm_", "fbclid", "gclid")):  # added by sites that carry links
                notices.append(f"The link has an unknown setting, {wording.quote(name)}, which is ignored.")
        except InputError as error:
            notices.append(f"In the link, {error} The default is used.")
    return settings, notices


def to_command(settings: Settings, source: str) -> str:
    """The `scalelab fit` command with these settings."""
    words = ["scalelab", "fit", f"./{source}" if source.startswith("-") else source]
    taken = names_in(*FIT, "reader", "generator")
    for name, text in settings.changed().items():
        option = name.replace("_", "-")
        if name in taken and isinstance(FIELDS[name].default, bool):
            words.append(f"--{option}" if text == "true" else f"--no-{option}")
        elif name in taken:
            words += [f"--{option}={text}"] if text.startswith("-") else [f"--{option}", text]
    return shlex.join(words)
