"""Does scaling change the fit?"""

import streamlit as st

from core.answers.best_fit import compared
from core.answers.study import Study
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
with st.expander("Scalers, solvers and the model"):
    model.scalers(lab.scalers)
    model.solvers(
        lab, "Solvers", DIRECT_SOLVERS, lab.direct_solvers, "Ways to solve for the weights in one go."
    )
    with controls.row():
        model.shape(lab)

with verdict, st.spinner("Solving"):
    scalers = lab.usable(lab.scalers)
    graded = lab.ask(compared, scalers, lab.direct_solvers, lab.settings.solver)
    show.answer(*headlines.direct(lab.ask(Study.fit, "none", REFERENCE, SolverOptions()), graded))
    show.preparation(lab.study)
    show.html(panels.solver_table(graded))
    show.sampling(lab.study)

misses = "Probabilities" if lab.study.problem.has_classes else "Residuals"
view, tab = controls.tabs(lab, {"equation": "Equation", "residuals": misses, "penalties": "Ridge and lasso"})
with tab:
    if view == "penalties":
        fits.penalties(lab)
    else:
        fit = lab.ask(Study.fit, model.one_scaler(scalers, lab.scalers), REFERENCE, SolverOptions())
        if view == "equation":
            fits.equation(lab, fit)
        else:
            fits.misses(lab, fit)
