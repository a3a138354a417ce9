"""One linear fit."""

from collections.abc import Sequence

import pandas as pd

from ..answers.fits import Fit
from ..answers.settings import DEFAULTS, Settings
from ..answers.study import Study, study_of
from ..options.groups import DesignOptions, SolverOptions, StudyOptions
from ..prepare.table import inspect_frame
from .keywords import Marks, names_its_options
from .result import Result, result_of


@names_its_options
def fit(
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
    scaler: str = "standard",
    ddof: int = StudyOptions.ddof,
    intercept: bool = StudyOptions.intercept,
    holdout: float = StudyOptions.holdout,
    solver: str = "qr",
    penalty: float = SolverOptions.penalty,
    learning_rate: float | str | None = None,
    epochs: int = SolverOptions.epochs,
    batch_size: int | str | None = None,
    momentum: float = SolverOptions.momentum,
    scale_target: bool = SolverOptions.scale_target,
) -> Result:
    """Fit a linear model to a frame. docs/settings.md describes the keywords.

    Raises InputError for bad input. A run that diverges is a result, not an error.
    """
    _, found = fit_frame(frame, DEFAULTS.taking(locals()))
    return result_of(found)


def fit_frame(frame: pd.DataFrame, settings: Settings) -> tuple[Study, Fit]:
    scaler, solver = settings.picks.single()
    study = study_of(inspect_frame(frame, settings.design.missing), settings.design, settings.study)
    return study, study.fit(scaler, solver, settings.solver)
