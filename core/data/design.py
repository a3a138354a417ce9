"""From a table and the visitor's choices to the columns that a model sees."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import limits
from ..arrays import Array, Columns, Indices, is_constant
from ..errors import InputError
from ..settings import Settings
from ..tables.roles import Column, Kind, find, guess_target, require_numbers
from ..wording import count, join, names, number, quote
from .outliers import fences
from .terms import Rows, Source, Term, complete_rows, source_of, terms_of

Budget = Callable[[float, str], None]


@dataclass(frozen=True, eq=False)
class Design:
    target: Term  # for classes, the 0/1 indicator of one of them
    terms: list[Term]
    values: dict[Source, NDArray[Any]]  # each source in the rows without gaps, before clipping
    training: Rows  # places among those rows
    held: Indices | None
    rows_dropped: int
    notes: list[str]

    @property
    def rows(self) -> int:
        return len(self.values[self.target.source])

    @property
    def labels(self) -> list[str]:
        return [term.name for term in self.terms]

    def columns(self, rows: Rows) -> Columns:
        """The features, then the target."""
        values = {source: column[rows] for source, column in self.values.items()}
        return [term.compute(values[term.source]) for term in (*self.terms, self.target)]


def choose_target(table: dict[str, Column], settings: Settings) -> Column:
    if settings.target is not None:
        return find(table, settings.target)
    named = [find(table, name) for name in settings.features]
    others = {name: column for name, column in table.items() if column not in named}
    return guess_target(others if any(column.usable for column in others.values()) else table)


def choose(table: dict[str, Column], settings: Settings) -> tuple[Column, list[Column], list[str]]:
    """The target, the features, and notes on the columns left out by default."""
    named = [find(table, name) for name in settings.features]
    target = choose_target(table, settings)
    if named:
        if named == [target]:
            raise InputError(f"{quote(target.name)} cannot be both the target and the only feature.")
        features = [column for column in dict.fromkeys(named) if column is not target]
        twice = [f"Left out {quote(target.name)}: it is the target."] if target in named else []
        return target, features, twice
    others = [column for column in table.values() if column is not target]
    unusable = [column for column in others if not column.usable]
    notes = [
        f"Left out by default ({kind}): {names((c.name for c in unusable if c.kind == kind), 12)}."
        for kind in dict.fromkeys(column.kind for column in unusable)
    ]
    if len(unusable) == len(others):
        raise InputError(" ".join([f"There is no column to predict {quote(target.name)} from.", *notes]))
    return target, [column for column in others if column.usable], notes


def is_class(target: Column, settings: Settings) -> bool:
    labelled = settings.task == "classification" or target.name in settings.categories
    return labelled or target.numbers is None


def build(table: dict[str, Column], settings: Settings, budget: Budget | None = None) -> Design:
    require_numbers(table)
    target, features, notes = choose(table, settings)
    total = target.rows
    rows = _without_gaps([target, *features], total, notes)
    categories = [find(table, name) for name in settings.categories]
    sources = [source_of(column, rows, column in categories) for column in features]
    _check_size(sources, total, settings.degree, budget)
    outcome = _target_term(target, rows, settings, notes)
    values = {s: s.read(c, rows) for s, c in zip([*sources, outcome.source], [*features, target])}
    used = len(values[outcome.source])
    training, held = _split(used, settings)
    for source in sources:
        if len(source.levels) > 1:
            notes.append(f"{quote(source.name)} became 0/1 columns against {quote(source.levels[0])}.")
        elif source.origin is not None:
            notes.append(f"{quote(source.name)} counts days since {source.origin:%Y-%m-%d}.")
    terms = terms_of(sources, settings.degree)
    design = Design(outcome, terms, values, training, held, total - used, notes)
    design = treat_outliers(design, settings.outliers)
    _check_target(outcome.name, outcome.compute(values[outcome.source][design.training]))
    return design


def _without_gaps(columns: list[Column], total: int, notes: list[str]) -> Rows:
    complete = complete_rows(columns)
    left, cause = total, ""
    if complete is not None:
        left = int(complete.sum())
        costly = sorted((c for c in columns if c.gap_count), key=lambda c: -c.gap_count)
        cause = join((f"{c.gap_count:,} in {quote(c.name)}" for c in costly), 12)
        notes.append(f"Dropped {count(total - left, 'row')} of {total:,} with gaps: {cause}.")
    if left < 2:
        gaps = f" without gaps ({cause})" if cause else ""
        raise InputError(f"The table has {count(left, 'row')}{gaps}, and a fit needs at least 2.")
    return slice(None) if complete is None else np.flatnonzero(complete)


def _check_size(sources: list[Source], rows: int, degree: int, budget: Budget | None) -> None:
    widths = [len(source.levels) - 1 if source.levels else degree for source in sources]
    width = sum(widths)
    if width > limits.FEATURES.most:
        widest = sources[int(np.argmax(widths))]
        blame = f" {quote(widest.name)} alone makes {max(widths):,}." if max(widths) > degree else ""
        limits.FEATURES.check(
            width, f"This model, with {width:,} features,", f"Choose fewer, or a lower degree.{blame}"
        )
    if budget:
        powers = rows * (degree - 1) * len(sources)
        budget(rows * width * (10 + width / 12) + 100 * powers, "Use fewer features or a lower degree.")


def _target_term(column: Column, rows: Rows, settings: Settings, notes: list[str]) -> Term:
    if not is_class(column, settings):
        if settings.positive is not None:
            notes.append(
                f"{quote(column.name)} holds amounts, so positive applies only with task classification."
            )
        return Term(column.name, Source(column.name))
    levels = tuple(column.levels(rows)[1])
    if column.kind == Kind.DATE or len(levels) > 100:
        raise InputError(
            f"{quote(column.name)} cannot be the target: with {count(len(levels), 'different value')}"
            f" it holds neither amounts nor a few classes. Choose another."
        )
    positive = levels[-1] if settings.positive is None else settings.positive
    if positive not in levels:
        raise InputError(f"{quote(column.name)} has no class {quote(positive)}, only {names(levels)}.")
    notes.append(
        f"{quote(column.name)} holds classes, so the fit predicts 1 for {quote(positive)} and 0 for the rest."
    )
    return Term(f"{column.name}={positive}", Source(column.name, levels), level=positive)


def _check_target(name: str, y: Array) -> None:
    if is_constant(float(y.min()), float(y.max())):
        raise InputError(
            f"The target {quote(name)} is constant ({number(float(y[0]))}) in the rows used, so "
            "there is nothing to predict. Choose another."
        )


def _split(rows: int, settings: Settings) -> tuple[Rows, Indices | None]:
    if not settings.holdout:
        return slice(None), None
    held = max(1, round(rows * settings.holdout))
    if rows - held < 2:
        raise InputError(f"{count(rows, 'row')} are too few to hold some out.")
    order = np.random.default_rng(settings.seed).permutation(rows)
    return np.sort(order[held:]), np.sort(order[:held])


def treat_outliers(design: Design, treatment: str) -> Design:
    """Clip or drop, with fences from the training rows. Other rows are never dropped."""
    if treatment == "keep":
        return design
    places = np.arange(design.rows)[design.training]
    far, found, clipped = np.zeros(len(places), bool), [], {}
    for source in dict.fromkeys(term.source for term in design.terms if term.level is None):
        column = design.values[source][design.training]
        low, high = fences(column)
        outside = (column < low) | (column > high)
        clipped[source] = replace(source, fences=(low, high) if high < np.inf else None)
        if outside.any():
            far |= outside
            found.append(f"{int(outside.sum()):,} in {quote(source.name)}")
    if treatment == "clip":
        return replace(
            design,
            terms=[replace(t, source=clipped.get(t.source, t.source)) for t in design.terms],
            values={clipped.get(source, source): v for source, v in design.values.items()},
            notes=[*design.notes, f"Clipped outliers: {join(found) or 'none found'}."],
        )
    dropped = int(far.sum())
    if len(places) - dropped < 2:
        raise InputError("Dropping the outliers would leave fewer than 2 rows. Keep or clip them.")
    note = f"Dropped {count(dropped, 'row')} with outliers: {join(found) or 'none found'}."
    return replace(
        design, training=places[~far], rows_dropped=design.rows_dropped + dropped, notes=[*design.notes, note]
    )
