"""The one definition of a model's pipeline: it is scored, returned and printed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import Any

from ..libraries import on_demand, sklearn
from ..options.groups import DesignOptions
from ..prepare.columns import Column
from ..prepare.sources import OTHER, Source
from ..prepare.values import is_numeral
from ..scaling.scalers import SCALERS

Steps = list[tuple[str, Any]]

_SAME_NAMES = {"verbose_feature_names_out": False}


def wrappers() -> Any:
    return on_demand(".wrappers", __package__)


def chain(steps: Sequence[Any]) -> Any:
    """Several steps as one."""
    return steps[0] if len(steps) == 1 else sklearn().pipeline.make_pipeline(*steps)


@dataclass(frozen=True, eq=False)
class Blueprint:
    reading: Steps  # from the user's table to the columns that a model takes
    places: list[int]  # of the amounts among those
    confine: Callable[[Any], Any]  # keeps a scaler to them
    skipping: dict[str, Any] = field(default_factory=dict)  # the options of a `SkippingPipeline`

    def scaling(self, scaler: str) -> Steps:
        steps = SCALERS[scaler].pipeline_steps()
        return [("scale", self.confine(chain(steps)))] if steps and self.places else []

    def pipeline(self, scaler: str, estimator: Any) -> Any:
        """A new one, not yet fitted."""
        kind = wrappers().SkippingPipeline if self.skipping else sklearn().pipeline.Pipeline
        steps = [*self.reading, *self.scaling(scaler), ("model", estimator)]
        return sklearn().base.clone(kind(steps, **self.skipping))


def blueprint_of(columns: dict[Source, Column], target: Column, options: DesignOptions) -> Blueprint:
    """The amounts come first in its matrix. The 0/1 columns of their gaps and of labels stay unscaled."""
    sk = sklearn()
    amounts = {source: column for source, column in columns.items() if not source.levels}
    groups = [("amounts", _amount_steps(amounts, options))] if amounts else []
    labelled = sorted((source for source in columns if source.levels), key=_most_levels)
    for most, sources in groupby(labelled, key=_most_levels):
        groups.append((f"labels_{most}" if most else "labels", _label_steps(list(sources), most)))
    reading = groups[0][1]
    if len(groups) > 1:
        parts = [(name, chain([step for _, step in steps])) for name, steps in groups]
        reading = [("read", sk.pipeline.FeatureUnion(parts, **_SAME_NAMES))]
    skipping = {}
    if target.gap_count:
        skipping["target_marks"] = _marks(target.marks)
    if options.outliers == "drop" and amounts:
        skipping["fenced"] = groups[0][1][0][1]
    only_amounts = not labelled and not any(column.gap_count for column in amounts.values())
    width = len(amounts) * options.degree
    return Blueprint(
        reading, list(range(width)), partial(_confined, None if only_amounts else width), skipping
    )


def _confined(amounts: int | None, scaler: Any) -> Any:
    if amounts is None:
        return scaler
    parts = [("amounts", scaler, slice(0, amounts))]
    return sklearn().compose.ColumnTransformer(parts, remainder="passthrough", **_SAME_NAMES)


def _own() -> Any:
    return on_demand("..prepare.transformers", __package__)


def _marks(marks: Sequence[str]) -> list[float | str]:
    return [float(mark) if is_numeral(mark) else mark for mark in marks]


def _gap_marks(sources: Sequence[Source]) -> dict[str, list[float | str]] | None:
    return {source.name: _marks(source.marks) for source in sources if source.marks} or None


def _amount_reader(columns: dict[Source, Column], options: DesignOptions) -> Any:
    """scikit-learn's own, where plain numbers only need picking by name."""
    sources, names = list(columns), [source.name for source in columns]
    if options.outliers == "keep" and options.degree == 1 and all(map(_is_plain, columns.values())):
        return sklearn().compose.ColumnTransformer([("amounts", "passthrough", names)], **_SAME_NAMES)
    origins = {source.name: str(source.origin) for source in sources if source.origin is not None}
    day_first = next((source.day_first for source in sources if source.day_first is not None), None)
    return _own().Amounts(names, _gap_marks(sources), origins or None, day_first)


def _is_plain(column: Column) -> bool:
    """A name such as 2019 may be a number in the user's frame, which scikit-learn would take for a place."""
    return column.is_plain_numbers and column.name[:1].isalpha()


def _amount_steps(columns: dict[Source, Column], options: DesignOptions) -> Steps:
    steps = [("read", _amount_reader(columns, options))]
    if options.outliers == "clip":
        steps.append(("clip", _own().Clip()))
    if options.degree > 1:
        steps.append(("powers", _own().Powers(options.degree)))
    has_gaps = any(column.gap_count for column in columns.values())
    fill = sklearn().impute.SimpleImputer(
        strategy="median", add_indicator=has_gaps, keep_empty_features=has_gaps
    )
    return [*steps, ("fill", fill)]


def _most_levels(source: Source) -> int:
    """Of a column whose rare labels are pooled; otherwise 0."""
    return len(source.levels) if OTHER in source.levels else 0


def _label_steps(sources: list[Source], most: int) -> Steps:
    encoder = sklearn().preprocessing.OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    if most:
        encoder.set_params(max_categories=most, handle_unknown="infrequent_if_exist")
    return [("read", _own().Labels([s.name for s in sources], _gap_marks(sources))), ("encode", encoder)]
