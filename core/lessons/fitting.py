"""Experiments on what scaling does to a fit."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array, stack
from ..data.datasets import build
from ..descent.run import Outcome
from ..lazy import load
from ..linear.inference import written
from ..linear.scalers import SCALERS
from ..settings import Settings
from ..study import Study, fit
from ..tables.roles import inspect
from ..wording import number, quote
from .evidence import Bars, Evidence, verdict

_THREE = ("none", "minmax", "standard")


def same_mse(study: Study, settings: Settings, solver: str) -> Evidence:
    results = [study.fit(scaler, solver, settings) for scaler in _THREE]
    problem = study.problem
    errors = [result.mse if result.mse is not None else np.inf for result in results]
    same = bool(np.allclose(errors, errors[-1], rtol=1e-6, atol=1e-12 * problem.variance))
    table = [["Columns", "MSE", "Scaled coefficients", "In original units"]]
    for r in results:
        scaled = ", ".join(
            number(w, noise=1e-12 * np.abs(r.theta).max()) for w in r.theta[problem.intercept :][:6]
        )
        original = "–" if r.weights is None else written(problem, r.weights, r.view.design.target.name)
        table.append([SCALERS[r.scaler].title, problem.show_mse(r.mse, 7), scaled, original])
    if same:
        sentence = (
            f"All three fits have an MSE of {problem.show_mse(errors[-1])}. A scaler only changes the "
            "units of a column, and the coefficient changes by the opposite factor, so every "
            "prediction stays where it was."
        )
    else:
        sentence = (
            f"The MSE runs from {problem.show_mse(min(errors))} to {problem.show_mse(max(errors))}. "
            + ("A penalty is charged on the coefficients, so their units matter."
               if results[0].penalised else "The answer is the same, but this solver loses it to rounding.")
        )  # fmt: skip
    series = {r.scaler: [0.0 if e <= problem.rounding**2 else e] for r, e in zip(results, errors)}
    found = "Not with a penalty" if results[0].penalised and not same else verdict(same)
    return Evidence(found, sentence, table, Bars("MSE", [""], series))


def descent_fails(study: Study, settings: Settings, rate: str) -> Evidence:
    raw = study.fit("none", "gd", settings.change(learning_rate=rate))
    scaled = [study.fit(name, "gd", settings.change(learning_rate=None)) for name in _THREE[1:]]
    runs = [raw, *scaled]
    table = [["Columns", "Outcome", "Epochs", "Rate", "Condition number"]] + [
        [SCALERS[r.scaler].title, r.outcome, number(r.epochs, 6), number(r.learning_rate, 2),
         number(r.condition_number, 2)]
        for r in runs
    ]  # fmt: skip
    fails = raw.outcome != Outcome.CONVERGED
    claims = [True, scaled[-1].outcome == Outcome.CONVERGED] if fails else [False]
    sentence = f"Raw: {' '.join(raw.explanation)} Standardised: {scaled[-1].explanation[0]}"
    return Evidence(verdict(*claims), sentence, table, runs=runs)


def _learners(rate: float) -> dict[str, Any]:

    plain = {"penalty": None, "eta0": rate, "max_iter": 300, "tol": None, "random_state": 0}
    network = {"hidden_layer_sizes": (8,), "learning_rate_init": rate, "max_iter": 150, "random_state": 0}
    return {
        "MSE": load("sklearn.linear_model.SGDRegressor")(**plain),
        "MAE": load("sklearn.linear_model.SGDRegressor")(loss="epsilon_insensitive", epsilon=0.0, **plain),
        "Huber": load("sklearn.linear_model.SGDRegressor")(loss="huber", epsilon=1.0, **plain),
        "Logistic": load("sklearn.linear_model.SGDClassifier")(
            loss="log_loss", learning_rate="constant", **plain
        ),
        "Network": load("sklearn.neural_network.MLPRegressor")(solver="sgd", n_iter_no_change=150, **network),
    }


def _skill(name: str, model: Any, x: Array, y: Array) -> float:
    """R², or for the classifier its accuracy rescaled so that chance is 0."""
    goal = y > np.median(y) if name == "Logistic" else y
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        try:
            score = model.fit(x, goal).score(x, goal)
        except ValueError:  # its weights overflowed
            return 0.0
    return float(np.fmax(2 * score - 1 if name == "Logistic" else score, 0.0))


def any_model_fails(_study: Study, settings: Settings, ratio: str) -> Evidence:
    settings = settings.change(ratio=ratio, scale_target=True)
    study = Study(inspect(build(settings).frame), settings)
    best: dict[str, dict[str, float]] = {}
    for scaler in ("none", "standard"):
        course = study.course(scaler, "adam", settings)
        rows = course.scaled.table()
        x, y, scores = rows[:, 1:-1], rows[:, -1], best.setdefault(scaler, {})
        for rate in (1e-1, 1e-2, 1e-4, 1e-7, 1e-10, 1e-15):
            for name, model in _learners(rate).items():
                if scores.get(name, 0.0) < 0.95:
                    scores[name] = max(scores.get(name, 0.0), _skill(name, model, x, y))
        scores["MSE, Adam"] = max(study.fit(scaler, "adam", settings).r2 or 0.0, 0.0)
    plain = list(_learners(1.0))
    failed = [name for name in plain if best["none"][name] < 0.5 < best["standard"][name]]
    adam = "succeeds" if best["none"]["MSE, Adam"] > 0.9 else "fails"
    sentence = (
        f"At a ratio of {number(float(ratio))}, {len(failed)} of these {len(plain)} learners fail on "
        f"raw columns at every rate tried and succeed once standardised. Adam {adam} on the raw columns."
    )
    series = {scaler: list(scores.values()) for scaler, scores in best.items()}
    bars = Bars("Best score: 1 is perfect, 0 is guessing", list(best["none"]), series)
    return Evidence(verdict(*(name in failed for name in plain)), sentence, bars=bars)


def intercept_did_it(study: Study, _settings: Settings, scaler: str) -> Evidence:
    problem = study.problem
    x, y = stack(problem.features.columns), np.asarray(problem.factor.columns[-1], float)
    shifted = SCALERS[scaler].fit(problem.features, True).transform(x)

    def mse(columns: Array, intercept: bool) -> float:
        frame = pd.DataFrame(np.column_stack((columns, y)))
        found = fit(frame, str(x.shape[1]), scaler="none", intercept=intercept).mse or 0.0
        return 0.0 if found <= problem.rounding**2 else found

    series = {name: [mse(z, False), mse(z, True)] for name, z in (("none", x), (scaler, shifted))}
    (bare, raw), (trap, scaled) = series.values()
    table = [["Columns", "MSE without an intercept", "MSE with one"]] + [
        [SCALERS[name].title, *(number(value, 7) for value in values)] for name, values in series.items()
    ]
    sentence = (
        f"Raw columns without an intercept give {number(bare)} for {quote(study.design.target.name)}, and "
        f"scaled ones with an intercept {number(scaled)}. But raw ones with an intercept give "
        f"{number(raw)} too. Shifting the columns and fitting no intercept is a trap: {number(trap)}."
    )
    bars = Bars("MSE", ["Without an intercept", "With an intercept"], series, log=min(raw, scaled, bare) > 0)
    return Evidence(verdict(scaled < raw * (1 - 1e-6)), sentence, table, bars)


def distances_need_it(study: Study, settings: Settings, scaler: str) -> Evidence:
    from ..models.catalog import MODELS
    from ..models.comparison import findings, suitable_models
    from ..models.folds import draw

    sample = draw(study.table, settings.change(sample=200))
    distant, others = ("knn", "svm", "pca", "kmeans"), ("lda", "tree")
    models = [name for name in suitable_models(sample) if name in (*distant, *others)]
    scalers = list(dict.fromkeys(("none", "standard", scaler)))
    found = dict(findings(sample, models, scalers, settings.seed))
    order = sorted(found, key=lambda name: name in others)
    needy = [name for name in order if found[name].verdict == "scale"]
    tally = [
        f"{sum(n in needy for n in group)} of the {sum(n in found for n in group)}"
        for group in (distant, others)
    ]
    sentence = (
        f"Scaling helps {tally[0]} models that use distances or variance, and {tally[1]} that use "
        "covariance or splits."
    )
    table = [["Model", "Raw", SCALERS[scaler].title, "Verdict"]] + [
        [MODELS[n].title, *(number(found[n].scores[s], 3) for s in ("none", scaler)), found[n].advice]
        for n in order
    ]
    series = {s: [max(found[n].scores[s], 0.0) for n in order] for s in ("none", scaler)}
    bars = Bars("Cross-validated score", [MODELS[n].title for n in order], series)
    return Evidence(verdict(*(name in needy for name in order)), sentence, table, bars)
