"""Scoring one model on one fold. This is what joblib's workers run, so it imports little."""

import math
import warnings
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np
from joblib import parallel_config
from numpy.typing import NDArray

from ..arrays import Array
from ..libraries import sklearn
from .catalog import MODELS


class Metric(StrEnum):
    """By scikit-learn's names."""

    R2 = "r2"
    ACCURACY = "accuracy"
    BALANCED_ACCURACY = "balanced_accuracy"
    ADJUSTED_RAND = "adjusted_rand_score"


@dataclass(frozen=True, eq=False)
class Fold:
    x_train: Array
    y_train: NDArray[Any]
    x_test: Array
    y_test: NDArray[Any]


@dataclass(frozen=True)
class Task:
    """What kind of target a model is given."""

    classes: int | None
    imbalanced: bool = False  # one class is so common that plain accuracy could hardly move
    odd_target: bool = False  # so tiny, or so far from zero, that a tree's sums of squares would lose it

    def metric(self, model: str) -> Metric:
        if MODELS[model].clusters:
            return Metric.ADJUSTED_RAND
        if self.imbalanced:
            return Metric.BALANCED_ACCURACY
        return Metric.ACCURACY if self.classes else Metric.R2


def score_fold(name: str, fold: Fold, task: Task, seed: int) -> tuple[float, bool]:
    """The held-out score (NaN if the model broke down), and whether its solver finished."""
    sk = sklearn()
    model = MODELS[name].build(task.classes, fold.x_train.shape[1], seed, task.odd_target)
    scorer = sk.metrics.get_scorer(task.metric(name).value)
    with (
        warnings.catch_warnings(action="ignore"),  # what they say is read from the model below
        np.errstate(all="ignore"),
        parallel_config("sequential", n_jobs=1),  # a pool within a fit costs more than the fit
        sk.config_context(skip_parameter_validation=True),
    ):
        try:
            model.fit(fold.x_train, fold.y_train)
            return float(scorer(model, fold.x_test, fold.y_test)), _finished(model)
        except (ValueError, ArithmeticError, IndexError):
            return math.nan, False


def _finished(model: Any) -> bool:
    model = getattr(model, "regressor_", model)
    model = model[-1] if hasattr(model, "steps") else model
    limit = getattr(model, "max_iter", None)
    return limit is None or limit < 0 or bool(np.max(getattr(model, "n_iter_", 0)) < limit)
