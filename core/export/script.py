"""model.py: the fit as a scikit-learn script. Users' names enter it only as string literals."""

from itertools import groupby
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from jinja2 import Template

from ..answers.fits import DescentFit, Fit, PenalisedFit
from ..answers.study import Study
from ..arrays import stack
from ..descent.run import Outcome
from ..libraries import IMPORTING, sklearn
from ..linear.scaled import condition_number
from ..linear.solvers import DIRECT_SOLVERS, LeastSquaresSolver, penalised_solvers
from ..prepare.terms import Source, Term, sources_of
from ..scaling.scalers import SCALERS
from ..text.fits import scaled_columns
from .code import Code, listed
from .sheets import guard, holdout_name

_TEMPLATE = Path(__file__).with_name("model.py.jinja")
_AS_IT_IS = '"passthrough"'


def write_script(study: Study, fit: Fit) -> str:
    code = Code()
    code.use("pipeline", "Pipeline")
    code.use("metrics", "mean_squared_error")
    _encode(code, fit.preprocessing.terms)
    _scale(code, study, fit)
    _solve(code, fit)
    sources, target = sources_of(fit.preprocessing.terms), study.design.target
    is_positive = f"(data[TARGET] == {_literal(target.level or '')}).astype(float)"
    template: Template = Template(_TEMPLATE.read_text("utf-8"), trim_blocks=True, keep_trailing_newline=True)
    return template.render(
        summary=_summary(fit),
        code=code,
        features=listed([_literal(source.name) for source in sources], 0),
        target=_literal(target.source.name),
        comments=[f"{s.name!r} counts days since {s.origin}." for s in sources if s.origin is not None],
        reading=_reading([*sources, target.source]),
        y="data[TARGET]" if target.level is None else is_positive,
        held=_literal(holdout_name(study.design)) if fit.problem.holdout else None,
    )


def _literal(text: str) -> str:
    return repr(guard(text))


def _helpers() -> ModuleType:
    with IMPORTING:
        from . import helpers
    return helpers


def _reading(sources: list[Source]) -> str:
    labels = {guard(source.name): "str" for source in sources if source.levels}
    return f"keep_default_na=False, dtype={labels!r}" if labels else "keep_default_na=False"


def _encoder(code: Code, source: Source, terms: list[Term]) -> str:
    if source.levels:
        levels = [guard(term.level or "") for term in terms]
        options = {"categories": [levels], "handle_unknown": "ignore", "sparse_output": False}
        return code.call("preprocessing", "OneHotEncoder", **options)
    powers = [term.power for term in terms]
    if powers == [1] and not source.fences:
        return _AS_IT_IS
    return code.function(_helpers().expand, powers=powers, limits=source.fences or (None, None))


def _encode(code: Code, terms: list[Term]) -> None:
    encoders = {
        _literal(source.name): _encoder(code, source, [term for term in terms if term.source == source])
        for source in sources_of(terms)
    }
    groups: list[tuple[str, list[str]]] = []
    for encoder, columns in groupby(encoders, key=encoders.__getitem__):
        names = list(columns)
        groups += [(encoder, names)] if encoder == _AS_IT_IS else [(encoder, [name]) for name in names]
    parts = [
        f'("part{k}", {encoder}, {listed(columns, 8)})' for k, (encoder, columns) in enumerate(groups, 1)
    ]
    if set(encoders.values()) == {_AS_IT_IS}:
        parts = [f'("numbers", {_AS_IT_IS}, FEATURES)']
    code.step("columns", code.call("compose", "ColumnTransformer", listed(parts, 4)))


def _library_scaler(study: Study, fit: Fit) -> Any:
    """scikit-learn's own affine scaler, if it has one that is right on these columns."""
    exported, fitted = SCALERS[fit.scaler].exported, fit.preprocessing.fitted
    if exported is None:
        return None
    scaler = exported(fit.problem.intercept)
    features = study.columns[:-1]
    step = max(1, 2_000_000 // fit.problem.rows)  # a few columns at a time, to spare memory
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
        fixed = code.function(
            _helpers().rescale, centre=fitted.centre.tolist(), spread=fitted.spread.tolist()
        )
        code.step(
            "scale", fixed, "scikit-learn has no scaler that is right here, so these come from data.csv."
        )
    if fitted.whitening is not None:
        code.use("base", "BaseEstimator", "TransformerMixin")
        code.step("whiten", f"{code.include(_helpers().Whiten)}()")
    if fitted.transformer is not None:
        code.step("reshape", code.estimator(fitted.transformer))
        if len(kept := fit.problem.kept) < len(fit.preprocessing.terms):
            keep = code.call("compose", "ColumnTransformer", f'[("keep", {_AS_IT_IS}, {kept})]')
            code.step("independent", keep, "Reshaping made the other columns redundant.")


def _own_estimator(fit: Fit) -> object | None:
    """The solver's own, unless the accurate least-squares fit is exported in its place."""
    solver, intercept = DIRECT_SOLVERS.get(fit.solver), fit.problem.intercept
    estimator: object | None = None
    if isinstance(fit, PenalisedFit) and fit.penalty:
        estimator = penalised_solvers()[fit.solver].exported(fit.penalty, intercept)
    elif isinstance(solver, LeastSquaresSolver) and solver.exported:
        estimator = solver.exported(intercept)
    return estimator


def _solve(code: Code, fit: Fit) -> None:
    if (own := _own_estimator(fit)) is not None:
        code.step("fit", code.estimator(own))
        return
    intercept = fit.problem.intercept
    if condition_number(fit.scaled.centred_system[:, :-1]) > 1e12:
        balance = code.estimator(sklearn().preprocessing.StandardScaler(with_mean=intercept))
        code.step("balance", balance, "This changes no prediction. It keeps the solver from losing columns.")
    accurate = sklearn().linear_model.LinearRegression(tol=1e-15, fit_intercept=intercept)
    code.step("fit", code.estimator(accurate), "The default tol of 1e-6 silently drops real columns.")


def _summary(fit: Fit) -> str:
    summary = f"A linear model on {scaled_columns(fit.scaler)}, exported from ScaleLab."
    if isinstance(fit, DescentFit):
        return (
            f"{summary}\n\nThe fit used {fit.solver}, with the outcome {fit.outcome}. This script holds the"
            "\nleast-squares pipeline that descent converges to, and not the descent itself."
        )
    if fit.outcome != Outcome.INACCURATE:
        return summary
    if _own_estimator(fit) is None:
        return (
            f"{summary}\n\nThe solver {fit.solver} was inaccurate here. This script holds the accurate fit."
        )
    return (
        f"{summary}\n\nWARNING: on these columns scikit-learn's defaults give a wrong fit, which this script"
        "\nrepeats. Export the solver qr for the right one."
    )
