"""What a column is, by the evidence of its values and its name."""

import re
from enum import StrEnum

import numpy as np
import pandas as pd

from ..arrays import Array
from ..tables.dates import looks_like_dates
from .values import Numbers, Text, Times, Values

_HANDFUL = 5  # so few labels need not repeat
_FEW_LEVELS = 30  # so few need two rows each, and are kept however empty their column is
_MOST_LEVELS = 1000  # more would nearly all be pooled
_ROWS_PER_LEVEL = 5  # on average, for more than a few labels
_NEARLY_ALL = 0.9  # the share of an identifier's values that differ, since rows do get repeated
_MANY_ROWS = 30  # so many close whole numbers would repeat if they were measured
_THINNED = 5  # row numbers are still known in a fifth of their table
_YEARS = (1800, 2100)
_SMALLEST_CODE = 100
_DIGITS_IN_CODE = 0.4  # the share of a code's characters; `KB 4471` has 0.57, and `note 12` 0.29
_WORDS_IN_NAME = 5  # on average; longer cells are prose
_SAMPLE = 200  # cells that are enough to show what a column's text looks like

_COUNTER = re.compile(
    r"|unnamed.*|#|№|no\.?|nr\.?|num|number|index|idx|obs|s[lr]?\.? ?no\.?|번호|순번|연번"
    r"|order|seq|serial|record|instant"
    r"|rows?([ _.]?(names?|no\.?|num|number|index))?|.*[ _.](no\.?|number|index)",
    re.IGNORECASE,
)
# `bid`, `acid` and `PAID` end in id too, so a prefix counts only if it is set off or well known.
_IDENTIFIER = re.compile(
    r"(?i:row names|(.*[ _.-])?(id|uuid|guid)|id[ _.-].*|[cefoprstu]id"
    r"|(row|user|customer|client|patient|passenger|student|employee|order|item|product|object)id)"
    r"|.*[a-z](Id|ID)"
)
_CODE = re.compile(
    r"(zip|post|postal)[ _.-]?code|zip|(tele)?phone([ _.-]?(no|number))?|ticket|isbn|ssn|sku|우편번호",
    re.IGNORECASE,
)


class Role(StrEnum):
    AMOUNT = "amount"
    LABEL = "label"
    DATE = "date"
    DURATION = "duration"
    IDENTIFIER = "identifier"
    CODE = "code"
    FREE_TEXT = "free text"
    MOSTLY_EMPTY = "mostly empty"


def role_of(name: str, values: Values, rows: int, filled: int) -> Role:
    if not filled:
        return Role.MOSTLY_EMPTY
    if isinstance(values, Text):
        return _text_role(name, values, rows, filled)
    if 2 * filled < rows:
        return Role.MOSTLY_EMPTY
    if isinstance(values, Times):
        return Role.DATE
    return _numeric_role(name.strip(), values)


def are_years(low: float, high: float) -> bool:
    return _YEARS[0] <= low and high <= _YEARS[1]


def whole_numbers(numbers: Numbers) -> Array | None:
    """The values without the gaps, if all are whole."""
    present = numbers.array if numbers.gaps is None else numbers.array[~numbers.gaps]
    return present if (present == np.rint(present)).all() else None


def nearly_all_differ(distinct: int, filled: int) -> bool:
    one_repeat = distinct == filled - 1 and distinct > 2
    return one_repeat or distinct >= _NEARLY_ALL * filled


def _numeric_role(name: str, numbers: Numbers) -> Role:
    """An amount, unless both the name and the values say otherwise: x may well be 1, 2, 3."""
    if numbers.stored.dtype.kind == "m":
        return Role.DURATION
    if not (numbers.low.is_integer() and numbers.high.is_integer()):
        return Role.AMOUNT
    identifies, counts, encodes = (form.fullmatch(name) for form in (_IDENTIFIER, _COUNTER, _CODE))
    if not (identifies or counts or encodes) or (whole := whole_numbers(numbers)) is None:
        return Role.AMOUNT
    if encodes and numbers.low >= _SMALLEST_CODE:
        return Role.CODE
    if identifies and nearly_all_differ(_distinct(whole), len(whole)):
        return Role.IDENTIFIER
    if counts and _numbers_rows(whole, numbers.low, numbers.high):
        return Role.IDENTIFIER
    return Role.AMOUNT


def _distinct(values: Array) -> int:
    return 1 + int(np.count_nonzero(np.diff(np.sort(values))))


def _numbers_rows(whole: Array, low: float, high: float) -> bool:
    """Whether they are 1, 2, 3…, or were so before a long table was shuffled or filtered."""
    if are_years(low, high):
        return False
    if len(whole) < _MANY_ROWS:
        return high - low < len(whole) and bool((np.diff(whole) == 1).all())
    return high - low < _THINNED * len(whole) and _distinct(whole) >= len(whole) - 1


def are_labels(distinct: int, rows: int, filled: int) -> bool:
    if _are_few(distinct, rows, filled):
        return True
    return distinct <= min(_MOST_LEVELS, filled // _ROWS_PER_LEVEL)


def _are_few(distinct: int, rows: int, filled: int) -> bool:
    return distinct <= max(2, min(_HANDFUL, rows - 1), min(_FEW_LEVELS, filled // 2))


def _text_role(name: str, text: Text, rows: int, filled: int) -> Role:
    distinct = len(text.cells)
    dated = _holds_dates(text)
    if not dated and _are_few(distinct, rows, filled):
        return Role.LABEL
    if 2 * filled < rows:
        return Role.MOSTLY_EMPTY
    if dated:
        return Role.DATE
    if are_labels(distinct, rows, filled):
        return Role.LABEL
    return _unusable_role(name.strip(), text.cells[:_SAMPLE], nearly_all_differ(distinct, filled))


def _holds_dates(text: Text) -> bool:
    if not any(map(str.isdigit, "".join(cell[:20] for cell in text.cells[:_HANDFUL]))):
        return False
    codes = text.codes[text.codes >= 0][:_SAMPLE]
    return looks_like_dates(pd.Series([text.cells[code] for code in codes], dtype="str"))


def _unusable_role(name: str, cells: list[str], unique: bool) -> Role:
    """Which kind of text it is, when it has too many values for labels."""
    if unique and _IDENTIFIER.fullmatch(name):
        return Role.IDENTIFIER
    characters = "".join(cells)
    if sum(map(str.isdigit, characters)) >= _DIGITS_IN_CODE * len(characters):
        one_form = len({cell.rstrip("0123456789") for cell in cells}) == 1
        return Role.IDENTIFIER if unique and one_form else Role.CODE
    short = sum(len(cell.split()) for cell in cells) <= _WORDS_IN_NAME * len(cells)
    return Role.IDENTIFIER if unique and short else Role.FREE_TEXT
