"""What the check-up suspects about a column. Each flag carries its fix."""

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True)
class AddMissing:
    item: str  # to add to `missing`; taking it out again undoes the fix


@dataclass(frozen=True)
class LeaveOut:
    column: str


@dataclass(frozen=True)
class DetectedMark:
    """A value that is read as a gap, although nobody asked for that."""

    mark: str
    count: int
    fix: AddMissing


@dataclass(frozen=True)
class SuspiciousValue:
    """A value such as 999 that is out of place, but may be data."""

    mark: str
    count: int
    fix: AddMissing


@dataclass(frozen=True)
class SuspiciousZeros:
    count: int
    next_value: float  # the smallest of the others
    fix: AddMissing


@dataclass(frozen=True)
class LikelyIdentifier:
    fix: LeaveOut


class Relation(StrEnum):
    COPY = "copy"  # nearly, and in any unit
    MONOTONE = "monotone"
    RELABELLING = "relabelling"
    SUM = "sum"  # with weights
    PRODUCT = "product"  # with powers, so a ratio too


@dataclass(frozen=True)
class Leak:
    """The column gives the target away."""

    target: str
    relation: Relation
    partners: tuple[str, ...]  # the other columns of a sum or a product
    fix: LeaveOut


Flag = DetectedMark | SuspiciousValue | SuspiciousZeros | LikelyIdentifier | Leak
