"""What am I fitting?"""

import streamlit as st

from core.data.datasets import DATASETS
from core.descent.landscape import slice_of
from core.settings import UPLOAD
from core.wording import count, short
from ui import editors, markup, show, uploads
from ui.charts import landscape
from ui.shell import open_lab

lab = open_lab()
frame, recipe, settings = lab.table.frame, lab.recipe, lab.settings
st.title("What am I fitting?", anchor=False)
size = f"{count(len(frame), 'row')} and {count(frame.shape[1], 'column')}"
if recipe:
    show.answer(recipe.formula, f"Generated: {size}. Change anything, and every page follows.")
elif settings.data == UPLOAD:
    show.answer(f"{short(lab.source)}: {size}.")
else:
    show.answer(f"{DATASETS[settings.data].title}: {size}.", DATASETS[settings.data].about)

picture = None
if recipe:
    with st.grid(2, min_column_width=330, gap="medium"):
        with st.container():
            if len(recipe.sizes) > 1:
                editors.ratio_slider(recipe)
            editors.generator(lab, recipe)
        picture = st.container()
elif settings.data == UPLOAD:
    st.subheader("How the file was read", anchor=False)
    show.html(markup.bullets(lab.table.notes))
    if lab.table.choices and (lab.session.is_rereading or not lab.session.attempt):
        uploads.reader_options(lab.session, "data")

st.subheader("Columns", anchor=False)
show.note("Double-click a role to change it.")
editors.roles(lab)
decisions = st.container()
st.subheader("First rows", anchor=False)
show.rows(frame)
uploads.paste_box(lab.session)

with decisions:
    show.html(markup.bullets(lab.study.notes))
if picture and len(lab.study.problem.weights) > 1:
    with picture:
        raw = lab.fits(["none"], ["gd"], settings.reset("solver"))
        first = int(settings.intercept and len(raw[0].problem.names) > 1)
        plane = slice_of(raw[0].scaled, [first, first + 1])
        truth = landscape.true_point(raw[0], plane, lab.true_weights)
        show.chart(landscape.path_map(raw, plane, truth, animate=False), "bowl")
        show.note(f"The loss over two weights, and descent on raw columns. {landscape.caption(raw, plane)}")
