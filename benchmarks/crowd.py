"""A bounded load test on loopback: thirty visitors, each with their own upload, moving sliders."""

import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import psutil

from benchmarks.measure import duration, heading, row, seconds, table
from tests.driver import SCALELAB, serve
from tests.wire import Caller

VISITORS, ROWS, MOVES, THINKING = 30, 20_000, 12, 2.0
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


def crowd(url: str, process: psutil.Process) -> None:
    def megabytes() -> float:
        return process.memory_info().rss / 2**20

    idle = peak = megabytes()
    with ThreadPoolExecutor(VISITORS) as pool:
        callers = list(pool.map(partial(arrive, url), range(VISITORS)))
        visits = [pool.submit(visit, caller, number) for number, caller in enumerate(callers)]
        while not all(future.done() for future in visits):
            peak = max(peak, megabytes())
            time.sleep(0.05)
    delays = np.concatenate([future.result() for future in visits])
    for caller in callers:
        caller.leave()
    time.sleep(15)
    row("Median delay", duration(np.median(delays)))
    row("95th-percentile delay", duration(np.percentile(delays, 95)))
    row("Memory before, at the peak, and after", f"{idle:.0f}, {peak:.0f} and {megabytes():.0f} MB")


def beside_heavy(url: str, name: str, page: str, query: str) -> None:
    light, heavy, delays = Caller(url, "descent").run(), Caller(url, page, query), []
    (work := threading.Thread(target=heavy.run)).start()
    while work.is_alive():
        delays.append(seconds(partial(light.slide, 40 + len(delays) % 8)))
    assert not heavy.all("alert") and not heavy.all("exception"), heavy.text()
    row(f"Longest delay during {duration(sum(delays))} of another's {name}", duration(max(delays)))


def run() -> None:
    heading(f"{VISITORS} visitors, each with {ROWS:,} × 9 of their own", ("Measure", "Result"))
    with serve([*SCALELAB, "--server.disconnectedSessionTTL=2"]) as server:
        arrive(server.url, 0).leave()
        crowd(server.url, psutil.Process(server.pid))
        for name, request in HEAVY.items():
            beside_heavy(server.url, name, *request)
