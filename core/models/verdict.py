"""Telling a real difference between scalers from the noise of cross-validation."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..libraries import IMPORTING
from ..scaling.scalers import SCALERS
from .sample import FOLDS
from .scoring import Trial

SMALLEST_GAIN = 0.01
_PLAIN_GAIN = 0.04
_RISK = 0.05  # of calling a gain where there is none
_WORST = -1.0  # any lower score is simply a failure; how much lower is noise


class Verdict(StrEnum):
    SCALE = "scale"
    UNPROVED = "unproved"
    LEAVE_RAW = "leave_raw"
    NO_DIFFERENCE = "no_difference"
    NO_SIGNAL = "no_signal"


class Status(StrEnum):
    OK = "ok"
    NOT_CONVERGED = "not_converged"
    BLEW_UP = "blew_up"


@dataclass(frozen=True, eq=False)
class Cell:
    """One model under one scaler."""

    folds: Array  # the score on each; NaN where the model broke down
    unfinished: float = 0.0  # the share of folds in which its solver did not converge
    iterations: int | None = None  # their median
    warnings: list[str] = field(default_factory=list)  # one of each kind
    error: str | None = None  # if it raised one in every fold
    reused: bool = False  # copied from a scaler under which the model sees the same

    @property
    def score(self) -> float:
        return float(self.folds.mean())

    @property
    def bounded(self) -> Array:
        """Without a floor, an R² of −1e24 varies so much that a t-test calls it a tie."""
        return np.fmax(self.folds, _WORST)

    @property
    def spread(self) -> float:
        return float(self.bounded.std(ddof=1))

    @property
    def is_dragged(self) -> bool:
        """Whether most folds do well, and a few wreck the mean."""
        return bool(np.median(self.folds) > max(0.0, self.score + 0.5))

    def gain_over(self, other: Cell) -> float:
        return float((self.bounded - other.bounded).mean())

    @property
    def status(self) -> Status:
        if not np.median(self.folds) > -100:
            return Status.BLEW_UP
        return Status.NOT_CONVERGED if self.unfinished > 0.5 else Status.OK


def cell_of(trials: Sequence[Trial]) -> Cell:
    iterations = [trial.iterations for trial in trials if trial.iterations is not None]
    kinds = {message.partition(":")[0]: message for trial in reversed(trials) for message in trial.warnings}
    return Cell(
        np.array([trial.score for trial in trials]),
        sum(not trial.converged for trial in trials) / len(trials),
        round(np.median(iterations)) if iterations else None,
        list(kinds.values()),
        trials[0].warnings[0] if all(trial.failed for trial in trials) else None,
    )


def _margin(gains: Array, risk: float) -> float:
    """How far their mean could be above the truth.

    J paired folds share most of their training rows, so their mean has the variance
    s²·(1/J + 1/(k − 1)) and not s²/J (Nadeau and Bengio).
    """
    with IMPORTING:
        from scipy.special import stdtrit

    noise = float(gains.std(ddof=1)) * math.sqrt(1 / len(gains) + 1 / (FOLDS - 1))
    return float(noise * stdtrit(len(gains) - 1, 1 - risk))


def beats(one: Cell, other: Cell, picks: int, cap: float = _PLAIN_GAIN) -> bool:
    """Whether `one`, the best of `picks`, is better by enough to matter and by more than noise.

    The risk is split among the picks. Each difference is capped first: a model that fails in every
    fold, by 0.05 in one and by 0.5 in the next, has not tied.
    """
    if Status.BLEW_UP in (one.status, other.status):
        return one.status != Status.BLEW_UP
    capped = (one.bounded - other.bounded).clip(-cap, cap)
    matters = one.gain_over(other) >= SMALLEST_GAIN and one.score > other.score
    return bool(matters and capped.mean() >= _margin(capped, _RISK / picks))


def _improves(cell: Cell, baseline: Cell, picks: int, cap: float = _PLAIN_GAIN) -> bool:
    mends = baseline.status == Status.NOT_CONVERGED and not cell.unfinished
    return beats(cell, baseline, picks, cap) or (mends and not beats(baseline, cell, 1))


def best_gain(cells: dict[str, Cell], baseline: Cell) -> str | None:
    """If any scaler improves on the baseline: the simplest that ties with the best of those."""
    better = [cell for cell in cells.values() if _improves(cell, baseline, len(cells))]
    return _simplest(cells, better, baseline) if better else None


def _simplest(cells: dict[str, Cell], better: list[Cell], baseline: Cell) -> str:
    best = max(better, key=lambda cell: (cell.status == Status.OK, cell.bounded.mean()))

    def ties(cell: Cell) -> bool:
        enough = min(best.gain_over(baseline) / 2, best.gain_over(baseline) - SMALLEST_GAIN)
        gains = cell.gain_over(baseline) >= enough
        return gains and cell.status == best.status and not beats(best, cell, len(cells))

    return next(name for name, cell in cells.items() if cell is best or ties(cell))


class Judgement(NamedTuple):
    verdict: Verdict
    scaler: str  # the rescaling to use
    reshape: str | None  # a scaler that changes shapes and does better still


def _split(cells: dict[str, Cell]) -> tuple[dict[str, Cell], dict[str, Cell]]:
    """Those that only rescale, and those that reshape."""
    rescaled = {name: cell for name, cell in cells.items() if name != "none" and SCALERS[name].keeps_shape}
    return rescaled, {name: cell for name, cell in cells.items() if not SCALERS[name].keeps_shape}


def usual_scaler(cells: dict[str, Cell]) -> str:
    """Standard or, for a model that refuses it as it may negative values, the next that it takes."""
    return next((name for name, cell in _split(cells)[0].items() if not cell.error), "standard")


def judge(cells: dict[str, Cell], chance: Cell, alike: bool, has_outliers: bool) -> Judgement:
    """`alike` says that the columns differ only by the luck of the sample.

    With outliers, a scaler that bounds them needs no proof to be preferred, only a higher score: the
    folds meet too few of them to show what they cost.
    """
    if not any(beats(cell, chance, picks=2) for cell in cells.values()):
        return Judgement(Verdict.NO_SIGNAL, "none" if cells["none"].status == Status.OK else "standard", None)
    verdict, scaler = _rescaling(cells, alike)
    reshaped, chosen = _split(cells)[1], cells[scaler]
    reshape = best_gain(reshaped, chosen)
    if reshape is None and has_outliers and scaler != "none":
        ahead = (name for name, cell in reshaped.items() if cell.score > chosen.score and not cell.unfinished)
        reshape = next((name for name in ahead if SCALERS[name].bounds_outliers), None)
    return Judgement(verdict, scaler, reshape)


def _rescaling(cells: dict[str, Cell], alike: bool) -> tuple[Verdict, str]:
    raw, standard, rescaled = cells["none"], cells[usual_scaler(cells)], _split(cells)[0]
    if alike and raw.status == standard.status:
        return Verdict.NO_DIFFERENCE, "none"
    if scaler := best_gain(rescaled, raw):
        return Verdict.SCALE, scaler
    if ahead := [cell for cell in rescaled.values() if cell.gain_over(raw) >= SMALLEST_GAIN]:
        return Verdict.UNPROVED, _simplest(rescaled, ahead, raw)
    if _improves(raw, standard, 1):
        return Verdict.LEAVE_RAW, "none"
    if raw.gain_over(standard) >= SMALLEST_GAIN:
        return Verdict.UNPROVED, _simplest(rescaled, list(rescaled.values()), raw)
    return Verdict.NO_DIFFERENCE, "none"


def is_settled(cells: dict[str, Cell], chance: Cell, alike: bool, found: Judgement) -> bool:
    """Whether more folds could hardly change the judgement. An early proof must hold without the cap too."""

    def sure(cell: Cell, baseline: Cell) -> bool:
        return _improves(cell, baseline, 1, cap=math.inf)

    def no_better(cell: Cell, baseline: Cell) -> bool:
        gains = cell.bounded - baseline.bounded
        return bool(gains.mean() + _margin(gains, 0.25) < SMALLEST_GAIN)

    raw, usual, chosen = cells["none"], cells[usual_scaler(cells)], cells[found.scaler]
    rescaled, reshaped = _split(cells)
    if found.verdict == Verdict.NO_SIGNAL:
        return all(no_better(cell, chance) for cell in cells.values())
    if found.verdict == Verdict.SCALE:
        settled = sure(chosen, raw)
    elif found.verdict == Verdict.LEAVE_RAW:
        settled = sure(raw, usual)
    else:
        ties = all(no_better(cell, raw) for cell in rescaled.values()) and no_better(raw, usual)
        settled = alike or ties
    others = (
        cell for name, cell in reshaped.items() if name != found.reshape or not SCALERS[name].bounds_outliers
    )
    promising = (cell for cell in others if cell.gain_over(chosen) >= SMALLEST_GAIN)
    return settled and all(sure(cell, chosen) for cell in promising)
