"""Libraries that take a second to import, and so wait until they are needed."""

import threading
from importlib import import_module
from typing import Any

# Two visitors' threads that enter these libraries' circular imports at once can deadlock.
IMPORTING = threading.RLock()


def sklearn() -> Any:
    """scikit-learn, with every module that ScaleLab uses."""
    with IMPORTING:
        import sklearn.cluster
        import sklearn.compose
        import sklearn.decomposition
        import sklearn.discriminant_analysis
        import sklearn.ensemble
        import sklearn.impute
        import sklearn.linear_model
        import sklearn.metrics
        import sklearn.model_selection
        import sklearn.neighbors
        import sklearn.neural_network
        import sklearn.pipeline
        import sklearn.preprocessing
        import sklearn.svm
        import sklearn.tree
    return sklearn


def on_demand(module: str, package: str | None = None) -> Any:
    """An optional library, or one of our modules that imports scikit-learn."""
    with IMPORTING:
        return import_module(module, package)
