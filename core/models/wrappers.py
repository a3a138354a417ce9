"""Estimators that wrap others, for what a plain `Pipeline` cannot do. Exported scripts copy them."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin, clone, is_regressor
from sklearn.pipeline import Pipeline

from ..portable import portable
from ..prepare.transformers import Clip


@portable
class SkippingPipeline(Pipeline):
    """It learns nothing from a row whose target is a gap, or that has an outlier in `fenced`."""

    def __init__(
        self,
        steps: list[tuple[str, Any]],
        target_marks: list[float | str] | None = None,
        fenced: Any = None,
        memory: Any = None,
        verbose: bool = False,
    ) -> None:
        super().__init__(steps, memory=memory, verbose=verbose)
        self.target_marks, self.fenced = target_marks, fenced

    def _known(self, frame: pd.DataFrame, y: Any) -> tuple[pd.DataFrame, np.ndarray]:
        y, marks = pd.Series(y), self.target_marks or []
        known = ~(y.isna() | y.isin([np.inf, -np.inf, *marks, *map(str, marks)])).to_numpy()
        return frame[known], y[known].infer_objects().to_numpy(float if is_regressor(self) else None)

    def ordinary(self, frame: pd.DataFrame) -> np.ndarray:
        """The rows with no outlier."""
        if self.fenced is None:
            return np.ones(len(frame), bool)
        x = self.fenced.transform(frame)
        return np.asarray(~(np.abs(Clip().fit_transform(x) - x) > 0).any(axis=1))

    def fit(self, frame: pd.DataFrame, y: Any, **options: Any) -> Any:
        frame, y = self._known(frame, y)
        rows = self.ordinary(frame)
        return super().fit(frame[rows], y[rows], **options)

    def score(self, frame: pd.DataFrame, y: Any, **options: Any) -> float:
        return float(super().score(*self._known(frame, y), **options))


@portable
class NumberedClasses(ClassifierMixin, BaseEstimator):
    """Any classes, for a classifier that takes only 0, 1, 2 and so on."""

    def __init__(self, classifier: Any) -> None:
        self.classifier = classifier

    def fit(self, x: np.ndarray, y: np.ndarray) -> Self:
        self.classes_, numbers = np.unique(y, return_inverse=True)
        self.classifier_ = clone(self.classifier).fit(x, numbers)
        return self

    def predict(self, x: np.ndarray) -> np.ndarray:
        return np.asarray(self.classes_[self.classifier_.predict(x)])

    def predict_proba(self, x: np.ndarray) -> np.ndarray:
        return np.asarray(self.classifier_.predict_proba(x))


@portable
class InPlace(TransformerMixin, BaseEstimator):
    """Scale the columns at these places. The others, and a frame's names and order, stay as they are."""

    def __init__(self, scaler: Any, places: list[int]) -> None:
        self.scaler, self.places = scaler, places

    def _places(self, x: Any) -> list[int]:
        """A frame's columns may come in another order than they were fitted in."""
        if self.names_ is None or not isinstance(x, pd.DataFrame):
            return self.places
        return [x.columns.get_loc(name) for name in self.names_]

    def _numbers(self, x: Any) -> np.ndarray:
        return np.asarray(pd.DataFrame(x).iloc[:, self._places(x)].to_numpy(float, na_value=np.nan))

    def fit(self, x: Any, y: object = None) -> Self:
        is_named = isinstance(x, pd.DataFrame) and x.columns.is_unique
        self.names_: list[Any] | None = x.columns[self.places].tolist() if is_named else None
        self.scaler_ = clone(self.scaler).fit(self._numbers(x))
        return self

    def transform(self, x: Any) -> Any:
        scaled = self.scaler_.transform(self._numbers(x))
        if isinstance(x, pd.DataFrame):
            x = x.copy()
            x.isetitem(self._places(x), scaled)
        else:
            x = np.array(x, np.result_type(np.asarray(x), float))
            x[:, self.places] = scaled
        return x
