"""The controls that say what each column is used for."""

from functools import partial

import streamlit as st

from core.errors import InputError
from core.prepare.columns import Column
from core.prepare.selection import MOST_CLASSES
from ui.state.lab import Lab
from ui.state.roles import Use, changes_for, use_of
from ui.widgets import controls, show


def set_use(lab: Lab, name: str, use: str) -> None:
    session = lab.session
    try:
        session.change(**changes_for(lab.inspection, session.settings.design, name, Use(use)))
    except InputError as error:
        st.toast(show.markdown(str(error)))


def use_control(lab: Lab, column: Column) -> None:
    uses = {use.value: use.value for use in Use}
    label, current = show.markdown(f"Use of {column.name}"), use_of(column, lab.selection).value
    apply = partial(set_use, lab, column.name)
    controls.choice(f"use.{column.name}", label, uses, current, apply, label_visibility="collapsed")


def _classes(target: Column) -> list[str]:
    return target.levels()[1]


def target_menus(lab: Lab) -> None:
    target, names = lab.selection.target, {name: name for name in lab.columns}
    apply = partial(set_use, lab, use=Use.TARGET)
    controls.menu("target", "Target", names, target.name, apply, help="The column to predict.")
    if lab.selection.is_guess:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            show.note("This is a guess.")
            st.button("Keep it", on_click=partial(lab.session.change, target=target.name))
    if not lab.selection.has_classes:
        return
    classes = lab.latest(_classes, target)
    if 0 < len(classes) <= MOST_CLASSES:
        tip = "The target holds classes. The equation and descent are for this one against the rest."
        positive = lab.settings.design.positive or classes[-1]
        controls.menu("positive", "Class to predict", {name: name for name in classes}, positive, help=tip)
