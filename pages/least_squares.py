"""Does scaling change the fit?"""

from functools import partial

import numpy as np
import streamlit as st

from core import headlines, limits
from core.linear.inference import PATH_POINTS, penalty_path, residual_sample
from core.linear.scalers import SCALERS
from core.linear.solvers import DIRECT_SOLVERS, solver_work
from core.wording import count, number
from ui import controls, markup, panels, show
from ui.charts import fits
from ui.shell import open_lab

lab = open_lab()
settings = lab.settings
st.title("Does scaling change the fit?", anchor=False)
verdict = st.container()
solvers = lab.solvers(DIRECT_SOLVERS, [n for n, s in DIRECT_SOLVERS.items() if not s.penalised])
with st.expander("Scalers, solvers and the model"):
    controls.scalers(lab.scalers)
    controls.solvers(
        lab, "Solvers", DIRECT_SOLVERS, solvers, "Ways to solve for the weights in one go."
    )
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
        tip = "Alpha, as scikit-learn defines it: the price of a large coefficient."
        with st.container(width=520):
            controls.log_slider("penalty", "Penalty", settings.penalty, range(-8, 17), tip)
        pair = [
            "none",
            next((s for s in reversed(in_order) if s != "none" and SCALERS[s].affine), "standard"),
        ]
        penalised = sorted(lab.fits(pair, ["ridge", "lasso"]), key=lambda r: r.solver, reverse=True)
        problem = lab.study.problem
        show.html(markup.cards(*(
            markup.card(markup.scaler(r.scaler, r.title.capitalize()), f"MSE {problem.show_mse(r.mse)}",
                        f"R² {number(r.r2)}, with {count(int(np.count_nonzero(r.theta[problem.intercept :])), 'feature')}")
            for r in penalised
        )))  # fmt: skip
        show.note(
            "A penalty is charged on the coefficients, and their size depends on the units. So here scaling does change the fit."
        )
        limits.check_work(
            2 * PATH_POINTS * solver_work("lasso", len(problem.weights)), "Use fewer features."
        )
        leading = np.argsort(-np.abs(problem.slopes) * problem.features.std)[:6].tolist()
        paths = (
            (
                r,
                lab.remember(
                    ("path", r.scaler, r.solver), partial(penalty_path, r.scaled, r.solver)
                ),
            )
            for r in penalised
        )
        show.charts(
            (fits.penalty_path(r, *path, settings.penalty, leading) for r, path in paths), "path"
        )
    else:
        with st.container(width=220):
            scaler = controls.focus(
                "scaler", "Scaler", {name: SCALERS[name].title for name in usable}, in_order
            )
        (result,) = lab.fits([scaler], ["qr"])
        if view == "equation":
            show.equation(panels.equation(result))
            show.html(panels.quality_cards(result))
            show.html(panels.coefficient_table(result))
            if result.weights is not None and scaler != "none":
                st.subheader("From scaled coefficients to original units", anchor=False)
                show.html(panels.way_back_table(result))
            for note in result.view.notes[len(lab.study.notes) :]:
                show.note(note)
        else:
            rows = lab.remember(
                ("residuals", scaler), lambda: residual_sample(result.scaled, result.theta)
            )
            show.charts([fits.predicted(result, *rows), fits.residuals(result, *rows)], "residuals")
            if len(rows[0]) < result.rows_used:
                show.note(
                    f"{len(rows[0]):,} of the {result.rows_used:,} rows, with the largest residuals among them."
                )
