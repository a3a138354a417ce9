"""Does scaling matter here?"""

import streamlit as st

from core.answers.overview import overview
from core.figures import overview as figures
from core.figures.stage import glance
from core.markup import panels
from core.text import headlines
from ui.shell import open_lab
from ui.widgets import model, show
from ui.widgets.stage import play

lab = open_lab()
st.title("Does scaling matter here?", anchor=False)
verdict = st.container()
with st.container(horizontal=True, gap="medium"):
    st.page_link("pages/descent.py", label="Watch the descent", icon=":material/play_circle:")
    st.page_link("pages/models.py", label="Check your models", icon=":material/model_training:")
    st.page_link("pages/scalers.py", label="Compare scalers", icon=":material/bar_chart:")
    st.page_link("pages/lessons.py", label="Test a claim", icon=":material/school:")
    st.page_link("pages/export.py", label="Take the code", icon=":material/code:")
charts = st.container()
with st.expander("Change the learning rate or the epochs"):
    model.learning_rate(lab)

with verdict:
    found = lab.ask(overview, lab.settings.solver)
    show.answer(*headlines.overview(found))
    show.preparation(lab.study)
    play(glance(lab.scene, found.curves), "glance")
    show.sampling(lab.study)
    show.html(panels.verdict_cards(found))
with charts:
    show.charts(figures.overview(found, lab.true_weights), "overview")
