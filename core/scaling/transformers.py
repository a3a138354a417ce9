"""The scalers that scikit-learn lacks, as its steps. Exported scripts copy them."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import validate_data

from ..portable import portable


@portable
class SoftClip(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """z / sqrt(1 + (z/3)^2): it leaves ordinary values nearly alone, and keeps all within 3 of zero."""

    def fit(self, z: np.ndarray, y: object = None) -> Self:
        validate_data(self, z, ensure_all_finite=False)
        return self

    def transform(self, z: np.ndarray) -> np.ndarray:
        z = np.asarray(z, float)
        return np.asarray(z / np.hypot(1, z / 3))


@portable
class LogSkewed(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """asinh(x / the median of the nonzero |x|), in the columns whose skew is beyond 1."""

    def fit(self, x: np.ndarray, y: object = None) -> Self:
        self.units_ = {}
        for j, column in enumerate(validate_data(self, x, dtype=float, ensure_all_finite=False).T):
            column = column[~np.isnan(column)]
            if len(column) and (spread := column.std()) > 0:
                skew = np.mean(((column - column.mean()) / spread) ** 3)
                if abs(skew) > 1:
                    self.units_[j] = np.median(np.abs(column[column != 0]))
        return self

    def transform(self, x: np.ndarray) -> np.ndarray:
        x = np.array(x, float)
        for j, unit in self.units_.items():
            x[:, j] = np.arcsinh(x[:, j] / unit)
        return x


@portable
class Whiten(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Remove the correlation between standardised columns, moving each as little as possible."""

    def fit(self, z: np.ndarray, y: object = None) -> Self:
        z = validate_data(self, z)
        rows = np.vstack((z, np.zeros((z.shape[1], z.shape[1])))) / np.sqrt(len(z))
        _, sizes, axes = np.linalg.svd(rows, full_matrices=False)
        sizes[sizes <= 1e-13 * sizes[0]] = 1.0  # where columns depend on each other, nothing is stretched
        self.matrix_: np.ndarray = axes.T / sizes @ axes
        return self

    def transform(self, z: np.ndarray) -> np.ndarray:
        return np.asarray(np.asarray(z) @ self.matrix_)
