"""What the script of a linear fit may need beyond scikit-learn. It copies those that it uses."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.pipeline import Pipeline

from ..prepare.cells import GAP, as_labels, find_levels
from ..prepare.imputation import impute, learn_moments, learning_rows


class Indicators(TransformerMixin, BaseEstimator):
    """A 0/1 column for each level but the first. A gap is its column's gap level, or else NaN."""

    def __init__(
        self,
        levels: dict[str, list[str]],
        gap_marks: dict[str, list[float | str]] | None = None,
        gap_levels: dict[str, str] | None = None,
    ) -> None:
        self.levels, self.gap_marks, self.gap_levels = levels, gap_marks, gap_levels

    def fit(self, frame: pd.DataFrame, y: object = None) -> Self:
        self.n_features_in_ = frame.shape[1]
        return self

    def transform(self, frame: pd.DataFrame) -> np.ndarray:
        frame = frame.rename(columns=str)
        return np.hstack([self._encode(name, frame[name], levels) for name, levels in self.levels.items()])

    def _encode(self, name: str, column: pd.Series, levels: list[str]) -> np.ndarray:
        codes, found = as_labels(column, (self.gap_marks or {}).get(name, []))
        wanted, rows = np.array(levels[1:] or levels, object), []
        for label, level in zip(found, find_levels(found, levels)):
            if label == GAP:
                level = (self.gap_levels or {}).get(name)
            elif level is None:
                raise ValueError(f"{name!r} holds {label!r}, which the fit has not seen.")
            rows.append(np.full(len(wanted), np.nan) if level is None else wanted == level)
        return np.asarray(np.array(rows, float)[codes])


class GapPipeline(Pipeline):
    """It predicts NaN for a row with a gap, because the fit does not fill gaps."""

    def _apply(self, method: str, frame: pd.DataFrame) -> Any:
        x = self[0].transform(frame)
        found = getattr(Pipeline(self.steps[1:]), method)(np.nan_to_num(x))
        gaps = np.isnan(x).any(axis=1)
        return np.where(gaps, np.nan, found.T).T if gaps.any() else found

    def predict(self, frame: pd.DataFrame) -> Any:
        return self._apply("predict", frame)

    def predict_proba(self, frame: pd.DataFrame) -> Any:
        return self._apply("predict_proba", frame)


def clip(x: np.ndarray, fences: dict[int, tuple[float, float]]) -> np.ndarray:
    """Keep the columns at these places within their fences."""
    x = np.array(x, float)
    for place, (low, high) in fences.items():
        x[:, place] = np.clip(x[:, place], low, high)
    return x


def terms(x: np.ndarray, columns: list[int], powers: list[int]) -> np.ndarray:
    """The model's columns: each is a power of one of these."""
    x = np.asarray(x, float)
    return np.column_stack([x[:, column] ** power for column, power in zip(columns, powers)])


def rescale(x: np.ndarray, centre: list[float], spread: list[float]) -> np.ndarray:
    return np.asarray((np.asarray(x, float) - centre) / spread)


class Spare(TransformerMixin, BaseEstimator):
    """Magnify the other columns, so that their weights are too small to feel the penalty.

    They are made orthogonal first: two that nearly repeat each other would need huge weights.
    """

    def __init__(self, penalised: list[int]) -> None:
        self.penalised = penalised

    def fit(self, z: np.ndarray, y: object = None) -> Self:
        others = np.delete(np.arange(z.shape[1]), self.penalised)
        triangle = np.linalg.qr(z[:, others], mode="r") / np.sqrt(len(z))
        self.matrix_ = np.eye(z.shape[1])
        self.matrix_[np.ix_(others, others)] = 1e4 * np.linalg.inv(triangle)
        return self

    def transform(self, z: np.ndarray) -> np.ndarray:
        return np.asarray(z @ self.matrix_)


class FillGaps(TransformerMixin, BaseEstimator):
    """Fill each gap by regression on the rest of its row."""

    def fit(self, x: np.ndarray, y: object = None) -> Self:
        self.moments_ = learn_moments(np.asarray(x, float)[learning_rows(*x.shape)])
        return self

    def transform(self, x: np.ndarray) -> np.ndarray:
        return impute(np.asarray(x, float), *self.moments_)
