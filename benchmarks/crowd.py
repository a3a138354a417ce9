"""Bounded load tests on loopback: thirty visitors with their own uploads, and a class that opens one link."""

import os
import re
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

import numpy as np
import psutil

from benchmarks.measure import class_table, duration, heading, row, seconds, table
from core.answers.settings import Settings
from tests.driver import SCALELAB, STREAMLIT, serve
from tests.wire import Caller
from ui.state.link import Link
from ui.state.session import Session
from ui.state.uploads import Upload

VISITORS, ROWS, MOVES, THINKING = 30, 20_000, 12, 2.0
STUDENTS, ON_MODELS, ARRIVING, STUDENT_MOVES, STUDENT_THINKING = 100, 5, 30.0, 6, 10.0
SOON_FORGETTING = "--server.disconnectedSessionTTL=2"
# Each is close to the dashboard's budget, in a different part of the code.
HEAVY = {
    "SGD": ("descent", "rows=100000&batch_size=1&epochs=500"),
    "reshaping": ("scalers", "rows=1000000&scaler=power,quantile,normalizer"),
    "model comparison": ("models", "data=breast_cancer"),
}


def visit(caller: Caller, number: int) -> list[float]:
    """The delay of each move. Moves come at random, on average once in `THINKING` seconds."""
    random, delays = np.random.default_rng(number), []
    for place in random.choice(range(40, 48), MOVES):
        time.sleep(random.uniform(0, 2 * THINKING))
        delays.append(seconds(partial(caller.slide, place)))
        assert not caller.all("exception") and not caller.all("alert"), caller.text()
        assert set(re.findall(r"visitor_\d+", str(caller.elements))) == {f"visitor_{number}"}
    return delays


def arrive(url: str, number: int) -> Caller:
    frame = table(ROWS, 8, number).rename(columns={"y": f"visitor_{number}"})
    return Caller(url, "descent").run().upload("table.csv", frame.to_csv(index=False).encode())


def megabytes(process: psutil.Process) -> float:
    return process.memory_info().rss / 2**20


def peak_during(visits: Sequence[Future], process: psutil.Process) -> float:
    peak = megabytes(process)
    while not all(future.done() for future in visits):
        peak = max(peak, megabytes(process))
        time.sleep(0.05)
    return peak


def leave(callers: Sequence[Caller], process: psutil.Process, idle: float, peak: float) -> None:
    for caller in callers:
        caller.leave()
    time.sleep(15)
    row("Memory before, at the peak, and after", f"{idle:.0f}, {peak:.0f} and {megabytes(process):.0f} MB")


def crowd(url: str, process: psutil.Process) -> None:
    idle = megabytes(process)
    with ThreadPoolExecutor(VISITORS) as pool:
        callers = list(pool.map(partial(arrive, url), range(VISITORS)))
        visits = [pool.submit(visit, caller, number) for number, caller in enumerate(callers)]
        peak = peak_during(visits, process)
    delays = np.concatenate([future.result() for future in visits])
    row("Median delay", duration(np.median(delays)))
    row("95th-percentile delay", duration(np.percentile(delays, 95)))
    leave(callers, process, idle, peak)


def class_link() -> str:
    teacher = Session(Link(Settings()))
    content = class_table(200, 4).to_csv(index=False, float_format="%.4g").encode()
    teacher.receive(Upload("class.csv", content))
    teacher.read_arrival()
    teacher.share_table(True)
    return teacher.link.query


def attend(url: str, query: str, number: int, arriving: float = ARRIVING) -> tuple[Caller, list[float]]:
    """The time to open the link, and then the delay of each move. The first few students open Models."""
    random, on_models = np.random.default_rng(number), number < ON_MODELS
    time.sleep(random.uniform(0, arriving))
    caller = Caller(url, "models" if on_models else "descent", query)
    places = () if on_models or not arriving else random.choice(range(40, 48), STUDENT_MOVES)
    delays = []
    for step in (caller.run, *(partial(caller.slide, place) for place in places)):
        time.sleep(random.uniform(0, 2 * STUDENT_THINKING) if delays else 0)
        delays.append(seconds(step))
        assert not caller.all("exception") and not caller.all("alert"), caller.text()
        assert "in 200 rows" in caller.text()
    return caller, delays


def lecture(url: str, process: psutil.Process) -> None:
    query = class_link()
    for number in (0, ON_MODELS):  # the teacher has tried both pages
        attend(url, query, number, arriving=0)[0].leave()
    idle, busy = megabytes(process), sum(process.cpu_times()[:2])
    with ThreadPoolExecutor(STUDENTS) as pool:
        visits = [pool.submit(attend, url, query, number) for number in range(STUDENTS)]
        peak = peak_during(visits, process)
    callers, delays = zip(*(future.result() for future in visits))
    measures = {
        "Opening the link": [each[0] for each in delays[ON_MODELS:]],
        "A move": [delay for each in delays[ON_MODELS:] for delay in each[1:]],
        "All of Models' verdicts": [each[0] for each in delays[:ON_MODELS]],
    }
    for name, times in measures.items():
        row(
            f"{name}: median and 95th percentile", " and ".join(map(duration, np.percentile(times, [50, 95])))
        )
    row("The server's processor time", duration(sum(process.cpu_times()[:2]) - busy))
    row("Memory of its workers", f"{sum(map(megabytes, process.children())):.0f} MB")
    leave(callers, process, idle, peak)


def beside_heavy(url: str, name: str, page: str, query: str) -> None:
    light, heavy, delays = Caller(url, "descent").run(), Caller(url, page, query), []
    (work := threading.Thread(target=heavy.run)).start()
    while work.is_alive():
        delays.append(seconds(partial(light.slide, 40 + len(delays) % 8)))
    assert not heavy.all("alert") and not heavy.all("exception"), heavy.text()
    row(f"Longest delay during {duration(sum(delays))} of another's {name}", duration(max(delays)))


def own_uploads() -> None:
    heading(f"{VISITORS} visitors, each with {ROWS:,} × 9 of their own", ("Measure", "Result"))
    with serve([*SCALELAB, SOON_FORGETTING]) as server:
        arrive(server.url, 0).leave()
        crowd(server.url, psutil.Process(server.pid))
        for name, request in HEAVY.items():
            beside_heavy(server.url, name, *request)


def one_link(memory: int) -> None:
    heading(f"{STUDENTS} visitors open one link, on a host of {memory:,} MB", ("Measure", "Result"))
    env = os.environ | {"SCALELAB_MEMORY_MB": str(memory)}
    with serve([*STREAMLIT, "app.py", SOON_FORGETTING], env=env) as server:
        lecture(server.url, psutil.Process(server.pid))


def run() -> None:
    own_uploads()
    for memory in (690, 2700):
        one_link(memory)
