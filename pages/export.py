"""How do I use this?"""

from functools import partial

import streamlit as st

from core.answers.predictions import require_answer
from core.answers.settings import SOLVERS
from core.answers.study import Study
from core.export.files import FILES, Export
from core.export.script import write_script
from core.linear.solvers import REFERENCE, penalised_solvers
from core.markup import parts
from core.scaling.scalers import SCALERS
from core.text.command import fit_command
from core.text.fits import equation_of, explanation, solver_title, title_of
from core.wording import sentences
from ui.shell import open_lab
from ui.views import predictions
from ui.widgets import controls, downloads, model, show

lab = open_lab()
options = lab.settings.solver
st.title("How do I use this?", anchor=False)
verdict = st.container()


def choose_solver(name: str) -> None:
    lab.session.change(solver=lab.with_solver(name))


with st.container(horizontal=True):
    scaler = model.one_scaler(SCALERS, lab.advised_scalers)
    solver = (REFERENCE, *lab.settings.picks.solver)[-1]
    titles = {name: solver_title(name, lab.selection.has_log_loss) for name in SOLVERS}
    controls.menu("one_solver", "Solver", titles, solver, choose_solver, width=210)
    if solver in penalised_solvers():
        controls.amount(
            "penalty", "Penalty", options.penalty, "scikit-learn's alpha, or for classes 1/C.", width=150
        )

(fit,) = lab.ask(Study.fits, lab.usable([scaler]), (solver,), options)
with verdict:
    show.answer(parts.joined(f"{title_of(fit)}: ", parts.outcome(fit.outcome)), sentences(*explanation(fit)))
    if fit.weights is not None:
        show.html(parts.equation(equation_of(fit)))
    show.preparation(lab.study, fit)

settings = lab.settings.change(scaler=scaler, solver=solver)
export = Export(lab.study, fit, settings, lab.workspace.source, lab.table.notes)
with st.grid(4, min_column_width=150):
    for name, file in FILES.items():
        with st.container(gap="xsmall"):
            downloads.button(name)
            show.note(file.about)
            downloads.deliver(name, partial(file.make, export))

view, tab = controls.tabs(lab, {"code": "Code", "predict": "Predict"})
with tab:
    if view == "code":
        show.note("The command that repeats this fit")
        st.code(fit_command(settings, lab.workspace.source), "bash", wrap_lines=True)
        show.note("model.py")
        st.code(lab.ask(write_script, fit))
    else:
        require_answer(fit)
        predictions.typed_row(lab, fit)
        predictions.new_file(lab, fit)
