"""The check-up's flags as sentences, each to stand beside its column, and their fixes as buttons."""

from typing import assert_never

from ..prepare.flags import (
    DetectedMark,
    Flag,
    Leak,
    LikelyIdentifier,
    Relation,
    SuspiciousValue,
    SuspiciousZeros,
)
from ..prepare.values import is_numeral
from ..wording import count, names, number, quote

_LEAKS = {
    Relation.COPY: "It is nearly a copy of {target}, so it may give the answer away.",
    Relation.MONOTONE: "It puts the rows in the order of {target}, so it may give the answer away.",
    Relation.RELABELLING: "It groups the rows just as {target} does, so it may give the answer away.",
    Relation.SUM: "With {partners} it gives {target} exactly, as a sum.",
    Relation.PRODUCT: "With {partners} it gives {target} exactly, as a product or a ratio.",
}


def sentence(flag: Flag) -> str:
    match flag:
        case DetectedMark():
            return f"{_mark(flag.mark)} is read as a gap in {count(flag.count, 'row')}."
        case SuspiciousValue():
            return f"{_mark(flag.mark)} is out of place in {count(flag.count, 'row')}, and may mark a gap."
        case SuspiciousZeros():
            return f"{count(flag.count, 'zero')} may be gaps: the next value is {number(flag.next_value)}."
        case LikelyIdentifier():
            return "These numbers look like identifiers or codes, not amounts."
        case Leak():
            return _LEAKS[flag.relation].format(target=quote(flag.target), partners=names(flag.partners, 4))
        case _:
            assert_never(flag)


def button(flag: Flag) -> str:
    match flag:
        case DetectedMark():
            return f"Keep {_mark(flag.mark)} as data"
        case SuspiciousValue():
            return f"Read {_mark(flag.mark)} as a gap"
        case SuspiciousZeros():
            return "Read 0 as a gap"
        case LikelyIdentifier() | Leak():
            return "Leave it out"
        case _:
            assert_never(flag)


def mark_given(mark: str) -> str:
    return f"{_mark(mark)} is read as a gap, as you asked."


def _mark(mark: str) -> str:
    return mark if is_numeral(mark) else quote(mark)
