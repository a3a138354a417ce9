"""Which rows a fit uses, when some have gaps."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Mask, Rows
from ..errors import InputError
from ..wording import count, join, quote
from .columns import Column
from .facts import Counts, DroppedForGaps
from .selection import Selection

# So few incomplete rows are dropped, as R and statsmodels drop them.
_CHEAP_SHARE = 0.05
_CHEAP_ROWS = 5
_FEWEST_ROWS = 2


@dataclass(frozen=True, eq=False)
class UsedRows:
    rows: Rows
    count: int
    fills: bool  # gaps in features are filled, here and in new rows
    facts: list[DroppedForGaps]


def has_gaps(columns: Sequence[Column], rows: int) -> Mask:
    found = np.zeros(rows, bool)
    for column in columns:
        if column.gaps is not None:
            found |= column.gaps
    return found


def gap_counts(columns: Sequence[Column], rows: Rows = slice(None)) -> Counts:
    """Of those that have any, the emptiest first."""
    counts = {c.name: int(np.count_nonzero(c.gaps[rows])) for c in columns if c.gaps is not None}
    return {name: counts[name] for name in sorted(counts, key=lambda name: -counts[name]) if counts[name]}


def used_rows(selection: Selection, treatment: str) -> UsedRows:
    """A target is never filled."""
    target, features, total = selection.target, selection.features, selection.target.rows
    fills = treatment == "fill" or (treatment == "auto" and _dropping_is_costly(selection))
    deciding = [target] if fills else [target, *features]
    counts = gap_counts(deciding)
    rows: Rows = np.flatnonzero(~has_gaps(deciding, total)) if counts else slice(None)
    left = total if isinstance(rows, slice) else len(rows)
    if left < _FEWEST_ROWS:
        cause = join((f"{gaps:,} in {quote(name)}" for name, gaps in counts.items()), 12)
        without = f" without gaps ({cause})" if cause else ""
        raise InputError(f"The table has {count(left, 'row')}{without}, and a fit needs at least 2.")
    return UsedRows(rows, left, fills, [DroppedForGaps(total - left, total, counts)] if counts else [])


def _dropping_is_costly(selection: Selection) -> bool:
    target, features = selection.target, selection.features
    if not any(column.gap_count for column in features):
        return False
    known = target.rows - target.gap_count
    incomplete = has_gaps([target, *features], target.rows)
    lost = int(np.count_nonzero(incomplete)) - target.gap_count
    if lost > max(_CHEAP_ROWS, _CHEAP_SHARE * known) or known - lost < _FEWEST_ROWS:
        return True
    return selection.has_log_loss and _halves_a_class(target, incomplete)


def _halves_a_class(target: Column, dropped: Mask) -> bool:
    codes = target.levels()[0] + 1  # 0 is a gap
    return bool((2 * np.bincount(codes, dropped) >= np.bincount(codes))[1:].any())
