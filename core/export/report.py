"""report.html, which works offline."""

from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from jinja2 import Template
from markupsafe import Markup
from plotly.io import to_html
from plotly.offline import get_plotlyjs

from ..answers.best_fit import misses
from ..answers.descent import loss_curves
from ..answers.fits import DescentFit, Fit
from ..answers.models import Chosen
from ..answers.overview import overview
from ..answers.settings import FIT_OPTIONS, Settings
from ..answers.study import Study
from ..figures import columns, fits, runs, verdicts
from ..figures.style import Figure
from ..markup import models, panels, parts
from ..markup.coefficients import coefficient_table
from ..options.groups import SolverOptions
from ..options.parsers import to_text
from ..text import headlines
from ..text import models as models_text
from ..text.command import export_command, fit_command
from ..text.fits import equation_of, explanation, preparation, title_of
from ..text.notes import notes
from ..wording import sentences, short

_TEMPLATE = Path(__file__).with_name("report.html")


class Origin(NamedTuple):
    """Where an export comes from."""

    settings: Settings
    source: str  # the name of the dataset or the file
    reader_notes: list[str]

    @property
    def file(self) -> str:
        """Without its folder, whose name is private. This kind of path knows both kinds of slash."""
        return PureWindowsPath(self.source).name


def of_fit(study: Study, fit: Fit, origin: Origin) -> str:
    settings = origin.settings.change(scaler=fit.scaler, solver=fit.solver)
    sections = {
        "Does scaling matter here?": _overview(study),
        f"The fit: {title_of(fit)}": _fit(study, fit),
        "Settings": [
            parts.equation(fit_command(settings, origin.file)),
            parts.bullets([*origin.reader_notes, *notes(fit.preprocessing.facts)]),
            _settings_table(settings.change(target=study.design.target.source.name)),
        ],
    }
    return _page(study.design.target.name, origin, sections)


def of_model(chosen: Chosen, origin: Origin) -> str:
    finding, findings = chosen.finding, {chosen.name: chosen.finding}
    sections = {
        "Does scaling matter for this model?": [
            parts.answer(*models_text.taken(chosen)),
            _chart(verdicts.scores(findings), "scores"),
            models.scaler_table(finding),
            parts.plain(models_text.reason(finding)),
            parts.note(models_text.method(findings)),
        ],
        "Settings": [
            parts.equation(export_command(origin.settings, origin.file)),
            parts.bullets([*origin.reader_notes, *notes(chosen.sample.facts)]),
        ],
    }
    return _page(chosen.sample.target, origin, sections)


def _page(target: str, origin: Origin, sections: dict[str, list[Markup]]) -> str:
    template: Template = Template(_TEMPLATE.read_text(encoding="utf-8"), autoescape=True, trim_blocks=True)
    title = f"ScaleLab: {short(target)} in {short(origin.file)}"
    return template.render(title=title, style=parts.STYLE, plotly=Markup(get_plotlyjs()), sections=sections)


def _chart(figure: Figure, name: str) -> Markup:
    options = {"include_plotlyjs": False, "full_html": False, "validate": False, "div_id": name}
    return Markup(to_html(figure, config={"displayModeBar": False}, **options))


def _overview(study: Study) -> list[Markup]:
    found = overview(study, SolverOptions())
    return [
        parts.answer(*headlines.overview(found)),
        parts.preparation(preparation(study.for_races)),
        panels.verdict_cards(found),
        _chart(runs.losses(found.curves), "losses"),
        _chart(columns.ranges(found.ranges), "ranges"),
    ]


def _fit(study: Study, fit: Fit) -> list[Markup]:
    section = [parts.answer(parts.outcome(fit.outcome), sentences(*explanation(fit)))]
    if isinstance(fit, DescentFit):
        section.append(_chart(runs.losses(loss_curves(study, [fit])), "run"))
    if fit.has_answer:
        section += [parts.equation(equation_of(fit)), panels.quality_cards(fit), coefficient_table(fit)]
        section += [_chart(figure, f"fit_{k}") for k, figure in enumerate(fits.misses(misses(study, fit)))]
    return section


def _settings_table(settings: Settings) -> Markup:
    values = settings.values()
    shown = {name: "auto" if values[name] in (None, ()) else to_text(values[name]) for name in FIT_OPTIONS}
    return parts.records([{"Setting": name, "Value": short(value, 400)} for name, value in shown.items()])
