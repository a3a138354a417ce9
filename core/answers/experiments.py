"""The experiments behind the lessons. Each takes a study and the position of the lesson's control."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array, Mask, stack
from ..datasets.catalog import DATASETS
from ..errors import InputError
from ..libraries import sklearn
from ..linear.basis import find_bases
from ..linear.factor import factorize
from ..linear.least_squares import least_squares
from ..models.findings import Finding
from ..models.sample import draw
from ..models.validation import CrossValidation
from ..options.groups import SolverOptions
from ..prepare.outliers import beyond_fences
from ..prepare.table import inspect_frame
from ..scaling.distributions import distribution, share_at, shares_within
from .descent import LossCurve, loss_curves
from .fits import Fit
from .models import suitable_models
from .scalers import fit_scaler
from .settings import Settings
from .study import Study, study_of

DISTANCE_MODELS = ("knn", "svm", "pca", "kmeans")
UNIT_FREE_MODELS = ("lda", "tree")
_THREE_SCALERS = ("none", "minmax", "standard")
_RATES = (1e-1, 1e-2, 1e-4, 1e-7, 1e-10, 1e-15)
_GOOD_ENOUGH = 0.95


def dataset_study(settings: Settings) -> Study:
    frame = pd.DataFrame(DATASETS[settings.picks.data].columns(settings.generator))
    return study_of(inspect_frame(frame), settings.design, settings.study)


@dataclass(frozen=True, eq=False)
class ThreeFits:
    fits: list[Fit]
    errors: list[float]  # their MSEs; inf without an answer
    agree: bool


def three_fits(study: Study, solver: str) -> ThreeFits:
    fits = study.with_squared_loss.fits(_THREE_SCALERS, [solver], SolverOptions())
    errors = [np.inf if fit.loss is None else fit.loss for fit in fits]
    agree = np.allclose(errors, errors[-1], rtol=1e-6, atol=1e-12 * study.problem.variance)
    return ThreeFits(fits, errors, bool(agree))


def three_descents(study: Study, rate: str) -> list[LossCurve]:
    """Raw columns at this rate; then, to be fair, raw and scaled ones each at their own."""
    study, chosen = study.for_races, SolverOptions().taking({"learning_rate": rate})
    raw = study.descents(["none"], ["gd"], chosen) if chosen.learning_rate else []
    return loss_curves(study, raw + study.descents(_THREE_SCALERS, ["gd"], SolverOptions()))


@dataclass(frozen=True)
class LearnerScores:
    """By scaler. 1 is perfect and 0 is guessing."""

    plain: dict[str, dict[str, float]]  # by learner, the best over the rates
    adam: dict[str, float]


def other_learners(_study: Study, ratio: str) -> LearnerScores:
    study = dataset_study(Settings().change(ratio=ratio))
    classes = dataset_study(Settings().change(ratio=ratio, classes=True))
    plain, adam = {}, {}
    for fit in study.descents(["none", "standard"], ["adam"], SolverOptions(scale_target=True)):
        rows = fit.scaled.table(study.columns)
        plain[fit.scaler] = _best_scores(rows[:, 1:-1], rows[:, -1]) | {
            "Logistic": _best_logistic(classes, fit.scaler)
        }
        adam[fit.scaler] = max(fit.r2 or 0.0, 0.0)
    return LearnerScores(plain, adam)


def _best_scores(x: Array, y: Array) -> dict[str, float]:
    scores: dict[str, float] = {}
    for rate in _RATES:
        for name, model in _learners(rate).items():
            if (best := scores.get(name, 0.0)) < _GOOD_ENOUGH:
                scores[name] = max(best, _skill(model, x, y))
    return scores


def _best_logistic(study: Study, scaler: str) -> float:
    """The accuracy of our own loop, rescaled so that chance is 0."""
    fits = (study.fit(scaler, "gd", SolverOptions(learning_rate=rate)) for rate in _RATES)
    accuracies = [fit.scores.accuracy or 0.0 for fit in fits if fit.scores]
    return 2 * max(0.5, *accuracies) - 1


def _learners(rate: float) -> dict[str, Any]:
    linear, neural = sklearn().linear_model, sklearn().neural_network
    plain = {"penalty": None, "eta0": rate, "max_iter": 300, "tol": None, "random_state": 0}
    network = {"hidden_layer_sizes": (8,), "learning_rate_init": rate, "max_iter": 150, "random_state": 0}
    return {
        "MSE": linear.SGDRegressor(**plain),
        "MAE": linear.SGDRegressor(loss="epsilon_insensitive", epsilon=0.0, **plain),
        "Huber": linear.SGDRegressor(loss="huber", epsilon=1.0, **plain),
        "Network": neural.MLPRegressor(solver="sgd", n_iter_no_change=150, **network),
    }


def _skill(model: Any, x: Array, y: Array) -> float:
    """R², with no credit for being worse than a guess."""
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        try:
            score = model.fit(x, y).score(x, y)
        except ValueError:  # its weights overflowed
            return 0.0
    return float(np.fmax(score, 0.0))


@dataclass(frozen=True)
class InterceptErrors:
    target: str
    errors: dict[str, tuple[float, float]]  # by scaler, the MSE without an intercept and with one


def with_and_without_intercept(study: Study, scaler: str) -> InterceptErrors:
    """ScaleLab never shifts columns without an intercept, so this does it by hand."""
    x, y = stack(study.columns[:-1]), study.columns[-1]
    labels = [*study.problem.names, study.design.target.name]

    def mse(features: Array, intercept: bool) -> float:
        columns = [*features.T, y]
        basis = find_bases(labels, factorize(columns), None, intercept).independent
        problem = least_squares(basis, basis.take(columns))
        return 0.0 if problem.is_exact else problem.best_loss

    features = {"none": x, scaler: fit_scaler(scaler, x).transform(x)}
    return InterceptErrors(labels[-1], {name: (mse(z, False), mse(z, True)) for name, z in features.items()})


@dataclass(frozen=True)
class PlantedOutlier:
    column: str
    range_kept: dict[str, float]  # by scaler, the share of the range that the other points span
    squeeze: dict[str, float]  # how many times narrower they are than without the outlier


def plant_outlier(study: Study, sigmas: str) -> PlantedOutlier:
    j = _wildest(study)
    column = study.feature(j)
    clean = column[beyond_fences(column) <= 0]
    values = np.append(clean, clean.mean() + float(sigmas) * clean.std())
    is_outlier = np.arange(len(values)) == len(clean)
    kept, squeeze = {"none": distribution(values, is_outlier).range_kept}, {}
    for scaler in ("minmax", "standard", "robust"):
        spread, usual = (float(fit_scaler(scaler, part[:, None]).spread[0]) for part in (values, clean))
        kept[scaler] = distribution(values / spread, is_outlier).range_kept
        squeeze[scaler] = spread / usual
    return PlantedOutlier(study.problem.names[j], kept, squeeze)


def widest_z_scores(study: Study, k: str) -> dict[str, Array]:
    """Of the numeric feature with the fewest within ±k; among equals, the wildest."""
    amounts = sorted(np.flatnonzero(_amounts(study)).tolist(), key=_wildest(study).__ne__)
    shares = {study.problem.names[j]: shares_within(study.feature(j)) for j in amounts}
    name = min(shares, key=lambda name: share_at(shares[name], float(k)))
    return {name: shares[name]}


def _amounts(study: Study) -> Mask:
    amounts: Mask = np.array([term.level is None for term in study.terms]) & ~study.problem.features.constant
    if not amounts.any():
        raise InputError("This lesson needs a numeric feature that varies.")
    return amounts


def _wildest(study: Study) -> int:
    """The numeric feature with the largest z-score."""
    stats = study.problem.features
    reach = np.maximum(stats.high - stats.mean, stats.mean - stats.low)
    return int((reach / np.where(_amounts(study), stats.std, np.inf)).argmax())


@dataclass(frozen=True, eq=False)
class SixModels:
    findings: dict[str, Finding]
    rows: int  # that they were compared on
    total: int


def six_models(study: Study, scaler: str) -> SixModels:
    sample = draw(study.table, study.options, 200, study.budget)
    suitable = suitable_models(sample)
    models = [name for group in (DISTANCE_MODELS, UNIT_FREE_MODELS) for name in suitable if name in group]
    findings = CrossValidation(sample, list(dict.fromkeys(("none", "standard", scaler)))).findings(models)
    return SixModels(findings, len(sample.y), study.design.rows)
