"""Compiling with Numba: once, to a disk cache, with the GIL released."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, event, types
from numba.extending import intrinsic, overload, register_jitable

from . import compiled


def _options(reorder: bool) -> dict[str, Any]:
    return {"error_model": "numpy", "fastmath": {"reassoc", "contract"} if reorder else False}


def jit(function: Callable[..., Any], reorder: bool) -> Any:
    with numba.core.compiler_lock.global_compiler_lock:
        while compiled.helpers:
            helper, reorders, inline = compiled.helpers.pop()
            register_jitable(forceinline=inline, **_options(reorders))(helper)
    # These files load as `core` in the app and as `scalelab.core` in a user's program. Numba names
    # its cache after the function, so each needs a name of its own.
    function.__qualname__ = f"{function.__module__}.{function.__name__}"
    native = numba.njit(nogil=True, **_options(reorder))(function)
    with suppress(RuntimeError):  # nowhere to write a cache
        native.enable_caching()
    return native


def _emit_fma(_typing: Any, a: Any, b: Any, c: Any) -> Any:
    return a(a, b, c), lambda _context, builder, _signature, args: builder.fma(*args)


def _emit_prefetch(_typing: Any, address: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> None:
        word = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, keep_close, is_data = word(0), word(3), word(1)
        pointer = builder.inttoptr(args[0], cgutils.voidptr_t)
        builder.call(hint, [pointer, for_reading, keep_close, is_data])

    return types.void(address), emit


class _Announcer(event.Listener):  # type: ignore[misc]
    def on_start(self, _event: object) -> None:
        while pending := compiled.announcers.get([]):
            pending.pop()()

    def on_end(self, _event: object) -> None:
        pass


_fma, _prefetch = intrinsic(_emit_fma), intrinsic(_emit_prefetch)
overload(compiled.fma, inline="always", strict=False)(lambda a, b, c: lambda a, b, c: _fma(a, b, c))
overload(compiled.prefetch, inline="always", strict=False)(lambda address: lambda address: _prefetch(address))
event.register("numba:compile", _Announcer())
