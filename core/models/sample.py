"""The rows on which models are compared, and how they are split."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..arrays import Array, Indices, Rows, is_constant, stack
from ..errors import InputError
from ..libraries import sklearn
from ..limits import Budget
from ..linear.basis import check_magnitudes
from ..linear.facts import ConstantColumns
from ..options.groups import DesignOptions
from ..prepare.design import Design, build, check_target
from ..prepare.facts import ClassAsIndicator, DesignFact, GapsFilled, LabelsEncoded
from ..prepare.gaps import has_gaps, used_rows
from ..prepare.selection import select
from ..prepare.sources import Source
from ..prepare.table import Inspection
from ..prepare.terms import Values, compute, sources_of
from ..prepare.values import label
from ..wording import quote
from .blueprint import Blueprint, blueprint_of, chain
from .facts import MedianFilled, OutliersByFold, RareClasses, Sampled, SampleFact
from .scoring import on_one_core
from .task import Task, task_of

FOLDS = 5
_FEWEST_ROWS = 20
_USUAL_ROWS, _MOST_ROWS, _ROWS_PER_FEATURE = 1000, 3000, 10


def take_rows(table: Any, rows: Rows) -> Any:
    return table.iloc[rows] if isinstance(table, pd.DataFrame) else table[rows]


@dataclass(frozen=True, eq=False)
class Labelled:
    """Rows as their user has them, and the target in each."""

    table: Any  # a frame or an array
    y: NDArray[Any]

    def take(self, rows: Rows) -> Labelled:
        return Labelled(take_rows(self.table, rows), self.y[rows])


@dataclass(frozen=True, eq=False)
class Sample:
    target: str
    has_classes: bool
    whole: Labelled  # all the rows that could be used
    places: Indices  # of those that are
    blueprint: Blueprint
    features: list[str]
    x: Array  # the features as numbers, for what can be seen without a fit
    seed: int
    facts: list[DesignFact | ConstantColumns | SampleFact]
    values: Values = field(default_factory=dict)  # of the features in `whole`, if we read them

    @property
    def amounts(self) -> int:
        """So many of the features come first, and are scaled."""
        return len(self.blueprint.places)

    @cached_property
    def rows(self) -> Labelled:
        return self.whole.take(self.places)

    @cached_property
    def task(self) -> Task:
        return task_of(self.rows.y, self.has_classes)

    @cached_property
    def classes(self) -> list[str]:
        """Empty for a target of amounts."""
        return list(map(label, np.unique(self.rows.y).tolist())) if self.has_classes else []

    @cached_property
    def y(self) -> NDArray[Any]:
        """Amounts, or codes into `classes`."""
        return np.unique(self.rows.y, return_inverse=True)[1] if self.has_classes else self.rows.y

    @cached_property
    def splits(self) -> list[tuple[Indices, Indices]]:
        """Small tables may be split more often, because their folds are noisier."""
        return list(self.splitter(FOLDS * (3 if len(self.y) <= 500 else 2)).split(self.x, self.y))

    def splitter(self, folds: int) -> Any:
        selection = sklearn().model_selection
        kind = selection.RepeatedStratifiedKFold if self.has_classes else selection.RepeatedKFold
        return kind(n_splits=FOLDS, n_repeats=folds // FOLDS, random_state=self.seed)


def usual_rows(features: int) -> int:
    return min(max(_USUAL_ROWS, _ROWS_PER_FEATURE * features), _MOST_ROWS)


def draw(table: Inspection, options: DesignOptions, most: int | None, budget: Budget) -> Sample:
    design = build(table, options, budget)
    target = design.target
    check_target(design, target.compute(design.values[target.source]))
    has_classes = bool(target.source.levels) and options.task != "regression"
    used = used_rows(select(table, options), options.gaps).rows
    y = _target(design, table, used, has_classes)
    most = most or usual_rows(len(design.terms))
    budget(500 * min(most, design.rows) * (len(design.terms) + 10), "Use a smaller sample.")
    places, row_facts = choose_rows(y, target.source.name, has_classes, most, options.seed)
    sources, constant = _varying(design, places)
    columns = {source: table.columns[source.name] for source in sources}
    frame = pd.DataFrame({c.name: c.values.stored.array for c in columns.values()}, copy=False)
    whole = frame.iloc[used]
    blueprint = blueprint_of(columns, table.columns[target.source.name], options)
    reader = sklearn().base.clone(chain([step for _, step in blueprint.reading]))
    with on_one_core():
        x = reader.fit_transform(whole.iloc[places])

    facts = [*_design_facts(design, has_classes), *row_facts, *constant]
    if filled := int(has_gaps(list(columns.values()), len(frame))[used][places].sum()):
        facts.append(MedianFilled(filled))
    if options.outliers != "keep":
        facts.append(OutliersByFold(options.outliers))
    return Sample(
        target=target.source.name if has_classes else target.name,
        has_classes=has_classes,
        whole=Labelled(whole, y),
        places=places,
        blueprint=blueprint,
        features=reader.get_feature_names_out().tolist(),
        x=x,
        seed=options.seed,
        facts=facts,
        values={source: design.values[source] for source in sources},
    )


def _design_facts(design: Design, has_classes: bool) -> list[DesignFact | ConstantColumns | SampleFact]:
    """Without those that hold for the equation alone."""
    others = (GapsFilled, LabelsEncoded, ClassAsIndicator) if has_classes else (GapsFilled, LabelsEncoded)
    return [fact for fact in design.facts if not isinstance(fact, others)]


def _target(design: Design, table: Inspection, used: Rows, has_classes: bool) -> NDArray[Any]:
    """Amounts; or classes as whole numbers if the table has them so, and otherwise as text."""
    source = design.target.source
    values = design.values[source]
    if not has_classes:
        return np.asarray(design.target.compute(values), np.float64)
    numbers = table.columns[source.name].numbers
    if numbers is not None and (numbers[used] % 1 == 0).all() and np.abs(numbers[used]).max() < 2**53:
        return numbers[used].astype(np.int64)
    return np.asarray(np.array(source.levels)[values])


def choose_rows(
    y: NDArray[Any], target: str, has_classes: bool, most: int, seed: int
) -> tuple[Indices, list[SampleFact]]:
    """At most about `most` rows. Each class keeps its share, and a row for every fold."""
    random, groups = np.random.default_rng(seed), [np.arange(len(y))]
    facts: list[SampleFact] = []
    if has_classes:
        codes, found = pd.factorize(y, sort=True)
        members = {label(value): np.flatnonzero(codes == code) for code, value in enumerate(found.tolist())}
        groups = [rows for rows in members.values() if len(rows) >= FOLDS]
        if len(groups) < 2:
            raise InputError(f"{quote(target)} needs at least two classes with {FOLDS} rows each.")
        if rare := tuple(level for level, rows in members.items() if len(rows) < FOLDS):
            facts.append(RareClasses(rare, FOLDS))
    total = sum(map(len, groups))
    if total > most:
        sizes = [max(FOLDS, round(len(rows) * most / total)) for rows in groups]
        groups = [random.choice(rows, size, replace=False) for rows, size in zip(groups, sizes)]
        facts.append(Sampled(sum(sizes), total))
    rows = np.sort(np.concatenate(groups))
    if len(rows) < _FEWEST_ROWS:
        raise InputError(f"Comparing models takes at least {_FEWEST_ROWS} rows, and there are {len(rows)}.")
    return rows, facts


def _varying(design: Design, rows: Indices) -> tuple[list[Source], list[ConstantColumns]]:
    """The features that are not constant in these rows."""
    terms = [*design.terms, design.target]
    sizes = np.fmax.reduce(np.abs(stack(compute(terms, design.values, rows))), initial=0.0)
    check_magnitudes([term.name for term in terms], sizes)

    def varies(source: Source) -> bool:
        values = design.values[source][rows].astype(np.float64)
        values = values[~np.isnan(values)]
        return len(values) > 0 and not is_constant(values.min(), values.max())

    sources = sources_of(design.terms)
    kept = list(filter(varies, sources))
    if not kept:
        raise InputError("No feature varies in the rows used. Choose other features.")
    constant = tuple(source.name for source in sources if source not in kept)
    return kept, [ConstantColumns(constant)] if constant else []
