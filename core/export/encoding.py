"""The script's first steps: from the user's own columns to the model's."""

import math
from collections.abc import Callable
from itertools import groupby
from typing import Any

from ..answers.fits import Preprocessing
from ..libraries import sklearn
from ..prepare.sources import GAP, OTHER, Source
from ..prepare.terms import Term, sources_of
from ..prepare.values import is_numeral
from .code import Step, helpers

_AS_IT_IS = "passthrough"


def function_step(function: Callable[..., Any], **keywords: Any) -> Any:
    return sklearn().preprocessing.FunctionTransformer(function, kw_args=keywords)


def plain_terms(preprocessing: Preprocessing) -> list[Term]:
    """The columns that the script encodes, before any powers. Filling needs even those left out later."""
    if preprocessing.filler:
        return preprocessing.filler.terms
    plain = {(t.source, t.level): Term(t.name, t.source, level=t.level) for t in preprocessing.terms}
    return list(plain.values())


def encoding_steps(preprocessing: Preprocessing) -> list[Step]:
    plain, terms = plain_terms(preprocessing), preprocessing.terms
    steps = [Step("columns", _columns(plain))]
    if preprocessing.filler:
        steps.append(Step("fill", helpers().FillGaps()))
    places = {(term.source, term.level): j for j, term in enumerate(plain)}
    columns, powers = [places[term.source, term.level] for term in terms], [term.power for term in terms]
    low, high = [-math.inf], [math.inf]
    if preprocessing.filler and any(term.source.fences for term in terms):  # a filled value is clipped too
        low, high = map(list, zip(*(term.source.fences or (-math.inf, math.inf) for term in terms)))
    if columns != list(range(len(plain))) or max(powers) > 1 or max(low) > -math.inf:
        chosen = function_step(helpers().terms, columns=columns, powers=powers, low=low, high=high)
        steps.append(Step("terms", chosen))
    return steps


def _columns(plain: list[Term]) -> Any:
    encoders = {
        source.name: _encoder(source, [term for term in plain if term.source is source])
        for source in sources_of(plain)
    }
    groups = groupby(encoders, key=encoders.__getitem__)  # neighbours that pass as they are go together
    parts = [(f"part{k}", encoder, list(names)) for k, (encoder, names) in enumerate(groups, 1)]
    return sklearn().compose.ColumnTransformer(parts)


def _encoder(source: Source, terms: list[Term]) -> Any:
    if source.levels:
        return _label_encoder(source, [term.level or "" for term in terms])
    if not source.fences and not source.marks:
        return _AS_IT_IS
    marks = [float(mark) if is_numeral(mark) else mark for mark in source.marks]
    return function_step(helpers().amounts, gap_marks=marks, limits=source.fences or (None, None))


def _label_encoder(source: Source, levels: list[str]) -> Any:
    """scikit-learn's own serves where the labels are plain text in any frame."""
    are_plain = not any(level in (OTHER, "True", "False") or is_numeral(level) for level in source.levels)
    if are_plain and source.gap_level not in levels:
        options = {"categories": [levels], "handle_unknown": "ignore", "sparse_output": False}
        return sklearn().preprocessing.OneHotEncoder(**options)
    common = [level for level in source.levels if level not in (GAP, OTHER)] if OTHER in source.levels else []
    gaps = {"gap_marks": list(source.marks), "gap_level": source.gap_level}
    return function_step(helpers().indicators, levels=levels, **gaps, common=common)
