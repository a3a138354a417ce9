"""Why does it diverge, and what rate is safe?"""

import streamlit as st

from core.answers.descent import race
from core.descent.optimizers import OPTIMIZERS
from core.figures import runs
from core.markup import panels
from ui.shell import open_lab
from ui.views import descent
from ui.widgets import controls, model, show

VIEWS = {"loss": "Loss", "weights": "Weights", "path": "Path", "surface": "3D", "sweep": "Rate sweep"}

lab = open_lab()
st.title("Why does it diverge, and what rate is safe?", anchor=False)
model.learning_rate(lab)
with st.expander("Scalers, optimizers, batches and more"):
    model.scalers(lab.scalers)
    model.solvers(lab, "Optimizers", OPTIMIZERS, lab.optimizers, "Rules that turn a gradient into a step.")
    with controls.row():
        model.batches(lab)
        model.shape(lab)

found = lab.ask(race, lab.usable(lab.scalers), lab.optimizers, lab.settings.solver)
descent.diagnosis(lab, found)
show.preparation(lab.study.for_races)

view, tab = controls.tabs(lab, VIEWS)
with tab:
    if view == "loss":
        show.chart(runs.losses(found.curves), "loss")
    elif view == "weights":
        descent.weights(lab, found)
    elif view == "sweep":
        descent.rate_sweep(lab, found)
    else:
        descent.landscapes(lab, found, solid=view == "surface")
show.html(panels.race_table(found))
