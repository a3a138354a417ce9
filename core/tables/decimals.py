"""Choosing the decimal mark: the one that types a column best, else the one that others prove."""

from dataclasses import dataclass
from itertools import islice

from ..errors import AmbiguityError
from ..options.groups import DECIMALS
from ..wording import number, quote
from .amounts import Amounts
from .cells import Row, spread
from .numbers import Numeral, parse_number
from .shapes import Shape
from .words import EAST_ASIAN, POINT_CURRENCIES

_COLUMNS_TO_JUDGE = 50
_CELLS_TO_JUDGE = 10
# Spreadsheets that write a decimal comma separate their cells with these.
_EUROPEAN_SEPARATORS = ("semicolon", "tab", "pipe")


@dataclass(frozen=True)
class Evidence:
    """What is known of a file's decimal mark."""

    given: str | None
    proven: frozenset[str] = frozenset()
    groups_with_points: bool = False  # the file is of a kind in which 1.234 may well be a thousand

    @property
    def doubts_points(self) -> bool:
        return self.groups_with_points and not (self.given or self.proven)

    @property
    def mark(self) -> str:
        return self.given or ("comma" if self.proven == {"comma"} else "point")


def first_evidence(given: str | None, separator: str, columns: list[Row]) -> Evidence:
    """What the first cells of the numeric columns show."""
    marks = set()
    for cells in spread(columns, _COLUMNS_TO_JUDGE):
        numerals = filter(None, (parse_number(cell) for cell in cells if "," in cell or "." in cell))
        marks.add(_best_mark([(numeral, 1) for numeral in islice(numerals, _CELLS_TO_JUDGE)]))
    return Evidence(given, frozenset(filter(None, marks)), separator in _EUROPEAN_SEPARATORS)


def proven_mark(amounts: Amounts) -> str | None:
    return _best_mark([(numeral, len(shape.places)) for shape, numeral in amounts.numerals.items()])


def _best_mark(counted: list[tuple[Numeral, int]]) -> str | None:
    """The decimal mark that fits more of these numbers than the other does."""
    fits = {mark: sum(count for numeral, count in counted if mark in numeral.plain) for mark in DECIMALS}
    return None if fits["point"] == fits["comma"] else max(fits, key=fits.__getitem__)


def choose_mark(name: str, amounts: Amounts, evidence: Evidence) -> str:
    if known := proven_mark(amounts) or evidence.given:
        return known
    if len(evidence.proven) == 1:
        return evidence.mark
    doubtful = [shape for shape, numeral in amounts.numerals.items() if _is_doubtful(numeral, evidence)]
    if not doubtful or EAST_ASIAN.search(name + amounts.unit):
        return "point"
    raise _question(name, amounts, doubtful[0])


def _is_doubtful(numeral: Numeral, evidence: Evidence) -> bool:
    """Whether the number depends on the decimal mark, and custom does not say that this is a point."""
    if numeral.currency in POINT_CURRENCIES:
        return False
    may_group_with_points = evidence.groups_with_points or not numeral.is_bare
    return "," in numeral.digits or ("." in numeral.digits and may_group_with_points)


def _question(name: str, amounts: Amounts, shape: Shape) -> AmbiguityError:
    cell, row = shape.example, amounts.cells.index[shape.places[0]]
    answers = dict.fromkeys(DECIMALS, "a gap")
    for mark, plain in amounts.numerals[shape].plain.items():
        answers[mark] = number(float(plain), 15).replace(",", "")
    return AmbiguityError(
        f"The {'comma' if ',' in cell else 'point'} in {quote(cell)} (row {row:,} of {quote(name)}) is "
        "ambiguous: is it a decimal mark, or does it mark thousands?",
        "decimal",
        answers,
    )
