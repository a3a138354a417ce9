"""The same folds for every model. Each step of the pipeline is learnt inside a fold, and only once."""

import warnings

import numpy as np
from cachetools import LRUCache

from ..libraries import sklearn
from .blueprint import Steps
from .sample import Sample
from .scoring import Fold, on_one_core

_KEPT_BYTES = 32 << 20


def _size(fold: Fold) -> int:
    return 8 * int(fold.x_train.size + fold.x_test.size)


class Folds:
    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self._kept = LRUCache[tuple[int, str], Fold](_KEPT_BYTES, _size)

    def scaled(self, number: int, scaler: str) -> Fold:
        """What a pipeline's last step is given."""
        if (fold := self._kept.get((number, scaler))) is None:
            fold = self._scaled(number, scaler)
            if _size(fold) <= _KEPT_BYTES:
                self._kept[number, scaler] = fold
        return fold

    def _scaled(self, number: int, scaler: str) -> Fold:
        blueprint = self.sample.blueprint
        if scaler != "none":
            return through(blueprint.scaling(scaler), self.scaled(number, "none"))
        training, test = map(self.sample.rows.take, self.sample.splits[number])
        if blueprint.skipping:
            training = training.take(blueprint.pipeline(scaler, None).ordinary(training.table))
        return through(blueprint.reading, Fold(training.table, training.y, test.table, test.y))


def through(steps: Steps, fold: Fold) -> Fold:
    """As a pipeline would pass it through them."""
    x_train, x_test = fold.x_train, fold.x_test
    with warnings.catch_warnings(action="ignore"), on_one_core():  # the scores will tell
        for _, step in steps:
            step = sklearn().base.clone(step)
            try:
                x_train, x_test = step.fit_transform(x_train), step.transform(x_test)
            except ValueError, RuntimeError:  # a scaler that breaks down leaves nothing to fit
                x_train, x_test = np.empty((0, 0)), np.empty((0, 0))
    return fold._replace(x_train=x_train, x_test=x_test)
