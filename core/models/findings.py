"""One model, cross-validated under several scalers."""

from dataclasses import dataclass, replace

import numpy as np
from joblib import Parallel, delayed

from ..scaling.scalers import SCALERS
from .catalog import MODELS
from .facts import (
    AlreadyAlike,
    BlowsUp,
    BlurredForTrees,
    DoesNotConverge,
    DraggedMean,
    FindingFact,
    ReshapingHelps,
    TargetStandardised,
)
from .folds import Sample
from .scoring import Fold, Metric, score_fold
from .verdict import Cell, Status, Verdict, already_alike, judge


@dataclass(frozen=True, eq=False)
class Finding:
    """One model's cells, and the verdict on them."""

    metric: Metric
    cells: dict[str, Cell]  # by scaler
    verdict: Verdict
    scaler: str  # the one to use: "none" unless the verdict is `scale`
    reshape: str | None  # a scaler that changes shapes and does better still
    facts: list[FindingFact]


def examine(name: str, sample: Sample, folds: dict[str, list[Fold]]) -> Finding:
    """`folds` holds the sample's folds under each scaler."""
    model, cells = MODELS[name], _cells(name, sample, folds)
    alike = already_alike(sample.x, model.any_size)
    verdict, scaler, reshape = judge(cells, alike)
    facts = _troubles(cells)
    if alike and verdict == Verdict.NO_DIFFERENCE:
        facts.append(AlreadyAlike())
    if model.splits and verdict == Verdict.SCALE and (blurred := _blurred(sample)):
        facts.append(BlurredForTrees(blurred))
    if reshape:
        facts.append(ReshapingHelps(reshape))
    if model.splits and sample.task.odd_target:
        facts.append(TargetStandardised(sample.target))
    return Finding(sample.task.metric(name), cells, verdict, scaler, reshape, facts)


def _cells(name: str, sample: Sample, folds: dict[str, list[Fold]]) -> dict[str, Cell]:
    def is_reused(scaler: str) -> bool:
        return MODELS[name].reused and SCALERS[scaler].keeps_shape and scaler not in ("none", "standard")

    fitted, task = [scaler for scaler in folds if not is_reused(scaler)], sample.task
    # max_nbytes=None keeps the rows off the disk.
    outcomes = Parallel(max_nbytes=None)(
        delayed(score_fold)(name, fold, task, sample.seed) for scaler in fitted for fold in folds[scaler]
    )
    table = np.array(outcomes).reshape(len(fitted), -1, 2)
    cells = {scaler: Cell(rows[:, 0], 1 - rows[:, 1].mean()) for scaler, rows in zip(fitted, table)}
    return {scaler: cells.get(scaler) or replace(cells["standard"], reused=True) for scaler in folds}


def _troubles(cells: dict[str, Cell]) -> list[FindingFact]:
    def having(status: Status) -> tuple[str, ...]:
        return tuple(scaler for scaler, cell in cells.items() if cell.status == status)

    facts: list[FindingFact] = []
    if scalers := having(Status.BLEW_UP):
        facts.append(BlowsUp(scalers))
    if scalers := having(Status.NOT_CONVERGED):
        facts.append(DoesNotConverge(scalers))
    if any(cell.is_dragged for cell in cells.values()):
        facts.append(DraggedMean())
    return facts


def _blurred(sample: Sample) -> tuple[str, ...]:
    """The columns in which scikit-learn's trees can tell fewer than half of the values apart."""
    ordered = np.sort(sample.x, axis=0)
    with np.errstate(over="ignore", invalid="ignore"):
        seen = (np.diff(ordered.astype(np.float32), axis=0) > 1e-7).sum(axis=0)
    real = (np.diff(ordered, axis=0) > 0).sum(axis=0)
    return tuple(name for name, lost in zip(sample.features, 2 * seen < real) if lost)
