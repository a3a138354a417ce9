"""The same shuffled folds for every cell, with all preparation learnt inside each fold."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Array, Indices, is_constant, stack
from ..errors import InputError
from ..libraries import sklearn
from ..limits import Budget, unlimited
from ..linear.basis import check_magnitudes
from ..linear.factor import factorize
from ..linear.facts import ConstantColumns
from ..options.groups import DesignOptions
from ..prepare.design import Design, build, check_target
from ..prepare.facts import ClassAsIndicator, DesignFact
from ..prepare.table import Inspection
from ..prepare.terms import sources_of
from ..prepare.training import learn
from ..scaling.fitted import FittedScaler
from ..scaling.scalers import SCALERS
from ..wording import quote
from .facts import OutliersByFold, RareClasses, Sampled, SampleFact
from .scoring import Fold, Task

FOLDS = 5
_FEWEST_ROWS = 20


@dataclass(frozen=True, eq=False)
class Sample:
    """The rows on which models are compared, and how they are split."""

    target: str
    features: list[str]
    classes: list[str]  # empty for a numeric target
    x: Array
    y: NDArray[Any]
    folds: list[Fold]
    seed: int
    facts: list[DesignFact | ConstantColumns | SampleFact]

    @property
    def task(self) -> Task:
        if self.classes:
            return Task(len(self.classes), imbalanced=bool(np.bincount(self.y).max() > 0.85 * len(self.y)))
        return Task(None, odd_target=bool(self.y.std() < max(1e-6, 1e-5 * abs(self.y.mean()))))

    def scaled_folds(self, scaler: str) -> list[Fold]:
        scaled = []
        for fold in self.folds:
            transform = fit_scaler(scaler, fold.x_train).transform
            scaled.append(replace(fold, x_train=transform(fold.x_train), x_test=transform(fold.x_test)))
        return scaled


def fit_scaler(scaler: str, x: Array) -> FittedScaler:
    columns = list(x.T)
    return SCALERS[scaler].fit(columns, factorize(columns), True)


def splitter(rows: int, stratified: bool, seed: int) -> Any:
    """Small tables are split more often, because their folds are noisier."""
    selection = sklearn().model_selection
    kind = selection.RepeatedStratifiedKFold if stratified else selection.RepeatedKFold
    return kind(n_splits=FOLDS, n_repeats=3 if rows <= 500 else 2, random_state=seed)


def draw(table: Inspection, options: DesignOptions, most: int | None, budget: Budget) -> Sample:
    design = build(table, options, budget)
    target = design.target.source
    check_target(design, design.target.compute(design.values[target]))
    has_classes = bool(target.levels) and options.task != "regression"
    most = most or min(1000, max(100, 30_000 // len(design.terms)))
    size = min(most, design.rows)  # a kernel's work grows with the square of the rows
    budget(size * max(60_000 * (len(design.terms) + 10), 1000 * size), "Use a smaller sample.")
    facts: list[DesignFact | ConstantColumns | SampleFact]
    facts = [fact for fact in design.facts if not (has_classes and isinstance(fact, ClassAsIndicator))]
    rows, row_facts = _rows(design, has_classes, most, options.seed)
    design = replace(design, values={source: values[rows] for source, values in design.values.items()})
    design, x, constant = _varying(design, budget)
    facts += [*row_facts, *constant]
    if options.outliers != "keep":
        facts.append(OutliersByFold(options.outliers))
    y, classes = _target(design, has_classes)
    splits = splitter(len(rows), has_classes, options.seed).split(x, y)
    folds = [_fold(design, y, train, test, options.outliers) for train, test in splits]
    return Sample(target.name, design.labels, classes, x, y, folds, options.seed, facts)


def _rows(design: Design, has_classes: bool, most: int, seed: int) -> tuple[Indices, list[SampleFact]]:
    """At most about `most` rows. Each class keeps its share, and a row for every fold."""
    random, target = np.random.default_rng(seed), design.target.source
    groups = [np.arange(design.rows)]
    facts: list[SampleFact] = []
    if has_classes:
        codes = design.values[target]
        members = {level: np.flatnonzero(codes == code) for code, level in enumerate(target.levels)}
        groups = [rows for rows in members.values() if len(rows) >= FOLDS]
        if len(groups) < 2:
            raise InputError(f"{quote(target.name)} needs at least two classes with {FOLDS} rows each.")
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


def _varying(design: Design, budget: Budget) -> tuple[Design, Array, list[ConstantColumns]]:
    """The design without its constant terms, and the others as a matrix."""
    # Every fold learns its own fill. This one serves the pictures.
    table = stack(learn(design, "keep", lambda work, less: budget(16 * work, less)).columns(slice(None)))
    check_magnitudes([*design.labels, design.target.name], np.abs(table).max(axis=0))
    x = table[:, :-1]
    varies = ~is_constant(x.min(axis=0), x.max(axis=0))
    if not varies.any():
        raise InputError("No feature varies in the rows used. Choose other features.")
    constant = tuple(term.name for term, kept in zip(design.terms, varies) if not kept)
    terms = [term for term, kept in zip(design.terms, varies) if kept]
    values = {source: design.values[source] for source in sources_of([*terms, design.target])}
    design = replace(design, terms=terms, values=values)
    return design, x[:, varies], [ConstantColumns(constant)] if constant else []


def _target(design: Design, has_classes: bool) -> tuple[NDArray[Any], list[str]]:
    """Amounts, or codes into the classes that are left."""
    source = design.target.source
    if not has_classes:
        return np.asarray(design.target.compute(design.values[source]), np.float64), []
    codes, y = np.unique(design.values[source], return_inverse=True)
    return y, [source.levels[code] for code in codes]


def _fold(design: Design, y: NDArray[Any], train: Indices, test: Indices, outliers: str) -> Fold:
    design = learn(replace(design, training=train), outliers, unlimited)
    x_train, x_test = (stack(design.columns(rows)[:-1]) for rows in (design.training, test))
    return Fold(x_train, y[design.training], x_test, y[test])
