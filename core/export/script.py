"""model.py: the fit as a scikit-learn script. Users' names enter it only as string literals."""

import textwrap
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import numpy as np

from ..arrays import stack
from ..data.terms import Source, Term
from ..descent.run import Outcome
from ..lazy import load
from ..linear.scaled import condition_number
from ..linear.scalers import SCALERS
from ..result import Result
from .sheets import guard, holdout_name, sources

_POWERS = '''def expand(x, powers, limits):
    """Clip a column to its limits, then take its powers."""
    return np.clip(np.asarray(x, dtype=float), *limits) ** np.array(powers)'''
_RESCALE = """def rescale(x, centre, spread):
    return (x - np.array(centre)) / np.array(spread)"""
_WHITEN = '''class Whiten(TransformerMixin, BaseEstimator):
    """Remove the correlation between standardised columns, moving each as little as possible."""

    def fit(self, z, y=None):
        _, sizes, axes = np.linalg.svd(z / np.sqrt(len(z)), full_matrices=False)
        self.matrix_ = axes.T / sizes @ axes
        return self

    def transform(self, z):
        return z @ self.matrix_'''


@dataclass
class _Script:
    imports: dict[str, set[str]] = field(default_factory=dict)
    helpers: dict[str, None] = field(default_factory=dict)
    steps: list[str] = field(default_factory=list)

    def call(self, path: str, *arguments: str, **keywords: Any) -> str:
        module, name = path.split(".")
        self.imports.setdefault(module, set()).add(name)
        written = (f"{key}={value!r}" for key, value in keywords.items())
        return f"{name}({', '.join((*arguments, *written))})"

    def function(self, source: str, **keywords: Any) -> str:
        self.helpers[source] = None
        name = source.removeprefix("def ").partition("(")[0]
        return self.call("preprocessing.FunctionTransformer", name, kw_args=keywords)

    def step(self, name: str, code: str, comment: str = "") -> None:
        self.steps += [*(f"# {line}" for line in textwrap.wrap(comment, 90)), f'("{name}", {code}),']


def _list(items: list[str], indent: int) -> str:
    """On one line if it fits, else one item to a line."""
    if len(line := f"[{', '.join(items)}]") < 70:
        return line
    return "[\n" + "".join(f"{' ' * (indent + 4)}{item},\n" for item in items) + " " * indent + "]"


def _encoder(script: _Script, source: Source, terms: list[Term]) -> str:
    if source.levels:
        levels = [guard(term.level or "") for term in terms]
        options = {"categories": [levels], "handle_unknown": "ignore", "sparse_output": False}
        return script.call("preprocessing.OneHotEncoder", **options)
    powers = [term.power for term in terms]
    if powers == [1] and not source.fences:
        return '"passthrough"'
    return script.function(_POWERS, powers=powers, limits=source.fences or (None, None))


def _prepare(script: _Script, result: Result) -> None:
    encoders = [
        (_encoder(script, source, [t for t in result.view.terms if t.source == source]), source)
        for source in sources(result)
    ]
    parts: list[str] = []
    for encoder, group in groupby(encoders, key=lambda pair: pair[0]):
        columns = [repr(guard(source.name)) for _, source in group]
        for chosen in [columns] if encoder == '"passthrough"' else [[c] for c in columns]:
            parts.append(f'("part{len(parts) + 1}", {encoder}, {_list(chosen, 8)})')
    if all(encoder == '"passthrough"' for encoder, _ in encoders):
        parts = ['("numbers", "passthrough", FEATURES)']
    script.step("columns", script.call("compose.ColumnTransformer", _list(parts, 4)))


def _library_scaler(result: Result) -> tuple[str, dict[str, Any]] | None:
    """scikit-learn's own affine scaler, if it has one that is right on these columns."""
    shift = result.problem.intercept
    no_mean = {} if shift else {"with_mean": False}
    known: dict[str, tuple[str, dict[str, Any]]] = {
        "standard": ("StandardScaler", no_mean),
        "whiten": ("StandardScaler", no_mean),
        "center": ("StandardScaler", {"with_std": False, **no_mean}),
        "minmax": ("MinMaxScaler", {}),
        "maxabs": ("MaxAbsScaler", {}),
        "robust": ("RobustScaler", {} if shift else {"with_centering": False}),
    }
    if result.scaler not in known:
        return None
    name, options = known[result.scaler]
    scaling, x = result.view.scaling, stack(result.problem.features.columns)
    ours, theirs = ((x - scaling.centre) / scaling.spread, load(f"sklearn.preprocessing.{name}")(**options))
    error = np.abs(theirs.fit_transform(x) - ours).max(axis=0)
    return (name, options) if (error <= 1e-10 * np.abs(ours).max(axis=0)).all() else None


