"""One visitor's comparison never holds up another's."""

import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from functools import partial
from itertools import count

import psutil
import pytest

from core import InputError
from core.models.workers import Workers
from tests.driver import ROOT


def results(steps):
    return (result for result in steps if result is not None)


def test_a_free_worker_goes_to_whoever_has_had_least_time():
    order, workers = [], Workers(1)

    def job(name, seconds):
        time.sleep(seconds)
        order.append(name)
        return name

    with closing(workers.run(partial(job, "heavy", 0.2) for _ in count())) as heavy:
        next(results(heavy))
        assert list(results(workers.run([partial(job, "light", 0)] * 20))) == ["light"] * 20
    assert order.count("heavy") <= 3


def test_a_worker_that_is_a_thread_gives_way_to_pages_but_not_for_ever():
    workers = Workers(1)
    with workers.giving_way(), workers.giving_way():  # the caller's own page, and another
        first, second = results(workers.run([time.monotonic] * 2))
    assert second - first > 0.5


def test_the_jobs_of_a_caller_who_left_are_dropped():
    done, workers = [], Workers(1)
    with closing(
        workers.run(partial(lambda k: done.append(time.sleep(0.05)) or k, k) for k in count())
    ) as steps:
        next(results(steps))
    time.sleep(0.3)
    assert len(done) <= 2


@pytest.mark.skipif(os.name == "nt", reason="It sends POSIX signals.")
@pytest.mark.slow
def test_a_dead_worker_costs_a_retry_or_a_clear_message(tmp_path):
    def dies(times):
        with (tmp_path / "deaths").open("a") as log:
            if log.tell() < times:
                print(end="x", file=log, flush=True)
                os.kill(os.getpid(), signal.SIGKILL)
        return "done"

    workers = Workers(2)
    assert list(results(workers.run([partial(dies, 1)]))) == ["done"]
    with pytest.raises(InputError, match="died twice"):
        list(workers.run([partial(dies, 9)]))


@pytest.mark.skipif(os.name == "nt", reason="It sends POSIX signals.")
@pytest.mark.slow
def test_sigterm_leaves_no_worker_behind():
    program = """
import os, time
from core.models.workers import Workers
for pid in Workers(2).run([os.getpid, lambda: time.sleep(300)]):
    if pid: print(pid, flush=True)"""
    with subprocess.Popen([sys.executable, "-c", program], cwd=ROOT, stdout=subprocess.PIPE) as parent:
        worker = int(parent.stdout.readline())
        children = psutil.Process(parent.pid).children(recursive=True)
        parent.terminate()
    assert worker in [child.pid for child in children]
    _, alive = psutil.wait_procs(children, timeout=20)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
