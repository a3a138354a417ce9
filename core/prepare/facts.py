"""What was decided on the way from a table to a model's columns."""

from dataclasses import dataclass

import pandas as pd

from .columns import Kind

Counts = dict[str, int]  # by column


@dataclass(frozen=True)
class TargetAmongFeatures:
    column: str


@dataclass(frozen=True)
class LeftOutByRole:
    columns: dict[Kind, list[str]]


@dataclass(frozen=True)
class DroppedForGaps:
    rows: int
    total: int
    gaps: Counts


@dataclass(frozen=True)
class ClassAsIndicator:
    target: str
    positive: str


@dataclass(frozen=True)
class PositiveIgnored:
    target: str


@dataclass(frozen=True)
class LabelsEncoded:
    references: dict[str, str]  # by column, the label that has no 0/1 column


@dataclass(frozen=True)
class DaysCounted:
    column: str
    origin: pd.Timestamp


@dataclass(frozen=True)
class OutliersClipped:
    outliers: Counts


@dataclass(frozen=True)
class OutliersDropped:
    rows: int
    outliers: Counts


DesignFact = (
    TargetAmongFeatures
    | LeftOutByRole
    | DroppedForGaps
    | ClassAsIndicator
    | PositiveIgnored
    | LabelsEncoded
    | DaysCounted
    | OutliersClipped
    | OutliersDropped
)
