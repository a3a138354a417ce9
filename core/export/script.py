"""model.py: the fit as a scikit-learn script. Users' names enter it only as string literals."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Template

from ..answers.fits import DescentFit, Fit, PenalisedFit
from ..answers.study import Study
from ..arrays import stack
from ..descent.run import Outcome
from ..libraries import sklearn
from ..linear.logistic import LogisticProblem
from ..linear.scaled import condition_number
from ..linear.solvers import DIRECT_SOLVERS, REFERENCE, GradedSolver, exact_logistic, penalised_solvers
from ..prepare.terms import sources_of
from ..scaling.scalers import SCALERS
from ..text.fits import scaled_columns, words
from .code import Code, helpers, listed
from .encoding import encode, plain_terms
from .sheets import guard, holdout_name

_TEMPLATE = Path(__file__).with_name("model.py.jinja")
_CHECKED_CELLS = 2_000_000  # at a time


def write_script(study: Study, fit: Fit) -> str:
    code = Code()
    encode(code, fit.preprocessing)
    _scale(code, study, fit)
    _solve(code, fit)
    code.use("pipeline", "Pipeline")
    sources, target = sources_of(plain_terms(fit.preprocessing)), study.design.target
    texts = [text for source in (*sources, target.source) for text in (source.name, *source.levels)]
    template: Template = Template(_TEMPLATE.read_text("utf-8"), trim_blocks=True, keep_trailing_newline=True)
    return template.render(
        summary=_summary(fit),
        code=code,
        features=listed([repr(source.name) for source in sources], 0),
        target=repr(target.source.name),
        comments=[f"{s.name!r} counts days since {s.origin}." for s in sources if s.origin is not None],
        labels=listed([repr(guard(s.name)) for s in (*sources, target.source) if s.levels], 0),
        is_guarded=any(guard(text) != text for text in texts),
        positive=None if target.level is None else repr(target.level),
        has_classes=fit.problem.has_classes,
        held=repr(holdout_name(study.design)) if fit.problem.holdout else None,
    )


def _library_scaler(study: Study, fit: Fit) -> Any:
    """scikit-learn's own affine scaler, if it has one that is right on these columns."""
    exported, fitted = SCALERS[fit.scaler].exported, fit.preprocessing.fitted
    if exported is None:
        return None
    scaler, features = exported(fit.problem.intercept), study.stage_of(fit).columns[:-1]
    step = max(1, _CHECKED_CELLS // fit.problem.rows)
    for start in range(0, len(features), step):
        some = slice(start, start + step)
        x = stack(features[some])
        ours = (x - fitted.centre[some]) / fitted.spread[some]
        if (np.abs(scaler.fit_transform(x) - ours).max(axis=0) > 1e-10 * np.abs(ours).max(axis=0)).any():
            return None
    return scaler


def _scale(code: Code, study: Study, fit: Fit) -> None:
    fitted = fit.preprocessing.fitted
    if library := _library_scaler(study, fit):
        code.step("scale", code.estimator(library))
    elif fitted.centre.any() or (fitted.spread != 1).any():
        fixed = code.function(helpers().rescale, centre=fitted.centre.tolist(), spread=fitted.spread.tolist())
        code.step("scale", fixed, "scikit-learn has no scaler that is right here; these come from data.csv.")
    # A penalty for separable classes is on the columns themselves, which whitening would mix.
    if fitted.whitening is not None and not (_separating(fit) and _own_estimator(fit) is None):
        code.step("whiten", code.transformer(helpers().Whiten))
    if fitted.transformer is not None:
        code.step("reshape", code.estimator(fitted.transformer))
        if len(kept := fit.problem.kept) < len(fit.preprocessing.terms):
            keep = code.call("compose", "ColumnTransformer", f'[("keep", "passthrough", {kept})]')
            code.step("independent", keep, "Reshaping made the other columns redundant.")


def _separating(fit: Fit) -> list[int]:
    """The features that the reference penalises."""
    problem = fit.problem
    return np.flatnonzero(problem.penalty).tolist() if isinstance(problem, LogisticProblem) else []


def _own_estimator(fit: Fit) -> Any:
    """The solver's own, or None where the accurate fit is exported in its place."""
    solver = DIRECT_SOLVERS.get(fit.solver)
    if isinstance(fit, PenalisedFit) and fit.penalty:
        return penalised_solvers()[fit.solver].exported(fit.scaled, fit.penalty)
    if isinstance(solver, GradedSolver) and solver.exported:
        return solver.exported(fit.scaled)
    return None


def _solve(code: Code, fit: Fit) -> None:
    if (own := _own_estimator(fit)) is not None:
        code.step("fit", code.estimator(own))
        return
    problem, separating = fit.problem, _separating(fit)
    standardise = sklearn().preprocessing.StandardScaler(with_mean=problem.intercept)
    first = problem.first_slope
    if separating and fit.scaler != "standard":
        code.step("standardise", code.estimator(standardise), "The penalty is on standardised columns.")
    elif problem.has_classes and fit.scaled.condition_number > 1e8:
        code.step(
            "balance", code.estimator(standardise), "This changes no prediction. It steadies the solver."
        )
    elif condition_number(fit.scaled.a[first:, first:]) > 1e12:
        code.step(
            "balance", code.estimator(standardise), "This changes no prediction. It keeps every column."
        )
    if not problem.has_classes:
        accurate = sklearn().linear_model.LinearRegression(tol=1e-15, fit_intercept=problem.intercept)
        code.step("fit", code.estimator(accurate), "The default tol of 1e-6 silently drops real columns.")
    elif not separating:
        code.step("fit", code.estimator(exact_logistic(problem.intercept, math.inf)), "With no penalty.")
    else:
        if len(separating) < len(problem.names):
            code.step("spare", code.function(helpers().spare, penalised=separating))
        why = "Separable classes have no best fit without a penalty, so this keeps the default C=1."
        code.step("fit", code.estimator(exact_logistic(problem.intercept, 1.0)), why)


def _summary(fit: Fit) -> str:
    summary = f"{words(fit.problem).method} on {scaled_columns(fit.scaler)}, exported from ScaleLab."
    if isinstance(fit, DescentFit):
        return (
            f"{summary}\n\nThe fit used {fit.solver}, with the outcome {fit.outcome}. This script holds the"
            "\nfit that descent converges to, and not the descent itself."
        )
    if fit.outcome != Outcome.INACCURATE:
        return summary
    if _own_estimator(fit) is None:
        return f"{summary}\n\nThe solver {fit.solver} was inaccurate here. This script holds the right fit."
    return (
        f"{summary}\n\nWARNING: on these columns scikit-learn's defaults give an inaccurate fit, which this"
        f"\nscript repeats. Export the solver {REFERENCE} for the right one."
    )
