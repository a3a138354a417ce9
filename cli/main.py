"""From the words of a command line to a command. Each command imports only what it uses."""

import io
import os
import sys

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


def run(arguments: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        _dispatch(arguments)
    except InputError as error:
        print(f"scalelab: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # such as `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0


def _dispatch(arguments: list[str]) -> None:
    first = arguments[0] if arguments else "--"
    if first in ("-h", "--help", "help"):
        print(USAGE)
    elif first == "--version":
        from importlib.metadata import version

        print(version("scalelab"))
    elif first.startswith("-"):
        from cli.commands import serve

        serve(arguments)
    else:
        from cli.arguments import parse

        parsed = parse(first, arguments[1:])
        from cli.commands import COMMANDS

        print(COMMANDS[first](parsed), flush=True)
