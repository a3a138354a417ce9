"""A column of a user's frame as numbers, days or labels.

Exported scripts hold a copy of these functions, so they may use nothing of ours but each other.
"""

import re
from collections import Counter
from decimal import Decimal
from unicodedata import normalize

import numpy as np
import pandas as pd

GAP, OTHER = "(gap)", "(other)"  # the levels of a missing label, and of the rare ones together


def without_marks(column: pd.Series, marks: list[float | str]) -> pd.Series:
    """As text, with nothing where it marks a gap."""
    text = column.astype("string").str.strip()
    return text.mask(text.isin(["", *map(str, marks)]))


def as_numbers(column: pd.Series, marks: list[float | str]) -> np.ndarray:
    """With NaN for each mark. A duration is its seconds."""
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    elif column.dtype.kind not in "fiub":
        column = without_marks(column, marks).astype(object)
    x = column.to_numpy(float, na_value=np.nan)
    precision = np.float32 if "float32" in str(column.dtype).lower() else float
    return np.where(np.isin(x, np.array([m for m in marks if not isinstance(m, str)], precision)), np.nan, x)


def as_days(column: pd.Series, marks: list[float | str], origin: str, day_first: bool | None) -> np.ndarray:
    """Dates as the days since the origin. One that starts with its year has its month next."""
    if column.dtype.kind == "M":
        dates = pd.to_datetime(column, utc=True)
        dates = dates.mask(dates.isin(pd.to_datetime(marks, format="ISO8601", errors="coerce", utc=True)))
    else:
        text = without_marks(column, marks).str.replace(r"[^ -~]", " ", regex=True)
        by_year = text.str.match(r"\d{4}", na=False)
        if day_first is None and text.str.match(r"\d\d?[-/.]\d\d?[-/.]").any():
            raise ValueError(f"Write the dates in {column.name!r} as 2024-01-31, or give day_first.")
        dates = pd.to_datetime(text.mask(by_year), format="mixed", dayfirst=bool(day_first), utc=True)
        dates = pd.to_datetime(text.where(by_year), format="mixed", utc=True).where(by_year, dates)
    return np.asarray((dates - pd.Timestamp(origin, tz="UTC")) / pd.Timedelta(days=1), float)


def as_labels(column: pd.Series, marks: list[float | str]) -> tuple[np.ndarray, list[str]]:
    """Codes, and the labels that they stand for. 3, 3.0 and "3" are one label, and a gap is GAP."""

    def text(value: object) -> str:
        return str(int(value) if isinstance(value, float) and value.is_integer() else value)

    gaps = ["", *map(text, marks)]
    codes, values = pd.factorize(column)  # a gap has the code -1
    return codes, [GAP if label.strip() in gaps else label for label in map(text, values.tolist())] + [GAP]


def spelling(label: str) -> str | Decimal:
    """New rows may spell a label another way: TRUE, True and 1 are one, and so are 01, 1 and 1.0."""
    word = normalize("NFKC", label).casefold().strip().removeprefix("'").removesuffix(".")
    word = {"true": "1", "false": "0"}.get(word, word)
    return Decimal(word) if re.fullmatch(r"-?\d+(\.\d+)?", word) else word


def find_levels(found: list[str], levels: list[str]) -> list[str | None]:
    """The level that each label stands for, or None. If rare labels were pooled, any other is one of them."""
    known, alike = set(levels), Counter(map(spelling, levels))
    if OTHER in known:
        return [label if label in known else OTHER for label in found]
    loose = {spelling(level): level for level in levels if alike[spelling(level)] == 1}
    return [label if label in known else loose.get(spelling(label)) for label in found]
