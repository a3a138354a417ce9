"""Numbers that stand for a gap, such as −9999, where the table proves it.

A mark is the lowest or highest value of its column, and a number that people choose for the
purpose. A wrong one changes a fit, so whatever is only likely is left to the check-up.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ..arrays import Array, Mask
from .values import Numbers, label

# Distances are in ranges of the column's other values.
_OUTSIDE = 1  # enough for a value that repeats
_CLEAR = 0.25  # enough to ask about a 999 that repeats
_FAR = 3  # enough for −999 in a single row
_REMOTE = 50  # 9999 is also a price and a cap, so it must be out of all proportion
_FEWEST_OTHERS = 3  # two values show no range to speak of
_SURE_RANGE = 20  # fewer values can leave the steps above −1 empty by chance
_VARIED = 5  # with fewer other values, −1 or −9 may be a step of a scale
_SAME_ROWS = 0.9  # the overlap at which two columns are empty together
_FEWEST_SHARED = 5  # fewer rows than this can coincide by chance
_PRICES = 0.25  # the share of values that end in 49 or 99, against 0.02 by chance
_SAMPLE = 2000  # values that are enough to show what a column's numbers look like


class Strength(IntEnum):
    """How rarely a number is an honest measurement."""

    ROUND = 1  # −1, −200, −888
    TWO_NINES = 2  # −99, −0.99
    THREE_NINES = 3  # −999, −9.99, and −99.99, which is also a price
    RESERVED = 4  # −9999, or the end of a type's range


def _known_marks() -> dict[float, tuple[str, Strength]]:
    rounds = [digit * 10**power for digit in range(1, 10) for power in range(2, 7)]
    repeats = [digit * length for digit in "78" for length in range(2, 7)]
    found = {f"-{size}": Strength.ROUND for size in (1, 9, 98, 997, 998, 9998, *rounds, *repeats)}
    for length in range(2, 11):
        for decimals in range(min(length, 4) + 1):
            size = label((10**length - 1) / 10**decimals)
            strength = Strength(min(length, 3 if decimals else 4))
            found[size] = found[f"-{size}"] = strength
    # The fill values of well logs, 16-bit and 32-bit integers, rasters and NetCDF.
    fills = (
        "-999.25",
        "-32768",
        "-2147483648",
        "-3.4028234663852886e+38",
        "-3.4028235e+38",
        "9.969209968386869e+36",
    )
    found |= dict.fromkeys(fills, Strength.RESERVED)
    known = {float(text): (text, strength) for text, strength in found.items()}
    # A fraction that has been through float32 is another number.
    for value, (text, strength) in list(known.items()):
        if value % 1:
            known.setdefault(float(np.float32(value)), (text, strength))
    return known


_KNOWN = _known_marks()


@dataclass(frozen=True, eq=False)
class Candidate:
    """An extreme value that looks like a mark, and how it stands to the rest of its column."""

    mark: str
    value: float
    strength: Strength
    rows: Mask
    count: int
    others: int = 0  # rows with another value
    varied: bool = False
    small: bool = False  # it could be a step of the column's scale, as −1 is, or −100 among hundreds
    distance: float = 0.0  # to the nearest other value, in ranges of the others
    apart: bool = False  # not simply where the column's values end
    only_negative: bool = False
    among_prices: bool = False

    @property
    def repeated(self) -> bool:
        return self.count > 1

    @property
    def stands_out(self) -> bool:
        """Whether it is out of place in its column, which alone is no proof."""
        if not self.apart or self.among_prices:
            return False
        if self.small and not self.varied:
            return False
        return self.only_negative or self.distance > _OUTSIDE

    @property
    def suspicious(self) -> bool:
        """Whether it is worth a question to someone who knows the data."""
        if self.others < 2 or self.among_prices:
            return False
        if self.strength >= Strength.THREE_NINES:
            return self.stands_out or (self.repeated and self.distance > _CLEAR)
        return self.stands_out and (self.repeated or self.distance > _OUTSIDE)


def candidates(numbers: Numbers) -> list[Candidate]:
    """Two look-ups, unless an extreme of the column is a number that is used as a mark."""
    found = []
    if numbers.low < 0 and numbers.low in _KNOWN:
        found.append(_candidate(numbers, numbers.low))
    if numbers.high > 0 and numbers.high in _KNOWN:
        found.append(_candidate(numbers, numbers.high))
    return found


def _candidate(numbers: Numbers, value: float) -> Candidate:
    text, strength = _KNOWN[value]
    mark = text if numbers.matches(float(text)).any() else repr(value)
    rows = numbers.array == value
    rest = numbers.array[~rows & ~np.isnan(numbers.array)]
    if not len(rest):
        return Candidate(mark, value, strength, rows, int(rows.sum()), small=abs(value) < 10)
    if strength >= Strength.THREE_NINES:
        rest = _without_inner_mark(rest, value)
    low, high = float(rest.min()), float(rest.max())
    gap = low - value if value < 0 else value - high
    distinct = np.unique(rest[:: len(rest) // _SAMPLE + 1])
    return Candidate(
        mark,
        value,
        strength,
        rows,
        count=int(rows.sum()),
        others=len(rest),
        varied=len(distinct) >= _VARIED,
        small=strength < Strength.THREE_NINES and (abs(value) < 10 or not (distinct % value).any()),
        distance=gap / (high - low) if high > low else np.inf,
        # A column that runs from −1 to 1 has been scaled to do so.
        apart=gap > abs(value) / 2 and not (value == -1 and high == 1),
        only_negative=value < 0 <= low,
        among_prices=strength > Strength.ROUND and _end_in_nine(distinct.tolist(), text),
    )


def _without_inner_mark(rest: Array, mark: float) -> Array:
    """−99.99 as the only other negative number would make −999.9 look like part of the column."""
    inner = float(rest.min())
    if mark > 0 or inner >= 0 or inner not in _KNOWN or _KNOWN[inner][1] < Strength.THREE_NINES:
        return rest
    others = rest[rest != inner]
    return others if len(others) and others.min() >= 0 else rest


def _end_in_nine(values: list[float], mark: str) -> bool:
    """Among 4.99 and 19.99, −99.99 is a refund. Among 499 and 1299, so is −999."""
    scale = 10 ** len(mark.partition(".")[2])
    nines = sum(abs(value) < 1e12 and round(abs(value) * scale) % 100 in (49, 99) for value in values)
    return nines > max(1, _PRICES * len(values))


def detect(columns: Mapping[str, Numbers]) -> dict[str, Candidate]:
    """The outermost proven mark of each column that has one."""
    found = [(name, candidate) for name, numbers in columns.items() for candidate in candidates(numbers)]
    if not found:
        return {}
    suspects = [candidate for _, candidate in found]
    proven = [candidate for candidate in suspects if _proves_itself(candidate)]
    shared = _shared_marks(suspects) | {candidate.mark for candidate in proven}
    return {
        name: candidate
        for name, candidate in found
        if candidate in proven or _follows(candidate, shared) or _coincides(candidate, proven)
    }


def _proves_itself(candidate: Candidate) -> bool:
    if not candidate.stands_out or candidate.others < _FEWEST_OTHERS:
        return False
    if candidate.value > 0:
        return _is_remote(candidate)
    if candidate.strength == Strength.ROUND:
        return False
    if candidate.strength == Strength.TWO_NINES:
        return candidate.repeated and candidate.varied
    if candidate.strength == Strength.RESERVED and candidate.only_negative:
        return True
    return candidate.repeated or candidate.distance > _FAR


def _is_remote(candidate: Candidate) -> bool:
    long = candidate.value >= 9999
    return long and candidate.repeated and candidate.varied and candidate.distance > _REMOTE


def _shared_marks(suspects: Iterable[Candidate]) -> set[str]:
    """Negative numbers that repeat out of place in several columns, and far below at least one.

    A small one, such as −1, must be far below two.
    """
    repeated = [one for one in suspects if one.value < 0 and one.repeated and one.varied and one.stands_out]
    credible = [one for one in repeated if one.others >= _SURE_RANGE or not one.small]
    far = [one for one in credible if one.distance > _OUTSIDE]
    witnesses = Counter(one.mark for one in credible if one in far or not one.small)
    return {one.mark for one in far if witnesses[one.mark] > 1}


def _follows(candidate: Candidate, shared: set[str]) -> bool:
    """Whether it is a mark that other columns prove, and fills this one or is out of place in it."""
    if candidate.mark not in shared:
        return False
    if candidate.small:
        return candidate.stands_out and candidate.repeated
    return candidate.stands_out or not candidate.others


def _coincides(candidate: Candidate, proven: Iterable[Candidate]) -> bool:
    """Whether it is out of place in just the rows where another column has a proven mark."""
    if not candidate.stands_out or candidate.count < _FEWEST_SHARED:
        return False
    # Two values that each fill nearly all rows overlap anyway.
    if candidate.count > 2 * candidate.others:
        return False
    return any(same_rows(candidate.rows, other.rows) for other in proven)


def same_rows(first: Mask, second: Mask) -> bool:
    return bool(np.count_nonzero(first & second) >= _SAME_ROWS * np.count_nonzero(first | second))
