"""How do I use this?"""

import streamlit as st

from core.models.catalog import MODELS
from ui.shell import open_lab
from ui.views import export, predictions
from ui.widgets import controls, downloads, show

lab = open_lab()
st.title("How do I use this?", anchor=False)
verdict = st.container()
with st.container(horizontal=True):
    model = lab.settings.picks.model
    titles = {"": "The equation"} | {name: MODELS[name].title for name in export.models_on_offer(lab)}
    controls.menu(
        "model", "Model", titles, model or "", lambda name: lab.session.change(model=name or None), width=230
    )
    offer = export.compared_model(lab, model, verdict) if model else export.equation(lab, verdict)

with st.grid(4, min_column_width=150):
    for name, file in offer.files.items():
        with st.container(gap="xsmall"):
            downloads.button(name)
            show.note(file.about)
            downloads.deliver(name, file.make)

view, tab = controls.tabs(lab, {"code": "Code", "predict": "Predict"})
with tab:
    if view == "code":
        show.note("The command that repeats this")
        st.code(offer.command, "bash", wrap_lines=True)
        show.note("model.py")
        st.code(offer.script())
    else:
        with st.spinner("Fitting"):
            predictor = offer.predictor()
        predictions.typed_row(lab, predictor)
        predictions.new_file(lab, predictor)
