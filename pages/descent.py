"""Why does it diverge, and what rate is safe?"""

import streamlit as st

from core import headlines
from core.descent.optimizers import OPTIMIZERS
from ui import controls, descent_views, panels, show
from ui.charts import runs
from ui.shell import open_lab

lab = open_lab()
settings = lab.settings
st.title("Why does it diverge, and what rate is safe?", anchor=False)
solvers = lab.solvers(OPTIMIZERS, ["gd"])
controls.learning_rate(lab, 1 / lab.study.view("standard").scaled.curvature)
with st.expander("Scalers, optimizers, batches and more"):
    controls.scalers(lab.scalers)
    controls.solvers(lab, "Optimizers", OPTIMIZERS, solvers, "Rules that turn a gradient into a step.")
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        tip = "Rows for each step. 1 is SGD; empty is all of them."
        controls.optional(
            "batch_size", "Batch size", settings.batch_size, help=tip, placeholder="all rows", width=150
        )
        tip = "How much of the last step Momentum and Nesterov keep."
        controls.amount("momentum", "Momentum", settings.momentum, tip, step=0.05, width=140)
        controls.amount("seed", "Seed", settings.seed, "Of the shuffles, and of generated data.", width=130)
        controls.model_shape(lab)
        tip = "Standardise the target too. Results still come back in its units."
        controls.toggle(lab, "scale_target", "Scale the target", tip)

results = lab.fits(lab.scalers, solvers)
descent_views.diagnosis(lab, results, headlines.race(results))

views = {"loss": "Loss", "weights": "Weights", "path": "Path", "surface": "3D", "sweep": "Rate sweep"}
view, tab = controls.tabs(lab, views)
with tab:
    if view == "loss":
        show.chart(runs.losses(results), "loss")
    elif view == "weights":
        descent_views.weights(lab, results)
    elif view == "sweep":
        descent_views.rate_sweep(lab, results)
    else:
        descent_views.landscapes(lab, results, solid=view == "surface")
show.html(panels.race_table(results))
show.preparation(lab)
