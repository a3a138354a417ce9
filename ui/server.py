"""Every reach into Streamlit's or Starlette's internals, for which their versions are held tightly."""

import asyncio
import ctypes
import gc
import os
import platform
import signal
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import pyarrow
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit import cli_util, config, net_util, runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.web.server import server_util
from threadpoolctl import threadpool_limits

from core import limits

_SWEEP_SECONDS = 5
_LARGE_UPLOAD = 1 << 20
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    """Set the server up, before its first visitor."""
    _look_up_no_address()
    limits.fit_to_memory()
    _bound_uploads()
    gc.set_threshold(2000)
    if limits.MEMORY.is_bounded:
        _share_memory()
        _share_cores()
    sweeping = asyncio.create_task(_sweep_sessions(runtime.get_instance()))
    if not config.get_option("server.headless"):  # Streamlit does this for a plain script only
        address = server_util.get_display_address(config.get_option("server.address") or "localhost")
        asyncio.get_running_loop().run_in_executor(None, cli_util.open_browser, server_util.get_url(address))
    yield
    sweeping.cancel()
    _exit_normally()


def _exit_normally() -> None:
    """Uvicorn would raise the signal that stopped it once more, and leave the worker processes behind."""
    handler: Any = signal.getsignal(signal.SIGTERM)
    with suppress(AttributeError):  # under another server
        handler.__self__._captured_signals.clear()


def _look_up_no_address() -> None:
    """Streamlit would ask an outside host for its own address, when a page of another origin calls."""
    lookups: Any = net_util
    lookups.get_external_ip = lookups.get_internal_ip = lambda: None


def _bound_uploads() -> None:
    if not config.is_manually_set("server.maxUploadSize"):
        config.set_option("server.maxUploadSize", limits.MEGABYTES.most)
    # Starlette would pass an upload of over 1 MB through a temporary file.
    MultiPartParser.spool_max_size = 2 * config.get_option("server.maxUploadSize") << 20


def _share_memory() -> None:
    """By default, each visitor's thread keeps what it has freed, where no other can use it."""
    pyarrow.set_memory_pool(pyarrow.system_memory_pool())
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 2)
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, 1 << 20)


def _share_cores() -> None:
    """Visitors fill the cores. BLAS's own threads would spin between calls, and double a page's cost."""
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")  # for libraries that load later
    threadpool_limits(1)


def _queue_large_uploads(app: ASGIApp) -> ASGIApp:
    """A file is in memory twice before a page can refuse it, so only two large ones come in at a time."""
    turns = asyncio.Semaphore(2)

    async def queued(scope: Scope, receive: Receive, send: Send) -> None:
        if limits.MEMORY.is_bounded and scope.get("method") == "PUT" and _is_large(Headers(scope=scope)):
            async with turns:
                await app(scope, receive, send)
        else:
            await app(scope, receive, send)

    return queued


def _is_large(headers: Headers) -> bool:
    length = headers.get("content-length", "")
    return not length.isdecimal() or int(length) > _LARGE_UPLOAD


MIDDLEWARE = [Middleware(_queue_large_uploads)]


def came_by_history() -> bool:
    """Whether this run of the page is due to the browser's Back or Forward."""
    context = get_script_run_ctx()
    return context is not None and context.is_history_navigation


def discard_upload(file_id: str) -> None:
    """Streamlit keeps a file until its own × is clicked, even once its uploader is gone."""
    if context := get_script_run_ctx():
        files: Any = context.uploaded_file_mgr
        files.remove_file(context.session_id, file_id)


async def _sweep_sessions(server: Any) -> None:
    """Streamlit drops an expired session, and its upload, only when another visitor leaves.

    On a quiet server that may be never.
    """
    while True:
        await asyncio.sleep(_SWEEP_SECONDS)
        if server._session_mgr._session_storage._cache.expire():
            await asyncio.sleep(1)
            _give_memory_back()


def _give_memory_back() -> None:
    gc.collect()
    pyarrow.default_memory_pool().release_unused()
    if _GLIBC:
        _GLIBC.malloc_trim(0)
