"""Which models need scaling: ours, or the user's own."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..answers.diagnosing import examine_own
from ..answers.models import compared_scalers, named_models, require_suitable, suitable_models
from ..answers.settings import Settings
from ..limits import unlimited
from ..models.catalog import MODELS, OWN, Model
from ..models.findings import Finding
from ..models.sample import Sample, draw
from ..models.validation import CrossValidation, Runner, on_joblib
from ..options.groups import DesignOptions
from ..prepare.table import inspect_frame
from .keywords import Marks, names_its_options
from .verdicts import Comparison, Diagnosis, comparison_of, diagnosis_of


@names_its_options
def compare(
    frame: pd.DataFrame,
    target: str | None = None,
    *,
    features: Sequence[str] = (),
    categories: Sequence[str] = (),
    task: str = DesignOptions.task,
    positive: str | None = None,
    loss: str = DesignOptions.loss,
    gaps: str = DesignOptions.gaps,
    missing: Marks = (),
    degree: int = DesignOptions.degree,
    outliers: str = DesignOptions.outliers,
    seed: int = DesignOptions.seed,
    scaler: Sequence[str] = (),
    models: Sequence[Any] | Mapping[str, Any] = (),
    sample: int | None = None,
) -> Comparison:
    """Cross-validate models under several scalers. docs/settings.md describes the keywords.

    `models` holds names or estimators: in a list, or in a dict by the name that each is to have.
    The fits run through joblib: use `joblib.parallel_config` to choose a back end and cores.
    """
    settings = Settings().taking(locals() | {"models": ()})
    return comparison_of(*compare_frame(frame, settings, named_models(models)))


def compare_frame(
    frame: pd.DataFrame,
    settings: Settings,
    models: Mapping[str, Model] | None = None,
    run: Runner = on_joblib,
) -> tuple[Sample, dict[str, Finding]]:
    models = models or named_models(settings.picks.models)
    own = [model for model in models.values() if model.library == OWN]
    if settings.design.task == "auto" and own and not any(model.regressor for model in own):
        settings = settings.change(task="classification")
    table = inspect_frame(frame, settings.design.missing)
    sample = draw(table, settings.design, settings.sample.sample, unlimited)
    require_suitable(sample, models)
    models = models or {name: MODELS[name] for name in suitable_models(sample)}
    validation = CrossValidation(sample, compared_scalers(settings.picks), models)
    return sample, validation.findings(list(models), run)


@names_its_options
def diagnose(
    estimator: Any, X: Any, y: Any, *, sample: int | None = None, seed: int = DesignOptions.seed
) -> Diagnosis:
    """Whether an estimator's or a pipeline's result depends on the units of X, and what mends it.

    X is a frame or an array. The estimator is cloned, and never changed.
    """
    found = examine_own(estimator, X, y, Settings().change(sample=sample, seed=seed))
    return diagnosis_of(found, list(X.columns if isinstance(X, pd.DataFrame) else range(np.shape(X)[1])))
