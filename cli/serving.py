"""Serving the dashboard from the command line."""

import os
import sys
from pathlib import Path

from streamlit.web import cli

from core.api.warmup import COMPILING, warm_up


def serve(flags: list[str]) -> None:
    os.environ.setdefault("SCALELAB_MEMORY_MB", "inf")  # one's own machine is no small host
    warm_up(lambda: print(COMPILING, file=sys.stderr, flush=True))
    app = Path(__file__).resolve().parent.parent / "app.py"
    cli.main(["run", str(app), *flags], prog_name="scalelab")
