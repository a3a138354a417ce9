"""ScaleLab's Python interface.

Names load on first use, so that a program pays only for the libraries that it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .errors import InputError

if TYPE_CHECKING:
    from .api.comparing import compare, diagnose
    from .api.datasets import load_dataset
    from .api.fitting import fit
    from .api.reading import read_table
    from .api.result import Result
    from .api.table import Table
    from .api.verdicts import Comparison, Diagnosis

__all__ = [
    "Comparison",
    "Diagnosis",
    "InputError",
    "Result",
    "Table",
    "compare",
    "diagnose",
    "fit",
    "load_dataset",
    "read_table",
]

_HOMES = {
    "Comparison": "verdicts",
    "Diagnosis": "verdicts",
    "Result": "result",
    "Table": "table",
    "compare": "comparing",
    "diagnose": "comparing",
    "fit": "fitting",
    "load_dataset": "datasets",
    "read_table": "reading",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".api.{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
