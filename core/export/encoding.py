"""The script's first steps: from the user's own columns to the model's."""

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

import pandas as pd

from ..answers.fits import Preprocessing
from ..libraries import on_demand, sklearn
from ..prepare.cells import OTHER
from ..prepare.columns import Column
from ..prepare.sources import Source, gap_marks
from ..prepare.terms import sources_of, terms_of
from ..prepare.values import is_numeral
from .code import Constant, Step, helpers

Table = dict[str, Column]


def function_step(function: Callable[..., Any], **keywords: Any) -> Any:
    return sklearn().preprocessing.FunctionTransformer(function, kw_args=keywords)


def needed_sources(preprocessing: Preprocessing) -> list[Source]:
    """The columns that the script reads. Filling needs even those that the fit left out."""
    return sources_of(preprocessing.filler.terms if preprocessing.filler else preprocessing.terms)


def pipeline_class(preprocessing: Preprocessing, table: Table) -> Any:
    """scikit-learn's own refuses a whole frame for one gap."""
    if preprocessing.filler or _are_plain(preprocessing, table):
        return sklearn().pipeline.Pipeline
    return helpers().GapPipeline


def encoding_steps(preprocessing: Preprocessing, table: Table) -> Iterator[Step]:
    sources, terms = needed_sources(preprocessing), preprocessing.terms
    plain = _are_plain(preprocessing, table)
    yield Step("columns", _library_reader(sources) if plain else _own_reader(sources, table))
    places = {(term.source, term.level): j for j, term in enumerate(terms_of(sources, 1))}
    fences = {places[source, None]: source.fences for source in sources if source.fences}
    clip = function_step(helpers().clip, fences=Constant("FENCES", fences))
    if fences:
        yield Step("clip", clip)
    if preprocessing.filler:
        yield Step("fill", helpers().FillGaps())
        if fences:
            yield Step("clip_filled", clip)
    columns, powers = [places[term.source, term.level] for term in terms], [term.power for term in terms]
    if columns != list(range(len(places))) or max(powers) > 1:
        yield Step("terms", function_step(helpers().terms, columns=columns, powers=powers))


def _are_plain(preprocessing: Preprocessing, table: Table) -> bool:
    """Whether scikit-learn alone reads the user's frame as the fit did.

    A name such as 2019 may be a number in that frame, which scikit-learn would take for a place.
    """

    def is_plain(source: Source) -> bool:
        column = table[source.name]
        if not column.is_as_stored or (column.gap_count and not preprocessing.filler):
            return False
        if not source.levels:
            return column.is_plain_numbers
        if source.gap_level:
            return False
        are_words = not any(level in (OTHER, "True", "False") or is_numeral(level) for level in source.levels)
        return isinstance(column.series.dtype, pd.StringDtype) and are_words and len(source.levels) > 1

    return all(name[:1].isalpha() for name in table) and all(map(is_plain, needed_sources(preprocessing)))


def _neighbours(sources: list[Source]) -> Iterator[tuple[str, list[Source]]]:
    """Those of a kind go together, so that the columns keep the equation's order."""
    groups = groupby(sources, key=lambda source: (bool(source.levels), source.day_first))
    for number, ((has_levels, _), group) in enumerate(groups, 1):
        yield f"{'labels' if has_levels else 'amounts'}{number}", list(group)


def _library_reader(sources: list[Source]) -> Any:
    def encoder(group: list[Source]) -> Any:
        if not group[0].levels:
            return "passthrough"
        levels = [list(source.levels) for source in group]
        return sklearn().preprocessing.OneHotEncoder(categories=levels, drop="first", sparse_output=False)

    parts = [(name, encoder(group), [s.name for s in group]) for name, group in _neighbours(sources)]
    return sklearn().compose.ColumnTransformer(parts)


def _own_reader(sources: list[Source], table: Table) -> Any:
    parts = [(name, _own_encoder(group, table)) for name, group in _neighbours(sources)]
    return parts[0][1] if len(parts) == 1 else sklearn().pipeline.FeatureUnion(parts)


def _own_encoder(group: list[Source], table: Table) -> Any:
    marks = {source.name: gap_marks(table[source.name]) for source in group if source.marks} or None
    if group[0].levels:
        gap_levels = {source.name: source.gap_level for source in group if source.gap_level}
        return helpers().Indicators({s.name: list(s.levels) for s in group}, marks, gap_levels or None)
    origins = {source.name: str(source.origin) for source in group if source.origin is not None}
    amounts = on_demand("..prepare.transformers", __package__).Amounts
    return amounts([source.name for source in group], marks, origins or None, group[0].day_first)
