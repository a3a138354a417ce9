"""`read_table` beside `pandas.read_csv`, on clean files."""

import io
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.measure import extra_megabytes, heading, race, row, table, versus
from core import read_table


def run() -> None:
    heading("Python: `read_table`")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "clean.csv")
        for rows in (1_000, 100_000, 1_000_000):
            table(rows, 9).to_csv(path, index=False, float_format="%.8g")
            versus(
                f"{rows:,} × 10, from a path", *race(partial(read_table, path), partial(pd.read_csv, path))
            )
        content = path.read_bytes()
        versus("… from memory", *race(lambda: read_table(content), lambda: pd.read_csv(io.BytesIO(content))))
        setup = "import pandas as pd; from core import read_table; read_table(b'a,b\\n1,2\\n')"
        ours, peer = (extra_megabytes(setup, f"{f}({str(path)!r})") for f in ("read_table", "pd.read_csv"))
        row("… peak memory", f"{ours:.0f} MB", f"{peer:.0f} MB", f"uses {ours / peer:.2f} times as much")
