"""scikit-learn steps that read a user's frame. Exported scripts copy them, and what they use."""

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin

from ..portable import portable
from .outliers import fences


@portable
class Amounts(TransformerMixin, BaseEstimator):
    """These columns as numbers, with NaN for each gap. A date is the days since its origin."""

    def __init__(
        self,
        columns: list[str],
        gap_marks: dict[str, list[float | str]] | None = None,
        origins: dict[str, str] | None = None,
        day_first: bool = False,
    ) -> None:
        self.columns, self.gap_marks, self.origins, self.day_first = columns, gap_marks, origins, day_first

    def fit(self, frame: pd.DataFrame, y: object = None) -> "Amounts":
        self.n_features_in_ = frame.shape[1]
        return self

    def transform(self, frame: pd.DataFrame) -> np.ndarray:
        frame, marks = pd.DataFrame(frame).rename(columns=str)[self.columns], self.gap_marks or {}
        for name, dtype in frame.dtypes.items():
            if name in marks or dtype.kind not in "fiub":
                frame[name] = self._numbers(name, frame[name].mask(frame[name].isin(marks.get(name, []))))
        x = frame.to_numpy(float, na_value=np.nan)
        return np.where(np.isfinite(x), x, np.nan)

    def _numbers(self, name: str, column: pd.Series) -> pd.Series:
        if column.dtype.kind == "m":
            return column.dt.total_seconds()
        if self.origins and name in self.origins:
            dates = pd.to_datetime(column, format="mixed", dayfirst=self.day_first, utc=True)
            return (dates - pd.Timestamp(self.origins[name], tz="UTC")) / pd.Timedelta(days=1)
        if column.dtype.kind in "fiub":
            return column
        text = column.astype("string").str.strip()
        marks = (self.gap_marks or {}).get(name, [])
        numbers = text.mask(text.isin(["", *marks])).astype("Float64")
        return numbers.mask(numbers.isin(marks))

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        return np.array(self.columns, object)


@portable
class Labels(TransformerMixin, BaseEstimator):
    """These columns as text, so that 3, 3.0 and "3" are one label. A gap is a label of its own."""

    def __init__(self, columns: list[str], gap_marks: dict[str, list[float | str]] | None = None) -> None:
        self.columns, self.gap_marks = columns, gap_marks

    def fit(self, frame: pd.DataFrame, y: object = None) -> "Labels":
        self.n_features_in_ = frame.shape[1]
        return self

    def transform(self, frame: pd.DataFrame) -> np.ndarray:
        def text(value: object) -> str:
            return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()

        frame, found = pd.DataFrame(frame).rename(columns=str), []
        for name in self.columns:
            gaps = ["", *map(text, (self.gap_marks or {}).get(name, []))]
            codes, values = pd.factorize(frame[name])  # a gap has the code -1
            labels = ["(gap)" if label in gaps else label for label in map(text, values.tolist())]
            found.append(np.array([*labels, "(gap)"], object)[codes])
        return np.column_stack(found)

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        return np.array(self.columns, object)


@portable
class Clip(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Bring each outlier back to its fence."""

    def fit(self, x: np.ndarray, y: object = None) -> "Clip":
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

    def fit(self, x: np.ndarray, y: object = None) -> "Powers":
        self.n_features_in_ = x.shape[1]
        return self

    def transform(self, x: np.ndarray) -> np.ndarray:
        return np.hstack([x**power for power in range(1, self.degree + 1)])

    def get_feature_names_out(self, input_features: list[str]) -> np.ndarray:
        higher = [f"{name}^{power}" for power in range(2, self.degree + 1) for name in input_features]
        return np.array([*input_features, *higher], object)
