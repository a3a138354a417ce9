"""Which column is the target, and which are the features."""

from dataclasses import dataclass

from ..errors import InputError
from ..options.groups import DesignOptions
from ..wording import join, quote
from .columns import Column, Kind, find, guess_target
from .facts import DesignFact, LeftOutByRole, TargetAmongFeatures

MOST_CLASSES = 100


@dataclass(frozen=True, eq=False)
class Selection:
    target: Column
    features: list[Column]
    categories: list[Column]  # numeric columns that are read as labels
    has_classes: bool
    facts: list[DesignFact]


def select(table: dict[str, Column], options: DesignOptions) -> Selection:
    named = list(dict.fromkeys(find(table, name) for name in options.features))
    categories = [find(table, name) for name in options.categories]
    target = _target(table, named, options)
    facts: list[DesignFact] = []
    if named:
        features = [column for column in named if column is not target]
        if target in named:
            facts.append(TargetAmongFeatures(target.name))
    else:
        others = [column for column in table.values() if column is not target]
        features = [column for column in others if column.usable]
        if len(features) < len(others):
            facts.append(_left_out([column for column in others if not column.usable]))
    has_classes = options.task == "classification" or target in categories or target.numbers is None
    return Selection(target, features, categories, has_classes, facts)


def require_features(table: dict[str, Column], selection: Selection) -> None:
    target = selection.target
    if selection.features:
        return
    if TargetAmongFeatures(target.name) in selection.facts:
        raise InputError(f"{quote(target.name)} cannot be both the target and the only feature.")
    others = join(
        f"{quote(column.name)} ({column.kind})" for column in table.values() if column is not target
    )
    left_out = f" Left out by default: {others}." if others else ""
    raise InputError(f"There is no column to predict {quote(target.name)} from.{left_out}")


def _target(table: dict[str, Column], named: list[Column], options: DesignOptions) -> Column:
    if options.target is not None:
        return find(table, options.target)
    others = {name: column for name, column in table.items() if column not in named}
    return guess_target(others if any(column.usable for column in others.values()) else table)


def _left_out(columns: list[Column]) -> LeftOutByRole:
    by_role: dict[Kind, list[str]] = {}
    for column in columns:
        by_role.setdefault(column.kind, []).append(column.name)
    return LeftOutByRole(by_role)
