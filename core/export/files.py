"""The exported files. Each is made only when it is asked for, and a large one in blocks."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import pandas as pd

from .. import limits
from ..answers.fits import Fit
from ..answers.models import Chosen
from ..answers.study import Study
from . import compared, report, sheets
from .loop import write_loop
from .report import Origin
from .script import write_script


class File(NamedTuple):
    about: str
    blocks: Callable[[], Iterable[bytes]]
    megabytes: Callable[[], float] = float  # about, if it can be far larger than its table

    def make(self) -> bytes:
        """All of it, for the dashboard, which must hold it in memory."""
        size = self.megabytes()
        remedy = "Choose fewer features, or use scalelab export, which has no such limit."
        limits.MEGABYTES.check(size, f"This file, at about {size:,.0f} MB,", remedy)
        return b"".join(self.blocks())


_SCRIPT = "A scikit-learn script. Keep data.csv beside it."


def _scaled(study: Study, fit: Fit) -> File:
    return File(
        "The model's columns, scaled.",
        lambda: sheets.csv_blocks(sheets.scaled_blocks(study, fit)),
        lambda: sheets.scaled_megabytes(study, fit),
    )


def step_files(study: Study, fit: Fit, steps: pd.DataFrame) -> dict[str, File]:
    """Of a descent, on the rows that it ran on."""
    return {
        "steps.csv": File("Every epoch.", lambda: sheets.csv_blocks([steps])),
        "loop.py": File("The loop. Keep scaled.csv beside it.", lambda: [write_loop(study, fit).encode()]),
        "scaled.csv": _scaled(study.behind(fit), fit),
    }


def fit_files(study: Study, fit: Fit, origin: Origin) -> dict[str, File]:
    return {
        "model.py": File(_SCRIPT, lambda: [write_script(study, fit).encode()]),
        "data.csv": File("The cleaned table.", lambda: sheets.csv_blocks([sheets.cleaned(study, fit)])),
        "scaled.csv": _scaled(study, fit),
        "report.html": File(
            "Verdicts, equation and charts. Works offline.",
            lambda: [report.of_fit(study, fit, origin).encode()],
        ),
    }


def model_files(chosen: Chosen, origin: Origin) -> dict[str, File]:
    return {
        "model.py": File(_SCRIPT, lambda: [compared.script(chosen).encode()]),
        "data.csv": File("The table, with its gaps.", lambda: sheets.csv_blocks([compared.table(chosen)])),
        "report.html": File(
            "The verdict and its scores. Works offline.", lambda: [report.of_model(chosen, origin).encode()]
        ),
    }
