"""The `scalelab` entry point."""

import sys
from pathlib import Path


def main() -> int:
    # The app imports `core` and `ui` by those names. One process must not also load them as
    # `scalelab.core`, so the command takes the same road.
    sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
    from ui.cli import run

    return run(sys.argv[1:])
