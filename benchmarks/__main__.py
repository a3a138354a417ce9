"""python -m benchmarks [PART ...] [--nist FOLDER] [--practice FOLDER]"""

import argparse
import os
import platform
from importlib import import_module
from pathlib import Path

PARTS = ("fitting", "classes", "reading", "comparing", "outcomes", "commands", "browsing", "crowd")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--nist", type=Path, metavar="FOLDER", help="NIST's problems, with certified.json")
    parser.add_argument("--practice", type=Path, metavar="FOLDER", help="real tables, with manifest.json")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    if arguments.nist:
        import_module("benchmarks.accuracy").run(arguments.nist)
    if arguments.practice:
        import_module("benchmarks.pipelines").run(arguments.practice)
    for part in arguments.parts or (() if arguments.nist or arguments.practice else PARTS):
        import_module(f"benchmarks.{part}").run()


if __name__ == "__main__":
    main()
