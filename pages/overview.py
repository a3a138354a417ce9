"""Does scaling matter here?"""

import streamlit as st

from core import headlines
from core.descent.landscape import telling_pair
from ui import controls, panels, show
from ui.charts import columns, runs
from ui.shell import open_lab

lab = open_lab()
st.title("Does scaling matter here?", anchor=False)
verdict = st.container()
with st.expander("Change the learning rate or the epochs"):
    controls.learning_rate(lab, 1 / lab.study.view("standard").scaled.curvature)
with st.container(horizontal=True, gap="medium"):
    st.page_link("pages/descent.py", label="Watch the descent", icon=":material/play_circle:")
    st.page_link("pages/scalers.py", label="Compare scalers", icon=":material/bar_chart:")
    st.page_link("pages/lessons.py", label="Test a claim", icon=":material/school:")
    st.page_link("pages/export.py", label="Take the code", icon=":material/code:")

plain = lab.settings.change(batch_size=None, scale_target=None)
(direct,) = lab.fits(["none"], ["qr"])
raw, standard = shown = lab.fits(["none", "standard"], ["gd"], plain)
if plain.learning_rate is None and (standard.learning_rate or 0) > raw.max_learning_rate:
    # The other way to fail: raw columns at the rate that suits scaled ones.
    shown = [raw, *lab.fits(["none"], ["gd"], plain.change(learning_rate=standard.learning_rate)), standard]

with verdict:
    show.answer(*headlines.overview(raw, standard))
    show.html(panels.verdict_cards(direct, raw, standard))
    show.preparation(lab)
    problem = direct.problem
    watched = sorted(telling_pair(direct.scaled), key=lambda j: j != (raw.run and raw.run.slow_weight))
    first, *rest = (
        runs.weight(shown, problem.labels[j], True, lab.true_weights.get(problem.labels[j]), 340)
        for j in watched
    )
    show.charts([runs.losses(shown, 340), first, columns.ranges(lab.study, 340), *rest], "overview")
