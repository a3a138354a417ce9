"""What does a fit, or a compared model, predict for new rows?"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import InputError
from ..prepare.columns import named_series, require_name
from ..prepare.sources import Source
from ..prepare.terms import sources_of
from .fits import Fit
from .models import Chosen, trainable_rows
from .study import Study

Value = str | float | datetime


@dataclass(frozen=True)
class Field:
    """A column that the row must have."""

    name: str
    example: Value  # from the first row that the fit used
    levels: tuple[str, ...] = ()
    low: float = -np.inf  # of the amounts that were fitted
    high: float = np.inf

    def value(self, typed: Value | None) -> Value:
        """What was typed, if it still suits the column, and otherwise the example."""
        suits = typed in self.levels if self.levels else type(typed) is type(self.example)
        return typed if suits and typed is not None else self.example

    def is_beyond(self, value: Value) -> bool:
        return isinstance(value, float) and not self.low <= value <= self.high


@dataclass(frozen=True, eq=False)
class Predictor:
    target: str
    gives_probability: bool
    fields: list[Field]
    predict: Callable[[pd.DataFrame], NDArray[Any]]
    rows: int  # that it learnt from
    noise: float = 0.0  # a prediction under this is only rounding


def fit_predictor(study: Study, fit: Fit) -> Predictor:
    if not fit.has_answer:
        raise InputError(f"There is no fit to predict with: its outcome is {fit.outcome}.")
    design, problem = study.design, fit.problem
    fields = [_field(s, design.values[s][design.training]) for s in sources_of(fit.preprocessing.terms)]
    target = fit.preprocessing.target.name
    return Predictor(target, problem.has_classes, fields, fit.predict, problem.rows, problem.rounding)


def model_predictor(chosen: Chosen) -> Predictor:
    sample, rows = chosen.sample, trainable_rows(chosen)
    training = sample.whole.take(rows)
    with warnings.catch_warnings(action="ignore"):  # its verdict has told of them
        try:
            pipeline = chosen.pipeline.fit(training.table, training.y)
        except ValueError as error:
            raise InputError(f"There is no model to predict with. {str(error).splitlines()[0]}") from None
    fields = [_field(source, values[rows]) for source, values in sample.values.items()]
    return Predictor(sample.target, False, fields, partial(_predict, pipeline, fields), len(training.y))


def _predict(pipeline: Any, fields: list[Field], frame: pd.DataFrame) -> NDArray[Any]:
    columns = dict(named_series(frame))
    rows = pd.DataFrame({field.name: columns[require_name(columns, field.name)] for field in fields})
    try:
        return np.asarray(pipeline.predict(rows))
    except ValueError as error:
        raise InputError(f"The model cannot take these rows. {str(error).splitlines()[0]}") from None


def _field(source: Source, values: NDArray[Any]) -> Field:
    if source.levels:
        return Field(source.name, source.levels[values[0]], source.levels)
    values = values[~np.isnan(values)]
    if source.origin is not None:
        return Field(source.name, (source.origin + pd.Timedelta(days=values[0])).round("min").to_pydatetime())
    return Field(source.name, float(values[0]), low=float(values.min()), high=float(values.max()))
