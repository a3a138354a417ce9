"""Telling a real difference between scalers from the noise of cross-validation."""

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from scipy.special import stdtrit

from ..arrays import Array
from ..linear.scalers import SCALERS
from .folds import FOLDS

SMALLEST_GAIN = 0.01
_RISK = 0.025  # of calling a difference, each way, where there is none
_WORST = -1.0  # any lower score is simply a failure; how much lower is noise


class Verdict(StrEnum):
    SCALE = "scale"
    NO_DIFFERENCE = "no_difference"
    LEAVE_RAW = "leave_raw"


class Status(StrEnum):
    OK = "ok"
    NOT_CONVERGED = "not_converged"
    BLEW_UP = "blew_up"


@dataclass(frozen=True, eq=False)
class Cell:
    """One model under one scaler."""

    folds: Array  # the score on each; NaN where the model broke down
    unfinished: float  # the share of folds in which its solver ran out of iterations
    reused: bool = False  # copied from `standard`, which it equals in exact arithmetic

    @property
    def score(self) -> float:
        return float(self.folds.mean())

    @property
    def bounded(self) -> Array:
        """Without a floor, an R² of −1e24 varies so much that a t-test calls it a tie."""
        return np.fmax(self.folds, _WORST)

    @property
    def status(self) -> Status:
        if not np.median(self.folds) > -100:
            return Status.BLEW_UP
        return Status.NOT_CONVERGED if self.unfinished > 0.5 else Status.OK


def beats(one: Cell, other: Cell, picks: int) -> bool:
    """Whether `one`, the best of `picks`, is better by enough to matter and by more than noise.

    J paired folds share most of their training rows, so their mean difference has the variance
    s²·(1/J + 1/(k − 1)) and not s²/J (Nadeau and Bengio). The risk is split among the picks.
    """
    if Status.BLEW_UP in (one.status, other.status):
        return one.status != Status.BLEW_UP
    gain = one.bounded - other.bounded
    noise = float(gain.std(ddof=1)) * math.sqrt(1 / len(gain) + 1 / (FOLDS - 1))
    return bool(gain.mean() >= max(SMALLEST_GAIN, noise * stdtrit(len(gain) - 1, 1 - _RISK / picks)))


def _improves(cell: Cell, baseline: Cell, picks: int) -> bool:
    mends = baseline.status == Status.NOT_CONVERGED and not cell.unfinished
    return beats(cell, baseline, picks) or (mends and not beats(baseline, cell, 1))


def best_gain(cells: dict[str, Cell], baseline: Cell) -> str | None:
    """Of the scalers that improve on the baseline, the simplest that no other one beats."""
    better = [n for n in SCALERS if n in cells and _improves(cells[n], baseline, len(cells))]
    sound = [name for name in better if cells[name].status == Status.OK] or better
    if not sound:
        return None
    best = max((cells[name] for name in sound), key=lambda cell: cell.bounded.mean())
    return next(name for name in sound if not beats(best, cells[name], len(sound)))


def judge(cells: dict[str, Cell]) -> tuple[Verdict, str, str | None]:
    """The verdict on rescaling, the scaler to use, and any reshaping that does better still."""
    raw = cells["none"]
    rescaled = {n: cell for n, cell in cells.items() if n != "none" and SCALERS[n].keeps_shape}
    scaler = best_gain(rescaled, raw)
    if scaler:
        verdict = Verdict.SCALE
    elif _improves(raw, cells["standard"], 1):
        verdict = Verdict.LEAVE_RAW
    else:
        verdict = Verdict.NO_DIFFERENCE
    reshaped = {name: cell for name, cell in cells.items() if not SCALERS[name].keeps_shape}
    return verdict, scaler or "none", best_gain(reshaped, cells[scaler or "none"])
