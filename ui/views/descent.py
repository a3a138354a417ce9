"""The diagnosis and the tabs of the Descent page."""

from dataclasses import replace

import streamlit as st

from core.answers import descent as answers
from core.answers.descent import Race
from core.answers.fits import DescentFit
from core.descent.cures import Cure
from core.figures import landscape, runs
from core.text import descent as text
from core.text import headlines
from core.wording import count, names, sentences
from ui.state.lab import Lab, in_focus
from ui.widgets import controls, show

_MOST_SURFACES = 4  # browsers allow only a few WebGL contexts


def diagnosis(lab: Lab, race: Race) -> None:
    """Explain the run that fared worst, and offer its cures."""
    show.answer(*headlines.race(race))
    with st.container(horizontal=True):
        for place, cure in enumerate(race.cures):
            arguments = lab, race.worst, cure
            st.button(
                text.cure_label(cure),
                type="secondary" if place else "primary",
                on_click=_apply,
                args=arguments,
            )
        if before := lab.workspace.before_cure:
            undone = replace(before, page=lab.settings.page)
            st.button(
                "Undo", type="tertiary", icon=":material/undo:", on_click=lab.session.adopt, args=(undone,)
            )


def _apply(lab: Lab, failed: DescentFit, cure: Cure) -> None:
    """Swap the failing run's scaler or optimizer for the cure's, and keep the rest of the race."""
    changes = dict(cure.settings)
    if "scaler" in changes:
        changes["scaler"] = in_focus(
            (name for name in lab.scalers if name != failed.scaler), changes["scaler"]
        )
    if "solver" in changes:
        others = (name for name in lab.settings.picks.solver if name != failed.solver)
        changes["solver"] = in_focus(others, changes["solver"])
    before = lab.session.settings
    lab.session.change(**changes)
    lab.session.workspace.before_cure = before
    st.toast(text.cure_applied(cure))


def weights(lab: Lab, race: Race) -> None:
    problem, units = lab.study.for_races.problem, lab.settings.page.units
    labels = [*problem.names, *problem.labels[: problem.first_slope]]
    default = labels if len(labels) <= 6 else answers.telling_weights(lab.study.for_races)
    with controls.row():
        with st.container(width=520):
            chosen = controls.columns(lab, "watch", "Weights", labels, default)
        controls.choice("units", "Units", {"original": "Original", "scaled": "Scaled"}, units)
    original = units == "original"
    figures = [
        runs.weight(curves, label, original, lab.true_weights.get(label))
        for label in chosen
        if (curves := answers.weight_curves(race.fits, label, original))
    ]
    show.charts(figures, "weight", 3 if len(figures) % 3 == 0 else 2)
    if original and not all(fit.preprocessing.affine for fit in race.fits):
        show.note(
            "Scalers that reshape have no weights in original units. Switch to scaled ones to see them."
        )


def landscapes(lab: Lab, race: Race, solid: bool) -> None:
    labels = lab.study.for_races.problem.labels
    if len(labels) < 2:
        show.note("A landscape needs two weights. Turn the intercept on, or add a feature.")
        return
    telling = answers.telling_weights(lab.study.for_races)
    with st.container(width=520):
        chosen = controls.columns(lab, "axes", "The two weights to draw", labels, telling)
    pair = tuple(dict.fromkeys([*chosen, *telling]))[:2]
    found = lab.ask(answers.landscapes, race, pair, lab.recipe)
    with st.grid(min(3, max(2, len(found))), min_column_width=300):
        for one in found[:_MOST_SURFACES] if solid else found:
            with st.container(gap=None):
                figure = landscape.surface(one) if solid else landscape.path_map(one)
                show.chart(figure, f"landscape_{one.fits[0].scaler}")
                show.note(text.caption(one))
    show.note(_key(lab, solid, len(found), [label for label in labels if label not in pair]))


def _key(lab: Lab, solid: bool, pictures: int, fixed: list[str]) -> str:
    said = ["Weights are in each scaler's own units."]
    said.append("Drag to turn." if solid else "The star is the optimum, and each ring has one loss.")
    if lab.true_weights and not solid:
        said.append("The diamond is the true weights.")
    if solid and pictures > _MOST_SURFACES:
        said.append(f"Only the first {count(_MOST_SURFACES, 'scaler')} are drawn.")
    if fixed:
        said.append(
            f"The landscape holds {names(fixed, 4)} fixed at the optimum; the runs move every weight."
        )
    return sentences(*said)


def rate_sweep(lab: Lab, race: Race) -> None:
    at_any_rate = replace(lab.settings.solver, learning_rate=None)
    with st.spinner("Trying rates"):
        found = lab.ask(answers.rate_sweeps, lab.usable(lab.scalers), lab.optimizers, at_any_rate)
    show.chart(runs.sweep(race.fits, found), "sweep")
    line = "a rate that is surely safe" if lab.study.problem.has_classes else "the limit that theory predicts"
    show.note(
        f"A dot is the run in the table. A dotted line is {line}; "
        "mini-batches and adaptive optimizers have none."
    )
