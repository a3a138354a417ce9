"""From a table and the visitor's choices to the columns that a model sees."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from .. import limits
from ..arrays import Array, Columns, Indices, Rows, is_constant
from ..errors import InputError
from ..options.groups import DesignOptions
from ..wording import count, names, number, quote
from .columns import Column
from .facts import (
    ClassAsIndicator,
    DaysCounted,
    DesignFact,
    GapsFilled,
    LabelsEncoded,
    LabelsPooled,
    PositiveIgnored,
    RowsUnread,
)
from .filling import Filler
from .gaps import UsedRows, gap_counts, has_gaps, used_rows
from .roles import Role
from .selection import MOST_CLASSES, Selection, require_data, require_features, select
from .sources import FEW_LABELS, GAP, OTHER, Source, amount_source, holds_labels, label_source
from .table import Inspection
from .terms import Term, Values, compute, terms_of
from .values import Numbers

_YES = ("yes", "true")


@dataclass(frozen=True, eq=False)
class Design:
    target: Term  # for classes, the 0/1 indicator of one of them
    terms: list[Term]
    values: Values  # each source in the rows used, before clipping
    has_log_loss: bool
    halves_loss: bool
    fills: bool
    rows_dropped: int
    facts: list[DesignFact]
    extremes: dict[Source, tuple[float, float]]  # of the amounts that are used just as the table has them
    # What core.prepare.training settles:
    training: Rows  # places among the rows used
    held: Indices | None = None
    filler: Filler | None = None
    unfilled: Values | None = None  # `values` as they were before it

    @property
    def rows(self) -> int:
        return len(self.values[self.target.source])

    @property
    def labels(self) -> list[str]:
        return [term.name for term in self.terms]

    @property
    def known_extremes(self) -> list[tuple[float, float] | None]:
        """Of each feature in the training rows, if looking over the table has already found them."""
        whole = self.extremes if isinstance(self.training, slice) else {}
        return [whole.get(term.source) if term.power == 1 else None for term in self.terms]

    def columns(self, rows: Rows) -> Columns:
        """The features, then the target."""
        return compute([*self.terms, self.target], self.values, rows)


def build(table: Inspection, options: DesignOptions, budget: limits.Budget) -> Design:
    """All its rows are training rows, and nothing is yet learnt from them."""
    require_data(table)
    selection = select(table, options)
    require_features(table, selection)
    if options.loss == "logistic" and not selection.has_classes:
        raise InputError(
            f"{quote(selection.target.name)} holds amounts, and the logistic loss needs classes. "
            "Choose another target, or the squared loss."
        )
    features, used = selection.features, used_rows(selection, options.gaps)
    sources = _sources(selection, used, options.degree)
    _check_size(sources, used.count, options.degree, budget)
    target, target_facts = _target_term(selection, used.rows, options.positive)
    values = {source: source.read(column, used.rows) for source, column in zip(sources, features)}
    values[target.source] = target.source.read(selection.target, used.rows)
    facts = [*selection.facts, *used.facts]
    if table.rows_unread:
        facts.append(RowsUnread(table.rows_unread))
    if used.fills:
        facts += _filling_facts(features, sources, used.rows)
    facts += [*target_facts, *_encoding_facts(features, sources, used.rows)]
    dropped = selection.target.rows - used.count + table.rows_unread
    return Design(
        target,
        terms_of(sources, options.degree),
        values,
        selection.has_log_loss,
        options.loss == "half_squared",
        used.fills,
        dropped,
        facts,
        _extremes(features, sources) if isinstance(used.rows, slice) else {},
        slice(None),
    )


def _extremes(features: list[Column], sources: list[Source]) -> dict[Source, tuple[float, float]]:
    return {
        source: (column.values.low, column.values.high)
        for column, source in zip(features, sources)
        if isinstance(column.values, Numbers) and not source.levels and column.gaps is None
    }


def _sources(selection: Selection, used: UsedRows, degree: int) -> list[Source]:
    labels_of = partial(label_source, rows=used.rows, fills=used.fills)
    sources: dict[Column, Source] = {}
    poolable = []
    for column in selection.features:
        if column not in selection.categories and not holds_labels(column):
            sources[column] = amount_source(column, used.rows)
        elif column not in selection.categories and column.role == Role.LABEL:
            sources[column] = labels_of(column, most=limits.FEATURES.most)
            poolable.append(column)
        else:
            sources[column] = labels_of(column)
    # Past the limit of features, the columns with many labels share the room that is left.
    excess = sum(_width(source, degree) for source in sources.values()) - limits.FEATURES.most
    many = [column for column in poolable if len(sources[column].levels) > FEW_LABELS]
    if excess > 0 and many:
        room = sum(len(sources[column].levels) for column in many) - excess
        sources |= {column: labels_of(column, most=max(10, room // len(many))) for column in many}
    return list(sources.values())


def _width(source: Source, degree: int) -> int:
    return len(source.levels) - 1 if source.levels else degree


def _check_size(sources: list[Source], rows: int, degree: int, budget: limits.Budget) -> None:
    widths = [_width(source, degree) for source in sources]
    width = sum(widths)
    if width > limits.FEATURES.most:
        widest = sources[int(np.argmax(widths))]
        blame = f" {quote(widest.name)} alone makes {max(widths):,}." if max(widths) > degree else ""
        limits.FEATURES.check(
            width, f"This model, with {width:,} features,", f"Choose fewer, or a lower degree.{blame}"
        )
    limits.check_model(rows, width)
    powers = rows * (degree - 1) * len(sources)
    budget(rows * width * (10 + width / 12) + 100 * powers, "Use fewer features or a lower degree.")


def _target_term(selection: Selection, rows: Rows, positive: str | None) -> tuple[Term, list[DesignFact]]:
    column, name = selection.target, selection.target.name
    if not selection.has_classes:
        return Term(name, amount_source(column, rows)), [] if positive is None else [PositiveIgnored(name)]
    source = label_source(column, rows)
    if column.role == Role.DATE or len(source.levels) > MOST_CLASSES:
        raise InputError(
            f"{quote(name)} cannot be the target: with {count(len(source.levels), 'different value')}"
            f" it holds neither amounts nor a few classes. Choose another."
        )
    if positive is None:
        positive = next((level for level in source.levels if level.casefold() in _YES), source.levels[-1])
    if positive not in source.levels:
        raise InputError(f"{quote(name)} has no class {quote(positive)}, only {names(source.levels)}.")
    codes = column.levels(rows)[0]
    share = np.count_nonzero(codes == source.levels.index(positive)) / len(codes)
    fact = ClassAsIndicator(name, positive, len(source.levels), share, selection.has_log_loss)
    return Term(f"{name}={positive}", source, level=positive), [fact]


def _filling_facts(features: list[Column], sources: list[Source], rows: Rows) -> list[GapsFilled]:
    filled = int(np.count_nonzero(has_gaps(features, features[0].rows)[rows]))
    amounts = [column for column, source in zip(features, sources) if not source.levels]
    own_level = [column for column, source in zip(features, sources) if source.gap_level == GAP]
    commonest = [column for column in features if column not in amounts + own_level]
    counts = (gap_counts(columns, rows) for columns in (amounts, own_level, commonest))
    return [GapsFilled(filled, *counts)] if filled else []


def _encoding_facts(features: list[Column], sources: list[Source], rows: Rows) -> list[DesignFact]:
    facts: list[DesignFact] = []
    if references := {source.name: source.levels[0] for source in sources if len(source.levels) > 1}:
        facts.append(LabelsEncoded(references))
    pooled = {
        source.name: len(set(column.levels(rows)[1]) - set(source.levels))
        for column, source in zip(features, sources)
        if OTHER in source.levels
    }
    if any(pooled.values()):
        facts.append(LabelsPooled(pooled))
    return facts + [DaysCounted(s.name, s.origin) for s in sources if s.origin is not None]


def check_target(design: Design, y: Array) -> None:
    """`y` is the target in the training rows."""
    if not is_constant(float(y.min()), float(y.max())):
        return
    target = design.target
    if len(target.source.levels) > 1:
        cause = "the hold-out" if design.held is not None else "dropping the outliers"
        raise InputError(
            f"After {cause}, {'all' if y[0] else 'none'} of the training rows have {quote(target.name)}, so "
            "there is nothing to tell apart. Keep those rows in, or predict a commoner class."
        )
    lost = f", after {count(design.rows_dropped, 'row')} dropped" if design.rows_dropped else ""
    raise InputError(
        f"The target {quote(target.name)} is constant ({number(float(y[0]))}) in the rows used{lost}, so "
        "there is nothing to predict. Choose another."
    )
