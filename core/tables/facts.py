"""What the reader decided or skipped."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto


class Kind(Enum):
    """Each comment says what a fact of that kind has `found`."""

    GZIP = auto()
    ZIP = auto()  # the file in it
    TEXT = auto()  # its encoding and its separator
    PARQUET = auto()
    SHEET = auto()  # all the sheets
    EMPTY_FORMULAS = auto()
    TITLE = auto()  # its first cell
    NO_HEADER = auto()
    HEADER_JOINED = auto()
    HEADER_PICKED = auto()
    ROW_NAMES = auto()
    RENAMED = auto()  # the name that repeats
    HEADER_AGAIN = auto()
    COMMENTS = auto()
    TOTALS = auto()
    FOOTER = auto()
    SECOND_TABLE = auto()
    OVERLONG = auto()
    DECIMAL_COMMA = auto()
    OTHER_DECIMAL = auto()  # the mark that was asked for
    UNIT = auto()  # the unit
    FLAGS = auto()  # the flags
    PERCENTAGES = auto()
    DURATIONS = auto()
    SERIAL_DATES = auto()
    STRAYS = auto()  # a few of the cells that are not of their column's type
    LABELS_MERGED = auto()  # the rare spellings
    GAPS_IN_TEXT = auto()  # the marks
    GAPS_AS_GIVEN = auto()
    EMPTY_COLUMN = auto()
    NESTED_COLUMN = auto()


@dataclass(frozen=True, eq=False)
class Fact:
    kind: Kind
    column: str = ""
    rows: Sequence[int] = ()  # numbered from 1, as a spreadsheet shows them
    found: Sequence[str] = ()
    chosen: Sequence[str] = ()  # the sheet, decimal mark, type or spellings that the reader took
