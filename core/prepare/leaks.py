"""Columns that give the target away, alone or together. A sample of the rows shows it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..arrays import Array, Indices, Mask
from .columns import Column
from .flags import Leak, LeaveOut, Relation
from .values import Numbers, Text

_SAMPLE = 3000
_FEWEST_ROWS = 20  # in fewer, an honest feature can put the target in perfect order
_NEAR_COPY = 0.05  # how far a copy in the same unit strays, as a share of the target's spread
_CONVERTED = 0.99999  # the correlation of a copy in another unit, after rounding
_SAME_ORDER = 0.9999  # the rank correlation of a monotone function, after rounding
_SIMILAR_ORDER = 0.9  # one shared outlier makes any two columns correlate, but not their ranks
_MOST_CLASSES = 20  # a column with more values is compared as amounts
_MOST_BANDS = 10  # nobody cuts an amount into more; places and makers can line up so by nature
_ROWS_PER_CLASS = 5  # labels that are rarer than this determine anything
_EXPLAINED = 0.99  # the share of a blind guess's errors that a relabelling mends
_MOST_ALONE = 3  # more near copies than this are one measure over time, such as a column a year
_MOST_PARTS = 8
_EXACT = 1e-6  # what is left of the target's spread; rounding leaves less, and any noise more
_CLEARLY_NEEDED = 1e-4  # what is left without any one part


def find_leaks(features: Sequence[Column], target: Column) -> dict[str, Leak]:
    """The leaks, by column. A table's only feature is none, since nothing else could be used."""
    rows = _sample(target)
    if len(features) < 2 or len(rows) < _FEWEST_ROWS or not isinstance(target.values, Numbers | Text):
        return {}
    y = _sampled(target, rows)
    samples = {column.name: _sampled(column, rows) for column in features}
    alone = {}
    for column in features:
        relation = _relation(samples[column.name], y, column.numbers is not None, target.numbers is not None)
        if relation is not None:
            alone[column.name] = Leak(target.name, relation, (), LeaveOut(column.name))
    if len(alone) > _MOST_ALONE:
        return {}
    if target.numbers is None:
        return alone
    amounts = {c.name: samples[c.name] for c in features if c.numbers is not None and c.name not in alone}
    return alone | _together(amounts, y, target)


def _sample(target: Column) -> Indices:
    rows = np.arange(target.rows) if target.gaps is None else np.flatnonzero(~target.gaps)
    if len(rows) <= _SAMPLE:
        return rows
    return np.sort(np.random.default_rng(0).choice(rows, _SAMPLE, replace=False))


def _sampled(column: Column, rows: Indices) -> Array:
    """Numbers, or the codes of labels."""
    values = column.values
    if isinstance(values, Text):
        return values.codes[rows].astype(np.float64)
    assert isinstance(values, Numbers)
    return values.array[rows]


def _relation(x: Array, y: Array, x_ordered: bool, y_ordered: bool) -> Relation | None:
    both = ~np.isnan(x)
    x, y = x[both], y[both]
    x_values, x_codes = np.unique(x, return_inverse=True)
    y_values, y_codes = np.unique(y, return_inverse=True)
    if len(x) < _FEWEST_ROWS or len(x_values) < 2 or len(y_values) < 2:
        return None
    if x_ordered and y_ordered and _is_copy(x, y):
        return Relation.COPY
    x_classes = not x_ordered or len(x_values) <= _MOST_CLASSES
    y_classes = not y_ordered or len(y_values) <= _MOST_CLASSES
    if x_classes and y_classes:
        found = _determines(x_codes, y_codes)
    elif x_classes or y_classes:
        found = _are_bands(x_codes, y_codes) if x_classes else _are_bands(y_codes, x_codes)
    else:
        return Relation.MONOTONE if _is_monotone(x, y) else None
    return Relation.RELABELLING if found else None


def _ranks(values: Array) -> Array:
    return np.asarray(pd.Series(values).rank())


def _correlation(x: Array, y: Array) -> float:
    """Pearson's, without its sign."""
    x, y = _scaled(x), _scaled(y)
    x, y = x - x.mean(), y - y.mean()
    return float(abs(x @ y) / np.sqrt((x @ x) * (y @ y)))


def _scaled(values: Array) -> Array:
    """At most 1 in size, so that they can be squared."""
    return values / (np.fmax.reduce(abs(values)) or 1.0)


def _is_copy(x: Array, y: Array) -> bool:
    first, second = _scaled(np.concatenate([x, y])).reshape(2, -1)
    close = np.linalg.norm(first - second) < _NEAR_COPY * np.linalg.norm(second - second.mean())
    if not (close or _correlation(x, y) > _CONVERTED):
        return False
    return _correlation(_ranks(x), _ranks(y)) > _SIMILAR_ORDER


