"""What does the fit predict for one typed row?"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

import numpy as np
import pandas as pd

from ..errors import InputError
from ..prepare.sources import Source
from ..prepare.terms import sources_of
from .fits import Fit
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


def fields(study: Study, fit: Fit) -> list[Field]:
    return [_field(study, source) for source in sources_of(fit.preprocessing.terms)]


def _field(study: Study, source: Source) -> Field:
    values = study.design.values[source][study.design.training]
    if source.levels:
        return Field(source.name, source.levels[values[0]], source.levels)
    if source.origin is not None:
        return Field(source.name, (source.origin + pd.Timedelta(days=values[0])).round("min").to_pydatetime())
    return Field(source.name, float(values[0]), low=float(values.min()), high=float(values.max()))


def require_answer(fit: Fit) -> None:
    if not fit.has_answer:
        raise InputError(f"There is no fit to predict with: its outcome is {fit.outcome}.")


def predict_row(fit: Fit, row: Mapping[str, Value]) -> float:
    return float(fit.predict(pd.DataFrame([row]))[0])
