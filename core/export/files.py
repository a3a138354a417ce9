"""The exported files."""

from collections.abc import Callable
from dataclasses import dataclass

from ..answers.fits import Fit
from ..answers.settings import Settings
from ..answers.study import Study
from . import sheets
from .report import write_report
from .script import write_script


@dataclass(frozen=True, eq=False)
class Export:
    study: Study
    fit: Fit
    settings: Settings
    source: str  # the name of the dataset or the file
    reader_notes: list[str]


@dataclass(frozen=True)
class File:
    about: str
    make: Callable[[Export], bytes]


def _report(export: Export) -> bytes:
    return write_report(
        export.study, export.fit, export.settings, export.source, export.reader_notes
    ).encode()


FILES = {
    "model.py": File(
        "A scikit-learn script. Keep data.csv beside it.", lambda e: write_script(e.study, e.fit).encode()
    ),
    "data.csv": File("The cleaned table.", lambda e: sheets.to_csv(sheets.cleaned(e.study, e.fit))),
    "scaled.csv": File(
        "The model's columns, scaled.", lambda e: sheets.to_csv(sheets.scaled(e.study, e.fit))
    ),
    "report.html": File("Verdicts, equation and charts. Works offline.", _report),
}
