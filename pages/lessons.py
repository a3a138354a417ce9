"""Is what I was told true?"""

import streamlit as st

from core.figures import lessons as figures
from core.markup import panels, parts
from core.text.lessons import LESSONS, Lesson
from core.wording import quote
from ui.shell import open_lab, open_session
from ui.widgets import controls, show

session = open_session()
page = session.settings.page
st.title("Is what I was told true?", anchor=False)

order = list(LESSONS)
name = page.lesson if page.lesson in LESSONS else order[0]
lesson = LESSONS[name]
position = page.dial if page.dial in lesson.positions else lesson.positions[0]
for setting, given, used in (("lesson", page.lesson, name), ("dial", page.dial, position)):
    if given not in (None, used):
        show.warning(f"There is no {setting} {quote(given)}, so this is {quote(used)}.")


def go_to(key: str) -> None:
    session.change(lesson=key, dial=None)


titles = {key: f"{place}. {LESSONS[key].question}" for place, key in enumerate(order, 1)}
controls.menu("lesson", "Lesson", titles, name, go_to, width=520)
show.answer(f"“{lesson.claim}”", lesson.idea)

own = page.own and lesson.any_table
with controls.row():
    controls.choice("dial", lesson.control, {p: p for p in lesson.positions}, position)
    if lesson.any_table:
        controls.toggle("own", "Use my table", page.own, "Rerun this on the dataset or file in the sidebar.")

lab = open_lab() if own else None
with st.spinner("Running the experiment"):
    evidence = session.memory(Lesson.run, lesson, position, lab.study if lab else None)
show.html(panels.evidence_card(evidence, lab.workspace.source if lab else lesson.setup["data"]))
if lab:
    show.preparation(lab.study)

with st.grid(2, min_column_width=340, gap="medium"):
    show.chart(figures.evidence(evidence, position), "lesson")
    with st.container():
        for caption, formula in lesson.formulas.items():
            show.note(caption)
            st.latex(formula)
if evidence.table:
    show.html(parts.table(evidence.table))

with st.container(horizontal=True):
    following = order[(order.index(name) + 1) % len(order)]
    st.button(f"Next: {LESSONS[following].question}", type="primary", on_click=go_to, args=(following,))
    if st.button("Open this in the lab"):
        setup = lesson.in_lab(position, lab.settings if lab else None)
        here = session.link.parameters  # with any others, Streamlit would add an entry to the history
        session.open_lesson(setup.change(lesson=name, dial=page.dial), own)
        st.switch_page(f"pages/{lesson.page}.py", query_params=here)
show.script("document.querySelector('[data-testid=stMain]').scrollTo(0, 0)", name)
