"""Compiling with Numba: once, to a disk cache, with the GIL released."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from numba.core import event
from numba.extending import intrinsic, overload, register_jitable

_provided: set[Callable[..., float]] = set()


class _Announcer(event.Listener):  # type: ignore[misc]
    def __init__(self, announce: Callable[[], object]) -> None:
        self.announce = announce

    def on_start(self, _event: object) -> None:
        self.announce()

    def on_end(self, _event: object) -> None:
        pass


def _emit_fma(_typing: Any, a: Any, b: Any, c: Any) -> Any:
    return a(a, b, c), lambda _context, builder, _signature, operands: builder.fma(*operands)


def provide(fma: Callable[..., float], announce: Callable[[], object]) -> None:
    """Have `fma` compile to the processor's instruction, and `announce` called at each compilation."""
    if fma not in _provided:
        _provided.add(fma)
        instruction = intrinsic(_emit_fma)
        overload(fma, inline="always", strict=False)(lambda a, b, c: lambda a, b, c: instruction(a, b, c))
        event.register("numba:compile", _Announcer(announce))


def _flags(reorder: bool) -> dict[str, Any]:
    return {"error_model": "numpy", "fastmath": {"reassoc", "contract"} if reorder else False}


def register(helper: Callable[..., Any], reorder: bool, inline: bool) -> None:
    register_jitable(forceinline=inline, **_flags(reorder))(helper)


def jit(function: Callable[..., Any], reorder: bool, variant: str) -> Any:
    # These files load as `core` in the app and as `scalelab.core` in a user's program. Numba names
    # its cache after the function, so each needs a name of its own.
    function.__qualname__ = f"{function.__module__}.{function.__name__}{variant}"
    native = numba.njit(nogil=True, **_flags(reorder))(function)
    with suppress(RuntimeError):  # nowhere to write a cache
        native.enable_caching()
    return native
