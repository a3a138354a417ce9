"""Streamlit's widgets, bound to options."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.answers.settings import OPTIONS
from core.options.parsers import Several, to_text, typed_amount
from core.wording import names
from ui.state.lab import Lab
from ui.widgets.binding import Apply, bind, bound, session, setting


def row() -> DeltaGenerator:
    """For controls side by side."""
    return st.container(horizontal=True, vertical_alignment="bottom", gap="medium")


def menu(
    name: str, label: str, titles: Mapping[str, str], value: str, apply: Apply | None = None, **options: Any
) -> None:
    def picked(option: str) -> None:
        if option in titles:  # and not a label left over from an earlier list
            (apply or setting(name))(option)

    keywords = bound(name, value, picked, dict(titles))
    st.selectbox(label, list(titles), list(titles).index(value), titles.__getitem__, **keywords, **options)


def toggle(name: str, label: str, value: bool, tip: str, apply: Apply | None = None) -> None:
    st.toggle(label, value, help=tip, **bound(name, value, apply))


def _written(value: float | None) -> str:
    return "" if value is None else to_text(value).replace("e-0", "e-")


def _reads_as(typed: str, value: float | None) -> bool:
    with suppress(ValueError):
        return typed_amount(typed) == value
    return not typed.strip() and value is None


def typed_number(
    name: str, label: str, value: float | None, apply: Apply | None = None, **options: Any
) -> None:
    """A box of text, which takes 1e-7 and can be emptied. A browser's box for numbers reads 1,5 as 15."""

    def typed(text: str) -> None:
        (apply or setting(name))(text.strip() or None)

    binding = bind(f"typed_{name}", value, typed, shows=_reads_as)
    st.text_input(label, _written(value), **options, **binding.keywords)


def choice(
    name: str, label: str, titles: Mapping[str, str], value: str, apply: Apply | None = None, **options: Any
) -> None:
    keywords = bound(name, value, apply) | options
    st.segmented_control(
        label, list(titles), default=value, required=True, format_func=titles.__getitem__, **keywords
    )


def several(
    name: str,
    label: str,
    titles: Mapping[str, str],
    chosen: Sequence[str],
    tip: str,
    keep: Sequence[str] = (),
) -> None:
    """Pills for a list. The order of choosing is kept, and so are the values in `keep`."""

    def apply(picked: list[str]) -> None:
        ordered = [item for item in (*chosen, *picked) if item in picked]
        session().change(**{name: [*keep, *(ordered or chosen)]})

    value = [option for option in titles if option in chosen]
    binding = bind(name, value, apply, shows=lambda picked, wanted: set(picked) == set(wanted))
    look: dict[str, Any] = {"format_func": titles.__getitem__, "help": tip, "wrap": True}
    st.pills(label, list(titles), selection_mode="multi", default=value, **look, **binding.keywords)


def columns(
    lab: Lab, name: str, label: str, options: Sequence[str], default: Sequence[str]
) -> tuple[str, ...]:
    """Pick some columns or weights."""
    given, options = lab.settings.charts.values()[name], list(dict.fromkeys(options))
    known = [item for item in given if item in options]
    if len(known) < len(given):
        lab.warnings.append(f"This fit has no {names(item for item in given if item not in known)} to draw.")
        lab.workspace.settings = lab.workspace.settings.change(**{name: known})
    parser = OPTIONS[name].parser
    assert isinstance(parser, Several)
    chosen = (known or list(dict.fromkeys(default)))[: parser.most]
    keywords = bound(name, chosen, among=options)
    st.multiselect(label, options, chosen, max_selections=parser.most, select_all=False, **keywords)
    return tuple(chosen)


def tabs(lab: Lab, titles: Mapping[str, str]) -> tuple[str, DeltaGenerator]:
    """The open tab's name and container. Only that tab is computed and drawn."""
    views = {title: view for view, title in titles.items()}
    current = next((view for view in titles if view == lab.settings.page.view), next(iter(titles)))
    binding = bind("view", titles[current], lambda title: session().change(view=views[title]))
    containers = st.tabs(list(views), default=binding.default, **binding.keywords)
    return current, containers[list(titles).index(current)]


def log_slider(
    name: str, label: str, value: float, powers: Collection[int], tip: str, shown: str | None = None
) -> None:
    """Stops at 1, 2 and 5 in each power of ten, and at the current value, which reads as `shown`."""
    stops = {float(f"{digit}e{power}") for power in powers for digit in (1, 2, 5)}
    labels = {stop: _written(stop) for stop in stops if stop <= 10.0 ** max(powers)}
    labels[value] = shown or _written(value)
    st.select_slider(
        label, sorted(labels), value, lambda v: labels.get(v, ""), help=tip, **bound(name, value)
    )
