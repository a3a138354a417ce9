"""The same shuffled folds for every cell, with all preparation learnt inside each fold."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Array, Indices, is_constant, stack
from ..data.design import Budget, Design, build, is_class, treat_outliers
from ..errors import InputError
from ..lazy import load
from ..linear.factor import factorize
from ..linear.problem import check_magnitudes
from ..linear.scalers import SCALERS
from ..settings import Settings
from ..tables.roles import Column
from ..wording import count, names, quote
from .scoring import Fold, Goal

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
    notes: list[str]

    @property
    def goal(self) -> Goal:
        if self.classes:
            return Goal(len(self.classes), bool(np.bincount(self.y).max() > 0.85 * len(self.y)), False)
        return Goal(None, False, bool(self.y.std() < max(1e-6, 1e-5 * abs(self.y.mean()))))

    def scaled(self, scalers: list[str]) -> dict[str, list[Fold]]:
        """Each scaler is fitted once for each fold, and then serves every model."""
        scaled: dict[str, list[Fold]] = {name: [] for name in scalers}
        for fold in self.folds:
            factor = factorize(list(fold.x_train.T))
            for name in scalers:
                transform = SCALERS[name].fit(factor, True).transform
                train, test = transform(fold.x_train), transform(fold.x_test)
                scaled[name].append(replace(fold, x_train=train, x_test=test))
        return scaled


def splitter(rows: int, stratified: bool, seed: int) -> Any:
    """Small tables are split more often, because their folds are noisier."""
    kind = (
        load("sklearn.model_selection.RepeatedStratifiedKFold")
        if stratified
        else load("sklearn.model_selection.RepeatedKFold")
    )
    return kind(n_splits=FOLDS, n_repeats=3 if rows <= 500 else 2, random_state=seed)


def draw(table: dict[str, Column], settings: Settings, budget: Budget | None = None) -> Sample:
    design = build(table, settings.change(outliers=None, holdout=None), budget)
    target = design.target.source
    labelled = is_class(table[target.name], settings) and settings.task != "regression"
    notes = [n for n in design.notes if not (labelled and "so the fit predicts" in n)]
    most = settings.sample or min(1000, max(100, 30_000 // len(design.terms)))
    if budget:
        size = min(most, design.rows)  # a kernel's work grows with the square of the rows
        budget(size * max(60_000 * (len(design.terms) + 10), 1000 * size), "Use a smaller sample.")
    rows = _rows(design, labelled, most, settings.seed, notes)
    if len(rows) < _FEWEST_ROWS:
        raise InputError(f"Comparing models takes at least {_FEWEST_ROWS} rows, and there are {len(rows)}.")
    design = replace(design, values={s: v[rows] for s, v in design.values.items()}, notes=[])
    x = stack(design.columns(slice(None)))
    check_magnitudes([*design.labels, design.target.name], np.abs(x).max(axis=0))
    y: NDArray[Any] = x[:, -1]
    classes = []
    if labelled:
        codes, y = np.unique(design.values[target], return_inverse=True)
        classes = [target.levels[code] for code in codes]
    varies = ~is_constant(x.min(axis=0), x.max(axis=0))[:-1]
    if not varies.any():
        raise InputError("No feature varies in the rows used. Choose other features.")
    if not varies.all():
        notes.append(f"Left out as constant: {names(np.array(design.labels)[~varies])}.")
    design = replace(design, terms=[term for term, kept in zip(design.terms, varies) if kept])
    if settings.outliers != "keep":
        notes.append(f"Each fold is set to {settings.outliers} the outliers of its training rows.")
    splits = splitter(len(rows), labelled, settings.seed).split(x, y)
    folds = [_fold(design, y, train, test, settings.outliers) for train, test in splits]
    return Sample(target.name, design.labels, classes, x[:, :-1][:, varies], y, folds, notes)


def _fold(design: Design, y: NDArray[Any], train: Indices, test: Indices, outliers: str) -> Fold:
    design = treat_outliers(replace(design, training=train), outliers)
    x_train, x_test = (stack(design.columns(rows)[:-1]) for rows in (design.training, test))
    return Fold(x_train, y[design.training], x_test, y[test])


def _rows(design: Design, labelled: bool, most: int, seed: int, notes: list[str]) -> Indices:
    """At most about `most` rows. Each class keeps its share, and a row for every fold."""
    random, target = np.random.default_rng(seed), design.target.source
    groups = [np.arange(design.rows)]
    if labelled:
        codes = design.values[target]
        members = {level: np.flatnonzero(codes == c) for c, level in enumerate(target.levels)}
        groups = [rows for rows in members.values() if len(rows) >= FOLDS]
        if len(groups) < 2:
            raise InputError(f"{quote(target.name)} needs at least two classes with {FOLDS} rows each.")
        if rare := [level for level, rows in members.items() if len(rows) < FOLDS]:
            notes.append(f"Left out the classes with under {FOLDS} rows: {names(rare)}.")
    total = sum(map(len, groups))
    if total > most:
        groups = [
            random.choice(rows, max(FOLDS, round(len(rows) * most / total)), replace=False) for rows in groups
        ]
        notes.append(f"Sampled to {count(sum(map(len, groups)), 'row')} of {total:,}.")
    return np.sort(np.concatenate(groups))
