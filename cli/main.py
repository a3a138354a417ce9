"""From the words of a command line to a command. Each command imports only what it uses."""

import io
import os
import sys
from typing import TextIO

from core.errors import InputError

USAGE = """\
ScaleLab shows what feature scaling does to a model, on your own data.

usage:
  scalelab [--server.port 8501 ...]         serve the dashboard; Streamlit's flags pass through
  scalelab fit DATA [options] [--json]      one fit, as a summary or as JSON
  scalelab compare DATA [options] [--json]  which models need scaling
  scalelab export DATA [options] --out DIR  model.py, its data and a report; --model knn for a pipeline

DATA is a file, or a built-in dataset such as scale_gap or wine.
Add --help to a command for its options."""


def run(arguments: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    try:
        try:
            _dispatch(arguments)
        finally:
            print(end="", flush=True)  # here, where a failure can be reported
    except InputError as error:
        _report(str(error))
        return 2
    except OSError as error:
        _silence(sys.stdout)
        if isinstance(error, BrokenPipeError):  # such as `| head`
            return 0
        _report(f"Could not finish: {error.strerror or error}.")
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _report(message: str) -> None:
    try:
        print(f"scalelab: {message}", file=sys.stderr, flush=True)
    except OSError:
        _silence(sys.stderr)


def _silence(stream: TextIO) -> None:
    """Python would try once more to write what is left, as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _dispatch(arguments: list[str]) -> None:
    first = arguments[0] if arguments else "--"
    if first in ("-h", "--help", "help"):
        print(USAGE)
    elif first == "--version":
        from importlib.metadata import version

        print(version("scalelab"))
    elif first.startswith("-"):
        from cli.serving import serve

        serve(arguments)
    else:
        from cli.arguments import parse

        parsed = parse(first, arguments[1:])
        from cli.commands import COMMANDS

        print(COMMANDS[first](parsed))
