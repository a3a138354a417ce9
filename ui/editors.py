"""The two editable tables of the Data page: the generator's features, and the columns' roles."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from core.data.design import choose_target
from core.data.generator import MOST_FEATURES, SHAPES, Recipe
from core.options.parsers import to_text
from core.settings import FIELDS
from core.tables.roles import Column, find
from core.wording import names, number
from ui import controls, markup
from ui.lab import Lab

_FEATURE_COLUMNS = {"Size": "sizes", "Offset": "offsets", "Shape": "shapes", "Weight": "weights"}
TARGET, FEATURE, CATEGORY, LEFT_OUT = ROLES = ("target", "feature", "feature, as labels", "left out")


def _editor(name: str, frame: pd.DataFrame, apply: Callable[[pd.DataFrame], None], **options: Any) -> None:
    """An editor whose edits go into the settings at once. It then starts afresh from those."""
    key = f"{name}_{st.session_state.setdefault(f'{name}_edits', 0)}"

    def edited() -> None:
        changed = frame.astype(object)
        for row, cells in st.session_state[key]["edited_rows"].items():
            for column, value in cells.items():
                changed.loc[int(row), column] = value
        st.session_state[f"{name}_edits"] += 1
        apply(changed)

    st.data_editor(frame, key=key, on_change=edited, hide_index=True, **options)


def generator(lab: Lab, recipe: Recipe) -> None:
    change = lab.session.change

    def apply(edited: pd.DataFrame) -> None:
        for title, name in _FEATURE_COLUMNS.items():
            for feature, cell in zip(recipe.names, edited[title]):
                try:
                    FIELDS[name].metadata["parse"].item(cell)
                except ValueError as error:
                    st.toast(markup.markdown(f"The {title.lower()} of {feature} is unchanged: {error}."))
                    return
        change(ratio=None, **{name: edited[title].tolist() for title, name in _FEATURE_COLUMNS.items()})

    def resize(width: int) -> None:
        lists = {name: getattr(recipe, name)[:width] for name in _FEATURE_COLUMNS.values()}
        change(ratio=None, features=None, **lists | {"sizes": (*recipe.sizes, *[1.0] * width)[:width]})

    # As text, because the editor's number cells drop what is typed as 1e4.
    cells = {title: list(map(to_text, getattr(recipe, name))) for title, name in _FEATURE_COLUMNS.items()}
    frame = pd.DataFrame({"Feature": recipe.names} | cells)
    kinds = dict.fromkeys(frame, st.column_config.TextColumn(width=60, required=True)) | {
        "Shape": st.column_config.SelectboxColumn(options=list(SHAPES), width=72, required=True)
    }
    _editor("features", frame, apply, disabled=["Feature"], column_config=kinds)
    with st.grid(4, min_column_width=120):
        width = len(recipe.sizes)
        st.number_input("Features", 1, MOST_FEATURES, width, **controls.bound("width", width, resize))
        controls.amount("rows", "Rows", recipe.rows, step=100)
        controls.amount("bias", "Intercept", recipe.bias, "The true intercept.", step=1.0)
        controls.amount(
            "noise", "Noise", recipe.noise, "Its standard deviation, in the target's units.", step=1.0
        )
        controls.amount(
            "correlation", "Correlation", recipe.correlation, "Between every two features.", step=0.1
        )
        controls.amount("spikes", "Outliers", recipe.spikes, "Planted in the first feature.")
        controls.amount("seed", "Seed", lab.settings.seed, "Another seed draws other rows.")
    if lab.is_edited:
        st.button("Reset to the preset", on_click=lab.session.switch, args=(lab.settings.data,))


def ratio_slider(recipe: Recipe) -> None:
    ratio = min(max(recipe.sizes[0] / recipe.sizes[1], 1.0), 1e9)
    tip = "The size of the first feature over that of the second."
    controls.log_slider("ratio", "Ratio of scales", float(f"{ratio:.3g}"), range(10), tip)


def _extent(column: Column) -> str:
    values = column.series.dropna()
    if column.numbers is not None:
        return f"{number(values.min(), 6)} to {number(values.max(), 6)}" if len(values) else ""
    if values.dtype.kind == "M" and len(values):
        return f"{values.min():%Y-%m-%d} to {values.max():%Y-%m-%d}"
    return names(values.iloc[:5000].unique(), 4)


def roles(lab: Lab) -> None:
    settings, columns = lab.settings, lab.columns
    target = choose_target(columns, settings).name
    features = [find(columns, name).name for name in settings.features] or [
        n for n, c in columns.items() if c.usable
    ]

    def role(name: str) -> str:
        if name == target:
            return TARGET
        if name not in features:
            return LEFT_OUT
        return CATEGORY if name in settings.categories else FEATURE

    def apply(edited: pd.DataFrame) -> None:
        chosen = dict(zip(columns, edited["Role"]))
        new = next((name for name in columns if chosen[name] == TARGET and name != target), target)
        kept = [name for name in columns if chosen[name] != LEFT_OUT and name != new]
        if not kept or chosen[new] != TARGET:
            lab.session.notices = ["A fit needs a target and a feature. Give another column that role first."]
            return
        labelled = [name for name in kept if chosen[name] == CATEGORY]
        moved = {"positive": None, "task": None} if new != target else {}
        lab.session.change(
            target=new, features=kept, categories=labelled, columns=None, watch=None, axes=None, **moved
        )

    extents = lab.session.latest(
        "extents", lab.key(), lambda: [_extent(column) for column in columns.values()]
    )
    frame = pd.DataFrame({
        "Column": list(columns), "Role": [role(name) for name in columns],
        "Holds": [str(column.kind) for column in columns.values()], "Range": extents,
        "Gaps": [column.gap_count for column in columns.values()],
    })  # fmt: skip
    tip = "Double-click to change. A date used as a feature counts elapsed days."
    kinds = {"Role": st.column_config.SelectboxColumn(options=ROLES, required=True, help=tip)}
    _editor("roles", frame, apply, disabled=["Column", "Holds", "Range", "Gaps"], column_config=kinds)
