"""Widgets bound to settings. The session's settings are the truth; a widget only shows them."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import streamlit as st

from core import limits
from core.linear.scalers import SCALERS
from core.parsers import to_text
from core.settings import FIELDS
from core.wording import names
from ui import link
from ui.lab import Lab
from ui.session import Session

_UNSET = object()


def session() -> Session:
    """The link is read once, when the visitor arrives."""
    if "session" not in st.session_state:
        st.session_state["session"] = Session(*link.from_query(st.query_params.to_dict()))
    found: Session = st.session_state["session"]
    return found


def bound(name: str, value: Any, apply: Callable[[Any], object] | None = None) -> dict[str, Any]:
    """Keywords that make a widget show `value`, and set the setting `name` or call `apply`."""
    key = f"{st.session_state['page']}.{name}"
    if st.session_state.get(key, _UNSET) != value:
        st.session_state[key] = value

    def changed() -> None:
        if key not in st.session_state:
            return
        if apply:
            apply(st.session_state[key])
        else:
            session().change(**{name: st.session_state[key]})

    return {"key": key, "on_change": changed}


def toggle(lab: Lab, name: str, label: str, tip: str | None = None) -> None:
    st.toggle(label, help=tip, **bound(name, getattr(lab.settings, name)))


def amount(name: str, label: str, value: float | None, tip: str | None = None, **options: Any) -> None:
    """A number within the setting's own bounds."""
    kind = FIELDS[name].metadata["parse"]
    cast: Any = int if kind.whole else float
    # Only a setting that may be left open gets a box that can be emptied.
    look: Any = {"format": "%d" if kind.whole else "%g", "value": None if "placeholder" in options else "min"}
    shown = bound(name, None if value is None else cast(value))
    st.number_input(label, cast(kind.low), cast(kind.high), help=tip, **look, **options, **shown)


def choice(name: str, label: str, options: Mapping[str, str], value: str, tip: str | None = None) -> None:
    st.segmented_control(
        label, list(options), required=True, format_func=options.__getitem__, help=tip, **bound(name, value)
    )


def several(
    name: str,
    label: str,
    options: Mapping[str, str],
    chosen: Sequence[str],
    tip: str,
    keep: Sequence[str] = (),
) -> None:
    """Pills for a list. The order of choosing is kept, and so are the values in `keep`."""

    def apply(picked: list[str]) -> None:
        ordered = [item for item in (*chosen, *picked) if item in picked]
        session().change(**{name: [*keep, *(ordered or chosen)]})

    value = [option for option in options if option in chosen]
    st.pills(
        label,
        list(options),
        selection_mode="multi",
        format_func=options.__getitem__,
        help=tip,
        wrap=True,
        **bound(name, value, apply),
    )


def scalers(chosen: Sequence[str]) -> None:
    titles = {name: spec.title for name, spec in SCALERS.items()}
    several("scaler", "Scalers", titles, chosen, "How each column is transformed before the fit.")


def solvers(lab: Lab, label: str, family: Mapping[str, Any], chosen: Sequence[str], tip: str) -> None:
    """Choose within one family of solvers, and leave the other family as it is."""
    others = [name for name in lab.settings.solver if name not in family]
    several("solver", label, {name: spec.title for name, spec in family.items()}, chosen, tip, others)


def focus(name: str, label: str, titles: Mapping[str, str], chosen: Sequence[str]) -> str:
    """Pick the one item of a list that a page shows alone. It moves to the list's end."""

    def apply(picked: str) -> None:
        session().change(**{name: [*(item for item in chosen if item != picked), picked]})

    st.selectbox(
        label, list(titles), format_func=titles.__getitem__, **bound(f"one_{name}", chosen[-1], apply)
    )
    return chosen[-1]


def columns(lab: Lab, name: str, label: str, options: Sequence[str], default: Sequence[str]) -> list[str]:
    """Pick some columns or weights."""
    given, options = getattr(lab.settings, name), list(dict.fromkeys(options))
    if unknown := [item for item in given if item not in options]:
        lab.warnings.append(f"This fit has no {names(unknown)} to draw.")
        session().settings = session().settings.change(**{name: [i for i in given if i in options]})
    chosen = [item for item in given if item in options] or list(dict.fromkeys(default))
    most = FIELDS[name].metadata["parse"].most
    st.multiselect(label, options, max_selections=most, select_all=False, **bound(name, chosen[:most]))
    return chosen[:most]


def tabs(lab: Lab, titles: Mapping[str, str]) -> tuple[str, Any]:
    """The open tab's name and container. Only that tab is computed and drawn."""
    views = {title: view for view, title in titles.items()}
    current = next((view for view in titles if view == lab.settings.view), next(iter(titles)))

    def apply(title: str) -> None:
        session().change(view=views[title])

    containers = st.tabs(list(views), **bound("view", titles[current], apply))
    return current, containers[list(titles).index(current)]


def log_slider(name: str, label: str, value: float, powers: Collection[int], tip: str) -> None:
    """Stops at 1, 2 and 5 in each power of ten, and at the current value."""
    stops = {float(f"{digit}e{power}") for power in powers for digit in (1, 2, 5)}
    options = sorted({stop for stop in stops if stop <= 10.0 ** max(powers)} | {value})
    st.select_slider(label, options, format_func=_stop, help=tip, **bound(name, value))


def _stop(value: float) -> str:
    return to_text(value).replace("e-0", "e-")


def learning_rate(lab: Lab, auto_rate: float) -> None:
    """A slider, an auto switch and a box for an exact value. Moving the slider turns auto off."""
    rate = lab.settings.learning_rate
    shown = rate or float(f"{auto_rate:.2g}")
    safe = 2 / lab.study.view("none").scaled.curvature
    powers = range(max(-299, min(-16, math.floor(math.log10(max(safe, 1e-298))) - 2)), 5)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        with st.container(width=520):
            tip = "How far the weights move for a given gradient. Too high explodes; too low crawls."
            log_slider("learning_rate", "Learning rate", shown, powers, tip)
        st.toggle(
            "Auto",
            help="Give each run a good rate of its own.",
            **bound("auto", rate is None, lambda on: session().change(learning_rate=None if on else shown)),
        )
        typed = bound(
            "exact",
            "" if rate is None else _stop(rate),
            lambda text: session().change(learning_rate=text.strip() or None),
        )
        st.text_input("Exact rate", placeholder="auto", width=90, **typed)
        tip = f"Passes over all the rows, up to {limits.EPOCHS.most:,}."
        amount("epochs", "Epochs", lab.settings.epochs, tip, step=100, width=125)


def model_shape(lab: Lab) -> None:
    """The choices that change what is fitted, on every page that fits."""
    settings = lab.settings
    amount(
        "degree", "Degree", settings.degree, "Adds each numeric column's powers up to this one.", width=130
    )
    tip = "The share of rows kept out of the fit, to test it on."
    amount("holdout", "Hold-out share", settings.holdout, tip, step=0.1, width=150)
    toggle(lab, "intercept", "Intercept", "Off, the fit goes through the origin, and scalers do not shift.")
