"""Loading the compiled code before a visitor needs it, and saying so if it must be compiled."""

import sys
from collections.abc import Callable

from core.compiled import on_compile

COMPILING = "Compiling ScaleLab's numerical code. This happens once, and takes a few seconds."
_done: list[bool] = []


def announce_on_terminal() -> None:
    print(COMPILING, file=sys.stderr, flush=True)


def warm_up(announce: Callable[[], object]) -> None:
    from core import fit, load_dataset

    if not _done:
        long = load_dataset("five_rows").frame.iloc[[*range(5)] * 4000]  # so that every loop is used
        with on_compile(announce):
            fit(long, solver="gd")
        _done.append(True)
