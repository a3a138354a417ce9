"""What does each scaler do to my columns?"""

import streamlit as st

from core.linear.scalers import SCALERS
from ui import column_views, controls, markup, show
from ui.lab import in_focus
from ui.shell import open_lab

lab = open_lab()
st.title("What does each scaler do to my columns?", anchor=False)
verdict = st.container()
pills = st.container()
with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    picker = st.container(width=520)
    treatments = {"keep": "Keep", "clip": "Clip", "drop": "Drop"}
    tip = f"{markup.GLOSSARY['Outliers']} The choice holds on every page."
    controls.choice("outliers", "Outliers", treatments, lab.settings.outliers, tip)

problem, advice, wanted = lab.study.problem, lab.advice, lab.advised_scalers
with picker:
    telling = dict.fromkeys(n for n in (advice.culprit, *lab.telling_weights) if n in problem.names)
    chosen = controls.columns(lab, "columns", "Columns", problem.names, list(telling)[:2])
with verdict:
    best = advice.scaler
    headline = (
        "Leave these columns raw." if best == "none" else f"Use the {SCALERS[best].title.lower()} scaler."
    )
    show.answer(headline, advice.reason)
    if best != wanted[-1]:
        st.button(
            "Use it on every page", on_click=lab.session.change, kwargs={"scaler": in_focus(wanted, best)}
        )
    show.preparation(lab)

with pills:
    controls.scalers(wanted)
scalers = lab.usable({"none", *wanted})
places = [problem.names.index(name) for name in chosen]
view, tab = controls.tabs(
    lab, {"distributions": "Distributions", "scatter": "Scatter", "z_scores": "Z-scores"}
)
with tab:
    if view == "distributions":
        for j in places:
            column_views.distributions(lab, j, scalers)
    elif view == "scatter":
        column_views.scatters(lab, places, scalers)
    else:
        column_views.z_scores(lab, places)
