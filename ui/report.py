"""The exported files, and among them report.html, which works offline."""

from collections.abc import Callable
from html import escape

from plotly.io import to_html
from plotly.offline import get_plotlyjs

from core import headlines
from core.export import sheets
from core.export.script import write_script
from core.linear.inference import residual_sample
from core.options.parsers import to_text
from core.result import Result
from core.settings import FIT, Settings
from core.study import Study
from core.wording import short
from ui import markup, panels
from ui.charts import columns, fits, runs
from ui.charts.style import Figure
from ui.link import to_command
from ui.markup import Html, tag

_PAGE = """\
:root { color-scheme: light; }
body { font: 15px/1.5 system-ui, sans-serif; color: #1B2430; }
body { max-width: 64rem; margin: 2rem auto; padding: 0 1rem; }
body > * { margin-bottom: 1rem !important; }
h2 { margin-top: 2.2rem; }"""
# Nothing in the file may reach outside it, whatever the table holds.
_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"


def export_files(
    study: Study, result: Result, settings: Settings, source: str, notes: list[str]
) -> dict[str, Callable[[], bytes]]:
    """How to make each file, by its name."""
    settings = settings.change(scaler=result.scaler, solver=result.solver)
    return {
        "model.py": lambda: write_script(result, settings.penalty).encode(),
        "data.csv": lambda: sheets.to_csv(sheets.cleaned(result)),
        "scaled.csv": lambda: sheets.to_csv(sheets.scaled(result)),
        "report.html": lambda: _report(study, result, settings, source, notes).encode(),
    }


def _chart(figure: Figure, name: str) -> Html:
    options = {"include_plotlyjs": False, "full_html": False, "validate": False, "div_id": name}
    return Html(to_html(figure, config={"displayModeBar": False}, **options))


def _fit(result: Result) -> list[Html]:
    parts = [
        tag("h2", f"The fit: {result.title}"),
        markup.answer(markup.outcome(result.outcome), " ".join(result.explanation)),
    ]
    if result.run:
        parts.append(_chart(runs.losses([result]), "run"))
    if result.has_fit:
        actual, fitted = residual_sample(result.scaled, result.theta)
        parts += [
            tag("p", panels.equation(result), kind="equation"),
            panels.quality_cards(result),
            panels.coefficient_table(result),
            _chart(fits.predicted(result, actual, fitted), "predicted"),
            _chart(fits.residuals(result, actual, fitted), "residuals"),
        ]
    return parts


def _report(study: Study, result: Result, settings: Settings, source: str, notes: list[str]) -> str:
    plain = settings.reset("solver")
    raw, standard = (study.fit(scaler, "gd", plain) for scaler in ("none", "standard"))
    target = study.design.target.name
    title = f"ScaleLab: {short(target)} in {short(source.replace(chr(92), '/').rpartition('/')[2])}"
    parts = [
        tag("h1", title),
        tag("h2", "Does scaling matter here?"),
        markup.answer(*headlines.overview(raw, standard)),
        panels.verdict_cards(study.fit("none", "qr", plain), raw, standard),
        _chart(runs.losses([raw, standard]), "losses"),
        _chart(columns.ranges(study), "ranges"),
        *_fit(result),
    ]
    chosen = {name: "auto" if v in (None, ()) else to_text(v) for name, v in settings.values(*FIT).items()}
    parts += [
        tag("h2", "Settings"),
        tag("p", to_command(settings, source.rpartition("/")[2]), kind="equation"),
        markup.bullets([*notes, *result.view.notes]),
        panels.settings_table(chosen | {"target": result.target}),
    ]
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}"><title>{escape(title)}</title>'
        f"<style>{markup.STYLE}{_PAGE}</style><script>{get_plotlyjs()}</script></head>\n"
        f"<body>{markup.joined(parts)}</body></html>\n"
    )
