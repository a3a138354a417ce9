"""The command line. Each command imports only what it uses."""

import argparse
import gc
import io
import os
import sys
from pathlib import Path

from core.errors import InputError

USAGE = """\
ScaleLab shows what feature scaling does to a model, on your own data.

usage:
  scalelab [--server.port 8501 ...]         serve the dashboard; Streamlit's flags pass through
  scalelab fit DATA [options] [--json]      one fit, as a summary or as JSON
  scalelab compare DATA [options] [--json]  which models need scaling
  scalelab export DATA [options] --out DIR  model.py, data.csv, scaled.csv and report.html

DATA is a file, or a built-in dataset such as scale_gap or wine.
Add --help to a command for its options."""
COMMANDS = ("fit", "compare", "export")


def run(arguments: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    command = arguments[0] if arguments else "--"
    if command in ("-h", "--help", "help"):
        print(USAGE)
        return 0
    if command == "--version":
        from importlib.metadata import version

        print(version("scalelab"))
        return 0
    if command.startswith("-"):
        return _serve(arguments)
    try:
        if command not in COMMANDS:
            raise InputError(f"There is no command {command!r}. Use {', '.join(COMMANDS)} or --help.")
        options = vars(_parser(command).parse_args(arguments[1:]))
        from ui import commands

        print(getattr(commands, command)(options), flush=True)
    except InputError as error:
        print(f"scalelab: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # such as `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0


def _parser(command: str) -> argparse.ArgumentParser:
    from core.data.datasets import DATASETS
    from core.options.parsers import to_text
    from core.settings import COMPARE, FIELDS, FIT, names_in

    parser = argparse.ArgumentParser(f"scalelab {command}", f"scalelab {command} DATA [options]")
    parser.add_argument("data", metavar="DATA", help=f"a file, or one of {', '.join(DATASETS)}")
    if command == "export":
        parser.add_argument("--out", required=True, metavar="DIR", type=Path, help="folder to write")
        parser.add_argument("--force", action="store_true", help="replace files that differ")
    else:
        parser.add_argument("--json", action="store_true", help="print JSON")
    sections = {
        "the model": COMPARE if command == "compare" else FIT,
        "reading a file": ("reader",),
        "generated data": ("generator",),
    }
    for title, groups in sections.items():
        section = parser.add_argument_group(title)
        for name in names_in(*groups):
            spec, option = FIELDS[name], f"--{name.replace('_', '-')}"
            kind, meaning = spec.metadata["parse"], spec.metadata["help"]
            if choices := getattr(getattr(kind, "item", kind), "options", None):
                meaning += f": {', '.join(choices)}"
            if spec.default not in (None, ()):
                meaning += f" (default: {to_text(spec.default)})"
            if isinstance(spec.default, bool):
                section.add_argument(option, action=argparse.BooleanOptionalAction, help=meaning)
            elif spec.default == ():
                section.add_argument(option, action="extend", nargs="+", metavar="A,B", help=meaning)
            else:
                section.add_argument(option, metavar="X", help=meaning)
    return parser


def _serve(flags: list[str]) -> int:
    from streamlit.web import cli

    from ui.warmup import announce_on_terminal, warm_up

    warm_up(announce_on_terminal)
    gc.set_threshold(2000)  # unlike a command, a server does make garbage
    app = Path(__file__).resolve().parent.parent / "app.py"
    cli.main(["run", str(app), *flags], prog_name="scalelab")
    return 0
