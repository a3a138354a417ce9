"""Which column is the target, and which are the features."""

from dataclasses import dataclass

from ..errors import InputError
from ..options.groups import DesignOptions
from ..wording import join, names, quote
from .columns import Column, find, require_name, stray_marks
from .facts import Counts, DesignFact, GuessedTarget, LeftOutByRole, MarksDetected, TargetAmongFeatures
from .roles import Role
from .table import Inspection
from .target import guess_target
from .values import Numbers, Text

MOST_CLASSES = 100
_FEWEST_CLASS_ROWS = 10
_FEWEST_INDICATOR_ROWS = 4  # 0 and 1 are rarely an accident


@dataclass(frozen=True, eq=False)
class Selection:
    target: Column
    features: list[Column]
    categories: list[Column]  # read as labels, each of them kept
    has_classes: bool
    has_log_loss: bool
    is_guess: bool
    facts: list[DesignFact]


def select(table: Inspection, options: DesignOptions) -> Selection:
    columns = table.columns
    for name in stray_marks(columns, options.missing).values():
        require_name(columns, name)
    named = list(dict.fromkeys(find(columns, name) for name in options.features))
    categories = [find(columns, name) for name in options.categories]
    target = _target(columns, named, options)
    is_guess = options.target is None and target.name != table.own_target
    facts: list[DesignFact] = [GuessedTarget(target.name)] if is_guess else []
    if named:
        features = [column for column in named if column is not target]
        if target in named:
            facts.append(TargetAmongFeatures(target.name))
    else:
        others = [column for column in columns.values() if column is not target]
        features = _default_features(others)
        if len(features) < len(others):
            facts.append(_left_out([column for column in others if column not in features]))
    facts += _detected_marks([target, *features])
    wants_amounts = options.task == "regression" if options.loss == "auto" else options.loss != "logistic"
    has_classes = options.task == "classification" or target in categories or target.numbers is None
    if isinstance(target.values, Numbers) and not has_classes and not wants_amounts:
        if options.loss == "logistic":
            has_classes = target.values.is_two_valued
        else:
            has_classes = _looks_like_classes(target.values, target.rows - target.gap_count)
    return Selection(
        target, features, categories, has_classes, has_classes and not wants_amounts, is_guess, facts
    )


def _looks_like_classes(numbers: Numbers, filled: int) -> bool:
    """Exactly two whole numbers, in enough rows for that to be no accident."""
    whole = numbers.low.is_integer() and numbers.high.is_integer()
    fewest = _FEWEST_INDICATOR_ROWS if (numbers.low, numbers.high) == (0, 1) else _FEWEST_CLASS_ROWS
    return whole and filled >= fewest and numbers.is_two_valued


def _target(columns: dict[str, Column], named: list[Column], options: DesignOptions) -> Column:
    if options.target is not None:
        return find(columns, options.target)
    others = {name: column for name, column in columns.items() if column not in named}
    return guess_target(others if any(column.usable for column in others.values()) else columns)


def _default_features(columns: list[Column]) -> list[Column]:
    """The usable ones or, for want of any, a date."""
    dates = (column for column in columns if column.role == Role.DATE and column.dates is not None)
    return [column for column in columns if column.usable] or list(dates)[:1]


def _left_out(columns: list[Column]) -> LeftOutByRole:
    by_role: dict[Role, list[str]] = {}
    for column in columns:
        by_role.setdefault(column.role, []).append(column.name)
    return LeftOutByRole(by_role)


def _detected_marks(columns: list[Column]) -> list[MarksDetected]:
    marks: dict[str, Counts] = {}
    for column in columns:
        for mark, rows in column.detected.items():
            marks.setdefault(mark, {})[column.name] = rows
    return [MarksDetected(marks)] if marks else []


def require_data(table: Inspection) -> None:
    """Refuse a table with neither numbers nor labels that repeat, as a misread file would be."""

    def is_data(column: Column) -> bool:
        filled = column.rows - column.gap_count
        if isinstance(column.values, Text):
            return column.usable and len(column.values.cells) < filled
        return column.numbers is not None and filled > 0

    if not any(column.rows for column in table.columns.values()):
        raise InputError("The table is empty: it has no rows.")
    if not any(map(is_data, table.columns.values())):
        raise InputError(
            f"The table has no numeric column, and no labels that repeat, in {names(table.columns)}. "
            "Check its separator and its decimal mark."
        )


def require_features(table: Inspection, selection: Selection) -> None:
    target = selection.target
    if selection.features:
        return
    if TargetAmongFeatures(target.name) in selection.facts:
        raise InputError(f"{quote(target.name)} cannot be both the target and the only feature.")
    others = join(f"{quote(c.name)} ({c.role})" for c in table.columns.values() if c is not target)
    left_out = f" Left out by default: {others}." if others else ""
    raise InputError(f"There is no column to predict {quote(target.name)} from.{left_out}")
