"""Importing slow libraries on first use."""

import threading
from importlib import import_module
from typing import Any

# Two visitors' threads that enter scikit-learn's circular imports at once can deadlock.
_LOCK = threading.RLock()


def load(path: str) -> Any:
    """The object at a dotted path, such as `sklearn.svm.SVR`."""
    module, _, name = path.rpartition(".")
    with _LOCK:
        return getattr(import_module(module), name)