def _scale(script: _Script, result: Result) -> None:
    scaling = result.view.scaling
    if library := _library_scaler(result):
        script.step("scale", script.call(f"preprocessing.{library[0]}", **library[1]))
    elif scaling.centre.any() or (scaling.spread != 1).any():
        fixed = script.function(_RESCALE, centre=scaling.centre.tolist(), spread=scaling.spread.tolist())
        why = "scikit-learn has no scaler that is right here, so these figures come from data.csv."
        script.step("scale", fixed, why)
    if scaling.mix is not None:
        script.helpers[_WHITEN] = None
        script.imports["base"] = {"BaseEstimator", "TransformerMixin"}
        script.step("whiten", "Whiten()")
    if (bend := scaling.bend) is not None:
        defaults = type(bend)().get_params()
        changed = {key: value for key, value in bend.get_params().items() if value != defaults[key]}
        script.step("reshape", script.call(f"preprocessing.{type(bend).__name__}", **changed))
        if len(kept := result.problem.kept) < len(result.view.terms):
            keep = script.call("compose.ColumnTransformer", f'[("keep", "passthrough", {kept})]')
            script.step("independent", keep, "Reshaping made the other columns redundant.")


def _solve(script: _Script, result: Result, penalty: float) -> None:
    options: dict[str, Any] = {} if result.problem.intercept else {"fit_intercept": False}
    if result.solver == "ridge" and penalty:
        script.step("fit", script.call("linear_model.Ridge", alpha=penalty, **options))
    elif result.solver == "lasso" and penalty:
        exact = {"alpha": penalty, "tol": 1e-14, "max_iter": 10_000_000, "precompute": True}
        script.step("fit", script.call("linear_model.Lasso", **exact, **options))
    elif result.solver == "sklearn":
        script.step("fit", script.call("linear_model.LinearRegression", **options))
    else:
        first = int(result.problem.intercept)
        if condition_number(result.scaled.a[first:, first:]) > 1e12:
            balance = script.call("preprocessing.StandardScaler", with_mean=bool(first))
            why = "This changes no prediction. It stops the solver from losing the narrow columns."
            script.step("balance", balance, why)
        why = "The default tol of 1e-6 silently drops real columns."
        script.step("fit", script.call("linear_model.LinearRegression", tol=1e-15, **options), why)


def _summary(result: Result) -> str:
    text = f"A linear model on {SCALERS[result.scaler].title.lower()} columns, exported from ScaleLab."
    if result.run:
        text += (
            f"\n\nThe fit used {result.solver}, with the outcome {result.outcome}. This script holds the"
            "\nleast-squares pipeline that descent converges to, and not the descent itself."
        )
    elif result.outcome == Outcome.INACCURATE and result.solver == "sklearn":
        text += (
            "\n\nWARNING: on these columns scikit-learn's defaults give a wrong fit, which this script"
            "\nrepeats. Export the solver qr for the right one."
        )
    elif result.outcome == Outcome.INACCURATE:
        text += f"\n\nThe solver {result.solver} was inaccurate here. This script holds the accurate fit."
    return text


def _data(result: Result) -> list[str]:
    target = result.view.design.target
    labelled = [s for s in (*sources(result), target.source) if s.levels]
    options = ", dtype={" + ", ".join(f"{guard(s.name)!r}: str" for s in labelled) + "}" if labelled else ""
    y = "data[TARGET]" if target.level is None else f"(data[TARGET] == {guard(target.level)!r}).astype(float)"
    lines = [
        f"FEATURES = {_list([repr(guard(source.name)) for source in sources(result)], 0)}",
        f"TARGET = {guard(target.source.name)!r}",
        *(f"# {s.name!r} counts days since {s.origin}." for s in sources(result) if s.origin is not None),
        "",
        'path = Path(__file__).with_name("data.csv")',
        f"data = pd.read_csv(path, keep_default_na=False{options})",
        f"X, y = data[FEATURES], {y}",
    ]
    if result.rows_held_out:
        lines += [
            f"held = data[{guard(holdout_name(result))!r}] == 1",
            "X, y, X_held, y_held = X[~held], y[~held], X[held], y[held]",
        ]
    return lines


def write_script(result: Result, penalty: float) -> str:
    script = _Script({"pipeline": {"Pipeline"}, "metrics": {"mean_squared_error"}})
    _prepare(script, result)
    _scale(script, result)
    _solve(script, result, penalty)
    held = [
        "holdout_mse = mean_squared_error(y_held, model.predict(X_held))",
        'print("holdout_mse =", holdout_mse)',
    ]
    lines = [
        f'"""{_summary(result)}"""', "", "from pathlib import Path", "",
        *["import numpy as np"] * bool(script.helpers), "import pandas as pd",
        *(f"from sklearn.{m} import {', '.join(sorted(n))}" for m, n in sorted(script.imports.items())),
        "", *_data(result), "",
        *(f"\n{helper}\n" for helper in script.helpers), *[""] * bool(script.helpers),
        "model = Pipeline([", *(f"    {step}" for step in script.steps), "])",
        "model.fit(X, y)", "", *held * bool(result.rows_held_out),
        "mse = mean_squared_error(y, model.predict(X))", 'print("mse =", mse)', "",
    ]  # fmt: skip
    return "\n".join(lines)
