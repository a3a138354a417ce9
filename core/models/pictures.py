"""Two pictures of why distances need scaling: neighbours' regions, and principal components."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..libraries import sklearn
from ..scaling.scalers import SCALERS
from .blueprint import chain
from .catalog import MODELS
from .sample import Sample
from .sight import scaled_amounts

_GRID = 70


@dataclass(frozen=True, eq=False)
class Regions:
    pair: list[int]  # the two features
    xs: Array
    ys: Array
    predicted: Array  # shape (len(ys), len(xs))


@dataclass(frozen=True, eq=False)
class Projection:
    points: Array  # shape (rows, 2)
    loadings: Array  # shape (2, features)
    explained: Array  # each component's share of the variance

    @property
    def importance(self) -> Array:
        """Each feature's part in the variance that the two components explain."""
        return np.square(self.loadings).T @ self.explained


def _telling_pair(sample: Sample) -> list[int]:
    """The widest feature, and the one that says most about the target among the rest."""
    std = sample.x.std(axis=0)
    wide = int(std.argmax())
    y = np.eye(len(sample.classes))[sample.y] if sample.classes else sample.y[:, None]
    z = (sample.x - sample.x.mean(axis=0)) / np.where(std, std, 1)
    known = z[:, [wide]]
    y = y - y.mean(axis=0)
    relevance = np.square(z.T @ (y - known @ (known.T @ y) / len(y))).sum(axis=1)
    relevance[wide] = -1
    return [wide, int(relevance.argmax())]


def regions(sample: Sample, scaler: str) -> Regions:
    """What nearest neighbours predict from two features, over a grid in their original units."""
    pair = _telling_pair(sample)
    x, steps = sample.x[:, pair], SCALERS[scaler].pipeline_steps()
    model = chain([*steps, MODELS["knn"].build(sample.task, 2, sample.seed)]).fit(x, sample.y)
    margin = np.ptp(x, axis=0) * 0.04
    xs, ys = np.linspace(x.min(axis=0) - margin, x.max(axis=0) + margin, _GRID).T
    grid = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    return Regions(pair, xs, ys, model.predict(grid).reshape(_GRID, _GRID))


def projection(sample: Sample, scaler: str) -> Projection:
    z = np.hstack((scaled_amounts(sample, scaler), sample.x[:, sample.amounts :]))
    pca = sklearn().decomposition.PCA(2, svd_solver="full").fit(z)
    return Projection(pca.transform(z), pca.components_, pca.explained_variance_ratio_)
