"""Results as a notebook shows them."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from ..answers.fits import Fit
from ..models.findings import Finding
from ..text import models as text
from ..text.fits import equation_of, explanation, title_of
from ..text.notes import notes
from ..wording import sentences
from . import models, panels, parts
from .coefficients import coefficient_table


def _cell(*pieces: Markup) -> str:
    return str(
        Markup('<style>{}</style><div class="sl-cell">{}</div>').format(parts.STYLE, parts.joined(*pieces))
    )


def fit(found: Fit) -> str:
    heading = parts.joined(f"{title_of(found)}: ", parts.outcome(found.outcome))
    pieces = [parts.answer(heading, sentences(*explanation(found)))]
    if found.has_answer:
        pieces += [parts.equation(equation_of(found)), panels.quality_cards(found), coefficient_table(found)]
    return _cell(*pieces, parts.bullets(notes(found.facts)))


def comparison(findings: Mapping[str, Finding], remarks: Sequence[str]) -> str:
    answer, table = parts.answer(*text.headline(findings)), models.model_table(findings)
    return _cell(answer, table, parts.note(text.method(findings)), parts.bullets(remarks))


def model(finding: Finding, headline: str, remarks: Sequence[str]) -> str:
    answer, table = parts.answer(text.advice(finding), headline), models.scaler_table(finding)
    return _cell(answer, table, parts.bullets([*remarks, *text.warnings(finding)]))
