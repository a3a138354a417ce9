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


def score_fold(name: str, fold: Fold, classes: int | None, seed: int) -> tuple[float, bool]:
    """The held-out score (NaN if the model broke down), and whether its solver finished."""
    spec = MODELS[name]
    model = spec.build(classes, fold.x_train.shape[1], seed)
    with (
        warnings.catch_warnings(action="ignore"),  # what they say is read from the model below
        np.errstate(all="ignore"),
        parallel_config("sequential", n_jobs=1),  # a pool within a fit costs more than the fit
        load("sklearn.config_context")(skip_parameter_validation=True),
    ):
        try:
            model.fit(fold.x_train, fold.y_train)
            scorer = load("sklearn.metrics.get_scorer")(spec.score) if spec.score else type(model).score
            return float(scorer(model, fold.x_test, fold.y_test)), _finished(model)
        except (ValueError, ArithmeticError, IndexError):
            return math.nan, False


def _finished(model: Any) -> bool:
    model = getattr(model, "regressor_", model)
    model = model[-1] if hasattr(model, "steps") else model
    limit = getattr(model, "max_iter", None)
    return limit is None or limit < 0 or bool(np.max(getattr(model, "n_iter_", 0)) < limit)
