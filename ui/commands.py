"""What `scalelab fit`, `compare` and `export` do. Each returns the text to print."""

import json
from pathlib import Path
from typing import Any

from core.compiled import interpreting, on_compile
from core.data.datasets import DATASETS, build
from core.descent.optimizers import OPTIMIZERS
from core.errors import InputError
from core.options.parsers import to_text
from core.result import Result
from core.settings import COMPARE, FIELDS, UPLOAD, Settings, names_in
from core.study import Study, single
from core.tables.roles import inspect
from core.tables.table import Table
from core.wording import join, quote
from ui import summaries
from ui.warmup import announce_on_terminal

Options = dict[str, Any]
_FEW_CELLS = 24_000


def _open(options: Options) -> tuple[Table, Settings]:
    given = {name: value for name, value in options.items() if name in FIELDS and value is not None}
    source = given.pop("data")
    lists = {name: given.pop(name) for name, value in list(given.items()) if isinstance(value, list)}
    settings = Settings().change(data=source if source in DATASETS else UPLOAD, **given)
    named = {name: lists.pop(name) for name in ("features", "categories") if name in lists}
    settings = settings.change(**{name: ",".join(items) for name, items in lists.items()})
    if source in DATASETS:
        table = build(settings)
    elif Path(source).exists():
        from core.tables.reader import read_table

        table = read_table(source, **settings.values("reader"))
    else:
        raise InputError(
            f"There is no file {quote(source)}, and no such dataset. The datasets are {join(DATASETS, 20)}."
        )
    table.notes.extend(_idle(settings, table))
    # An argument is a column's whole name if there is such a column, and otherwise a list of names.
    for name, items in named.items():
        whole = (to_text((item,)) if item in table.frame.columns else item for item in items)
        settings = settings.change(**{name: ",".join(whole)})
    return table, settings


def _idle(settings: Settings, table: Table) -> list[str]:
    """A note for each option that was given and has no effect."""
    dataset, given = DATASETS.get(settings.data), settings.changed()
    descent = ["learning_rate", "epochs", "batch_size", "momentum", "scale_target"]
    needs = {
        "generated data": [] if dataset and dataset.recipe(settings) else names_in("generator"),
        "a file that has one": [name for name in names_in("reader") if name not in table.choices],
        "descent, such as --solver gd": [] if set(settings.solver) & set(OPTIMIZERS) else descent,
    }
    return [
        f"Ignored --{name.replace('_', '-')}, which is for {use}."
        for use, options in needs.items()
        for name in options
        if name in given
    ]


def _fit(options: Options) -> tuple[Table, Settings, Study, Result]:
    table, settings = _open(options)
    small = table.frame.size * settings.degree <= _FEW_CELLS
    with on_compile(announce_on_terminal), interpreting(2 * _FEW_CELLS if small else 0):
        study = Study(inspect(table.frame), settings)
        return table, settings, study, study.fit(*single(settings), settings)


def _as_json(found: dict[str, Any], table: Table) -> str:
    return json.dumps(found | {"notes": [*table.notes, *found["notes"]]}, indent=2, allow_nan=False)


def fit(options: Options) -> str:
    table, _, _, result = _fit(options)
    return _as_json(result.to_dict(), table) if options["json"] else summaries.fit(result, table.notes)


def compare(options: Options) -> str:
    from core.models import comparison
    from ui.cores import on_several_cores

    table, settings = _open(options)
    with on_several_cores():
        found = comparison.compare(table.frame, **settings.values(*COMPARE))
    return _as_json(found.to_dict(), table) if options["json"] else summaries.compare(found, table.notes)


def export(options: Options) -> str:
    from ui.report import export_files

    table, settings, study, result = _fit(options)
    makers = export_files(study, result, settings, options["data"], table.notes)
    files = {options["out"] / name: make() for name, make in makers.items()}
    try:
        for path, content in files.items():
            if path.exists() and Path(options["data"]).exists() and path.samefile(options["data"]):
                raise InputError(f"{quote(path)} is the input itself. Choose another folder.")
            if path.exists() and not options["force"] and path.read_bytes() != content:
                raise InputError(f"{quote(path)} exists. Choose another folder, or add --force.")
        options["out"].mkdir(parents=True, exist_ok=True)
        for path, content in files.items():
            path.write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write to {quote(options['out'])}: {error.strerror}.") from None
    return "\n".join(map(str, files))
