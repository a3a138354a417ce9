"""The small pieces of HTML that all pages share. parts.html holds their shapes, and parts.css their look."""

import re
from collections.abc import Iterable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Any

from jinja2 import Environment
from markupsafe import Markup, escape

from ..descent.run import Outcome
from ..figures.palette import scaler_colour
from ..scaling.scalers import SCALERS
from ..text.fits import Preparation
from ..text.glossary import GLOSSARY
from ..wording import count

_HERE = Path(__file__).parent
_TINY_NUMBER = re.compile(r"[\d.]{1,20}e-\d+")

STYLE = Markup((_HERE / "parts.css").read_text(encoding="utf-8"))


class Tone(StrEnum):
    GOOD = "good"
    FAIR = "fair"
    BAD = "bad"


_TONES = {
    Outcome.SOLVED: Tone.GOOD,
    Outcome.CONVERGED: Tone.GOOD,
    Outcome.UNFINISHED: Tone.FAIR,
    Outcome.HOVERING: Tone.FAIR,
}


def inert(text: str) -> Markup:
    """Escaped, unless it is markup already. A line must not break at the minus of 1e-7."""
    if isinstance(text, Markup):
        return text
    return Markup(_TINY_NUMBER.sub(r'<span class="sl-whole">\g<0></span>', str(escape(text))))


_environment = Environment(autoescape=True, finalize=inert, trim_blocks=True)
_macros: Any = _environment.from_string((_HERE / "parts.html").read_text(encoding="utf-8")).module


def joined(*parts: str) -> Markup:
    return Markup().join(map(inert, parts))


def toned(text: str, tone: Tone | None) -> Markup:
    return Markup('<span class="sl-{}">{}</span>').format(tone, inert(text)) if tone else inert(text)


def small(text: str) -> Markup:
    return Markup("<small>{}</small>").format(inert(text))


def term(word: str, shown: str | None = None) -> Markup:
    """A term of art, with its meaning as a tooltip."""
    if word not in GLOSSARY:
        return inert(shown or word)
    return Markup('<abbr title="{}">{}</abbr>').format(GLOSSARY[word], inert(shown or word))


def outcome(found: Outcome) -> Markup:
    return toned(term(found, found.capitalize()), _TONES.get(found, Tone.BAD))


def dotted(colour: str, text: str) -> Markup:
    return joined(Markup('<i class="sl-dot" style="background:{}"></i>').format(colour), text)


def scaler(name: str, shown: str | None = None) -> Markup:
    return dotted(scaler_colour(name), shown or SCALERS[name].title)


def answer(sentence: str, why: str = "") -> Markup:
    return Markup(_macros.answer(sentence, why))


def note(text: str) -> Markup:
    return Markup(_macros.paragraph("note", text))


def plain(text: str) -> Markup:
    return Markup(_macros.paragraph("plain", text))


def equation(text: str, leads: bool = False) -> Markup:
    return Markup(_macros.paragraph("equation sl-leading" if leads else "equation", text))


def bullets(lines: Iterable[str]) -> Markup:
    return Markup(_macros.bullets(lines))


def card(label: str, figure: str, *details: str) -> Markup:
    return Markup(_macros.card(label, figure, details))


def cards(*items: Markup, small: bool = False) -> Markup:
    return Markup(_macros.cards(items, small))


def table(rows: Sequence[Sequence[str]], scroll: bool = True) -> Markup:
    """The first row is the header. Long plain cells wrap. On a phone, a wide table's rows do too."""
    header, *body = rows
    return Markup(_macros.table(header, list(map(term, header)), body, scroll))


def records(rows: Sequence[dict[str, str]], scroll: bool = True) -> Markup:
    """A table of rows that have the same keys, which are its header."""
    return table([list(rows[0]), *(list(row.values()) for row in rows)], scroll)


def preparation(found: Preparation) -> Markup:
    """What is being fitted and what changes the answer, with every decision behind it folded away."""
    return Markup(_macros.preparation(*found, count(len(found.notes), "note")))


def column(name: str, role: str, bars: Sequence[int], extent: str, figures: Sequence[str]) -> Markup:
    """`bars` are heights in percent."""
    return Markup(_macros.column(name, role, bars, extent, figures))
