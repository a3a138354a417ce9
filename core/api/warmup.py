"""Loading the compiled code before a visitor needs it."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from ..compiled import on_compile
from ..errors import InputError
from .datasets import load_dataset
from .fitting import fit

COMPILING = "Compiling ScaleLab's numerical code. This happens once, and takes a few seconds."
_loaded: set[str] = set()


def warm_up(announce: Callable[[], object], optimizers: Iterable[str] = ("gd",)) -> None:
    """`announce` is called if anything must be compiled first."""
    with on_compile(announce), suppress(InputError):  # a host's limits may refuse even this table
        for optimizer in set(optimizers) - _loaded:
            fit(load_dataset("five_rows").frame, solver=optimizer)
            _loaded.add(optimizer)
