"""scikit-learn's transformers that change a column's shape. It is slow to import, so on demand."""

import warnings
from typing import Any

import numpy as np

from ..arrays import Array, Mask
from ..lazy import load


def power(x: Array) -> Any:
    # Overflow on a hard column shows in the result, which `flattened` checks.
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        return load("sklearn.preprocessing.PowerTransformer")().fit(x)


def quantile(x: Array) -> Any:
    return load("sklearn.preprocessing.QuantileTransformer")(
        n_quantiles=min(1000, len(x)), random_state=0
    ).fit(x)


def normalizer() -> Any:
    return load("sklearn.preprocessing.Normalizer")()


def apply(transformer: Any, x: Array) -> Array:
    with np.errstate(all="ignore"):
        bent: Array = transformer.transform(x)
    return bent


def flattened(transformer: Any, x: Array) -> Mask:
    """The columns whose spread the power transform loses, wholly or in most of its digits."""
    lost = []
    with np.errstate(all="ignore"):
        for column, exponent in zip(x.T, transformer.lambdas_):
            bent = load("scipy.stats.yeojohnson")(column, exponent)
            lost.append(not 1e-7 * np.abs(bent).max() < bent.std() < np.inf)
    return np.array(lost)
