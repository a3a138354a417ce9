"""How much ScaleLab takes on. A host can change each limit with SCALELAB_MAX_<NAME>.

The dashboard also fits its limits to the server's memory, SCALELAB_MEMORY_MB.
"""

import logging
import math
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass

from .errors import InputError
from .wording import beside_limit, quote


def _setting(name: str, default: float, most: float = 1e18) -> float:
    if not (text := os.environ.get(name)):
        return default
    with suppress(ValueError):
        if 1 <= float(text) <= most:
            return float(text)
    logging.getLogger("scalelab").warning(
        "Ignored %s: %s is not a finite number of 1 or more.", name, quote(text)
    )
    return default


@dataclass
class Limit:
    variable: str
    default: float
    unit: str

    def __post_init__(self) -> None:
        self.lower_to(math.inf)

    def lower_to(self, ceiling: float) -> None:
        """Unless its own variable says otherwise."""
        self.most = int(_setting(self.variable, min(self.default, ceiling)))

    def check(self, amount: float, subject: str, remedy: str) -> None:
        if amount > self.most:
            raise InputError(f"{subject} is over the limit of {self.most:,} {self.unit}. {remedy}")


MEGABYTES = Limit("SCALELAB_MAX_MB", 200, "MB")
ROWS = Limit("SCALELAB_MAX_ROWS", 5e6, "rows")
COLUMNS = Limit("SCALELAB_MAX_COLUMNS", 2000, "columns")
CELLS = Limit("SCALELAB_MAX_CELLS", 1e8, "cells")
FEATURES = Limit("SCALELAB_MAX_FEATURES", 500, "features")
EPOCHS = Limit("SCALELAB_MAX_EPOCHS", 1e5, "epochs")
# The dashboard's budget for one request. A unit is about one multiplication of the training loop.
WORK = Limit("SCALELAB_MAX_WORK", 4e9, "units of work")

# Beyond these sizes a column's squares overflow or vanish.
SMALLEST, LARGEST = 1e-150, 1e150

# Measured megabytes: of the server with every library loaded, and of a worker process;
_SERVER, _WORKER = 450, 200
# and those that a visitor holds for a megabyte of a file, a cell of a table, and a cell of a model's columns.
_FILE_COST, _CELL_COST, _MODEL_CELL_COST = 6, 60e-6, 8e-6
_SMALL_HOST, _LEAST_ROOM = 690, 48
_reserve: ContextVar[Callable[[float], None]] = ContextVar("reserve", default=lambda _: None)


@dataclass
class Memory:
    """In megabytes. Only a server has less than it may want."""

    total: float = math.inf
    room: float = math.inf  # for all visitors' tables together

    @property
    def is_bounded(self) -> bool:
        return self.total < math.inf

    @property
    def largest_table(self) -> float:
        return self.room / 4


MEMORY = Memory()


def fit_to_memory() -> None:
    """Make this process a server, whose tables and workers must fit in its memory."""
    MEMORY.total = _setting("SCALELAB_MEMORY_MB", _SMALL_HOST, math.inf)
    processes = workers()
    MEMORY.room = max(_LEAST_ROOM, MEMORY.total - _SERVER - (processes * _WORKER if processes > 1 else 0))
    MEGABYTES.lower_to(MEMORY.largest_table / _FILE_COST)
    CELLS.lower_to(round(MEMORY.largest_table / _CELL_COST, -4))


def workers() -> int:
    """How many processes may compare models, in half the spare memory. With 1, this process does it."""
    from joblib import cpu_count

    fitting = (MEMORY.total - _SERVER) / 2 / _WORKER
    return int(_setting("SCALELAB_JOBS", max(1, min(4, cpu_count(), fitting))))


@contextmanager
def reserving(reserve: Callable[[float], None]) -> Iterator[None]:
    """Tell `reserve` the megabytes that a table will hold, before they are taken. It may refuse."""
    token = _reserve.set(reserve)
    try:
        yield
    finally:
        _reserve.reset(token)


def table_megabytes(size: float = 0, cells: float = 0) -> float:
    """Of a file of `size` bytes. What a host's own limit lets through counts as the largest table."""
    return min(max(size / 2**20 * _FILE_COST, cells * _CELL_COST), MEMORY.largest_table)


def check_file(size: float, subject: str, remedy: str) -> None:
    """Refuse so many bytes if they are too many."""
    MEGABYTES.check(size / 2**20, subject, remedy + _elsewhere())
    _reserve.get()(table_megabytes(size=size))


def check_shape(rows: int, columns: int) -> None:
    """Refuse a table that is too large, before it is in memory."""
    COLUMNS.check(columns, f"This table, with {columns:,} columns,", "Remove some columns.")
    ROWS.check(rows, f"This table, with {rows:,} rows,", "Use a sample of its rows.")
    CELLS.check(rows * columns, f"This table, at {rows:,} × {columns:,},", "Use a part of it." + _elsewhere())
    _reserve.get()(table_megabytes(cells=rows * columns))


def check_model(rows: int, features: int) -> None:
    """Labels and powers can make a model's columns far larger than their table."""
    megabytes = rows * features * _MODEL_CELL_COST
    if megabytes > MEMORY.largest_table:
        raise InputError(
            f"This model, at {rows:,} × {features:,}, is too large for this server's memory. "
            f"Use fewer features or a lower degree.{_elsewhere()}"
        )
    _reserve.get()(megabytes)


def _elsewhere() -> str:
    return " On your own machine, the scalelab command takes more." if MEMORY.is_bounded else ""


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
            f"That is {beside_limit(work / WORK.most, 1)[0]} times the dashboard's limit of work for one "
            f"request. {remedy} The command line and Python have no such limit."
        )
