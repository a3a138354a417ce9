"""What does each scaler do to my columns?"""

import streamlit as st

from core import distributions as spread
from core.descent.landscape import telling_pair
from core.linear.scalers import SCALERS
from ui import column_views, controls, markup, show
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

study = lab.study
problem = study.problem
with picker:
    telling = [problem.labels[j] for j in telling_pair(study.view("none").scaled) if j >= problem.intercept]
    chosen = controls.columns(lab, "columns", "Columns", problem.names, telling)
with verdict:
    best, reason = lab.remember("recommendation", lambda: spread.recommend(study))
    show.answer(
        "Leave these columns raw." if best == "none" else f"Use the {SCALERS[best].title.lower()} scaler.",
        reason,
    )
    show.preparation(lab)

wanted = lab.settings.scaler or (*(name for name in lab.scalers if name != best), best)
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
