"""What can a fit, or a compared model, predict from, and what did it learn from?"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .. import limits
from ..arrays import Indices, row_blocks
from ..errors import InputError
from ..models.facts import OutliersByFold
from ..options.parsers import to_text
from ..prepare.cells import GAP, OTHER
from ..prepare.columns import Column
from ..prepare.outliers import fences
from ..prepare.sources import Source, gap_marks
from ..prepare.table import Inspection
from ..prepare.terms import sources_of
from .fits import Fit
from .models import Chosen, trainable_rows
from .study import Study

Value = str | datetime

_CELLS_PER_MEGABYTE = 50_000  # of the largest file allowed: a pipeline holds its matrix several times over


@dataclass(frozen=True, eq=False)
class Field:
    """A column that a new row must have."""

    source: Source
    example: Value  # from the first row that was fitted, as it would be typed
    holds_numbers: bool  # as amounts, or as labels
    marks: list[float | str]  # of its gaps
    labels: tuple[str, ...] = ()  # all that the table has, with the pooled ones
    fitted: tuple[str, ...] = ()  # those of them that were learnt from
    low: float = -np.inf  # of the amounts that were fitted, after any clipping
    high: float = np.inf

    @property
    def name(self) -> str:
        return self.source.name

    def value(self, typed: Value | None) -> Value:
        """What was typed, if it still suits the column, and otherwise the example."""
        suits = typed in self.source.levels if self.source.levels else type(typed) is type(self.example)
        return typed if suits and typed is not None else self.example


@dataclass(frozen=True, eq=False)
class Predictor:
    target: str
    fields: list[Field]
    predict: Callable[[pd.DataFrame], NDArray[Any]]
    rows: int  # that it learnt from
    gives_probability: bool = False
    fills: bool = True
    takes_any_label: bool = True
    spare: tuple[Field, ...] = ()  # only filling a gap needs these
    noise: float = 0.0  # a prediction under this is only rounding
    is_on_sample: bool = False  # and not on all the rows that its script takes


def fit_predictor(study: Study, fit: Fit) -> Predictor:
    if not fit.has_answer:
        raise InputError(f"There is no fit to predict with: its outcome is {fit.outcome}.")
    design, problem, filler = study.design, fit.problem, fit.preprocessing.filler
    values, sources = design.unfilled or design.values, sources_of(fit.preprocessing.terms)

    def field(source: Source) -> Field:
        return _field(source, values[source][design.training], study.table.columns[source.name])

    return Predictor(
        fit.preprocessing.target.name,
        list(map(field, sources)),
        fit.predict,
        problem.rows,
        gives_probability=problem.has_classes,
        fills=filler is not None,
        takes_any_label=False,
        spare=tuple(field(s) for s in sources_of(filler.terms if filler else []) if s not in sources),
        noise=problem.rounding,
    )


def model_predictor(chosen: Chosen, table: Inspection) -> Predictor:
    sample, rows = chosen.sample, _affordable_rows(chosen)
    training, is_on_sample = sample.whole.take(rows), len(rows) < len(sample.whole.y)
    with warnings.catch_warnings(action="ignore"):  # its verdict has told of them
        try:
            pipeline = chosen.pipeline.fit(training.table, training.y)
        except ValueError as error:
            raise InputError(f"There is no model to predict with. {str(error).splitlines()[0]}") from None
    if hasattr(pipeline, "ordinary"):
        rows = rows[pipeline.ordinary(training.table)]
    fields = []
    for source, values in sample.values.items():
        fitted = values[rows]
        if OutliersByFold("clip") in sample.facts and not source.levels:
            source = replace(source, fences=fences(fitted[~np.isnan(fitted)]))
        fields.append(_field(source, fitted, table.columns[source.name]))
    predict = partial(_predict, pipeline, len(sample.features))
    return Predictor(sample.target, fields, predict, len(rows), is_on_sample=is_on_sample)


def _affordable_rows(chosen: Chosen) -> Indices:
    sample = chosen.sample
    rows = np.arange(len(sample.whole.y))[trainable_rows(chosen)]
    fits = len(rows) * len(sample.features) <= _CELLS_PER_MEGABYTE * limits.MEGABYTES.most
    return rows if fits else sample.places


def _predict(pipeline: Any, width: int, frame: pd.DataFrame) -> NDArray[Any]:
    try:
        return np.concatenate([pipeline.predict(frame.iloc[rows]) for rows in row_blocks(len(frame), width)])
    except ValueError as error:
        raise InputError(f"The model cannot take these rows. {str(error).splitlines()[0]}") from None


def _field(source: Source, values: NDArray[Any], column: Column) -> Field:
    """`values` are those of the rows that were fitted."""
    field = partial(Field, source, holds_numbers=column.numbers is not None, marks=gap_marks(column))
    if source.levels:
        fitted = [source.levels[code] for code in np.unique(values)]
        pooled = sorted(set(column.levels()[1]) - set(source.levels)) if OTHER in source.levels else []
        labels = tuple(label for label in (*source.levels, *pooled) if label not in (GAP, OTHER))
        return field(source.levels[values[0]], labels=labels, fitted=(*fitted, *pooled))
    known = np.zeros(1) if np.isnan(values).all() else values[~np.isnan(values)]
    low, high = np.clip([known.min(), known.max()], *source.fences or (None, None)).tolist()
    example = to_text(float(f"{known[0]:.15g}")) if source.origin is None else source.date(known[0])
    return field(example, low=low, high=high)
