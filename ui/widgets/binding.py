"""Tying a widget to the session. The session holds the truth; a widget only shows it."""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import streamlit as st

from ui.state.link import read_link
from ui.state.session import Session

Apply = Callable[[Any], object]


def session() -> Session:
    """The link is read once, when the visitor arrives."""
    if "session" not in st.session_state:
        st.session_state["session"] = Session(read_link(st.query_params.to_dict()))
    found: Session = st.session_state["session"]
    return found


def setting(name: str) -> Apply:
    return lambda value: session().change(**{name: value})


class Binding(NamedTuple):
    default: Any  # the value when the widget appeared; some widgets start afresh if it changes
    keywords: dict[str, Any]


def bind(
    name: str,
    value: Any,
    apply: Apply | None = None,
    among: object = None,
    shows: Callable[[Any, Any], bool] = operator.eq,
) -> Binding:
    """Make a widget show `value`, and call `apply` or set the option `name` when it is changed.

    A widget keeps its key, and with it the focus and any typing, for as long as it `shows` the value.
    When something else changes the value, or the labels `among` which it is chosen, it gets a new key.
    """
    state, stem = st.session_state, f"{st.session_state['page']}.{name}"
    turn, labels, default = state.get(stem, (0, among, value))
    key = f"{stem}.{turn}"
    if labels != among or (key in state and not shows(state[key], value)):
        turn += 1
        key = f"{stem}.{turn}"
    if key not in state:
        default = value
    state[stem] = turn, among, default

    def changed() -> None:
        if key in state:
            (apply or setting(name))(state[key])

    return Binding(default, {"key": key, "on_change": changed})


def bound(name: str, value: Any, apply: Apply | None = None, among: object = None) -> dict[str, Any]:
    """The keywords for a widget whose default is `value`."""
    return bind(name, value, apply, among).keywords
