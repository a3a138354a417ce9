"""The kinds of option. Each parser takes typed text or a Python value, and checks it."""

import codecs
import csv
import io
import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ..wording import number

Parser = Callable[[Any], Any]

_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?")
_CUT_AT_THOUSANDS = re.compile(r"\d,0\d\d(?!\d)")


def typed_amount(typed: str) -> float:
    """As Python writes a number, or as ScaleLab prints one: −10,000.5. Any other comma is a ValueError."""
    plain = typed.strip().replace("−", "-")
    return float(plain.replace(",", "") if _GROUPED.fullmatch(plain) else plain)


def text(value: Any) -> str:
    return str(value)


def flag(value: Any) -> bool:
    word = str(value).lower()
    if word not in ("true", "false", "1", "0"):
        raise ValueError("use true or false")
    return word in ("true", "1")


def encoding(value: Any) -> str:
    try:
        "".encode(codecs.lookup(value).name)
    except LookupError, TypeError, ValueError:
        raise ValueError("use an encoding's name, such as utf-8, cp949 or cp1252") from None
    return str(value)


@dataclass(frozen=True)
class Number:
    low: float
    high: float
    whole: bool = False
    unset: str | None = None  # the word that leaves the choice to ScaleLab

    def __call__(self, value: Any) -> float | None:
        if isinstance(value, str) and value == self.unset:
            return None
        try:
            amount = typed_amount(value) if isinstance(value, str) else float(value)
        except TypeError, ValueError, OverflowError:
            amount = math.nan
        if not self.low <= amount <= self.high or (self.whole and amount % 1):
            kind = "a whole number" if self.whole else "a number"
            word = f"{self.unset} or " if self.unset else ""
            limits = f"from {number(self.low)} to the limit of {number(self.high)}"
            has_comma = math.isnan(amount) and not self.whole and "," in str(value)
            raise ValueError(f"use {word}{kind} {limits}{', with a point for decimals' if has_comma else ''}")
        return int(amount) if self.whole else amount


@dataclass(frozen=True)
class Choice:
    options: Collection[str]
    aliases: Mapping[str, str] | None = None

    def __call__(self, value: Any) -> str:
        word = (self.aliases or {}).get(str(value), str(value))
        if word not in self.options:
            raise ValueError(f"choose from {', '.join(self.options)}")
        return word


@dataclass(frozen=True)
class Several:
    """A list. As text it is one CSV record, so an item may hold commas, quotes or line breaks."""

    item: Parser
    most: int = 2000
    repeats: bool = False

    def __call__(self, value: Any) -> tuple[Any, ...]:
        if isinstance(value, str):
            value = self._split(value)
        items = [self.item(item) for item in (value if isinstance(value, Iterable) else [value])]
        if len(items) > self.most:
            raise ValueError(f"give at most {self.most:,} values")
        return tuple(items if self.repeats else dict.fromkeys(items))

    def _split(self, record: str) -> list[str]:
        """10,000 is no list of 10 and 0."""
        if isinstance(self.item, Number) and '"' not in record and _CUT_AT_THOUSANDS.search(record):
            raise ValueError("a comma separates the values here, so write 10000 for 10,000")
        return split_list(record)


def split_list(record: str) -> list[str]:
    try:
        return [item for row in csv.reader(io.StringIO(record, newline="")) for item in row]
    except csv.Error as error:
        raise ValueError("write the list as one line of CSV") from error


def to_text(value: Any) -> str:
    """The text that parses back to `value`."""
    if isinstance(value, tuple | list):
        record = io.StringIO()
        csv.writer(record).writerow(map(to_text, value))
        return record.getvalue().removesuffix("\r\n")
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        short = f"{value:g}"
        return (short if float(short) == value else repr(value)).replace("e+0", "e").replace("+", "")
    return str(value)
