"""Marking loops for Numba. It takes half a second to load, so that waits until a loop needs it."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, wraps
from typing import Any, TypeVar, cast

import numpy as np

from .lazy import load

Function = TypeVar("Function", bound=Callable[..., Any])

helpers: list[tuple[Callable[..., Any], bool, bool]] = []  # waiting to be made known to Numba
announcers: ContextVar[list[Callable[[], object]]] = ContextVar("announcers")
_most_interpreted = ContextVar("most_interpreted", default=0)


def compiled(*, reorder: bool = False) -> Callable[[Function], Function]:
    """Compile on first use. `reorder` lets sums be vectorised, which error-free sums forbid."""

    def decorate(function: Function) -> Function:
        native = cache(lambda: load(f"{__package__}.native.jit")(function, reorder))

        @wraps(function)
        def call(*arguments: Any) -> Any:
            if reorder or arguments[0].size > _most_interpreted.get():
                return native()(*arguments)
            with np.errstate(all="ignore"):
                return function(*arguments)

        call.native = native  # type: ignore[attr-defined]
        return cast(Function, call)

    return decorate


def helper(*, reorder: bool = False, inline: bool = True) -> Callable[[Function], Function]:
    """A function that compiled ones may call."""

    def decorate(function: Function) -> Function:
        helpers.append((function, reorder, inline))
        return function

    return decorate


def fma(a: float, b: float, c: float) -> float:
    """a·b + c with one rounding. Compiled, it is one instruction."""
    if not math.isfinite(a * b + c):
        return a * b + c
    (p, q), (r, s), (t, u) = a.as_integer_ratio(), b.as_integer_ratio(), c.as_integer_ratio()
    return (p * r * u + t * q * s) / (q * s * u)


def prefetch(address: int) -> None:
    """Compiled, this asks the processor to start loading the memory at an address."""


@contextmanager
def interpreting(cells: int) -> Iterator[None]:
    """Run loops over at most so many cells as plain Python, where that gives the same digits.

    For a process that fits one small table, it is quicker than loading Numba.
    """
    token = _most_interpreted.set(cells)
    try:
        yield
    finally:
        _most_interpreted.reset(token)


@contextmanager
def on_compile(announce: Callable[[], object]) -> Iterator[None]:
    """Call `announce` once if anything has to be compiled and cannot be loaded from the cache."""
    token = announcers.set([announce])
    try:
        yield
    finally:
        announcers.reset(token)
