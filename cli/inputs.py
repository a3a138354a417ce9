"""The table and the settings that a command's arguments stand for."""

from argparse import Namespace
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

from core.answers.settings import GENERATOR_OPTIONS, OPTIONS, READER_OPTIONS, UPLOAD, Settings
from core.api.datasets import dataset_table
from core.api.table import Table
from core.datasets.catalog import DATASETS
from core.descent.optimizers import OPTIMIZERS
from core.errors import InputError
from core.options.parsers import to_text
from core.text.command import flag
from core.wording import join, quote

_DESCENT_OPTIONS = ("learning_rate", "epochs", "batch_size", "momentum", "scale_target")
_COLUMN_LISTS = ("features", "categories")


def open_input(arguments: Namespace) -> tuple[Table, Settings]:
    given = {name: value for name, value in vars(arguments).items() if name in OPTIONS and value is not None}
    column_lists = {name: given.pop(name) for name in _COLUMN_LISTS if name in given}
    data = arguments.source if arguments.source in DATASETS else UPLOAD
    settings = Settings().change(data=data, **_joined(given))
    table = _table(arguments.source, settings)
    settings = settings.change(**_joined(column_lists, table.frame.columns))
    return replace(table, notes=[*table.notes, *_ignored(settings, table)]), settings


def _joined(given: dict[str, Any], columns: Collection[str] = ()) -> dict[str, Any]:
    """Each argument of a list is a column's whole name if there is such a column, and otherwise a list."""

    def record(items: list[str]) -> str:
        return ",".join(to_text((item,)) if item in columns else item for item in items)

    return {name: record(value) if isinstance(value, list) else value for name, value in given.items()}


def _table(source: str, settings: Settings) -> Table:
    if source in DATASETS:
        return dataset_table(source, settings.generator)
    if not Path(source).exists():
        raise InputError(
            f"There is no file {quote(source)}, and no such dataset. The datasets are {join(DATASETS, 20)}."
        )
    from core.api.reading import file_table

    return file_table(source, settings.reader)


def _ignored(settings: Settings, table: Table) -> list[str]:
    """A note for each option that was given and has no effect."""
    dataset = DATASETS.get(settings.picks.data)
    uses = {name: "a file that has one" for name in READER_OPTIONS if name not in table.choices}
    if not (dataset and dataset.recipe(settings.generator)):
        uses |= dict.fromkeys(GENERATOR_OPTIONS, "generated data")
    if not OPTIMIZERS.keys() & settings.picks.solver:
        uses |= dict.fromkeys(_DESCENT_OPTIONS, "descent, such as --solver gd")
    return [
        f"Ignored {flag(name)}, which is for {uses[name]}." for name in settings.changed() if name in uses
    ]
