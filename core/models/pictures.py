"""Two pictures of why distances need scaling: neighbours' regions, and principal components."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..lazy import load
from ..linear.factor import factorize
from ..linear.scalers import SCALERS
from .catalog import MODELS
from .folds import Sample

_GRID = 70


@dataclass(frozen=True, eq=False)
class Regions:
    xs: Array
    ys: Array
    predicted: Array  # shape (len(ys), len(xs))


@dataclass(frozen=True, eq=False)
class Projection:
    points: Array  # shape (rows, 2)
    loadings: Array  # shape (2, features)
    explained: Array  # each component's share of the variance


def telling_pair(sample: Sample) -> list[int]:
    """The widest feature, and the one that says most about the target among the rest."""
    wide = int(sample.x.std(axis=0).argmax())
    y = np.eye(len(sample.classes))[sample.y] if sample.classes else sample.y[:, None]
    z = (sample.x - sample.x.mean(axis=0)) / sample.x.std(axis=0)
    known = z[:, [wide]]
    y = y - y.mean(axis=0)
    relevance = np.square(z.T @ (y - known @ (known.T @ y) / len(y))).sum(axis=1)
    relevance[wide] = -1
    return [wide, int(relevance.argmax())]


def regions(sample: Sample, pair: list[int], scaler: str) -> Regions:
    """What nearest neighbours predict from two features, over a grid in their original units."""
    x = sample.x[:, pair]
    transform = SCALERS[scaler].fit(factorize(list(x.T)), True).transform
    model = MODELS["knn"].build(len(sample.classes), 2, 0).fit(transform(x), sample.y)
    margin = np.ptp(x, axis=0) * 0.04
    xs, ys = np.linspace(x.min(axis=0) - margin, x.max(axis=0) + margin, _GRID).T
    grid = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    return Regions(xs, ys, model.predict(transform(grid)).reshape(_GRID, _GRID))


def projection(sample: Sample, scaler: str) -> Projection:
    z = SCALERS[scaler].fit(factorize(list(sample.x.T)), True).transform(sample.x)
    pca = load("sklearn.decomposition.PCA")(2, svd_solver="full").fit(z)
    return Projection(pca.transform(z), pca.components_, pca.explained_variance_ratio_)
