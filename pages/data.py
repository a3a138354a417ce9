"""What am I fitting?"""

import streamlit as st

from core.markup import parts
from ui.shell import open_lab
from ui.state.session import PASTED
from ui.views import checkup, data
from ui.widgets import generator, show, uploads

lab = open_lab()
session = lab.session
st.title("What am I fitting?", anchor=False)
data.headline(lab)
preparation = st.container()

picture = None
if lab.recipe:
    with st.grid(2, min_column_width=330, gap="medium"):
        with st.container():
            generator.editor(lab, lab.recipe)
        picture = st.container()
if session.key == PASTED:
    uploads.paste_box(session)
if lab.workspace.upload:
    st.subheader("How the file was read", anchor=False)
    show.html(parts.bullets(lab.table.notes))
    if lab.table.choices and (session.arrival is None or session.is_rereading):
        uploads.reader_options(session, "data")

st.subheader("Columns", anchor=False)
checkup.gap_controls(lab)
checkup.columns(lab)
st.subheader("First rows", anchor=False)
show.rows(lab.table.frame)
if session.key != PASTED:
    uploads.paste_box(session)

# These come last, so that the controls are there even if the table cannot be fitted as it is.
with preparation:
    show.preparation(lab.study)
if picture:
    with picture:
        data.bowl(lab)
