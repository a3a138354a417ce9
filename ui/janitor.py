"""Giving memory back once visitors have left.

Streamlit drops an expired session, and its upload, only when another visitor leaves. On a quiet
server that may be never. It has no public way to do so sooner, hence its narrow range of versions.
"""

import ctypes
import gc
import platform
from functools import cache
from typing import Any

import pyarrow
from streamlit import runtime

_PAUSE = 5  # seconds


@cache
def start() -> None:
    if not runtime.exists():
        return
    server: Any = runtime.get_instance()
    loop = server._get_async_objs().eventloop

    def sweep() -> None:
        if server._session_mgr._session_storage._cache.expire():
            loop.call_later(1, _give_back)
        loop.call_later(_PAUSE, sweep)

    loop.call_soon_threadsafe(sweep)


def _give_back() -> None:
    gc.collect()
    pyarrow.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
