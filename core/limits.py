"""How much ScaleLab takes on. A host can change each limit with SCALELAB_MAX_<NAME>."""

import os
from collections.abc import Callable
from dataclasses import dataclass

from .errors import InputError
from .wording import number


@dataclass(frozen=True)
class Limit:
    most: int
    unit: str

    def check(self, amount: float, subject: str, remedy: str) -> None:
        if amount > self.most:
            raise InputError(f"{subject} is over the limit of {self.most:,} {self.unit}. {remedy}")


def _limit(name: str, default: float, unit: str) -> Limit:
    return Limit(int(float(os.environ.get(f"SCALELAB_MAX_{name}", default))), unit)


MEGABYTES = _limit("MB", 200, "MB")
ROWS = _limit("ROWS", 5e6, "rows")
COLUMNS = _limit("COLUMNS", 2000, "columns")
CELLS = _limit("CELLS", 1e8, "cells")
FEATURES = _limit("FEATURES", 500, "features")
EPOCHS = _limit("EPOCHS", 1e5, "epochs")
# The dashboard's budget for one request. A unit is about one multiplication of the training loop.
WORK = _limit("WORK", 4e9, "units of work")

# Beyond these sizes a column's squares overflow or vanish.
SMALLEST, LARGEST = 1e-150, 1e150


def check_shape(rows: int, columns: int) -> None:
    """Refuse a table that is too large, before it is in memory."""
    COLUMNS.check(columns, f"This table, with {columns:,} columns,", "Remove some columns.")
    ROWS.check(rows, f"This table, with {rows:,} rows,", "Use a sample of its rows.")
    CELLS.check(rows * columns, f"This table, at {rows:,} × {columns:,},", "Use a part of it.")


# Is told the work that a request will take, and how to ask for less. It may refuse.
Budget = Callable[[float, str], None]


def unlimited(_work: float, _remedy: str) -> None:
    """The budget of the command line and Python."""


def affordable(work_each: float, fewest: int, most: int) -> int:
    """How many points a chart can have within the dashboard's budget."""
    return max(fewest, min(int(WORK.most // work_each), most))


def check_work(work: float, remedy: str) -> None:
    """The dashboard's budget."""
    if work > WORK.most:
        raise InputError(
            f"That is {number(work / WORK.most, 2)} times the dashboard's limit of work for one "
            f"request. {remedy} The command line and Python have no such limit."
        )
