"""Which models need scaling on this table."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from ..errors import InputError
from ..linear.scalers import SCALERS
from ..settings import COMPARE, Settings, from_options
from ..tables.roles import inspect
from ..wording import count, join, names, quote, strict
from .catalog import MODELS
from .folds import Sample, draw
from .scoring import Fold, score_fold
from .verdict import SMALLEST_GAIN, Cell, Status, Verdict, already_alike, judge

DEFAULT_SCALERS = ("none", "standard", "minmax", "maxabs", "robust")
_TROUBLE = {Status.BLEW_UP: "blows up", Status.NOT_CONVERGED: "does not converge"}


@dataclass(frozen=True, eq=False)
class Finding:
    """One model's cells, and the verdict on them."""

    metric: str
    cells: dict[str, Cell]
    verdict: Verdict
    scaler: str  # the one to use: "none" unless the verdict is `scale`
    reshape: str | None  # a scaler that changes shapes and does better still
    notes: list[str]

    @property
    def scores(self) -> dict[str, float]:
        return {name: cell.score for name, cell in self.cells.items()}

    @property
    def advice(self) -> str:
        if self.verdict == Verdict.SCALE:
            return f"Scale: {self.scaler}"
        if self.verdict == Verdict.LEAVE_RAW:
            return "Leave raw"
        raw = self.cells["none"]
        gaps = abs(self.cells["standard"].score - raw.score) > 2 * SMALLEST_GAIN
        tie = "no clear difference" if gaps else "no difference"
        return _TROUBLE.get(raw.status, tie).capitalize()

    def to_dict(self) -> dict[str, Any]:
        return {
            "scores": self.scores, "verdict": self.verdict, "scaler": self.scaler,
            "reshape": self.reshape, "metric": self.metric,
            "spread": {name: cell.spread for name, cell in self.cells.items()},
            "status": {name: cell.status for name, cell in self.cells.items()},
            "reused": [name for name, cell in self.cells.items() if cell.reused],
            "notes": self.notes,
        }  # fmt: skip


@dataclass(frozen=True, eq=False)
class Comparison:
    sample: Sample
    models: dict[str, Finding]

    @property
    def headline(self) -> str:
        verdicts = [finding.verdict for finding in self.models.values()]
        helped, hurt = verdicts.count(Verdict.SCALE), verdicts.count(Verdict.LEAVE_RAW)
        if len(verdicts) == 1:
            return f"Scaling {'matters' if helped + hurt else 'makes no difference'} for this model."
        harm = f": it helps {helped} and hurts {hurt}" if hurt else ""
        return (
            f"Scaling matters for {helped + hurt or 'none'} of these {count(len(verdicts), 'model')}{harm}."
        )

    @property
    def method(self) -> str:
        sample = self.sample
        metrics = join(dict.fromkeys(finding.metric for finding in self.models.values()))
        return (
            f"Each score is the mean {metrics} for {quote(sample.target)} over {len(sample.folds)} "
            f"held-out folds of {count(len(sample.y), 'row')}. A difference counts only if it is at "
            f"least {SMALLEST_GAIN} and exceeds the folds' noise."
        ).replace(" and adjusted Rand index", " (for K-means, the adjusted Rand index)")

    def to_dict(self) -> dict[str, Any]:
        """Ready for strict JSON."""
        sample = self.sample
        summary = {
            "target": sample.target,
            "task": "classification" if sample.classes else "regression",
            "rows_used": len(sample.y),
            "folds": len(sample.folds),
            "models": {name: finding.to_dict() for name, finding in self.models.items()},
            "notes": sample.notes,
        }
        return dict(strict(summary))


def chosen_scalers(settings: Settings) -> list[str]:
    """Raw and standard are always there: every verdict needs them."""
    return [n for n in SCALERS if n in ("none", "standard", *(settings.scaler or DEFAULT_SCALERS))]


def suitable_models(sample: Sample) -> list[str]:
    return [n for n, m in MODELS.items() if (m.classifier if sample.classes else m.regressor)]


def findings(
    sample: Sample, models: list[str], scalers: list[str], seed: int
) -> Iterator[tuple[str, Finding]]:
    """Each model as it finishes. No work is under way between two, so a caller may just stop."""
    scaled = sample.scaled(scalers) if models else {}
    for name in models:
        yield name, _examine(name, sample, scaled, seed)


def _examine(name: str, sample: Sample, scaled: dict[str, list[Fold]], seed: int) -> Finding:
    model, goal = MODELS[name], sample.goal
    reused = [s for s in scaled if model.reused and SCALERS[s].keeps_shape and s not in ("none", "standard")]
    fitted = [scaler for scaler in scaled if scaler not in reused]
    # max_nbytes=None keeps the rows off the disk.
    outcomes = Parallel(max_nbytes=None)(
        delayed(score_fold)(name, fold, goal, seed) for scaler in fitted for fold in scaled[scaler]
    )
    table = np.array(outcomes).reshape(len(fitted), -1, 2)
    found = {s: Cell(rows[:, 0], 1 - rows[:, 1].mean()) for s, rows in zip(fitted, table)}
    cells = {s: found.get(s) or replace(found["standard"], reused=True) for s in scaled}
    alike = already_alike(sample.x, model.any_size)
    verdict, scaler, reshape = judge(cells, alike)
    notes = [
        f"It {trouble} with {join(failed)}."
        for status, trouble in _TROUBLE.items()
        if (failed := ["raw columns" if s == "none" else s for s in cells if cells[s].status == status])
    ]
    if any(cell.is_dragged for cell in cells.values()):
        notes.append("A few folds drag its mean far down, as when a held-out row is an outlier.")
    if alike and verdict == Verdict.NO_DIFFERENCE:
        notes.append("The columns are already alike, so any gap here is the luck of this sample.")
    if model.splits and verdict == Verdict.SCALE and (blurred := _blurred(sample)):
        notes.append(
            "Trees round to 7 digits and ignore gaps under 1e-7, which wipes out "
            f"{names(blurred)}: too tiny, or too far from zero."
        )
    if reshape:
        notes.append(f"Reshaping with {reshape} does better still; that is more than a change of units.")
    if model.splits and goal.odd_target:
        notes.append(f"{quote(sample.target)} is too tiny or far from zero for it, so it is standardised.")
    return Finding(goal.score(name)[1], cells, verdict, scaler, reshape, notes)


def _blurred(sample: Sample) -> list[str]:
    """The columns in which scikit-learn's trees can tell fewer than half of the values apart."""
    ordered = np.sort(sample.x, axis=0)
    with np.errstate(over="ignore", invalid="ignore"):
        seen = (np.diff(ordered.astype(np.float32), axis=0) > 1e-7).sum(axis=0)
    real = (np.diff(ordered, axis=0) > 0).sum(axis=0)
    return [name for name, lost in zip(sample.features, 2 * seen < real) if lost]


def compare(frame: pd.DataFrame, target: str | None = None, **options: Any) -> Comparison:
    """Cross-validate models under several scalers. The options are listed in docs/settings.md.

    The fits run through joblib: use `joblib.parallel_config` to choose a back end and cores.
    """
    settings = from_options({"target": target, **options}, *COMPARE)
    sample = draw(inspect(frame), settings)
    suitable = suitable_models(sample)
    if unsuited := [name for name in settings.models if name not in suitable]:
        kind = "classes" if sample.classes else "amounts"
        raise InputError(f"{names(unsuited)} cannot predict {kind}. Choose from {', '.join(suitable)}.")
    models = [name for name in suitable if name in (settings.models or suitable)]
    return Comparison(sample, dict(findings(sample, models, chosen_scalers(settings), settings.seed)))
