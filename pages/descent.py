"""Why does it diverge, and what rate is safe?"""

import streamlit as st

from core.answers.descent import race
from core.descent.optimizers import OPTIMIZERS
from core.markup import panels
from ui.shell import open_lab
from ui.views import descent, steps
from ui.widgets import controls, model, show

# A link to the view `loss` opens the first, which has the loss too.
VIEWS = {"path": "Stage", "weights": "Weights", "surface": "3D", "sweep": "Rate sweep", "steps": "Steps"}

lab = open_lab()
st.title("Why does it diverge, and what rate is safe?", anchor=False)
verdict = st.container()
with st.container(key="controls", gap="xsmall"):
    model.learning_rate(lab)
    model.scalers(lab.scalers)
    with controls.row():
        model.solvers(
            lab, "Optimizers", OPTIMIZERS, lab.optimizers, "Rules that turn a gradient into a step."
        )
        more = st.popover("Batches and more", type="tertiary", key="more", on_change="rerun")
    if more.open:
        with more, controls.row():
            model.batches(lab)
            model.shape(lab)

found = lab.ask(race, lab.usable(lab.scalers), lab.optimizers, lab.settings.solver)
with verdict:
    descent.verdict(lab, found)

with st.container(key="picture"):
    view, tab = controls.tabs(lab, VIEWS)
with tab:
    if view == "path":
        descent.stage(lab, found)
    elif view == "weights":
        descent.weights(lab, found)
    elif view == "surface":
        descent.surfaces(lab, found)
    elif view == "sweep":
        descent.rate_sweep(lab, found)
    else:
        steps.homework(lab, found)
with st.container(key="afterword"):
    descent.why(found)
    show.html(panels.race_table(found))
    if view in ("path", "surface"):
        descent.landscape_key(lab, found, solid=view == "surface")
