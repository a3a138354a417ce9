"""Does scaling change the fit?"""

import streamlit as st

from core.answers.best_fit import compared
from core.answers.study import Study
from core.descent.run import Outcome
from core.linear.solvers import DIRECT_SOLVERS, REFERENCE
from core.markup import panels
from core.options.groups import SolverOptions
from core.text import headlines
from ui.shell import open_lab
from ui.views import fits
from ui.widgets import controls, model, show

lab = open_lab()
st.title("Does scaling change the fit?", anchor=False)
verdict = st.container()
misses = "Probabilities" if lab.selection.has_log_loss else "Residuals"
view, tab = controls.tabs(lab, {"equation": "Equation", "residuals": misses, "penalties": "Ridge and lasso"})
grades = st.container()
with st.expander("Scalers, solvers and the model"):
    model.scalers(lab.scalers)
    tip = "Ways to solve for the weights in one go."
    model.solvers(lab, "Solvers", DIRECT_SOLVERS, lab.direct_solvers, tip)
    with controls.row():
        model.shape(lab)

with verdict, st.spinner("Solving"):
    scalers = lab.usable(lab.scalers)
    graded = lab.ask(compared, scalers, lab.direct_solvers, lab.settings.solver)
    show.answer(*headlines.direct(lab.ask(Study.fit, "none", REFERENCE, SolverOptions()), graded))
    show.preparation(lab.study)

with tab:
    if view == "penalties":
        fits.penalties(lab)
    else:
        focus = next(name for name in reversed(lab.scalers) if name in scalers)
        fit = lab.ask(Study.fit, focus, REFERENCE, SolverOptions())
        if view == "equation":
            fits.equation(lab, fit, scalers)
        else:
            fits.misses(lab, fit)
            model.one_scaler(scalers, lab.scalers)

has_failed = any(fit.outcome == Outcome.INACCURATE for fit in graded)
with grades, st.expander("Each solver's correct digits", expanded=has_failed):
    show.html(panels.solver_table(graded))
    show.sampling(lab.study)
