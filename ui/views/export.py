"""What the Export page offers: the equation, or one of the compared models."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.answers.models import choose, require_suitable
from core.answers.predictions import Predictor, fit_predictor, model_predictor
from core.answers.settings import SOLVERS
from core.answers.study import Study
from core.export import compared
from core.export.files import File, fit_files, model_files
from core.export.report import Origin
from core.export.script import printed, write_script
from core.export.templates import abridged
from core.linear.solvers import REFERENCE, penalised_solvers
from core.markup import parts
from core.markup.coefficients import fences
from core.models.catalog import MODELS
from core.scaling.scalers import SCALERS
from core.text import models as text
from core.text.command import export_command, fit_command
from core.text.fits import equation_of, explanation, sample_preparation, solver_title, title_of
from core.wording import join, sentences
from ui.state.lab import Lab
from ui.views.models import cross_validate
from ui.widgets import controls, model, show


class Offer(NamedTuple):
    files: dict[str, File]
    command: str
    script: Callable[[], str]
    printed: Callable[[], list[str]]
    predictor: Callable[[], Predictor]


def models_on_offer(lab: Lab) -> dict[str, str]:
    """Their titles by name, with the one that is chosen, even if it does not suit the target."""
    has_classes = lab.selection.has_classes and lab.settings.design.task != "regression"
    chosen = lab.settings.picks.model
    offered = [n for n, m in MODELS.items() if n == chosen or (m.suits(has_classes) and m.is_installed)]
    return {name: MODELS[name].title_for(has_classes) for name in offered}


def equation(lab: Lab, verdict: DeltaGenerator) -> Offer:
    scaler = model.one_scaler(SCALERS, lab.equation_scalers)
    solver = _solver(lab)
    (fit,) = lab.ask(Study.fits, lab.usable([scaler]), (solver,), lab.settings.solver)
    with verdict:
        heading = parts.joined(f"{title_of(fit)}: ", parts.outcome(fit.outcome))
        show.answer(heading, sentences(*explanation(fit)))
        if fit.weights is not None:
            show.html(parts.equation(equation_of(fit)))
        if clipped := fences(fit):
            show.html(clipped)
        show.preparation(lab.study, fit)
    origin = Origin(lab.settings.change(scaler=scaler, solver=solver), lab.workspace.source, lab.table.notes)
    return Offer(
        fit_files(lab.study, fit, origin),
        fit_command(origin.settings, origin.file),
        partial(lab.ask, write_script, fit),
        partial(lab.ask, printed, fit),
        partial(lab.ask, fit_predictor, fit),
    )


def _solver(lab: Lab) -> str:
    def choose_solver(name: str) -> None:
        lab.session.change(solver=lab.with_solver(name))

    solver = (REFERENCE, *lab.settings.picks.solver)[-1]
    titles = {name: solver_title(name, lab.selection.has_log_loss) for name in SOLVERS}
    controls.menu("one_solver", "Solver", titles, solver, choose_solver, width=210)
    if solver in penalised_solvers():
        tip = "scikit-learn's alpha."
        controls.typed_number("penalty", "Penalty", lab.settings.solver.penalty, help=tip, width=150)
    return solver


def compared_model(lab: Lab, name: str, verdict: DeltaGenerator) -> Offer:
    require_suitable(lab.sample, {name: MODELS[name]})
    place = verdict.empty()
    finding = cross_validate(lab, [name], place)[name]
    chosen = lab.latest(choose, name, lab.sample, finding, lab.settings.picks)
    with place.container():
        show.answer(*text.taken(chosen))
        show.html(parts.preparation(sample_preparation(lab.sample)))
    origin = Origin(lab.settings, lab.workspace.source, lab.table.notes)
    return Offer(
        model_files(chosen, origin),
        export_command(origin.settings, origin.file),
        partial(lab.latest, compared.script, chosen),
        partial(compared.printed, chosen),
        partial(lab.latest, model_predictor, chosen, lab.inspection),
    )


def code(offer: Offer) -> None:
    show.note("The command that repeats this")
    st.code(offer.command, "bash", wrap_lines=True)
    show.html(parts.plain(f"model.py prints {join(offer.printed(), 8)}."))
    script = offer.script()
    st.code(part := abridged(script))
    if part != script:
        with st.expander("All of model.py"):
            st.code(script)
