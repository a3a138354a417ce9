"""Does scaling change the fit?"""

import streamlit as st

from core import headlines
from core.linear.scalers import SCALERS
from core.linear.solvers import DIRECT_SOLVERS
from ui import controls, fit_views, panels, show
from ui.shell import open_lab

lab = open_lab()
st.title("Does scaling change the fit?", anchor=False)
verdict = st.container()
solvers = lab.solvers(DIRECT_SOLVERS, [n for n, s in DIRECT_SOLVERS.items() if not s.penalised])
with st.expander("Scalers, solvers and the model"):
    controls.scalers(lab.scalers)
    controls.solvers(lab, "Solvers", DIRECT_SOLVERS, solvers, "Ways to solve for the weights in one go.")
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        controls.model_shape(lab)

with verdict, st.spinner("Solving"):
    results = lab.fits(lab.scalers, solvers)
    show.answer(*headlines.direct(results))
    show.preparation(lab)
    show.html(panels.solver_table(results))

usable = list(dict.fromkeys(result.scaler for result in results))
in_order = [name for name in lab.scalers if name in usable]
view, tab = controls.tabs(
    lab, {"equation": "Equation", "residuals": "Residuals", "penalties": "Ridge and lasso"}
)
with tab:
    if view == "penalties":
        fit_views.penalties(lab, in_order)
    else:
        scaler = controls.focus("scaler", "Scaler", {n: SCALERS[n].title for n in usable}, in_order)
        (result,) = lab.fits([scaler], ["qr"])
        if view == "equation":
            fit_views.equation(lab, result)
        else:
            fit_views.residuals(lab, result)
