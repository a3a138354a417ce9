"""What each command does. Those that answer a question return the text to print."""

import json
import sys
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cli import summaries
from cli.inputs import open_input
from core.answers.fits import Fit
from core.answers.settings import Settings
from core.answers.study import Study
from core.api.fitting import fit_frame
from core.api.result import result_of
from core.api.table import Table
from core.api.warmup import COMPILING
from core.compiled import interpreting, on_compile
from core.errors import InputError

if TYPE_CHECKING:
    from core.export.files import File
    from core.models.findings import Finding
    from core.models.sample import Sample

_FEW_CELLS = 24_000  # fitting these in plain Python is quicker than loading Numba


def _announce() -> None:
    print(COMPILING, file=sys.stderr, flush=True)


def _fit(table: Table, settings: Settings) -> tuple[Study, Fit]:
    small = table.frame.size * settings.design.degree <= _FEW_CELLS
    with on_compile(_announce), interpreting(2 * _FEW_CELLS if small else 0):
        return fit_frame(table.frame, settings)


def _as_json(found: dict[str, Any], table: Table) -> str:
    return json.dumps(found | {"notes": [*table.notes, *found["notes"]]}, indent=2, allow_nan=False)


def fit(arguments: Namespace) -> str:
    table, settings = open_input(arguments)
    study, found = _fit(table, settings)
    if arguments.json:
        return _as_json(result_of(found).to_dict(), table)
    return summaries.fit(study, found, table.notes)


def _compare(table: Table, settings: Settings) -> tuple[Sample, dict[str, Finding]]:
    from core.api.comparing import compare_frame
    from core.models.workers import shared_workers

    return compare_frame(table.frame, settings, run=shared_workers().run)


def compare(arguments: Namespace) -> str:
    from core.api.verdicts import comparison_of

    table, settings = open_input(arguments)
    sample, findings = _compare(table, settings)
    if arguments.json:
        return _as_json(comparison_of(sample, findings).to_dict(), table)
    return summaries.compare(sample, findings, table.notes)


def _files(arguments: Namespace) -> dict[str, File]:
    from core.answers.models import choose
    from core.export.files import fit_files, model_files
    from core.export.report import Origin

    table, settings = open_input(arguments)
    origin, name = Origin(settings, arguments.source, table.notes), settings.picks.model
    if name is None:
        return fit_files(*_fit(table, settings), origin)
    if settings.picks.solver:
        raise InputError("Give a --model or a --solver, not both: a solver is for the equation.")
    sample, findings = _compare(table, settings.change(models=name))
    return model_files(choose(name, sample, findings[name], settings.picks), origin)


def export(arguments: Namespace) -> str:
    from core.export.folder import write_folder

    files = _files(arguments)
    write_folder(arguments.out, files, Path(arguments.source), arguments.force)
    return "\n".join(str(arguments.out / name) for name in files)


COMMANDS = {"fit": fit, "compare": compare, "export": export}
