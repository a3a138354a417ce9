"""Which column's units do a model most harm, and whether by its size or by its offset."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from ..descent.diagnosis import Cause
from ..libraries import sklearn
from .blueprint import wrappers
from .findings import Finding
from .folds import Folds, through
from .sample import FOLDS, Sample
from .scoring import score_folds
from .validation import on_joblib
from .verdict import Cell, cell_of

_SUSPECTS = 6


class Culprit(NamedTuple):
    amount: int  # its place among the amounts
    cause: Cause
    mean: float
    std: float
    usual: float  # the median standard deviation of the others


def culprit(sample: Sample, finding: Finding) -> Culprit:
    """The oddest column that, left raw among standardised ones, does most of the harm."""
    x = sample.x[:, : sample.amounts]
    mean, std = x.mean(axis=0), np.maximum(x.std(axis=0), 1e-300)
    size = np.abs(np.log(std) - np.median(np.log([*std, 1.0])))
    offset = np.log(np.maximum(np.abs(mean) / std, 1.0))
    suspects = np.argsort(-np.maximum(size, offset), kind="stable")[:_SUSPECTS].tolist()
    harms = dict(zip(suspects, _harms(sample, finding, suspects, centred=False)))
    most = min(max(harms.values()), _harm(finding.cells["none"], finding.cells["standard"]))
    j = next(j for j, harm in harms.items() if harm >= 0.75 * most)
    is_offset = offset[j] > size[j] and _harms(sample, finding, [j], centred=True)[0] <= harms[j] / 2
    usual = float(np.median(np.delete(std, j))) if len(std) > 1 else 1.0
    return Culprit(j, Cause.OFFSET if is_offset else Cause.SCALE, float(mean[j]), float(std[j]), usual)


def _harms(sample: Sample, finding: Finding, suspects: list[int], centred: bool) -> list[float]:
    places, folds, scaler = sample.blueprint.places, Folds(sample), sklearn().preprocessing.StandardScaler
    variants = {}
    for j in suspects:
        others = [place for place in places if place != places[j]]
        steps = [("scale", wrappers().InPlace(scaler(), others))] if others else []
        centring = [("centre", wrappers().InPlace(scaler(with_std=False), [places[j]]))] if centred else []
        variants[str(j)] = steps + centring
    tried = (
        {j: through(steps, folds.scaled(k, "none")) for j, steps in variants.items()} for k in range(FOLDS)
    )
    jobs = (partial(score_folds, k, finding.estimator, fold, finding.metric) for k, fold in enumerate(tried))
    trials = dict(on_joblib(jobs)).values()
    return [_harm(cell_of([fold[j] for fold in trials]), finding.cells["standard"]) for j in variants]


def _harm(cell: Cell, scaled: Cell) -> float:
    """The score that is lost. Failing to converge counts as 0.05, and twice the iterations as 0.005."""
    lost = float(scaled.bounded[:FOLDS].mean() - cell.bounded[:FOLDS].mean())
    slower = math.log2((cell.iterations or 1) / (scaled.iterations or 1))
    return max(0.0, lost + 0.05 * (cell.unfinished - scaled.unfinished) + 0.005 * slower)
