"""Is what I was told true?"""

import streamlit as st

from core import limits
from core.lessons.catalog import LESSONS
from core.settings import PREPARATION
from core.wording import quote
from ui import controls, markup, show
from ui.charts import columns, fits, runs
from ui.shell import open_lab

lab = open_lab()
settings, session = lab.settings, lab.session
st.title("Is what I was told true?", anchor=False)

name = settings.lesson if settings.lesson in LESSONS else next(iter(LESSONS))
lesson = LESSONS[name]
position = settings.dial if settings.dial in lesson.positions else lesson.positions[0]
for setting, given, used in (("lesson", settings.lesson, name), ("dial", settings.dial, position)):
    if given not in (None, used):
        lab.warnings.append(f"There is no {setting} {quote(given)}, so this is {quote(used)}.")


def go_to(key: str) -> None:
    session.change(lesson=key, dial=None)


order = list(LESSONS)
titles = {key: f"{place}. {LESSONS[key].question}" for place, key in enumerate(order, 1)}
controls.menu("lesson", "Lesson", titles, name, go_to, width=520)
show.answer(f"“{lesson.claim}”", lesson.idea)

own = settings.own and lesson.any_table
with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    controls.choice("dial", lesson.control, {p: p for p in lesson.positions}, position)
    if lesson.any_table:
        controls.toggle(lab, "own", "Use my table", "Rerun this on the dataset or file in the sidebar.")

with st.spinner("Running the experiment"):
    if own:
        limits.check_work(
            3 * lab.study.fit_work("none", "gd", settings.reset("solver")), "Use fewer features."
        )
    key = (name, position, lab.key(*PREPARATION) if own else None)
    evidence = session.latest(
        "lesson", key, lambda: lesson.run(position, (lab.study, settings) if own else None)
    )
tone = {"True": "good", "False": "bad"}.get(evidence.verdict, "fair")
source = lab.source if own else lesson.setup["data"]
verdict = markup.tag("span", evidence.verdict, kind=tone)
show.html(markup.cards(markup.card(f"Tested just now on {quote(source)}", verdict, evidence.sentence)))

with st.grid(2, min_column_width=340, gap="medium"):
    if evidence.runs:
        show.chart(runs.losses(evidence.runs), "lesson")
    elif evidence.bars:
        show.chart(fits.bars(evidence.bars), "lesson")
    else:
        show.chart(columns.z_shares(evidence.shares, float(position)), "lesson")
    with st.container():
        for caption, formula in lesson.formulas.items():
            show.note(caption)
            st.latex(formula)
if evidence.table:
    show.table(evidence.table)

with st.container(horizontal=True):
    following = order[(order.index(name) + 1) % len(order)]
    st.button(f"Next: {LESSONS[following].question}", type="primary", on_click=go_to, args=(following,))
    if st.button("Open this in the lab"):
        base = settings.reset("solver", "scaler") if own else None
        session.adopt(lesson.in_lab(position, base).change(lesson=name, dial=settings.dial))
        st.switch_page(f"pages/{lesson.page}.py")
show.script("document.querySelector('[data-testid=stMain]').scrollTo(0, 0)", name)
