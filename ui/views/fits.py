"""The tabs of the fit's page."""

from collections.abc import Sequence

import streamlit as st

from core.answers import best_fit as answers
from core.answers.fits import Fit
from core.figures import fits
from core.linear.solvers import penalised_solvers
from core.markup import panels, parts
from core.markup.coefficients import coefficient_table, unscaling_table
from core.scaling.scalers import SCALERS
from core.text.fits import equation_of, long_equation
from core.text.notes import note
from ui.state.lab import Lab
from ui.widgets import controls, model, show

_MOST_TERMS = 5


def equation(lab: Lab, fit: Fit, scalers: Sequence[str]) -> None:
    """As a line if it is short, and always as a table."""
    if len(fit.problem.names) <= _MOST_TERMS:
        show.html(parts.equation(equation_of(fit), leads=True))
    else:
        show.html(parts.plain(long_equation(fit)))
    show.html(coefficient_table(fit))
    show.html(panels.quality_cards(fit))
    with st.expander("From scaled coefficients to original units", expanded=fit.weights is None):
        model.one_scaler(scalers, lab.scalers)
        if fit.weights is not None and fit.scaler != "none":
            show.html(unscaling_table(fit))
    for fact in fit.preprocessing.facts:
        if fact not in lab.study.facts:
            show.note(note(fact))


def misses(lab: Lab, fit: Fit) -> None:
    found = lab.ask(answers.misses, fit)
    show.charts(fits.misses(found), "residuals")
    if isinstance(found, answers.Residuals) and len(found.actual) < fit.problem.rows:
        show.note(
            f"{len(found.actual):,} of the {fit.problem.rows:,} rows, with the largest residuals among them."
        )


def penalties(lab: Lab) -> None:
    """Raw beside the last affine scaler chosen."""
    options = lab.settings.solver
    with st.container(width=520):
        tip = "The price of a large coefficient: scikit-learn's alpha."
        controls.log_slider("penalty", "Penalty", options.penalty, range(-8, 17), tip)
    scalers = "none", _last_affine(lab.scalers)
    found = [
        fit
        for solver in penalised_solvers()
        for fit in lab.ask(answers.compared, scalers, (solver,), options)
    ]
    show.html(panels.penalty_cards(found))
    show.note(
        "A penalty is charged on the coefficients, whose size depends on the units: here scaling matters."
    )
    paths = lab.ask(answers.penalty_paths, scalers)
    show.charts((fits.penalty_path(path, options.penalty) for path in paths), "path")


def _last_affine(scalers: Sequence[str]) -> str:
    return next((name for name in reversed(scalers) if name != "none" and SCALERS[name].affine), "standard")
