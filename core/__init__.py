"""ScaleLab's Python interface.

Names load on first use, so that a command pays only for the libraries that it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .errors import InputError

if TYPE_CHECKING:
    from .data.datasets import load_dataset
    from .models.comparison import Comparison, compare
    from .result import Result
    from .study import fit
    from .tables.reader import read_table
    from .tables.table import Table

__all__ = [
    "Comparison", "InputError", "Result", "Table", "compare", "fit", "load_dataset", "read_table",
]  # fmt: skip

_HOMES = {
    "Comparison": ".models.comparison",
    "Result": ".result",
    "Table": ".tables.table",
    "compare": ".models.comparison",
    "fit": ".study",
    "load_dataset": ".data.datasets",
    "read_table": ".tables.reader",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
