"""Scoring one model on one fold. This is what the workers run, so it imports little."""

import math
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from joblib import parallel_config
from numpy.typing import NDArray

from ..libraries import sklearn
from .task import Metric


class Fold(NamedTuple):
    x_train: Any  # a matrix or, for a user's own pipeline, a frame
    y_train: NDArray[Any]
    x_test: Any
    y_test: NDArray[Any]


class Trial(NamedTuple):
    score: float  # on the held-out rows; NaN if the model broke down
    converged: bool
    iterations: int | None
    warnings: tuple[str, ...]  # what the model said, an error included
    failed: bool = False  # it raised an error


@contextmanager
def on_one_core() -> Iterator[None]:
    """scikit-learn would use the caller's pool too: slow, and a deadlock while it hands out jobs."""
    with parallel_config("sequential", n_jobs=1), np.errstate(all="ignore"):
        yield


def score_folds(
    key: Any, estimator: Any, folds: Mapping[str, Fold], metric: Metric
) -> tuple[Any, dict[str, Trial]]:
    """One fold under each of several scalers. The key comes back with the trials."""
    with on_one_core():
        return key, {scaler: _trial(estimator, fold, metric) for scaler, fold in folds.items()}


def _trial(estimator: Any, fold: Fold, metric: Metric) -> Trial:
    sk = sklearn()
    model = sk.base.clone(estimator)
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            # Copies, since some estimators overwrite what they are given.
            model.fit(fold.x_train.copy(), fold.y_train)
            score = _score(metric, fold.y_test, model.predict(fold.x_test.copy()))
        except Exception as error:  # each library has its own
            return Trial(math.nan, False, None, (_first_line(error),), failed=True)
    solvers = list(_solvers(model))
    said = [warning.message for warning in caught if not _is_noise(warning.message, model)]
    stopped = any(isinstance(message, sk.exceptions.ConvergenceWarning) for message in said)
    stopped = stopped or any(0 < limit <= used for used, limit in solvers)
    iterations = max((used for used, _ in solvers), default=None)
    return Trial(score, not stopped, iterations, tuple(dict.fromkeys(map(_first_line, said))))


def _score(metric: Metric, y: NDArray[Any], predicted: NDArray[Any]) -> float:
    if metric == Metric.ACCURACY:  # scikit-learn's checks take longer than a small fit
        return float(np.mean(y == np.ravel(predicted)))
    return float(getattr(sklearn().metrics, f"{metric.removesuffix('_score')}_score")(y, predicted))


def _first_line(message: Exception | str) -> str:
    line = str(message).strip().partition("\n")[0].rstrip(":")
    return f"{type(message).__name__}: {line}"


def _is_noise(message: Warning | str, model: Any) -> bool:
    """A search over penalties tries hopeless ones on purpose, so only its last fit counts."""
    searches = any(hasattr(part, "cv") for part in _parts(model))
    if isinstance(message, sklearn().exceptions.ConvergenceWarning):
        return searches
    return isinstance(message, DeprecationWarning | FutureWarning)


def _parts(model: Any) -> Iterator[Any]:
    """The fitted estimator, and those within it."""
    yield model
    inner = [getattr(model, name, None) for name in ("regressor_", "best_estimator_")]
    for part in (*inner, *(step for _, step in getattr(model, "steps", ()))):
        if part is not None:
            yield from _parts(part)


def _solvers(model: Any) -> Iterator[tuple[int, int]]:
    """The iterations that each solver used, and its limit. Boosting always uses all, and is no solver."""
    for part in _parts(model):
        used, limit = getattr(part, "n_iter_", None), getattr(part, "max_iter", None)
        if used is not None and limit is not None and not hasattr(part, "max_leaf_nodes"):
            yield int(np.max(used)), limit if getattr(part, "tol", None) else 0
