"""scikit-learn's transformers that change a column's shape."""

import warnings
from typing import Any

import numpy as np

from ..arrays import Array, Mask
from ..libraries import IMPORTING, on_demand, sklearn


def own() -> Any:
    """Those that scikit-learn lacks."""
    return on_demand(".transformers", __package__)


def power(x: Array) -> Any:
    # Overflow on a hard column shows in the result, which `flattened` checks.
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        return sklearn().preprocessing.PowerTransformer().fit(x)


def quantile(x: Array) -> Any:
    return sklearn().preprocessing.QuantileTransformer(n_quantiles=min(1000, len(x)), random_state=0).fit(x)


def normalizer() -> Any:
    return sklearn().preprocessing.Normalizer()


def flattened(transformer: Any, x: Array) -> Mask:
    """The columns whose spread the power transform loses, wholly or in most of its digits."""
    with IMPORTING:
        from scipy.stats import yeojohnson
    lost = []
    with np.errstate(all="ignore"):
        for column, exponent in zip(x.T, transformer.lambdas_):
            transformed = yeojohnson(column, exponent)
            lost.append(not 1e-7 * np.abs(transformed).max() < transformed.std() < np.inf)
    return np.array(lost)
