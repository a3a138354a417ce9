"""Scoring one model on one fold. This is what joblib's workers run, so it imports little."""

import math
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from joblib import parallel_config
from numpy.typing import NDArray

from ..arrays import Array
from ..lazy import load
from .catalog import MODELS


@dataclass(frozen=True, eq=False)
class Fold:
    x_train: Array
    y_train: NDArray[Any]
    x_test: Array
    y_test: NDArray[Any]


@dataclass(frozen=True)
class Goal:
    """What kind of target a model is given, and how it is scored."""

    classes: int | None
    lopsided: bool  # one class is so common that plain accuracy could hardly move
    odd_target: bool  # so tiny, or so far from zero, that a tree's sums of squares would lose it

    def score(self, name: str) -> tuple[str | None, str]:
        """scikit-learn's name for a model's score, if it is not the model's own, and ours."""
        if MODELS[name].score:
            return MODELS[name].score, "adjusted Rand index"
        if self.lopsided:
            return "balanced_accuracy", "balanced accuracy"
        return None, "accuracy" if self.classes else "R²"


def score_fold(name: str, fold: Fold, goal: Goal, seed: int) -> tuple[float, bool]:
    """The held-out score (NaN if the model broke down), and whether its solver finished."""
    model = MODELS[name].build(goal.classes, fold.x_train.shape[1], seed, goal.odd_target)
    score = goal.score(name)[0]
    with (
        warnings.catch_warnings(action="ignore"),  # what they say is read from the model below
        np.errstate(all="ignore"),
        parallel_config("sequential", n_jobs=1),  # a pool within a fit costs more than the fit
        load("sklearn.config_context")(skip_parameter_validation=True),
    ):
        try:
            model.fit(fold.x_train, fold.y_train)
            scorer = load("sklearn.metrics.get_scorer")(score) if score else type(model).score
            return float(scorer(model, fold.x_test, fold.y_test)), _finished(model)
        except (ValueError, ArithmeticError, IndexError):
            return math.nan, False


def _finished(model: Any) -> bool:
    model = getattr(model, "regressor_", model)
    model = model[-1] if hasattr(model, "steps") else model
    limit = getattr(model, "max_iter", None)
    return limit is None or limit < 0 or bool(np.max(getattr(model, "n_iter_", 0)) < limit)
