"""What a visitor's choice of a column's role does to the settings."""

from enum import StrEnum
from typing import Any

from core.answers.settings import Settings
from core.errors import InputError
from core.options.groups import DesignOptions
from core.prepare.columns import Column, find, stray_marks
from core.prepare.selection import Selection, select
from core.prepare.table import Inspection
from core.wording import quote

_DRAWN = {"columns": None, "watch": None, "axes": None}  # they name weights, which may be gone


class Use(StrEnum):
    TARGET = "Target"
    FEATURE = "Feature"
    LABELS = "Labels"
    LEFT_OUT = "Left out"


def use_of(column: Column, selection: Selection) -> Use:
    if column is selection.target:
        return Use.TARGET
    if column not in selection.features:
        return Use.LEFT_OUT
    return Use.LABELS if column in selection.categories else Use.FEATURE


def changes_for(table: Inspection, options: DesignOptions, name: str, use: Use) -> dict[str, Any]:
    selection, column = select(table, options), find(table.columns, name)
    if use == use_of(column, selection):
        return {}
    if use == Use.TARGET:
        return _new_target(options, selection, column)
    if column is selection.target:
        raise InputError("A fit needs a target. Make another column the target first.")
    features = {*selection.features, column} if use != Use.LEFT_OUT else set(selection.features) - {column}
    if not features:
        raise InputError("A fit needs a feature. Add another before you leave this one out.")
    categories = (
        {*selection.categories, column} if use == Use.LABELS else set(selection.categories) - {column}
    )
    usual = select(table, DesignOptions(target=selection.target.name)).features
    return _DRAWN | {
        "target": selection.target.name,  # a guess would change with the features
        "features": None if features == set(usual) else _in_order(table, features),
        "categories": _in_order(table, categories),
    }


def _new_target(options: DesignOptions, selection: Selection, target: Column) -> dict[str, Any]:
    """The old target becomes a feature only if it would be one by default."""
    features = []
    loss = None if options.loss == "logistic" else options.loss  # it may not suit the new target
    if options.features:
        features = [column.name for column in selection.features if column is not target]
        if selection.target.usable:
            features.append(selection.target.name)
    return _DRAWN | {
        "target": target.name,
        "features": features,
        "positive": None,
        "task": None,
        "loss": loss,
    }


def _in_order(table: Inspection, chosen: set[Column]) -> list[str]:
    return [name for name, column in table.columns.items() if column in chosen]


def reconciled(settings: Settings, table: Inspection) -> tuple[Settings, list[str]]:
    """The settings without what this table lacks, and a notice for each such name."""
    design, lacking = settings.design, []
    if design.target is not None and not _has(table, design.target):
        lacking.append(("column", design.target, "target"))
        settings = settings.change(target=None)
    for option, names in (("features", design.features), ("categories", design.categories)):
        if unknown := [name for name in names if not _has(table, name)]:
            lacking += [("column", name, option) for name in unknown[:5]]
            settings = settings.change(**{option: [name for name in names if name not in unknown]})
    if strays := stray_marks(table.columns, design.missing):
        lacking += [("column", name, "missing") for name in strays.values()]
        settings = settings.change(missing=[item for item in design.missing if item not in strays])
    if design.positive is not None and design.positive not in _classes(table, settings.design):
        lacking.append(("class", design.positive, "positive"))
        settings = settings.change(positive=None)
    notices = [
        f"This table has no {kind} {quote(name)}, so the setting {option} goes without it."
        for kind, name, option in lacking
    ]
    return settings, notices


def _classes(table: Inspection, options: DesignOptions) -> list[str]:
    return select(table, options).target.levels()[1]


def _has(table: Inspection, name: str) -> bool:
    try:
        find(table.columns, name)
    except InputError:
        return False
    return True
