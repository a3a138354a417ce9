"""What was decided on the way from a table to a model's columns."""

from dataclasses import dataclass

import pandas as pd

from .roles import Role

Counts = dict[str, int]  # by column


@dataclass(frozen=True)
class GuessedTarget:
    column: str


@dataclass(frozen=True)
class TargetAmongFeatures:
    column: str


@dataclass(frozen=True)
class LeftOutByRole:
    columns: dict[Role, list[str]]


@dataclass(frozen=True)
class MarksDetected:
    marks: dict[str, Counts]


@dataclass(frozen=True)
class RowsUnread:
    rows: int


@dataclass(frozen=True)
class DroppedForGaps:
    rows: int
    total: int
    gaps: Counts


@dataclass(frozen=True)
class GapsFilled:
    rows: int
    amounts: Counts
    own_level: Counts
    commonest_label: Counts


@dataclass(frozen=True)
class ClassAsIndicator:
    target: str
    positive: str
    classes: int
    share: float  # of the rows that are positive
    has_log_loss: bool


@dataclass(frozen=True)
class PositiveIgnored:
    target: str


@dataclass(frozen=True)
class LabelsEncoded:
    references: dict[str, str]  # by column, the label that has no 0/1 column


@dataclass(frozen=True)
class LabelsPooled:
    labels: Counts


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


@dataclass(frozen=True)
class RacedOnSample:
    rows: int
    total: int


SelectionFact = GuessedTarget | TargetAmongFeatures | LeftOutByRole | MarksDetected
RowFact = RowsUnread | DroppedForGaps | GapsFilled | OutliersClipped | OutliersDropped | RacedOnSample
EncodingFact = ClassAsIndicator | PositiveIgnored | LabelsEncoded | LabelsPooled | DaysCounted
DesignFact = SelectionFact | RowFact | EncodingFact
