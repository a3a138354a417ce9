"""What the reader decided or skipped. Rows are numbered from 1, as a spreadsheet shows them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

_ROWS_KEPT = 5


@dataclass(frozen=True)
class Rows:
    """How many rows, and the first few of them."""

    count: int
    first: tuple[int, ...]

    @classmethod
    def of(cls, numbers: Sequence[int]) -> Self:
        return cls(len(numbers), tuple(map(int, numbers[:_ROWS_KEPT])))


class Fact:
    """One thing that the reader decided or skipped."""


@dataclass(frozen=True)
class ReadAsText(Fact):
    encoding: str
    separator: str


@dataclass(frozen=True)
class ReadAs(Fact):
    format: str


@dataclass(frozen=True)
class SheetChosen(Fact):
    sheet: str
    sheets: tuple[str, ...]


@dataclass(frozen=True)
class EmptyFormulas(Fact):
    """Some of a workbook's formulas hold no value."""


@dataclass(frozen=True)
class TitleSkipped(Fact):
    rows: int
    first_cell: str


@dataclass(frozen=True)
class NoHeader(Fact):
    """The columns are named by their place."""


@dataclass(frozen=True)
class HeaderJoined(Fact):
    first_row: int
    last_row: int


@dataclass(frozen=True)
class HeaderPicked(Fact):
    """One row of several gave the names."""

    row: int


@dataclass(frozen=True)
class RowNames(Fact):
    """The header is one cell short, as R writes it."""


@dataclass(frozen=True)
class Renamed(Fact):
    name: str
    place: int
    new_name: str


@dataclass(frozen=True)
class SecondTable(Fact):
    row: int


@dataclass(frozen=True)
class RowsSkipped(Fact):
    reason: Literal["header", "footer", "total", "overlong"]
    rows: Rows


@dataclass(frozen=True)
class DecimalComma(Fact):
    """The file's decimal mark is a comma."""


@dataclass(frozen=True)
class OtherDecimal(Fact):
    """A column does not fit the decimal mark that was asked for."""

    column: str
    mark: str
    asked: str


@dataclass(frozen=True)
class Unit(Fact):
    column: str
    unit: str


@dataclass(frozen=True)
class Percentages(Fact):
    column: str


@dataclass(frozen=True)
class SerialDates(Fact):
    column: str


@dataclass(frozen=True)
class Strays(Fact):
    """Cells that are not of their column's type, and were read as gaps."""

    column: str
    expected: Literal["number", "finite number", "date", "duration"]
    examples: tuple[str, ...]
    rows: Rows


@dataclass(frozen=True)
class LabelsMerged(Fact):
    column: str
    rare: tuple[str, ...]
    usual: tuple[str, ...]


@dataclass(frozen=True)
class EmptyColumn(Fact):
    column: str