def _is_monotone(x: Array, y: Array) -> bool:
    # A column that only rises down the table is time or a setting, and the target has a trend.
    if (x[1:] > x[:-1]).all():
        return False
    return _correlation(_ranks(x), _ranks(y)) > _SAME_ORDER


def _determines(labels: Indices, classes: Indices) -> bool:
    """Whether each label goes with one class."""
    shape = (labels.max() + 1, classes.max() + 1)
    blind_errors = len(classes) - np.bincount(classes).max()
    if shape[0] * _ROWS_PER_CLASS > len(labels) or blind_errors < _ROWS_PER_CLASS:
        return False
    table = np.zeros(shape, np.intp)
    np.add.at(table, (labels, classes), 1)
    errors = len(classes) - table.max(axis=1).sum()
    return bool(errors <= (1 - _EXPLAINED) * blind_errors)


def _are_bands(classes: Indices, amounts: Indices) -> bool:
    """Whether the classes are the amounts cut into ranges, as pass and fail are of a score."""
    sizes = np.bincount(classes)
    most = min(_MOST_BANDS, len(classes) // _ROWS_PER_CLASS)
    if len(sizes) > most or len(classes) - sizes.max() < _ROWS_PER_CLASS:
        return False
    lows, highs = np.full(len(sizes), len(amounts)), np.zeros(len(sizes), np.intp)
    np.minimum.at(lows, classes, amounts)
    np.maximum.at(highs, classes, amounts)
    order = np.argsort(lows)
    return bool((highs[order][:-1] < lows[order][1:]).all())


def _together(amounts: dict[str, Array], y: Array, target: Column) -> dict[str, Leak]:
    relation, parts = Relation.SUM, _exact_parts(amounts, y, target.epsilon)
    if not parts:
        logs = {name: _log(values) for name, values in amounts.items()}
        relation, parts = Relation.PRODUCT, _exact_parts(logs, _log(y), target.epsilon)
    return {
        name: Leak(target.name, relation, tuple(other for other in parts if other != name), LeaveOut(name))
        for name in parts
    }


def _log(values: Array) -> Array:
    return np.log(np.where(values > 0, values, np.nan))


def _exact_parts(amounts: dict[str, Array], y: Array, epsilon: float) -> list[str]:
    """The few columns of which y is a linear function, by forward and then backward selection."""
    known = ~np.isnan(y)
    if len(amounts) < 2 or known.sum() < _FEWEST_ROWS:
        return []
    x = np.array([_scaled(values[known]) for values in amounts.values()]).T
    y = _scaled(y[known])
    tolerance = max(_EXACT, 10 * epsilon)
    chosen: list[int] = []
    left, best = _fit(x, y, chosen)
    while tolerance < left < np.inf and len(chosen) < min(_MOST_PARTS, len(amounts)):
        chosen.append(best)
        left, best = _fit(x, y, chosen)
    if left > tolerance:
        return []
    for place in list(chosen):
        others = [other for other in chosen if other != place]
        left, _ = _fit(x[:, others], y, list(range(len(others))))
        if left <= tolerance:
            chosen = others
        elif left < _CLEARLY_NEEDED:
            return []
    return [name for place, name in enumerate(amounts) if place in chosen] if len(chosen) > 1 else []


def _fit(x: Array, y: Array, chosen: list[int]) -> tuple[float, int]:
    """The share of y's spread that the chosen columns leave, and the column that would help most."""
    complete = ~np.isnan(x[:, chosen]).any(axis=1)
    x, y = x[complete], y[complete]
    # With few different targets, as with few rows, a handful of columns can fit anything.
    if len(np.unique(y)) < len(chosen) + 3 or len(y) < _FEWEST_ROWS:
        return np.inf, 0
    present = ~np.isnan(x)
    x, y = _centred(x, present), y - y.mean()
    basis = np.linalg.qr(x[:, chosen])[0]
    residual = y - basis @ (basis.T @ y)
    fresh = x - basis @ (basis.T @ x)
    lengths = np.linalg.norm(fresh, axis=0)
    independent = lengths > _EXACT * np.linalg.norm(x, axis=0)
    gains = np.divide(abs(residual @ fresh), lengths, out=np.zeros(len(lengths)), where=independent)
    best = int(gains.argmax()) if len(gains) else 0
    return float(np.linalg.norm(residual) / np.linalg.norm(y)), best


def _centred(x: Array, present: Mask) -> Array:
    """Each column less its mean, with 0 in the gaps."""
    means = np.nansum(x, axis=0) / np.maximum(present.sum(axis=0), 1)
    return np.where(present, x - means, 0.0)
