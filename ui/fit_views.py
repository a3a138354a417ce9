"""The tabs of the Least squares page."""

from functools import partial

import numpy as np
import streamlit as st

from core import limits
from core.linear.inference import PATH_POINTS, penalty_path, residual_sample
from core.linear.scalers import SCALERS
from core.linear.solvers import solver_work
from core.result import Result
from core.wording import count, number
from ui import controls, markup, panels, show
from ui.charts import fits
from ui.lab import Lab


def equation(lab: Lab, result: Result) -> None:
    show.equation(panels.equation(result))
    show.html(panels.quality_cards(result))
    show.html(panels.coefficient_table(result))
    if result.weights is not None and result.scaler != "none":
        st.subheader("From scaled coefficients to original units", anchor=False)
        show.html(panels.way_back_table(result))
    for note in result.view.notes[len(lab.study.notes) :]:
        show.note(note)


def residuals(lab: Lab, result: Result) -> None:
    rows = lab.remember(("residuals", result.scaler), lambda: residual_sample(result.scaled, result.theta))
    show.charts([fits.predicted(result, *rows), fits.residuals(result, *rows)], "residuals")
    if len(rows[0]) < result.rows_used:
        show.note(
            f"{len(rows[0]):,} of the {result.rows_used:,} rows, with the largest residuals among them."
        )


def _penalty_card(result: Result) -> markup.Html:
    kept = count(int(np.count_nonzero(result.theta[result.problem.intercept :])), "feature")
    held = f" Hold-out MSE {result.problem.show_mse(result.holdout_mse)}." * bool(result.rows_held_out)
    mse, detail = f"MSE {result.problem.show_mse(result.mse)}", f"R² {number(result.r2)}, with {kept}.{held}"
    return markup.card(markup.scaler(result.scaler, result.title), mse, detail)


def penalties(lab: Lab, scalers: list[str]) -> None:
    """Raw beside the last affine scaler chosen."""
    problem, penalty = lab.study.problem, lab.settings.penalty
    with st.container(width=520):
        tip = "Alpha, as scikit-learn defines it: the price of a large coefficient."
        controls.log_slider("penalty", "Penalty", penalty, range(-8, 17), tip)
    scaled = next((s for s in reversed(scalers) if s != "none" and SCALERS[s].affine), "standard")
    results = [r for solver in ("ridge", "lasso") for r in lab.fits(["none", scaled], [solver])]
    show.html(markup.cards(*map(_penalty_card, results)))
    show.note(
        "A penalty is charged on the coefficients, whose size depends on the units: here scaling matters."
    )
    limits.check_work(2 * PATH_POINTS * solver_work("lasso", len(problem.weights)), "Use fewer features.")
    leading = np.argsort(-np.abs(problem.slopes) * problem.features.std)[:6].tolist()
    paths = [lab.remember(("path", r.title), partial(penalty_path, r.scaled, r.solver)) for r in results]
    show.charts((fits.penalty_path(r, *path, penalty, leading) for r, path in zip(results, paths)), "path")
