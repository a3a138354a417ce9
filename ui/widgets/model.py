"""The controls of the model that several pages share."""

import math
from collections.abc import Collection, Sequence

import streamlit as st

from core import limits
from core.options.groups import LOSSES
from core.scaling.scalers import SCALERS
from core.text.fits import solver_title, words
from ui.state.lab import Lab, in_focus
from ui.widgets import controls
from ui.widgets.binding import session, setting


def scalers(chosen: Sequence[str]) -> None:
    titles = {name: scaler.title for name, scaler in SCALERS.items()}
    controls.several("scaler", "Scalers", titles, chosen, "How each column is transformed before the fit.")


def one_scaler(among: Collection[str], chosen: Sequence[str]) -> str:
    """Pick the scaler that a page shows alone. The others stay chosen."""

    def apply(picked: str) -> None:
        session().change(scaler=in_focus(chosen, picked))

    current = next(name for name in reversed(chosen) if name in among)
    controls.menu(
        "one_scaler", "Scaler", {name: SCALERS[name].title for name in among}, current, apply, width=210
    )
    return current


def solvers(lab: Lab, label: str, family: Collection[str], chosen: Sequence[str], tip: str) -> None:
    """Choose within one family of solvers, and leave the other family as it is."""
    others = [name for name in lab.settings.picks.solver if name not in family]
    controls.several(
        "solver",
        label,
        {name: solver_title(name, lab.selection.has_log_loss) for name in family},
        chosen,
        tip,
        others,
    )


def learning_rate(lab: Lab) -> None:
    """A slider, an auto switch and a box for an exact value. Moving the slider turns auto off."""
    rate, study = lab.settings.solver.learning_rate, lab.study
    shown = rate or float(f"{1 / study.preprocessing('standard').scaled.curvature:.2g}")
    raw_limit = max(study.preprocessing("none").scaled.max_learning_rate, 1e-297)
    powers = range(min(-16, math.floor(math.log10(raw_limit)) - 2), 5)

    def set_auto(on: bool) -> None:
        session().change(learning_rate=None if on else shown)

    with controls.row():
        with st.container(width=520):
            tip = (
                "How far the weights move for a given gradient. Too high explodes; too low crawls. "
                "If your course halves the MSE, say so under Steps, on the Descent page."
            )
            place = rate or math.nextafter(shown, math.inf)  # a stop of its own for auto
            controls.log_slider(
                "learning_rate",
                f"Learning rate for the {words(study.problem).name}",
                place,
                powers,
                tip,
                None if rate else "auto",
            )
        controls.toggle("auto", "Auto", rate is None, "Give each run a good rate of its own.", set_auto)
        controls.typed_number("learning_rate", "Exact rate", rate, placeholder="auto", width=90)
        tip = f"Passes over all the rows, up to {limits.EPOCHS.most:,}."
        controls.typed_number("epochs", "Epochs", lab.settings.solver.epochs, help=tip, width=125)


def shape(lab: Lab) -> None:
    """The choices that change what is fitted, on every page that fits."""
    design, study = lab.settings.design, lab.settings.study
    controls.typed_number(
        "degree", "Degree", design.degree, help="Adds each numeric column's powers up to this one.", width=130
    )
    tip = "The share of rows kept out of the fit, to test it on."
    controls.typed_number("holdout", "Hold-out share", study.holdout, help=tip, width=150)
    tip = "Off, the fit goes through the origin, and scalers do not shift."
    controls.toggle("intercept", "Intercept", study.intercept, tip)
    if lab.selection.has_classes or design.loss == "logistic":
        tip = "Auto is logistic for classes. Squared fits a line to 0 and 1."
        _loss(lab, "loss", LOSSES, tip)


def _loss(lab: Lab, key: str, among: Collection[str], tip: str) -> None:
    titles = {name: name.replace("_", " ").capitalize() for name in among}
    controls.choice(key, "Loss", titles, lab.settings.design.loss, setting("loss"), help=tip)


def conventions(lab: Lab) -> None:
    """The two in which courses differ."""
    among = [name for name in LOSSES if name != "logistic" or lab.selection.has_classes]
    _loss(lab, "course_loss", among, "Andrew Ng's course halves the MSE, which doubles every rate.")
    titles, tip = (
        {"0": "n", "1": "n − 1"},
        "What the standard scaler's variance divides by. Octave and R use n − 1.",
    )
    controls.choice("ddof", "Variance over", titles, str(lab.settings.study.ddof), help=tip)


def batches(lab: Lab) -> None:
    options = lab.settings.solver
    tip = "Rows for each step. 1 is SGD; empty is all of them."
    controls.typed_number(
        "batch_size", "Batch size", options.batch_size, help=tip, placeholder="all rows", width=150
    )
    tip = "How much of the last step Momentum and Nesterov keep."
    controls.typed_number("momentum", "Momentum", options.momentum, help=tip, width=140)
    controls.typed_number(
        "seed", "Seed", options.seed, help="Of the shuffles, and of generated data.", width=130
    )
    if not lab.selection.has_log_loss:
        tip = "Standardise the target too. Results still come back in its units."
        controls.toggle("scale_target", "Scale the target", options.scale_target, tip)
