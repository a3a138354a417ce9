"""Limits that a host has lowered, and those that follow from its memory."""

import gc
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from weakref import WeakSet

import pytest

from core import InputError, limits
from tests.conftest import HOUSES, as_file, noisy, session_with, upload_to
from tests.driver import ROOT, serve
from tests.test_pages import visit
from tests.wire import Caller
from ui.state import room
from ui.state.link import PAGES

LIMITS = [limit for limit in vars(limits).values() if isinstance(limit, limits.Limit)]
UNSET = {name: value for name, value in os.environ.items() if not name.startswith("SCALELAB_")}
TOUR = """
from tests.test_pages import LESSONS, session_with, started, tour, upload_to
from tests.conftest import as_file, with_classes
tour(session := session_with(rows=1000))
upload_to(session, *as_file(with_classes(rows=40)))
tour(session)
app = started(session := session_with()).switch_page("pages/lessons.py")
for lesson in LESSONS:
    session.change(lesson=lesson)
    assert not app.run().exception, (lesson, app.exception[0].stack_trace)
"""


@pytest.fixture
def host(monkeypatch):
    """Fit this process's limits to a host of eight cores, for one test."""
    monkeypatch.setattr(limits, "MEMORY", limits.Memory())
    monkeypatch.setattr(room, "_HELD", WeakSet())
    monkeypatch.setattr("joblib.cpu_count", lambda: 8)
    monkeypatch.delenv("SCALELAB_JOBS", raising=False)
    for limit in LIMITS:
        monkeypatch.setattr(limit, "most", limit.most)

    def start(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(f"SCALELAB_{name}", value)
        limits.fit_to_memory()
        return limits.MEGABYTES.most, limits.CELLS.most, limits.workers()

    return start


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({}, (10, 1e6, 1)),
        ({"MEMORY_MB": "plenty"}, (10, 1e6, 1)),
        ({"MEMORY_MB": "100"}, (2, 2e5, 1)),
        ({"MEMORY_MB": "2700"}, (60, 6.04e6, 4)),
        ({"MEMORY_MB": "inf"}, (200, 1e8, 4)),
        ({"MAX_MB": "500", "JOBS": "3", "MAX_CELLS": "7"}, (500, 7, 3)),
    ],
)
def test_the_limits_follow_from_the_memory(host, variables, expected):
    assert host(**variables) == expected


def test_visitors_share_the_memory_and_a_small_table_still_fits(host):
    def arrive(file):
        session = session_with()
        with limits.reserving(session.reservation.grow):
            upload_to(session, *file)
        return session

    host(MEMORY_MB="500")
    large = "large.csv", b"a,b\n" + b"1,2\n3,5\n" * 50_000
    first, second, third = arrive(large), arrive(large), arrive(large)
    assert second.workspace.table and "Other visitors' tables" in str(third.arrival.error)
    assert not third.admits("other.csv", 2 << 20) and "other.csv" in third.notices[0]
    assert arrive(HOUSES).workspace.table
    del third
    first.remove(first.workspace.upload)
    fourth = arrive(large)
    assert fourth.workspace.table
    del fourth
    gc.collect()
    assert arrive(large).workspace.table


def test_a_model_far_larger_than_its_table_is_refused_by_a_server_alone(host):
    limits.check_model(100_000, 200)
    host()
    with pytest.raises(InputError, match="100,000 × 200"):
        limits.check_model(100_000, 200)


def test_too_many_generated_rows_fall_back_to_the_presets(host):
    host()
    app = visit(session := session_with(rows=1_000_000), "data")
    assert "over the limit" in app.warning[0].value and session.settings.generator.rows is None


@pytest.mark.slow
@pytest.mark.parametrize("setting", [*(f"{limit.variable}=1" for limit in LIMITS), "SCALELAB_MAX_EPOCHS=500"])
def test_no_page_crashes_under_a_lowered_limit(setting):
    env = UNSET | dict([setting.split("=")], SCALELAB_JOBS="1")
    ran = subprocess.run([sys.executable, "-c", TOUR], cwd=ROOT, env=env, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr[-3000:]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="It reads the peak from /proc.")
def test_a_crowd_with_large_files_fits_a_small_host(tmp_path):
    def stay(content):
        caller = Caller(server.url, "overview", "v=2&data=upload&models=knn").run().upload("t.csv", content)
        outcome = "refused" if "Other visitors" in caller.text().replace("\\", "") else "served"
        for page in PAGES:
            assert not caller.go(page).all("exception"), server.log.read_text()
        return outcome, caller

    header, _, rows = as_file(noisy(rows=1000, features=9).round(5))[1].partition(b"\n")
    files = [header + b"\n" + rows * thousands for thousands in (99, 99, 99, 50, 50, 20, 20, 5) * 3]
    env = UNSET | {"NUMBA_CACHE_DIR": str(tmp_path)}  # compiling takes memory too
    with serve(env=env) as server, ThreadPoolExecutor(24) as pool:
        outcomes, callers = zip(*pool.map(stay, files))
        status = Path(f"/proc/{server.pid}/status").read_text()
        for caller in callers:
            caller.leave()
    peak = int(status.partition("VmHWM:")[2].split()[0]) / 1024
    print(f"{outcomes.count('served')} of {len(files)} served, at a peak of {peak:.0f} MB")
    assert set(outcomes) == {"served", "refused"} and peak < 690


def test_the_page_refuses_a_model_that_the_host_cannot_hold(host):
    host()
    assert (
        "too large for this server" in visit(session_with(rows=300_000, degree=20), "descent").error[0].value
    )
