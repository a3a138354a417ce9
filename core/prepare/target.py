"""Which column to predict, when nobody has said."""

import re

from ..arrays import is_constant
from ..errors import InputError
from .columns import Column
from .roles import Role
from .values import Numbers, Text

# A target is never filled, so a column that would cost more rows than this is a poor guess.
_COSTLY_SHARE = 0.2
_COSTLY_ROWS = 5

# Names are matched as lowercase words, without a unit in brackets. The surest come first.
_SURE_NAMES = (
    r"y|target|label|outcome|response|y1|y .*|target .*|.* (target|label|outcome)",
    r"(is |has )?(diagnosis|survived|churn(ed)?|exited|attrition|default(ed)?|fraud|purchased|approved)",
    r"class",
    r"(sale|selling|sold|house|home) ?price|(median )?house value|medv",
    r"sales",
    r"price|가격",
    r"salary|mpg|charges|life expectancy",
)
_LIKELY_NAME = r"(.* )?(price|sales|salary|revenue|profit)( in)?( usd| eur| euros?| gbp| inr)?"
_UNLIKELY_NAME = (
    r"year|month|day|date|time|hour|lat(itude)?|lon(g|gitude)?|lng|연도|년도|sex|gender"
    r"|(.* )?(code|after|id)"
)


def guess_target(columns: dict[str, Column]) -> Column:
    """A column whose name says so, else classes at either end of the table, else the last measurement."""
    if not columns:
        raise InputError("The table is empty: it has no columns.")
    everything = list(columns.values())
    usable = [column for column in everything if column.usable] or everything
    varied = [column for column in usable if _varies(column)] or usable
    return _by_name(everything, usable) or _by_place(everything, varied)


def _words(name: str) -> str:
    """`SalePrice ($)` is `sale price`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r"[(\[][^(\[]*$", "", name))
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def _is_named(column: Column, pattern: str) -> bool:
    return re.fullmatch(pattern, _words(column.name)) is not None


def _varies(column: Column) -> bool:
    if isinstance(column.values, Numbers):
        return column.gap_count < column.rows and not is_constant(column.values.low, column.values.high)
    return isinstance(column.values, Text) and len(column.values.cells) > 1


def _by_name(everything: list[Column], usable: list[Column]) -> Column | None:
    named = [(column, _words(column.name)) for column in reversed(everything) if _may_be_named(column)]
    # Beside an x, and with other measurements after it, y is a coordinate.
    if len(usable) > 3 and any(words == "x" for _, words in named):
        named = [(column, words) for column, words in named if words != "y" or column is usable[-1]]
    for pattern in map(re.compile, _SURE_NAMES):
        for column, words in named:
            if pattern.fullmatch(words):
                return column
    return None


def _may_be_named(column: Column) -> bool:
    """A target is often known for only some rows. A constant one is for the fit to refuse."""
    return column.usable or (
        column.role == Role.MOSTLY_EMPTY and column.numbers is not None and _varies(column)
    )


def _by_place(everything: list[Column], usable: list[Column]) -> Column:
    numeric = [column for column in usable if column.numbers is not None]
    plausible = [column for column in usable if not _is_named(column, _UNLIKELY_NAME)]
    last = usable[-1]
    if not numeric:
        return last
    if last in plausible and _is_binary(last) and last.numbers is not None:
        return last
    for column in reversed(numeric):
        if _is_named(column, _LIKELY_NAME):
            return column
    if len(numeric) > 1 and usable[:-1] == numeric:
        return last
    if usable[0] in plausible and _leads_measurements(everything, usable):
        return usable[0]
    measured = [column for column in numeric if column in plausible] or numeric
    return ([column for column in measured if not _is_costly(column)] or measured)[-1]


def _leads_measurements(everything: list[Column], usable: list[Column]) -> bool:
    """Whether the table is an identifier, two classes, and then nothing but numbers."""
    first, *rest = usable
    if everything[0].role != Role.IDENTIFIER or first.role != Role.LABEL or not _is_binary(first):
        return False
    return len(rest) > 1 and all(column.numbers is not None for column in rest)


def _is_binary(column: Column) -> bool:
    values = column.values
    if isinstance(values, Numbers):
        return values.is_indicator
    return isinstance(values, Text) and len(values.cells) == 2


def _is_costly(column: Column) -> bool:
    return column.gap_count > max(_COSTLY_ROWS, _COSTLY_SHARE * column.rows)
