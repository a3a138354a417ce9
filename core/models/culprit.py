"""Which column's units do a model most harm, and whether by its size or by its offset."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from ..descent.diagnosis import Cause
from ..libraries import sklearn
from .blueprint import Steps, wrappers
from .findings import Finding
from .folds import Folds, through
from .sample import FOLDS, Sample
from .scoring import score_folds
from .validation import on_joblib
from .verdict import Cell, cell_of

_SUSPECTS = 6
_NOTICEABLE = 0.005  # harm


class Culprit(NamedTuple):
    amount: int  # its place among the amounts
    cause: Cause
    mean: float
    std: float
    usual: float  # the median standard deviation of the others


def culprit(sample: Sample, finding: Finding) -> Culprit:
    """The cause is offset if centring alone mends more than dividing alone.

    The column is the oddest in that respect that does harm, when it is left raw among standardised ones.
    """
    x, places = sample.x[:, : sample.amounts], sample.blueprint.places
    mean, std = x.mean(axis=0), np.maximum(x.std(axis=0), 1e-300)
    centred, divided = _harms(
        sample, finding, [_step(places, with_std=False), _step(places, with_mean=False)]
    )
    cause = Cause.OFFSET if centred < divided - _NOTICEABLE else Cause.SCALE
    oddness = (
        np.abs(mean) / std if cause == Cause.OFFSET else np.abs(np.log(std) - np.median(np.log([*std, 1.0])))
    )
    suspects = np.argsort(-oddness, kind="stable")[:_SUSPECTS].tolist()
    harms = _harms(sample, finding, [_step([p for p in places if p != places[j]]) for j in suspects])
    j = next(j for j, harm in zip(suspects, harms) if harm >= min(_NOTICEABLE, max(harms)))
    usual = float(np.median(np.delete(std, j))) if len(std) > 1 else 1.0
    return Culprit(j, cause, float(mean[j]), float(std[j]), usual)


def _step(places: list[int], **options: bool) -> Steps:
    scaler = sklearn().preprocessing.StandardScaler(**options)
    return [("scale", wrappers().InPlace(scaler, places))] if places else []


def _harms(sample: Sample, finding: Finding, variants: list[Steps]) -> list[float]:
    """Of each way to scale, beside standardising every column."""
    folds, names = Folds(sample), list(map(str, range(len(variants))))
    tried = (
        {n: through(steps, folds.scaled(k, "none")) for n, steps in zip(names, variants)}
        for k in range(FOLDS)
    )
    jobs = (partial(score_folds, k, finding.estimator, fold, finding.metric) for k, fold in enumerate(tried))
    trials = dict(on_joblib(jobs)).values()
    return [_harm(cell_of([fold[name] for fold in trials]), finding.cells["standard"]) for name in names]


def _harm(cell: Cell, scaled: Cell) -> float:
    """The score that is lost. Failing to converge counts as 0.05, and twice the iterations as 0.005."""
    lost = float(scaled.bounded[:FOLDS].mean() - cell.bounded[:FOLDS].mean())
    slower = math.log2((cell.iterations or 1) / (scaled.iterations or 1))
    return max(0.0, lost + 0.05 * (cell.unfinished - scaled.unfinished) + 0.005 * slower)
