"""The script's first steps: from the user's own columns to the model's."""

import math
from itertools import groupby

from ..answers.fits import Preprocessing
from ..prepare import imputation
from ..prepare.sources import GAP, OTHER, Source
from ..prepare.terms import Term, sources_of
from ..prepare.values import is_numeral
from .code import Code, helpers, listed

_AS_IT_IS = '"passthrough"'


def plain_terms(preprocessing: Preprocessing) -> list[Term]:
    """The columns that the script encodes, before any powers. Filling needs even those left out later."""
    if preprocessing.filler:
        return preprocessing.filler.terms
    plain = {(t.source, t.level): Term(t.name, t.source, level=t.level) for t in preprocessing.terms}
    return list(plain.values())


def encode(code: Code, preprocessing: Preprocessing) -> None:
    plain, terms = plain_terms(preprocessing), preprocessing.terms
    _columns(code, plain)
    if preprocessing.filler:
        for function in (
            imputation.learning_rows,
            imputation.expected,
            imputation.learn_moments,
            imputation.impute,
        ):
            code.include(function)
        code.step("fill", code.transformer(helpers().FillGaps))
    places = {(term.source, term.level): j for j, term in enumerate(plain)}
    columns, powers = [places[term.source, term.level] for term in terms], [term.power for term in terms]
    low, high = [-math.inf], [math.inf]
    if preprocessing.filler and any(term.source.fences for term in terms):  # a filled value is clipped too
        low, high = map(list, zip(*(term.source.fences or (-math.inf, math.inf) for term in terms)))
    if columns != list(range(len(plain))) or max(powers) > 1 or max(low) > -math.inf:
        code.step("terms", code.function(helpers().terms, columns=columns, powers=powers, low=low, high=high))


def _columns(code: Code, plain: list[Term]) -> None:
    encoders = {
        repr(source.name): _encoder(code, source, [term for term in plain if term.source is source])
        for source in sources_of(plain)
    }
    groups: list[tuple[str, list[str]]] = []
    for encoder, columns in groupby(encoders, key=encoders.__getitem__):
        names = list(columns)
        groups += [(encoder, [name]) for name in names] if encoder != _AS_IT_IS else [(encoder, names)]
    parts = [f'("part{k}", {encoder}, {listed(names, 8)})' for k, (encoder, names) in enumerate(groups, 1)]
    if set(encoders.values()) == {_AS_IT_IS}:
        parts = [f'("numbers", {_AS_IT_IS}, FEATURES)']
    code.step("columns", code.call("compose", "ColumnTransformer", listed(parts, 4)))


def _encoder(code: Code, source: Source, terms: list[Term]) -> str:
    if source.levels:
        return _label_encoder(code, source, [term.level or "" for term in terms])
    if not source.fences and not source.marks:
        return _AS_IT_IS
    marks = [float(mark) if is_numeral(mark) else mark for mark in source.marks]
    return code.function(helpers().amounts, gap_marks=marks, limits=source.fences or (None, None))


def _label_encoder(code: Code, source: Source, levels: list[str]) -> str:
    """scikit-learn's own serves where the labels are plain text in any frame."""
    are_plain = not any(level in (OTHER, "True", "False") or is_numeral(level) for level in source.levels)
    if are_plain and source.gap_level not in levels:
        options = {"categories": [levels], "handle_unknown": "ignore", "sparse_output": False}
        return code.call("preprocessing", "OneHotEncoder", **options)
    common = [level for level in source.levels if level not in (GAP, OTHER)] if OTHER in source.levels else []
    gaps = {"gap_marks": list(source.marks), "gap_level": source.gap_level}
    return code.function(helpers().indicators, levels=levels, **gaps, common=common)
