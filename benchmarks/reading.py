"""`read_table` beside pandas, on clean files and on those with gap marks, currencies or identifiers."""

import io
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measure import extra_megabytes, heading, race, row, table, versus
from core import read_table

_EUROPEAN = str.maketrans(",.", ".,")


def run() -> None:
    heading("Python: `read_table`")
    with tempfile.TemporaryDirectory() as folder:
        for measure in (_clean, _gap_marks, _labels, _currencies, _parquet):
            measure(Path(folder, "table"))


def _against_read_csv(work: str, path: Path) -> None:
    versus(work, *race(partial(read_table, path), partial(pd.read_csv, path)))


def _clean(path: Path) -> None:
    for rows in (1_000, 100_000, 1_000_000):
        table(rows, 9).to_csv(path, index=False, float_format="%.8g")
        _against_read_csv(f"{rows:,} × 10, from a path", path)
    content = path.read_bytes()
    versus("… from memory", *race(lambda: read_table(content), lambda: pd.read_csv(io.BytesIO(content))))
    setup = "import pandas as pd; from core import read_table; read_table(b'a,b\\n1,2\\n')"
    ours, peer = (extra_megabytes(setup, f"{f}({str(path)!r})") for f in ("read_table", "pd.read_csv"))
    row("… peak memory", f"{ours:.0f} MB", f"{peer:.0f} MB", f"uses {ours / peer:.2f} times as much")


def _gap_marks(path: Path) -> None:
    long = table(1_000_000, 9)
    long.iloc[700_000] = np.nan
    long.to_csv(path, index=False, float_format="%.8g", na_rep="NA")
    _against_read_csv("1,000,000 × 10, with one row of `NA`", path)
    wide = table(150, 899)
    wide = wide.mask(np.random.default_rng(0).random(wide.shape) < 0.05)
    wide.to_csv(path, index=False, float_format="%.8g", na_rep="NA")
    _against_read_csv("150 × 900, with `NA` in every column", path)


def _labels(path: Path) -> None:
    frame = table(300_000, 7)
    frame["id"] = [f"C{number:07d}" for number in np.random.default_rng(0).permutation(len(frame))]
    frame["city"] = np.resize(["Oslo", "Rome", "New York"], len(frame))
    frame.iloc[200_000] = np.nan
    frame.to_csv(path, index=False, float_format="%.8g", na_rep="NA")
    _against_read_csv("300,000 × 10, with ids, labels and one row of `NA`", path)


def _currencies(path: Path) -> None:
    prices = table(200_000, 4).map(lambda value: f"{value:,.2f} €".translate(_EUROPEAN))
    prices.to_csv(path, index=False, sep=";")
    versus("200,000 × 5, as `1.234,56 €`", *race(partial(read_table, path), partial(_euros_by_hand, path)))


def _euros_by_hand(path: Path) -> pd.DataFrame:
    """What a user of pandas writes, who knows the file's format."""

    def amounts(cells: pd.Series) -> pd.Series:
        return cells.str.removesuffix(" €").str.replace(".", "").str.replace(",", ".").astype(float)

    return pd.read_csv(path, sep=";").apply(amounts)


def _parquet(path: Path) -> None:
    frame = table(1_000_000, 8)
    frame["id"] = [f"C{number:08x}" for number in np.random.default_rng(0).permutation(len(frame))]
    frame.to_parquet(path)
    timings = race(partial(read_table, path), partial(pd.read_parquet, path))
    versus("1,000,000 × 10 of Parquet, with an id column", *timings)
