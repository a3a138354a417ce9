"""A command's flags, from the vocabulary of options."""

import argparse
from pathlib import Path
from typing import Any

from core.answers.settings import COMPARE_OPTIONS, FIT_OPTIONS, GENERATOR_OPTIONS, OPTIONS, READER_OPTIONS
from core.datasets.catalog import DATASETS
from core.errors import InputError
from core.options import parsers
from core.options.parsers import to_text
from core.options.schema import Option
from core.text.command import flag

_MODEL_OPTIONS = {"fit": FIT_OPTIONS, "compare": COMPARE_OPTIONS, "export": [*FIT_OPTIONS, "model", "sample"]}


def parse(command: str, arguments: list[str]) -> argparse.Namespace:
    if command not in _MODEL_OPTIONS:
        raise InputError(f"There is no command {command!r}. Use {', '.join(_MODEL_OPTIONS)} or --help.")
    parser = argparse.ArgumentParser(f"scalelab {command}", f"scalelab {command} DATA [options]")
    parser.add_argument("source", metavar="DATA", help=f"a file, or one of {', '.join(DATASETS)}")
    if command == "export":
        parser.add_argument("--out", required=True, metavar="DIR", type=Path, help="folder to write")
        parser.add_argument("--force", action="store_true", help="replace files that differ")
    else:
        parser.add_argument("--json", action="store_true", help="print JSON")
    sections = {
        "the model": _MODEL_OPTIONS[command],
        "reading a file": READER_OPTIONS,
        "generated data": GENERATOR_OPTIONS,
    }
    for title, names in sections.items():
        section = parser.add_argument_group(title)
        for name in names:
            section.add_argument(flag(name), help=_help(OPTIONS[name]), **_shape(OPTIONS[name]))
    return parser.parse_args(arguments)


def _help(option: Option) -> str:
    choices = f": {', '.join(option.choices)}" if option.choices else ""
    default = "" if option.default in (None, ()) else f" (default: {to_text(option.default)})"
    return f"{option.meaning}{choices}{default}"


def _shape(option: Option) -> dict[str, Any]:
    if option.parser is parsers.flag:
        return {"action": argparse.BooleanOptionalAction}
    if option.default == ():
        return {"action": "extend", "nargs": "+", "metavar": "A,B"}
    return {"metavar": "X"}
