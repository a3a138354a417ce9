"""model.py: the fit as a scikit-learn script."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..answers.fits import DescentFit, Fit, PenalisedFit
from ..answers.study import Study
from ..arrays import stack
from ..descent.run import Outcome
from ..libraries import sklearn
from ..linear.logistic import LogisticProblem
from ..linear.scaled import condition_number
from ..linear.solvers import DIRECT_SOLVERS, REFERENCE, GradedSolver, exact_logistic, penalised_solvers
from ..options.groups import SolverOptions
from ..scaling import reshaping
from ..scaling.scalers import SCALERS
from ..text.fits import scaled_columns, words
from ..wording import number
from .code import Code, Step, helpers
from .encoding import encoding_steps, function_step, needed_sources, pipeline_class
from .sheets import holdout_name
from .templates import render

_CHECKED_CELLS = 2_000_000  # at a time
_DAYS = "In data.csv {!r} counts days since {}. The model takes dates too."


def write_script(study: Study, fit: Fit) -> str:
    code = Code(imports={"sklearn": {"metrics"}})
    preprocessing, table = fit.preprocessing, study.table.columns
    steps = [*encoding_steps(preprocessing, table), *_scale(study, fit), *_solve(study, fit)]
    sources, target = needed_sources(preprocessing), study.design.target
    return render(
        "model.py.jinja",
        code,
        [source.name for source in sources],
        target.source.name,
        {source.name: source.levels for source in (*sources, target.source) if source.levels},
        summary=_summary(fit),
        pipeline=code.use(pipeline_class(preprocessing, table)),
        steps=[(step.comment, code.write((step.name, step.estimator), indent=4)) for step in steps],
        comments=[_DAYS.format(s.name, s.origin) for s in sources if s.origin is not None],
        positive=None if target.level is None else repr(target.level),
        has_classes=fit.problem.has_classes,
        held=repr(holdout_name(study.design)) if fit.problem.holdout else None,
    )


def printed(study: Study, fit: Fit) -> list[str]:
    """The lines that the script prints, rounded. It may hold the accurate fit in this one's place."""
    if _own_estimator(fit) is None:
        fit = study.fit(fit.scaler, REFERENCE, SolverOptions())
    problem, figures = fit.problem, dict[str, float | None]()
    for prefix, scores in (("holdout_", fit.holdout), ("", fit.scores)):
        if scores and problem.has_classes:
            figures |= {f"{prefix}log_loss": scores.loss, f"{prefix}accuracy": scores.accuracy}
        if scores:
            figures[f"{prefix}mse"] = scores.mse
    return [f"{name} = {number(value, 6, problem.loss_noise)}" for name, value in figures.items()]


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


def _scale(study: Study, fit: Fit) -> Iterator[Step]:
    fitted = fit.preprocessing.fitted
    if library := _library_scaler(study, fit):
        yield Step("scale", library)
    elif fitted.centre.any() or (fitted.spread != 1).any():
        fixed = function_step(helpers().rescale, centre=fitted.centre.tolist(), spread=fitted.spread.tolist())
        yield Step("scale", fixed, "scikit-learn has no scaler that is right here; these come from data.csv.")
    # A penalty for separable classes is on the columns themselves, which whitening would mix.
    if fitted.whitening is not None and not (_separating(fit) and _own_estimator(fit) is None):
        yield Step("whiten", reshaping.own().Whiten())
    if fitted.transformer is not None:
        yield Step("reshape", fitted.transformer)
        if len(kept := fit.problem.kept) < len(fit.preprocessing.terms):
            keep = sklearn().compose.ColumnTransformer([("keep", "passthrough", kept)])
            yield Step("independent", keep, "Reshaping made the other columns redundant.")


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


def _solve(study: Study, fit: Fit) -> Iterator[Step]:
    if (own := _own_estimator(fit)) is not None:
        yield Step("fit", own)
        return
    problem, separating = fit.problem, _separating(fit)
    standardise = sklearn().preprocessing.StandardScaler(with_mean=problem.intercept)
    first = problem.first_slope
    if separating and (fit.scaler != "standard" or study.ddof):
        yield Step("standardise", standardise, "The penalty is on standardised columns.")
    elif problem.has_classes and fit.scaled.condition_number > 1e8:
        yield Step("balance", standardise, "This changes no prediction. It steadies the solver.")
    elif condition_number(fit.scaled.a[first:, first:]) > 1e12:
        yield Step("balance", standardise, "This changes no prediction. It keeps every column.")
    if not problem.has_classes:
        accurate = sklearn().linear_model.LinearRegression(tol=1e-15, fit_intercept=problem.intercept)
        yield Step("fit", accurate, "The default tol of 1e-6 silently drops real columns.")
    elif not separating:
        yield Step("fit", exact_logistic(problem.intercept, 0.0), "With no penalty.")
    else:
        if len(separating) < len(problem.names):
            yield Step("spare", helpers().Spare(separating))
        why = "Separable classes have no best fit without a penalty, so this keeps the default alpha=1."
        yield Step("fit", exact_logistic(problem.intercept, 1.0), why)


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
