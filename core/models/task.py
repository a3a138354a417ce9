"""What kind of target a model is given, and so how it is scored."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray


class Metric(StrEnum):
    """By scikit-learn's names."""

    R2 = "r2"
    ACCURACY = "accuracy"
    BALANCED_ACCURACY = "balanced_accuracy"
    ADJUSTED_RAND = "adjusted_rand_score"


@dataclass(frozen=True)
class Task:
    classes: int | None
    imbalanced: bool = False  # one class is so common that plain accuracy could hardly move
    odd_target: bool = False  # so tiny, or so far from zero, that a tree's sums of squares would lose it

    @property
    def scores(self) -> int:
        """How many a model must learn: one for each class, unless there are only two."""
        return self.classes if self.classes and self.classes > 2 else 1

    def metric(self, clusters: bool = False) -> Metric:
        if clusters:
            return Metric.ADJUSTED_RAND
        if self.imbalanced:
            return Metric.BALANCED_ACCURACY
        return Metric.ACCURACY if self.classes else Metric.R2


def task_of(y: NDArray[Any], has_classes: bool) -> Task:
    if has_classes:
        counts = np.unique(y, return_counts=True)[1]
        return Task(len(counts), imbalanced=bool(counts.max() > 0.85 * len(y)))
    return Task(None, odd_target=bool(y.std() < max(1e-6, 1e-5 * abs(y.mean()))))


def chance(metric: Metric, y: NDArray[Any]) -> float:
    """The score of the best guess that looks at no feature."""
    if metric in (Metric.R2, Metric.ADJUSTED_RAND):
        return 0.0
    counts = np.unique(y, return_counts=True)[1]
    return 1 / len(counts) if metric == Metric.BALANCED_ACCURACY else float(counts.max() / len(y))
