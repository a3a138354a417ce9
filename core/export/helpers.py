"""What a script may need beyond scikit-learn. Each is copied into it, so it may use only these imports."""

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin


def expand(x: np.ndarray, powers: list[int], limits: tuple[float, float]) -> np.ndarray:
    """Clip a column to its limits, then take its powers."""
    return np.asarray(np.clip(np.asarray(x, dtype=float), *limits) ** np.array(powers))


def rescale(x: np.ndarray, centre: list[float], spread: list[float]) -> np.ndarray:
    return np.asarray((x - np.array(centre)) / np.array(spread))


class Whiten(TransformerMixin, BaseEstimator):
    """Remove the correlation between standardised columns, moving each as little as possible."""

    def fit(self, z: np.ndarray, y: object = None) -> "Whiten":
        _, sizes, axes = np.linalg.svd(z / np.sqrt(len(z)), full_matrices=False)
        self.matrix_: np.ndarray = axes.T / sizes @ axes
        return self

    def transform(self, z: np.ndarray) -> np.ndarray:
        return np.asarray(z @ self.matrix_)
