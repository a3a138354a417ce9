"""The editor of the generator."""

from functools import partial

import streamlit as st

from core.answers.settings import GENERATOR_OPTIONS
from core.datasets.catalog import DATASETS
from core.datasets.generator import Recipe
from core.options.groups import MOST_GENERATED_FEATURES, SHAPES
from ui.state.lab import Lab
from ui.widgets import controls
from ui.widgets.binding import bound, session


def _lists(recipe: Recipe) -> dict[str, list[object]]:
    lists = {
        "sizes": recipe.sizes,
        "offsets": recipe.offsets,
        "shapes": recipe.shapes,
        "weights": recipe.weights,
    }
    return {name: list(values) for name, values in lists.items()}


def _latest_recipe() -> Recipe | None:
    """Not the one that the page was drawn from: another cell may have changed since."""
    settings = session().settings
    dataset = DATASETS.get(settings.picks.data)
    return dataset.recipe(settings.generator) if dataset else None


def _set_cell(option: str, j: int, value: object) -> None:
    if (recipe := _latest_recipe()) and j < len(recipe.names):
        lists = _lists(recipe)
        lists[option][j] = "" if value is None else value
        session().change(ratio=None, **lists)


def _resize(width: int) -> None:
    if recipe := _latest_recipe():
        session().change(ratio=None, features=None, **_lists(recipe.resized(width)))


def editor(lab: Lab, recipe: Recipe) -> None:
    if len(recipe.sizes) > 1:
        ratio = min(max(recipe.sizes[0] / recipe.sizes[1], 1.0), 1e9)
        tip = "The size of the first feature over that of the second."
        controls.log_slider("ratio", "Ratio of scales", float(f"{ratio:.3g}"), range(10), tip)
    with st.grid(4, min_column_width=115):
        for j in range(len(recipe.names)):
            _feature(recipe, j)
    with st.grid(4, min_column_width=115):
        _table(recipe)
    if lab.is_edited:
        st.button("Reset to the preset", on_click=lab.session.change, kwargs=dict.fromkeys(GENERATOR_OPTIONS))


def _feature(recipe: Recipe, j: int) -> None:
    name = recipe.names[j]

    def number(option: str, title: str, value: float) -> None:
        controls.typed_number(f"{option}{j}", f"{title} of {name}", value, partial(_set_cell, option, j))

    number("sizes", "Size", recipe.sizes[j])
    number("offsets", "Offset", recipe.offsets[j])
    shapes = {shape: shape for shape in SHAPES}
    controls.menu(f"shapes{j}", f"Shape of {name}", shapes, recipe.shapes[j], partial(_set_cell, "shapes", j))
    number("weights", "Weight", recipe.weights[j])


def _table(recipe: Recipe) -> None:
    width = len(recipe.sizes)
    st.number_input("Features", 1, MOST_GENERATED_FEATURES, width, **bound("width", width, _resize))
    controls.typed_number("rows", "Rows", recipe.rows)
    controls.typed_number("bias", "Intercept", recipe.bias, help="The true intercept.")
    controls.typed_number(
        "noise", "Noise", recipe.noise, help="Its standard deviation, in the target's units."
    )
    controls.typed_number(
        "correlation", "Correlation", recipe.correlation, help="Between every two features."
    )
    controls.typed_number("spikes", "Outliers", recipe.spikes, help="Planted in the first feature.")
    controls.typed_number("seed", "Seed", recipe.seed, help="Another seed draws other rows.")
    controls.toggle("classes", "Classes", recipe.classes, "Split the target into two classes, at its median.")
