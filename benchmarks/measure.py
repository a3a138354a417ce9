"""Tables to time things on, the timing itself, and its report in Markdown."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from core.wording import number
from tests.driver import ROOT

Work = Callable[[], object]


def table(rows: int, features: int, seed: int = 0) -> pd.DataFrame:
    """Columns of sizes from 0.01 to 10,000, some far from zero, and a noisy linear target."""
    random = np.random.default_rng(seed)
    columns, y = {}, random.normal(size=rows)
    for j in range(features):
        z = random.normal(size=rows)
        y += random.uniform(-3, 3) * z
        columns[f"x{j + 1}"] = (z + random.choice([0, 3, 50])) * 10 ** random.uniform(-2, 4)
    return pd.DataFrame(columns | {"y": y}, copy=False)


def seconds(work: Work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def race(*works: Work, budget: float = 2.0, fewest: int = 3) -> list[float]:
    """Median seconds of each, taken in turns after one warm-up, so that all meet the same machine."""
    rounds = max(fewest, min(300, int(budget / sum(map(seconds, works)))))
    return [statistics.median(times) for times in zip(*([*map(seconds, works)] for _ in range(rounds)))]


def extra_megabytes(setup: str, work: str) -> float:
    """How far `work` raises a new process's memory above what `setup` left. Needs Linux."""
    program = f"""{setup}
import re
def status(key):
    return int(re.search(key + r":\\s+(\\d+)", open("/proc/self/status").read())[1]) / 1024
open("/proc/self/clear_refs", "w").write("5")
before = status("VmRSS")
{work}
print(status("VmHWM") - before)"""
    return float(subprocess.check_output([sys.executable, "-c", program], cwd=ROOT))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(title: str, columns: Sequence[str] = ("Work", "ScaleLab", "Peer", "Times as fast")) -> None:
    print(f"\n{title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def duration(elapsed: float) -> str:
    return f"{number(elapsed, 3)} s" if elapsed >= 1 else f"{number(1000 * elapsed, 3)} ms"


def versus(work: str, ours: float, peer: float) -> None:
    row(work, duration(ours), duration(peer), number(peer / ours, 2))


def dirty_table(rows: int, features: int) -> pd.DataFrame:
    """The same, with a gap in 3% of the cells and a column of eight labels."""
    frame, random = table(rows, features), np.random.default_rng(2)
    labels = pd.array(random.choice(list("abcdefgh"), rows), "str")
    return frame.mask(random.random(frame.shape) < 0.03).assign(kind=labels, y=frame["y"])


def class_table(rows: int, features: int) -> pd.DataFrame:
    """The same, with a target of 0 and 1 that the features predict in about four rows of five."""
    frame = table(rows, features)
    score = 2 * (frame["y"] - frame["y"].mean()) / frame["y"].std()
    return frame.assign(y=(np.random.default_rng(1).logistic(size=rows) < score).astype(int))
