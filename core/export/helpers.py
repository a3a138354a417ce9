"""What the script of a linear fit may need beyond scikit-learn. It copies those that it uses."""

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

from ..prepare.imputation import impute, learn_moments, learning_rows


def amounts(x: pd.DataFrame, gap_marks: list[object], limits: tuple[float, float]) -> np.ndarray:
    """A column with NaN for the values that mark a gap, clipped to its limits."""
    return np.asarray(np.clip(x.mask(x.isin(gap_marks)).to_numpy(float), *limits))


def indicators(
    x: pd.DataFrame, levels: list[str], gap_marks: list[str], gap_level: str | None, common: list[str]
) -> np.ndarray:
    """A 0/1 column for each level. If some labels are listed as common, the others are pooled."""

    def level_of(value: object) -> str | None:
        label = str(int(value) if isinstance(value, float) and value.is_integer() else value)
        if pd.isna(value) or label in gap_marks:
            return gap_level
        return "(other)" if common and label not in common else label

    found = np.array([level_of(value) for value in x.iloc[:, 0]], object)
    return np.asarray(found[:, None] == np.array(levels, object), float)


def terms(
    x: np.ndarray, columns: list[int], powers: list[int], low: list[float], high: list[float]
) -> np.ndarray:
    """The model's columns: each is a power of one of these, within its limits."""
    return np.asarray(np.clip(np.asarray(x, float)[:, columns], low, high) ** np.array(powers))


def rescale(x: np.ndarray, centre: list[float], spread: list[float]) -> np.ndarray:
    return np.asarray((x - np.array(centre)) / np.array(spread))


def spare(z: np.ndarray, penalised: list[int]) -> np.ndarray:
    """Magnify the other columns, so that their weights are too small to feel the penalty."""
    return np.where(np.isin(np.arange(z.shape[1]), penalised), z, 1e4 * z)


class FillGaps(TransformerMixin, BaseEstimator):
    """Fill each gap by regression on the rest of its row."""

    def fit(self, x: np.ndarray, y: object = None) -> "FillGaps":
        self.moments_ = learn_moments(np.asarray(x, float)[learning_rows(*x.shape)])
        return self

    def transform(self, x: np.ndarray) -> np.ndarray:
        return impute(np.asarray(x, float), *self.moments_)
