"""The `scalelab` entry point."""

import gc
import sys
from pathlib import Path


def main() -> int:
    # The app imports `core` and `ui` by those names. One process must not also load them as
    # `scalelab.core`, so the command takes the same road.
    sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
    from cli.main import run

    # Importing the libraries makes millions of objects and hardly any garbage.
    gc.set_threshold(100_000)
    try:
        return run(sys.argv[1:])
    finally:
        gc.freeze()  # spares the collector a last look at them all


if __name__ == "__main__":
    sys.exit(main())
