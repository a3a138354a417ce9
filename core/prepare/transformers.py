"""scikit-learn steps that read a user's frame. Exported scripts copy them, and what they use."""

from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin

from ..portable import portable
from .cells import as_days, as_labels, as_numbers, find_levels
from .outliers import fences


@portable
class Amounts(TransformerMixin, BaseEstimator):
    """These columns as numbers, with NaN for each gap. A date becomes the days since its origin."""

    def __init__(
        self,
        columns: list[str],
        gap_marks: dict[str, list[float | str]] | None = None,
        origins: dict[str, str] | None = None,
        day_first: bool | None = None,
    ) -> None:
        self.columns, self.gap_marks, self.origins, self.day_first = columns, gap_marks, origins, day_first

    def fit(self, frame: pd.DataFrame, y: object = None) -> Self:
        self.n_features_in_ = frame.shape[1]
        return self

    def transform(self, frame: pd.DataFrame) -> np.ndarray:
        frame, marks = pd.DataFrame(frame).rename(columns=str)[self.columns], self.gap_marks or {}
        for name, dtype in frame.dtypes.items():
            if name in marks or dtype.kind not in "fiub":
                frame[name] = self._read(name, frame[name].infer_objects(), marks.get(name, []))
        x = frame.to_numpy(float, na_value=np.nan)
        return np.where(np.isfinite(x), x, np.nan)

    def _read(self, name: str, column: pd.Series, marks: list[float | str]) -> np.ndarray:
        if self.origins and name in self.origins and column.dtype.kind not in "fiu":
            return as_days(column, marks, self.origins[name], self.day_first)
        return as_numbers(column, marks)

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        return np.array(self.columns, object)


@portable
class Labels(TransformerMixin, BaseEstimator):
    """These columns as text, spelt as they were when it was fitted. A gap is a label of its own."""

    def __init__(self, columns: list[str], gap_marks: dict[str, list[float | str]] | None = None) -> None:
        self.columns, self.gap_marks = columns, gap_marks

    def _read(self, frame: pd.DataFrame) -> list[tuple[np.ndarray, list[str]]]:
        frame, marks = pd.DataFrame(frame).rename(columns=str), self.gap_marks or {}
        found = (as_labels(frame[name], marks.get(name, [])) for name in self.columns)
        return [(codes, [text.strip() for text in texts]) for codes, texts in found]

    def fit(self, frame: pd.DataFrame, y: object = None) -> Self:
        self.n_features_in_ = frame.shape[1]
        self.levels_ = [sorted(set(texts)) for _, texts in self._read(frame)]
        return self

    def transform(self, frame: pd.DataFrame) -> np.ndarray:
        columns = []
        for (codes, texts), levels in zip(self._read(frame), self.levels_):
            labels = [level or text for level, text in zip(find_levels(texts, levels), texts)]
            columns.append(np.array(labels, object)[codes])
        return np.column_stack(columns)

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        return np.array(self.columns, object)


@portable
class Clip(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Bring each outlier back to its fence."""

    def fit(self, x: np.ndarray, y: object = None) -> Self:
        self.n_features_in_ = x.shape[1]
        self.fences_ = np.array([fences(column[~np.isnan(column)]) for column in x.T]).T
        return self

    def transform(self, x: np.ndarray) -> np.ndarray:
        return np.asarray(np.clip(x, *self.fences_))


@portable
class Powers(TransformerMixin, BaseEstimator):
    """The columns, then their squares, and so on up to this degree."""

    def __init__(self, degree: int) -> None:
        self.degree = degree

    def fit(self, x: np.ndarray, y: object = None) -> Self:
        self.n_features_in_ = x.shape[1]
        return self

    def transform(self, x: np.ndarray) -> np.ndarray:
        return np.hstack([x**power for power in range(1, self.degree + 1)])

    def get_feature_names_out(self, input_features: list[str]) -> np.ndarray:
        higher = [f"{name}^{power}" for power in range(2, self.degree + 1) for name in input_features]
        return np.array([*input_features, *higher], object)
