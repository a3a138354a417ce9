"""Compiling with Numba: once, to a disk cache, with the GIL released."""

import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from numba.core import event
from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.serialize import dumps
from numba.extending import intrinsic, overload, register_jitable

_provided: set[Callable[..., float]] = set()


class _Announcer(event.Listener):  # type: ignore[misc]
    def __init__(self, announce: Callable[[], object]) -> None:
        self.announce = announce

    def on_start(self, _event: object) -> None:
        self.announce()

    def on_end(self, _event: object) -> None:
        pass


class _Checked(CompileResultCacheImpl):  # type: ignore[misc]
    """Damaged machine code would crash the process. zlib's checksum finds it before it is loaded."""

    def reduce(self, compiled: Any) -> bytes:
        return zlib.compress(dumps(super().reduce(compiled)), 0)

    def rebuild(self, context: Any, stored: bytes) -> Any:
        return super().rebuild(context, pickle.loads(zlib.decompress(stored)))


class _Cache(FunctionCache):  # type: ignore[misc]
    """A cache only saves time, so a damaged file or a full disk must cost no more than that."""

    _impl_class = _Checked

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # a damaged pickle can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):  # it reads the index first, which may be damaged and read-only
            super().save_overload(signature, compiled)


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
        native._cache = _Cache(function)
    return native
