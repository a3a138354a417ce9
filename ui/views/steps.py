"""The Steps tab of the Descent page: one run's numbers, and the loop that gives them."""

import streamlit as st

from core.answers.descent import Race
from core.answers.steps import steps
from core.descent.optimizers import OPTIMIZERS
from core.export.files import step_files
from core.export.loop import write_loop
from core.text.fits import descent_words
from ui.state.lab import Lab
from ui.widgets import controls, downloads, model, show


def homework(lab: Lab, race: Race) -> None:
    with controls.row():
        scaler = model.one_scaler(lab.usable(lab.scalers), lab.scalers)
        solver = _one_optimizer(lab)
        model.conventions(lab)
    fit = next(fit for fit in race.fits if (fit.scaler, fit.solver) == (scaler, solver))
    table, loop = lab.ask(steps, fit), lab.ask(write_loop, fit)
    assert table is not None
    show.rows(table)
    show.note(
        f"The loss is the {descent_words(fit.problem).name}. "
        "Weights start at 0, and are on the scaled columns. The gradient is that of all the training rows."
    )
    if fit.run.trainer.optimizer.is_adaptive:
        show.note("Adaptive optimizers magnify rounding: any two loops part ways once a gradient is near 0.")
    downloads.row(step_files(lab.study, fit, table))
    with st.expander("The NumPy loop that takes these steps"):
        st.code(loop)


def _one_optimizer(lab: Lab) -> str:
    def choose(name: str) -> None:
        lab.session.change(solver=lab.with_solver(name))

    current = next((name for name in reversed(lab.settings.picks.solver) if name in OPTIMIZERS), "gd")
    if len(lab.optimizers) > 1:
        titles = {name: OPTIMIZERS[name].title for name in lab.optimizers}
        controls.menu("one_solver", "Optimizer", titles, current, choose, width=190)
    return current
