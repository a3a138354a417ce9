"""Compiling with Numba: once, to a disk cache, with the GIL released."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils, event, types
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(*, reorder: bool = False, inline: bool = False) -> Callable[[Function], Function]:
    """Compile on first use. `reorder` lets sums be vectorised, which error-free sums forbid."""

    def decorate(function: Function) -> Function:
        # These files load as `core` in the app and as `scalelab.core` in a user's program.
        # Numba names its cache after the function, so each needs a name of its own.
        function.__qualname__ = f"{function.__module__}.{function.__qualname__}"
        jit = numba.njit(
            cache=True,
            nogil=True,
            error_model="numpy",
            fastmath={"reassoc", "contract"} if reorder else False,
            forceinline=inline,
        )
        return cast(Function, jit(function))

    return decorate


def _fma(_typing: Any, a: Any, b: Any, c: Any) -> Any:
    """a·b + c with one rounding."""
    return a(a, b, c), lambda _context, builder, _signature, args: builder.fma(*args)


def _prefetch(_typing: Any, address: Any) -> Any:
    """Ask the processor to start loading the memory at an address."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> None:
        word = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, keep_close, is_data = word(0), word(3), word(1)
        pointer = builder.inttoptr(args[0], cgutils.voidptr_t)
        builder.call(hint, [pointer, for_reading, keep_close, is_data])

    return types.void(address), emit


fma: Callable[[float, float, float], float] = intrinsic(_fma)
prefetch: Callable[[int], None] = intrinsic(_prefetch)


@contextmanager
def on_compile(announce: Callable[[], object]) -> Iterator[None]:
    """Call `announce` once if anything has to be compiled and cannot be loaded from the cache."""
    pending = [announce]

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _event: object) -> None:
            while pending:
                pending.pop()()

        def on_end(self, _event: object) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield
