"""The diagnosis and the tabs of the Descent page."""

from functools import partial

import streamlit as st

from core import limits
from core.descent.diagnosis import Cure, cures
from core.descent.landscape import slice_of, sweep, sweep_work
from core.descent.run import Outcome
from core.linear.scalers import SCALERS
from core.options.parsers import to_text
from core.result import Result
from core.wording import count, join, names
from ui import controls, show
from ui.charts import landscape, runs
from ui.lab import Lab, in_focus

_WORST_FIRST = (Outcome.DIVERGED, Outcome.STALLED, Outcome.UNFINISHED, Outcome.HOVERING, Outcome.CONVERGED)
_MOST_SURFACES = 4  # browsers allow only a few WebGL contexts


def diagnosis(lab: Lab, results: list[Result], headline: str) -> None:
    """Explain the run that fared worst, and offer its cures."""
    worst = min(results, key=lambda result: _WORST_FIRST.index(result.outcome))
    assert worst.run is not None
    why = worst.explanation[len(results) == 1 :]
    if worst.outcome == Outcome.CONVERGED:
        why = [results[0].diagnosis.told(f"{results[0].title} is slowed by")]
    elif len(results) > 1:
        why = [why[0].replace("It", worst.title, 1), *why[1:]]
    show.answer(headline, " ".join(why))
    with st.container(horizontal=True):
        offered = cures(worst.run, worst.diagnosis, lab.settings.learning_rate is not None)
        for place, cure in enumerate(offered):
            kind = "secondary" if place else "primary"
            st.button(cure.label, type=kind, on_click=_apply, args=(lab, worst, cure))  # type: ignore[arg-type]
        if before := lab.session.before_cure:
            st.button(
                "Undo", type="tertiary", icon=":material/undo:", on_click=lab.session.adopt, args=(before,)
            )


def _apply(lab: Lab, failed: Result, cure: Cure) -> None:
    """Swap the failing run's scaler or optimizer for the cure's, and keep the rest of the race."""
    changes = dict(cure.settings)
    chosen = {"scaler": lab.scalers, "solver": lab.settings.solver}
    for name in chosen.keys() & changes.keys():
        changes[name] = in_focus((n for n in chosen[name] if n != getattr(failed, name)), changes[name])
    before = lab.session.settings
    lab.session.change(**changes)
    lab.session.before_cure = before
    said = (f"{name.replace('_', ' ')} {to_text(value or 'auto')}" for name, value in cure.settings.items())
    st.toast(f"Replaced that run with {join(said)}.")


def weights(lab: Lab, results: list[Result]) -> None:
    problem = lab.study.problem
    labels = [*problem.names, *problem.labels[: problem.intercept]]
    telling = lab.telling_weights
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        with st.container(width=520):
            chosen = controls.columns(
                lab, "watch", "Weights", labels, labels if len(labels) <= 6 else telling
            )
        controls.choice("units", "Units", {"original": "Original", "scaled": "Scaled"}, lab.settings.units)
    original = lab.settings.units == "original"
    figures = (runs.weight(results, label, original, lab.true_weights.get(label)) for label in chosen)
    show.charts(figures, "weight", 3 if len(chosen) % 3 == 0 else 2)
    if original and not all(SCALERS[result.scaler].affine for result in results):
        show.note(
            "Scalers that reshape have no weights in original units. Switch to scaled ones to see them."
        )


def landscapes(lab: Lab, results: list[Result], solid: bool) -> None:
    problem = lab.study.problem
    if len(problem.weights) < 2:
        show.note("A landscape needs two weights. Turn the intercept on, or add a feature.")
        return
    telling = lab.telling_weights
    picker = st.container()
    with picker.container(width=520) if len(problem.weights) > 2 else picker:
        chosen = controls.columns(lab, "axes", "The two weights to draw", problem.labels, telling)
    chosen = list(dict.fromkeys([*chosen, *telling]))[:2]
    groups = [
        [r for r in results if r.scaler == scaler] for scaler in dict.fromkeys(r.scaler for r in results)
    ]
    groups = [group for group in groups if len(chosen) == 2 and set(chosen) <= set(group[0].problem.labels)]
    with st.grid(min(3, max(2, len(groups))), min_column_width=300):
        for group in groups[:_MOST_SURFACES] if solid else groups:
            first = group[0]
            plane = slice_of(first.scaled, [first.problem.labels.index(label) for label in chosen])
            truth = landscape.true_point(first, plane, lab.true_weights)
            with st.container(gap=None):
                figure = landscape.surface(group, plane) if solid else landscape.path_map(group, plane, truth)
                show.chart(figure, f"landscape_{first.scaler}")
                show.note(landscape.caption(group, plane))
    key = "Drag to turn." if solid else "The star is the optimum, and each ring has one loss."
    if lab.true_weights and not solid:
        key += " The diamond is the true weights."
    if solid and len(groups) > _MOST_SURFACES:
        key += f" Only the first {count(_MOST_SURFACES, 'scaler')} are drawn."
    if held := [label for label in problem.labels if label not in chosen]:
        key += f" The landscape holds {names(held, 4)} fixed at the optimum; the runs move every weight."
    show.note(f"Weights are in each scaler's own units. {key}")


def rate_sweep(lab: Lab, results: list[Result]) -> None:
    courses = [result.run.course for result in results if result.run]
    limits.check_work(
        sum(map(sweep_work, courses)), "A sweep repeats each run 21 times: use fewer epochs or runs."
    )
    options = lab.settings.change(learning_rate=None, solver=None).values("solver").values()
    with st.spinner("Trying rates"):
        curves = [
            lab.remember(("sweep", r.scaler, r.solver, *options), partial(sweep, course))
            for r, course in zip(results, courses)
        ]
    show.chart(runs.sweep(results, curves), "sweep")
    show.note(
        "A dot is the run in the table. A dotted line is the limit that theory predicts; mini-batches "
        "and adaptive optimizers have none."
    )
