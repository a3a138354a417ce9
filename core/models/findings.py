"""What cross-validation found about one model."""

from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from ..prepare.outliers import reach_of_outliers
from .catalog import Model
from .facts import (
    AlreadyAlike,
    BlowsUp,
    BlurredForTrees,
    CutOff,
    DoesNotConverge,
    DraggedMean,
    Fails,
    FindingFact,
    NoAmounts,
    ReshapingHelps,
    TargetStandardised,
)
from .sample import Sample
from .sight import already_alike, cut_off, kept_apart
from .task import Metric, chance
from .verdict import Cell, Status, Verdict, is_settled, judge, usual_scaler


@dataclass(frozen=True, eq=False)
class Finding:
    """One model's cells, and the verdict on them. It holds none of the rows."""

    title: str
    why: str
    metric: Metric
    chance: float  # the score of a guess
    cells: dict[str, Cell]  # by scaler
    verdict: Verdict
    scaler: str  # the rescaling to use
    reshape: str | None  # a scaler that changes shapes and does better still
    is_settled: bool  # more folds could hardly change any of that
    estimator: Any
    facts: list[FindingFact]

    @property
    def recommended(self) -> str:
        return self.reshape or self.scaler

    @property
    def cell(self) -> Cell:
        return self.cells[self.recommended]

    @property
    def shown_scaler(self) -> str:
        """The one to set beside raw columns."""
        return usual_scaler(self.cells) if self.recommended == "none" else self.recommended

    @property
    def gain(self) -> float:
        return self.cells[self.shown_scaler].gain_over(self.cells["none"])

    @property
    def folds(self) -> int:
        return len(self.cells["none"].folds)


def examine(model: Model, estimator: Any, sample: Sample, cells: dict[str, Cell]) -> Finding:
    metric = sample.task.metric(model.clusters)
    tests = (test for _, test in sample.splits[: len(cells["none"].folds)])
    guess = Cell(np.array([chance(metric, sample.y[test]) for test in tests]))
    alike = already_alike(sample, model.any_size)
    has_outliers = any(map(reach_of_outliers, sample.x.T[: sample.amounts]))
    found = judge(cells, guess, alike, has_outliers)
    facts = _troubles(cells)
    if not sample.amounts:
        facts.append(NoAmounts())
    elif alike and found.verdict == Verdict.NO_DIFFERENCE:
        facts.append(AlreadyAlike())
    if found.verdict in (Verdict.SCALE, Verdict.UNPROVED):
        facts += _unseen(model, estimator, sample)
    if found.reshape:
        facts.append(ReshapingHelps(found.reshape))
    if model.scales_target(sample.task):
        facts.append(TargetStandardised(sample.target, is_odd=model.splits))
    settled = is_settled(cells, guess, alike, found)
    title = model.title_for(sample.has_classes)
    return Finding(title, model.why, metric, guess.score, cells, *found, settled, estimator, facts)


def _troubles(cells: dict[str, Cell]) -> list[FindingFact]:
    def having(status: Status) -> tuple[str, ...]:
        return tuple(scaler for scaler, cell in cells.items() if cell.status == status and not cell.error)

    facts: list[FindingFact] = []
    if errors := {scaler: cell.error for scaler, cell in cells.items() if cell.error}:
        facts.append(Fails(tuple(errors), next(iter(errors.values()))))
    if scalers := having(Status.BLEW_UP):
        facts.append(BlowsUp(scalers))
    if scalers := having(Status.NOT_CONVERGED):
        facts.append(DoesNotConverge(scalers))
    if any(cell.is_dragged for cell in cells.values()):
        facts.append(DraggedMean())
    return facts


def _unseen(model: Model, estimator: Any, sample: Sample) -> list[FindingFact]:
    """The raw columns that this model cannot see."""
    if model.splits:
        blurred = tuple(compress(sample.features, kept_apart(sample, "none") < 0.5))
        return [BlurredForTrees(blurred)] if blurred else []
    if type(estimator).__name__ == "LinearRegression":
        dropped = tuple(compress(sample.features, cut_off(sample.x)))
        return [CutOff(dropped)] if dropped else []
    return []
