"""The diagnosis and the tabs of the Descent page."""

from dataclasses import replace
from typing import Literal

import streamlit as st

from core.answers import descent as answers
from core.answers.cures import race_cures
from core.answers.descent import Landscape, Race
from core.answers.fits import DescentFit
from core.descent.cures import Cure
from core.figures import landscape, runs
from core.figures import stage as staged
from core.markup import parts
from core.scaling.scalers import SCALERS
from core.text import descent as text
from core.text import headlines
from core.wording import count, names, sentences
from ui.state.lab import Lab, in_focus
from ui.widgets import controls, show
from ui.widgets.stage import play

_MOST_SURFACES = 4  # browsers allow only a few WebGL contexts


def verdict(lab: Lab, race: Race) -> None:
    """The standings, and the cures for the run that fared worst."""
    patient, cures = lab.ask(race_cures, race, lab.settings.solver)
    with st.container(horizontal=True, vertical_alignment="center", key="standings"):
        show.answer(headlines.race(race).answer)
        for place, cure in enumerate(cures):
            kind: Literal["primary", "secondary"] = "secondary" if place else "primary"
            st.button(text.cure_label(cure), type=kind, on_click=_apply, args=(lab, patient, cure))
        if before := lab.workspace.before_cure:
            undone = replace(before, page=lab.settings.page)
            st.button(
                "Undo", type="tertiary", icon=":material/undo:", on_click=lab.session.adopt, args=(undone,)
            )
    show.preparation(lab.study.for_races)


def why(race: Race) -> None:
    show.html(parts.plain(headlines.race(race).why))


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


def _landscapes(lab: Lab, race: Race) -> list[Landscape]:
    study = lab.study.for_races
    chosen = [label for label in lab.settings.charts.axes if label in study.problem.labels]
    pair = tuple(dict.fromkeys([*chosen, *answers.telling_weights(study)]))[:2]
    planes = lab.ask(answers.planes, lab.usable(lab.scalers), pair, lab.settings.solver.scale_target)
    return answers.landscapes(race, planes, lab.true_weights)


def stage(lab: Lab, race: Race) -> None:
    play(staged.race(lab.scene, race.curves, _landscapes(lab, race)), "stage")


def surfaces(lab: Lab, race: Race) -> None:
    found = _landscapes(lab, race)[:_MOST_SURFACES]
    with st.grid(2 if len(found) > 1 else 1, min_column_width=340):
        for one in found:
            show.solid(landscape.surface(one), f"surface_{one.fits[0].scaler}")


def landscape_key(lab: Lab, race: Race, solid: bool) -> None:
    labels, found = lab.study.for_races.problem.labels, _landscapes(lab, race)
    if not found:
        show.note("A landscape needs two weights. Turn the intercept on, or add a feature.")
        return
    with st.container(width=520):
        controls.columns(lab, "axes", "The two weights to draw", labels, found[0].labels)
    said = ["Weights are in each scaler's own units."]
    said.append(
        "The gold dot is the optimum. Drag to turn."
        if solid
        else "The star is the optimum, and each ring has one loss."
    )
    if lab.true_weights and not solid:
        said.append("A diamond marks the true weights, where they lie apart from it.")
    if solid and len(found) > _MOST_SURFACES:
        said.append(f"Only the first {count(_MOST_SURFACES, 'scaler')} are drawn.")
    if fixed := [label for label in labels if label not in found[0].labels]:
        said.append(
            f"The landscape holds {names(fixed, 4)} fixed at the optimum; the runs move every weight."
        )
    for one in found:
        if caption := text.caption(one):
            said.append(f"{SCALERS[one.fits[0].scaler].title}: {caption}")
    show.note(sentences(*said))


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
