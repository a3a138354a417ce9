"""Marking loops for Numba. It takes half a second to load, so that waits until a loop needs it."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from typing import Any

import numpy as np

from .libraries import IMPORTING

_new_helpers: list[tuple[Callable[..., Any], bool, bool]] = []  # not yet made known to Numba
_announce: ContextVar[Callable[[], object]] = ContextVar("announce", default=lambda: None)
_most_interpreted = ContextVar("most_interpreted", default=0)


class Compiled[**Arguments, Returned]:
    """A loop that is compiled on first use.

    `reorder` lets sums be vectorised, which error-free sums forbid. `variant` tells closures of one
    function apart in the disk cache.
    """

    def __init__(
        self, function: Callable[Arguments, Returned], reorder: bool = False, variant: str = ""
    ) -> None:
        self.function, self.reorder, self.variant = function, reorder, variant

    @cached_property
    def native(self) -> Any:
        with IMPORTING:
            from . import native

            native.provide(fma, lambda: _announce.get()())
            while _new_helpers:
                native.register(*_new_helpers.pop())
        return native.jit(self.function, self.reorder, self.variant)

    def __call__(self, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> Returned:
        first: Any = arguments[0]
        if self.reorder or first.size > _most_interpreted.get():
            found: Returned = self.native(*arguments, **keywords)
            return found
        with np.errstate(all="ignore"):
            return self.function(*arguments, **keywords)


def helper[Function: Callable[..., Any]](
    *, reorder: bool = False, inline: bool = True
) -> Callable[[Function], Function]:
    """A function that compiled ones may call."""

    def decorate(function: Function) -> Function:
        _new_helpers.append((function, reorder, inline))
        return function

    return decorate


def fma(a: float, b: float, c: float) -> float:
    """a·b + c with one rounding. Compiled, it is one instruction."""
    rounded_twice = a * b + c
    return math.fma(a, b, c) if math.isfinite(rounded_twice) else rounded_twice  # `math` raises on overflow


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
    pending = [announce]

    def once() -> None:
        if pending:
            pending.pop()()

    token = _announce.set(once)
    try:
        yield
    finally:
        _announce.reset(token)
