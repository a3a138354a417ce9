"""Widgets bound to settings. The session's settings are the truth; a widget only shows them."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import streamlit as st

from core import limits
from core.linear.scalers import SCALERS
from core.options.parsers import to_text
from core.settings import FIELDS
from core.wording import names
from ui import link
from ui.lab import Lab, in_focus
from ui.session import Session

Apply = Callable[[Any], object]


def session() -> Session:
    """The link is read once, when the visitor arrives."""
    if "session" not in st.session_state:
        st.session_state["session"] = Session(*link.from_query(st.query_params.to_dict()))
    found: Session = st.session_state["session"]
    return found


def _setter(name: str, apply: Apply | None) -> Apply:
    return apply or (lambda value: session().change(**{name: value}))


def bound(name: str, value: Any, apply: Apply | None = None, among: object = None) -> dict[str, Any]:
    """Keywords that make a widget set the setting `name`, or call `apply`.

    The widget must also be given `value` as its default, which is what the browser sends if it loses
    track. When something else changes the value, or the labels `among` which it is chosen, the
    widget gets a new key and so starts afresh.
    """
    state, stem = st.session_state, f"{st.session_state['page']}.{name}"
    turn, labels = state.get(stem, (0, among))
    turn += labels != among or state.get(f"{stem}.{turn}", value) != value
    state[stem], key = (turn, among), f"{stem}.{turn}"

    def changed() -> None:
        if key in state:
            _setter(name, apply)(state[key])

    return {"key": key, "on_change": changed}


def menu(
    name: str, label: str, titles: Mapping[str, str], value: str, apply: Apply | None = None, **options: Any
) -> None:
    def picked(option: str) -> None:
        if option in titles:  # and not a label left over from an earlier list
            _setter(name, apply)(option)

    keywords = bound(name, value, picked, dict(titles))
    st.selectbox(label, list(titles), list(titles).index(value), titles.__getitem__, **keywords, **options)


def toggle(lab: Lab, name: str, label: str, tip: str | None = None) -> None:
    value = getattr(lab.settings, name)
    st.toggle(label, value, help=tip, **bound(name, value))


def amount(name: str, label: str, value: float, tip: str | None = None, **options: Any) -> None:
    """A number within the setting's own bounds."""
    kind = FIELDS[name].metadata["parse"]
    cast: Any = int if kind.whole else float
    low, high, shown = cast(kind.low), cast(kind.high), cast(value)
    look = "%d" if kind.whole else "%g"
    st.number_input(label, low, high, shown, format=look, help=tip, **options, **bound(name, shown))


def optional(name: str, label: str, value: float | None, apply: Apply | None = None, **options: Any) -> None:
    """A number that may be left open, in a box that can be emptied."""

    def typed(text: str) -> None:
        _setter(name, apply)(text.strip() or None)

    shown = "" if value is None else _stop(value)
    st.text_input(label, shown, **options, **bound(f"typed_{name}", shown, typed))


def choice(name: str, label: str, options: Mapping[str, str], value: str, tip: str | None = None) -> None:
    st.segmented_control(
        label,
        list(options),
        default=value,
        required=True,
        format_func=options.__getitem__,
        help=tip,
        **bound(name, value),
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
        default=value,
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
        session().change(**{name: in_focus(chosen, picked)})

    menu(f"one_{name}", label, titles, chosen[-1], apply, width=210)
    return chosen[-1]


def columns(lab: Lab, name: str, label: str, options: Sequence[str], default: Sequence[str]) -> list[str]:
    """Pick some columns or weights."""
    given, options = getattr(lab.settings, name), list(dict.fromkeys(options))
    if unknown := [item for item in given if item not in options]:
        lab.warnings.append(f"This fit has no {names(unknown)} to draw.")
        session().settings = session().settings.change(**{name: [i for i in given if i in options]})
    chosen = [item for item in given if item in options] or list(dict.fromkeys(default))
    most = FIELDS[name].metadata["parse"].most
    chosen = chosen[:most]
    keywords = bound(name, chosen, among=options)
    st.multiselect(label, options, chosen, max_selections=most, select_all=False, **keywords)
    return chosen


def tabs(lab: Lab, titles: Mapping[str, str]) -> tuple[str, Any]:
    """The open tab's name and container. Only that tab is computed and drawn."""
    views = {title: view for view, title in titles.items()}
    current = next((view for view in titles if view == lab.settings.view), next(iter(titles)))

    def apply(title: str) -> None:
        session().change(view=views[title])

    containers = st.tabs(list(views), default=titles[current], **bound("view", titles[current], apply))
    return current, containers[list(titles).index(current)]


def log_slider(
    name: str, label: str, value: float, powers: Collection[int], tip: str, shown: str | None = None
) -> None:
    """Stops at 1, 2 and 5 in each power of ten, and at the current value, which reads as `shown`."""
    stops = {float(f"{digit}e{power}") for power in powers for digit in (1, 2, 5)}
    labels = {stop: _stop(stop) for stop in stops if stop <= 10.0 ** max(powers)}
    labels[value] = shown or _stop(value)
    st.select_slider(
        label, sorted(labels), value, lambda v: labels.get(v, ""), help=tip, **bound(name, value)
    )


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
            place = rate or math.nextafter(shown, math.inf)  # a stop of its own for auto
            log_slider("learning_rate", "Learning rate", place, powers, tip, None if rate else "auto")
        st.toggle(
            "Auto",
            rate is None,
            help="Give each run a good rate of its own.",
            **bound("auto", rate is None, lambda on: session().change(learning_rate=None if on else shown)),
        )
        optional("learning_rate", "Exact rate", rate, placeholder="auto", width=90)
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
