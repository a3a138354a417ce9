"""The exported files. Each is made only when it is asked for."""

from collections.abc import Callable
from typing import NamedTuple

from ..answers.fits import Fit
from ..answers.models import Chosen
from ..answers.study import Study
from . import compared, report, sheets
from .report import Origin
from .script import write_script


class File(NamedTuple):
    about: str
    make: Callable[[], bytes]


_SCRIPT = "A scikit-learn script. Keep data.csv beside it."


def fit_files(study: Study, fit: Fit, origin: Origin) -> dict[str, File]:
    return {
        "model.py": File(_SCRIPT, lambda: write_script(study, fit).encode()),
        "data.csv": File("The cleaned table.", lambda: sheets.to_csv(sheets.cleaned(study, fit))),
        "scaled.csv": File("The model's columns, scaled.", lambda: sheets.to_csv(sheets.scaled(study, fit))),
        "report.html": File(
            "Verdicts, equation and charts. Works offline.",
            lambda: report.of_fit(study, fit, origin).encode(),
        ),
    }


def model_files(chosen: Chosen, origin: Origin) -> dict[str, File]:
    return {
        "model.py": File(_SCRIPT, lambda: compared.script(chosen).encode()),
        "data.csv": File("The table, with its gaps.", lambda: sheets.to_csv(compared.table(chosen))),
        "report.html": File(
            "The verdict and its scores. Works offline.", lambda: report.of_model(chosen, origin).encode()
        ),
    }
