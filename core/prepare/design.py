"""From a table and the visitor's choices to the columns that a model sees."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import limits
from ..arrays import Array, Columns, Indices, Rows, is_constant
from ..errors import InputError
from ..options.groups import DesignOptions
from ..wording import count, join, names, number, quote
from .columns import Column, Kind, require_numbers
from .facts import (
    ClassAsIndicator,
    DaysCounted,
    DesignFact,
    DroppedForGaps,
    LabelsEncoded,
    OutliersClipped,
    OutliersDropped,
    PositiveIgnored,
)
from .outliers import fences
from .selection import MOST_CLASSES, Selection, require_features, select
from .terms import Source, Term, complete_rows, compute, source_of, sources_of, terms_of


@dataclass(frozen=True, eq=False)
class Design:
    target: Term  # for classes, the 0/1 indicator of one of them
    terms: list[Term]
    values: dict[Source, NDArray[Any]]  # each source in the rows without gaps, before clipping
    training: Rows  # places among those rows
    held: Indices | None
    rows_dropped: int
    facts: list[DesignFact]

    @property
    def rows(self) -> int:
        return len(self.values[self.target.source])

    @property
    def labels(self) -> list[str]:
        return [term.name for term in self.terms]

    def columns(self, rows: Rows) -> Columns:
        """The features, then the target."""
        return compute([*self.terms, self.target], self.values, rows)


def build(table: dict[str, Column], options: DesignOptions, budget: limits.Budget) -> Design:
    """All its rows are training rows, and nothing is yet learnt from them."""
    require_numbers(table)
    selection = select(table, options)
    require_features(table, selection)
    used, total = [*selection.features, selection.target], selection.target.rows
    rows, gap_facts = _without_gaps([selection.target, *selection.features], total)
    sources = [source_of(column, rows, column in selection.categories) for column in selection.features]
    _check_size(sources, total, options.degree, budget)
    target, target_facts = _target_term(selection, rows, options.positive)
    values = {source: source.read(column, rows) for source, column in zip([*sources, target.source], used)}
    facts = [*selection.facts, *gap_facts, *target_facts, *_encoding_facts(sources)]
    dropped = total - len(values[target.source])
    return Design(target, terms_of(sources, options.degree), values, slice(None), None, dropped, facts)


def _without_gaps(columns: list[Column], total: int) -> tuple[Rows, list[DesignFact]]:
    complete = complete_rows(columns)
    left = total if complete is None else int(complete.sum())
    costly = sorted((column for column in columns if column.gap_count), key=lambda c: -c.gap_count)
    if left < 2:
        cause = join((f"{column.gap_count:,} in {quote(column.name)}" for column in costly), 12)
        gaps = f" without gaps ({cause})" if cause else ""
        raise InputError(f"The table has {count(left, 'row')}{gaps}, and a fit needs at least 2.")
    if complete is None:
        return slice(None), []
    counts = {column.name: column.gap_count for column in costly}
    return np.flatnonzero(complete), [DroppedForGaps(total - left, total, counts)]


def _check_size(sources: list[Source], rows: int, degree: int, budget: limits.Budget) -> None:
    widths = [len(source.levels) - 1 if source.levels else degree for source in sources]
    width = sum(widths)
    if width > limits.FEATURES.most:
        widest = sources[int(np.argmax(widths))]
        blame = f" {quote(widest.name)} alone makes {max(widths):,}." if max(widths) > degree else ""
        limits.FEATURES.check(
            width, f"This model, with {width:,} features,", f"Choose fewer, or a lower degree.{blame}"
        )
    powers = rows * (degree - 1) * len(sources)
    budget(rows * width * (10 + width / 12) + 100 * powers, "Use fewer features or a lower degree.")


def _target_term(selection: Selection, rows: Rows, positive: str | None) -> tuple[Term, list[DesignFact]]:
    name = selection.target.name
    if not selection.has_classes:
        return Term(name, Source(name)), [] if positive is None else [PositiveIgnored(name)]
    levels = tuple(selection.target.levels(rows)[1])
    if selection.target.kind == Kind.DATE or len(levels) > MOST_CLASSES:
        raise InputError(
            f"{quote(name)} cannot be the target: with {count(len(levels), 'different value')}"
            f" it holds neither amounts nor a few classes. Choose another."
        )
    positive = levels[-1] if positive is None else positive
    if positive not in levels:
        raise InputError(f"{quote(name)} has no class {quote(positive)}, only {names(levels)}.")
    term = Term(f"{name}={positive}", Source(name, levels), level=positive)
    return term, [ClassAsIndicator(name, positive)]


def _encoding_facts(sources: list[Source]) -> list[DesignFact]:
    facts: list[DesignFact] = []
    if references := {source.name: source.levels[0] for source in sources if len(source.levels) > 1}:
        facts.append(LabelsEncoded(references))
    return facts + [DaysCounted(s.name, s.origin) for s in sources if s.origin is not None]


def check_target(name: str, y: Array) -> None:
    if is_constant(float(y.min()), float(y.max())):
        raise InputError(
            f"The target {quote(name)} is constant ({number(float(y[0]))}) in the rows used, so "
            "there is nothing to predict. Choose another."
        )


def hold_out(design: Design, share: float, seed: int) -> Design:
    if not share:
        return design
    held = max(1, round(design.rows * share))
    if design.rows - held < 2:
        raise InputError(f"{count(design.rows, 'row')} are too few to hold some out.")
    order = np.random.default_rng(seed).permutation(design.rows)
    return replace(design, training=np.sort(order[held:]), held=np.sort(order[:held]))


def treat_outliers(design: Design, treatment: str) -> Design:
    """Clip or drop, with fences from the training rows. Other rows are never dropped."""
    if treatment == "keep":
        return design
    places = np.arange(design.rows)[design.training]
    far, counts, clipped = np.zeros(len(places), bool), {}, {}
    for source in sources_of([term for term in design.terms if term.level is None]):
        column = design.values[source][design.training]
        low, high = fences(column)
        outside = (column < low) | (column > high)
        clipped[source] = replace(source, fences=(low, high) if high < np.inf else None)
        if outside.any():
            far |= outside
            counts[source.name] = int(outside.sum())
    if treatment == "clip":
        return replace(
            design,
            terms=[replace(t, source=clipped.get(t.source, t.source)) for t in design.terms],
            values={clipped.get(source, source): v for source, v in design.values.items()},
            facts=[*design.facts, OutliersClipped(counts)],
        )
    dropped = int(far.sum())
    if len(places) - dropped < 2:
        raise InputError("Dropping the outliers would leave fewer than 2 rows. Keep or clip them.")
    facts = [*design.facts, OutliersDropped(dropped, counts)]
    return replace(design, training=places[~far], rows_dropped=design.rows_dropped + dropped, facts=facts)
