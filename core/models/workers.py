"""Worker processes that several visitors share. Python's own `compare` uses joblib instead."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from queue import Empty, SimpleQueue
from typing import Any

from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from .. import limits
from ..errors import InputError
from ..libraries import sklearn

Job = Callable[[], Any]

_BEAT = 0.25  # seconds between signs of life
_PATIENCE = 1.0  # seconds for which a job that nobody wants may run on; a new worker costs about as much
_IDLE = 90  # seconds after which a worker gives its memory back
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


@dataclass(eq=False)
class _Caller:
    """One comparison that is under way."""

    jobs: list[Job] = field(default_factory=list)  # ready to start
    results: SimpleQueue[Future[Any]] = field(default_factory=SimpleQueue)
    seconds: float = 0.0  # that its finished jobs took
    running: int = 0
    has_left: bool = False


class Workers:
    """A free worker goes to the caller who has had the least time. One worker alone is a thread."""

    def __init__(self, count: int) -> None:
        self._count, self._callers, self._changed = count, list[_Caller](), threading.Condition()
        self._pages = 0  # being drawn, those that wait for a comparison among them
        for _ in range(count):
            threading.Thread(target=self._serve, daemon=True).start()

    @contextmanager
    def giving_way(self) -> Iterator[None]:
        """Around the drawing of a page, from which a worker that is a thread would take the interpreter."""
        with self._changed:
            self._pages += 1
        try:
            yield
        finally:
            with self._changed:
                self._pages -= 1
                self._changed.notify_all()

    def run(self, jobs: Iterable[Job]) -> Iterator[Any]:
        """The results as they come, and None between slow ones. Closing this drops the other jobs."""
        caller, jobs, owed = _Caller(), iter(jobs), 0
        with self._changed:
            self._callers.append(caller)
        try:
            while True:
                while owed < 2 * self._count and (job := next(jobs, None)):
                    with self._changed:
                        caller.jobs.append(job)
                        self._changed.notify()
                    owed += 1
                if not owed:
                    return
                try:
                    done = caller.results.get(timeout=_BEAT)
                except Empty:
                    yield None
                else:
                    owed -= 1
                    yield done.result()
        finally:
            with self._changed:
                self._callers.remove(caller)
                caller.has_left = True

    def _next(self) -> tuple[_Caller, Job]:
        with self._changed:
            if self._count == 1:
                self._changed.wait_for(lambda: self._pages <= len(self._callers), _PATIENCE)
            ready = self._changed.wait_for(lambda: [caller for caller in self._callers if caller.jobs])
            caller = min(
                ready, key=lambda caller: (caller.running > 0 and caller.seconds == 0, caller.seconds)
            )
            caller.running += 1
            return caller, caller.jobs.pop(0)

    def _serve(self) -> None:
        process = _Process() if self._count > 1 else None
        while True:
            self._take_turn(process)

    def _take_turn(self, process: _Process | None) -> None:
        caller, job = self._next()
        done, began = Future[Any](), time.monotonic()
        try:
            done.set_result(process.call(job, lambda: caller.has_left) if process else job())
        except Exception as error:  # the caller raises it
            done.set_exception(error)
        with self._changed:
            caller.seconds += time.monotonic() - began
            caller.running -= 1
        caller.results.put(done)


@cache
def shared_workers() -> Workers:
    """This process's own."""
    return Workers(limits.workers())


class _Process:
    """A worker that starts when it is needed, and again if it dies."""

    def __init__(self) -> None:
        self._executor: Any = None

    def call(self, job: Job, is_unwanted: Callable[[], bool]) -> Any:
        for _ in range(2):
            try:
                return self._attempt(job, is_unwanted)
            except BrokenProcessPool:
                self._stop()
        raise InputError(
            "A worker process died twice on this comparison, most likely for want of memory. "
            "Use a smaller sample, or fewer features."
        )

    def _attempt(self, job: Job, is_unwanted: Callable[[], bool]) -> Any:
        if self._executor is None:
            start = {"initializer": _start, "initargs": (os.getpid(),), "env": _ONE_THREAD}
            self._executor = ProcessPoolExecutor(1, timeout=_IDLE, **start)
        future = self._executor.submit(job)
        while True:
            try:
                return future.result(_PATIENCE)
            except TimeoutError:
                if is_unwanted():
                    return self._stop()

    def _stop(self) -> None:
        self._executor.shutdown(kill_workers=True)
        self._executor = None


def _start(parent: int) -> None:
    """In a new worker: give way to the pages, and end with the parent, however that ends."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_BEAT)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(5)
    sklearn()
