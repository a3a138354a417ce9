"""A frame as preparation sees it: its columns, and what its maker knew of it."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from .columns import Column, inspect


@dataclass(frozen=True, eq=False)
class Inspection:
    columns: dict[str, Column]
    rows_unread: int  # of its file, which the reader could not split into these columns
    own_target: str | None  # of a built-in dataset


def inspect_frame(frame: pd.DataFrame, missing: Sequence[str] = ()) -> Inspection:
    columns = inspect(frame, missing)
    # pandas hands `attrs` on to every part of a frame, and the lost rows belong to the whole.
    unread, rows_read = frame.attrs.get("rows_unread", (0, 0))
    return Inspection(columns, unread if rows_read == len(frame) else 0, frame.attrs.get("own_target"))
