"""How do I use this?"""

import streamlit as st

from ui.shell import open_lab
from ui.views import export, predictions
from ui.widgets import controls, downloads

lab = open_lab()
st.title("How do I use this?", anchor=False)
verdict = st.container()
with st.container(horizontal=True):
    model = lab.settings.picks.model
    titles = {"": "The equation"} | export.models_on_offer(lab)
    controls.menu(
        "model", "Model", titles, model or "", lambda name: lab.session.change(model=name or None), width=210
    )
    offer = export.compared_model(lab, model, verdict) if model else export.equation(lab, verdict)

downloads.row(offer.files)

view, tab = controls.tabs(lab, {"code": "Code", "predict": "Predict"})
with tab:
    if view == "code":
        export.code(offer)
    else:
        with st.spinner("Fitting"):
            predictor = offer.predictor()
        predictions.typed_row(lab, predictor)
        predictions.new_file(lab, predictor)
