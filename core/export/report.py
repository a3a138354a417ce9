"""report.html, which works offline."""

from pathlib import Path, PureWindowsPath

from jinja2 import Template
from markupsafe import Markup
from plotly.io import to_html
from plotly.offline import get_plotlyjs

from ..answers.best_fit import misses
from ..answers.descent import loss_curves
from ..answers.fits import DescentFit, Fit
from ..answers.overview import overview
from ..answers.settings import FIT_OPTIONS, Settings
from ..answers.study import Study
from ..figures import columns, fits, runs
from ..figures.style import Figure
from ..markup import panels, parts
from ..markup.coefficients import coefficient_table
from ..options.groups import SolverOptions
from ..options.parsers import to_text
from ..text import headlines
from ..text.command import fit_command
from ..text.fits import equation_of, explanation, preparation, title_of
from ..text.notes import notes
from ..wording import sentences, short

_TEMPLATE = Path(__file__).with_name("report.html")


def write_report(study: Study, fit: Fit, settings: Settings, source: str, reader_notes: list[str]) -> str:
    file = PureWindowsPath(source).name  # it knows both kinds of slash; a folder's name is private
    settings = settings.change(scaler=fit.scaler, solver=fit.solver)
    sections = {
        "Does scaling matter here?": _overview(study),
        f"The fit: {title_of(fit)}": _fit(study, fit),
        "Settings": [
            parts.equation(fit_command(settings, file)),
            parts.bullets([*reader_notes, *notes(fit.preprocessing.facts)]),
            _settings_table(settings.change(target=study.design.target.source.name)),
        ],
    }
    template: Template = Template(_TEMPLATE.read_text(encoding="utf-8"), autoescape=True, trim_blocks=True)
    title = f"ScaleLab: {short(study.design.target.name)} in {short(file)}"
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
