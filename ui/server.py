"""Every reach into Streamlit's or Starlette's internals, for which their versions are held tightly."""

import ctypes
import gc
import platform
from functools import cache
from typing import Any

import pyarrow
from starlette.formparsers import MultiPartParser
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from core import limits

_SWEEP_SECONDS = 5


@cache
def prepare() -> None:
    # Starlette would pass an upload of over 1 MB through a temporary file.
    MultiPartParser.spool_max_size = 2 * limits.MEGABYTES.most << 20
    if runtime.exists():
        _sweep_sessions(runtime.get_instance())


def came_by_history() -> bool:
    """Whether this run of the page is due to the browser's Back or Forward."""
    context = get_script_run_ctx()
    return context is not None and context.is_history_navigation


def discard_upload(file_id: str) -> None:
    """Streamlit keeps a file until its own × is clicked, even once its uploader is gone."""
    if context := get_script_run_ctx():
        files: Any = context.uploaded_file_mgr
        files.remove_file(context.session_id, file_id)


def _sweep_sessions(server: Any) -> None:
    """Streamlit drops an expired session, and its upload, only when another visitor leaves.

    On a quiet server that may be never.
    """
    loop = server._get_async_objs().eventloop

    def sweep() -> None:
        if server._session_mgr._session_storage._cache.expire():
            loop.call_later(1, _give_memory_back)
        loop.call_later(_SWEEP_SECONDS, sweep)

    loop.call_soon_threadsafe(sweep)


def _give_memory_back() -> None:
    gc.collect()
    pyarrow.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
