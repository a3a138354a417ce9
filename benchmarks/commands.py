"""The command line, from start to exit, beside the script that a user would write instead."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.measure import Work, duration, heading, race, row, table, versus
from tests.driver import ROOT, SCALELAB

SCRIPT = """
import sys
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import StandardScaler
frame = pd.read_csv(sys.argv[1])
print(LinearRegression().fit(StandardScaler().fit_transform(frame.iloc[:, :-1]), frame.y).coef_)
"""


def command(*words: object) -> Work:
    return partial(subprocess.run, list(map(str, words)), cwd=ROOT, check=True, capture_output=True)


def run() -> None:
    heading("Command line")
    row("`scalelab --help`", duration(*race(command(*SCALELAB, "--help"))), "", "")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for rows in (200, 1_000_000):
            table(rows, 9).to_csv(path, index=False, float_format="%.8g")
            ours, peer = command(*SCALELAB, "fit", path), command(sys.executable, "-c", SCRIPT, path)
            versus(f"`scalelab fit`, {rows:,} × 10", *race(ours, peer, fewest=5))
            export = command(*SCALELAB, "export", path, "--out", Path(folder, "out"), "--force")
            row(f"`scalelab export`, {rows:,} × 10", duration(*race(export, fewest=1)), "", "")
    row("`scalelab compare wine`", duration(*race(command(*SCALELAB, "compare", "wine"), fewest=1)), "", "")
