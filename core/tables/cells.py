"""What one cell seems to hold. A reading of a file is good if its columns agree on this."""

import re
from enum import Enum, auto
from typing import Any

from .dates import DATE
from .numbers import is_gap, parse_number
from .words import UNIT

Row = list[str]

PLAIN = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)
BOUND = re.compile(
    r"[<>≤≥]=? ?(?:-?[\d.,]*\d ?%?|[A-Z]{2,4})"
)  # a reading beyond what an instrument can tell
CODE = re.compile(r"(?=.*\d)[^a-z]*[A-Z][^a-z]*|[a-z]+[-_/]?\d+")
PADDED = re.compile(r"0\d{2,}")


class Type(Enum):
    GAP = auto()
    NUMBER = auto()
    QUANTITY = auto()  # a number with a unit
    DATE = auto()
    TEXT = auto()


def type_of(cell: str) -> Type:
    if PLAIN.fullmatch(cell):
        return Type.NUMBER
    if is_gap(cell) or BOUND.fullmatch(cell):
        return Type.GAP
    if numeral := parse_number(cell):
        return Type.QUANTITY if numeral.unit else Type.NUMBER
    return Type.DATE if DATE.fullmatch(cell) else Type.TEXT


def filled(row: Row) -> int:
    return len(row) - row.count("")


def extent(row: Row) -> int:
    """The cells up to the last that is filled."""
    return next((j + 1 for j in reversed(range(len(row))) if row[j]), 0)


def is_rule(row: Row) -> bool:
    return not "".join(row).strip("-–—=:+")


def is_units(row: Row) -> bool:
    return any(UNIT.fullmatch(cell) for cell in row) and max(map(len, row)) < 20


def spread(items: Any, most: int) -> Any:
    """At most so many of a list, an array or a column, evenly apart."""
    return items[:: len(items) // most + 1]
