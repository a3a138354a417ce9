"""ScaleLab's Python interface.

Names load on first use, so that a program pays only for the libraries that it needs.
"""

from .errors import InputError
lazy from .api.comparing import compare, diagnose
lazy from .api.datasets import load_dataset
lazy from .api.fitting import fit
lazy from .api.reading import read_table
lazy from .api.result import Result
lazy from .api.table import Table
lazy from .api.verdicts import Comparison, Diagnosis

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
