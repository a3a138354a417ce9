"""Telling a real difference between scalers from the noise of cross-validation."""

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ..arrays import Array
from ..libraries import IMPORTING
from ..scaling.scalers import SCALERS
from .folds import FOLDS

SMALLEST_GAIN = 0.01
_PLAIN_GAIN = 0.04
_RISK = 0.05  # of calling a gain where there is none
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
    def spread(self) -> float:
        return float(self.bounded.std(ddof=1))

    @property
    def is_dragged(self) -> bool:
        """Whether most folds do well, and a few wreck the mean."""
        return bool(np.median(self.folds) > max(0.0, self.score + 0.5))

    def gain_over(self, other: "Cell") -> float:
        return float((self.bounded - other.bounded).mean())

    @property
    def status(self) -> Status:
        if not np.median(self.folds) > -100:
            return Status.BLEW_UP
        return Status.NOT_CONVERGED if self.unfinished > 0.5 else Status.OK


def beats(one: Cell, other: Cell, picks: int) -> bool:
    """Whether `one`, the best of `picks`, is better by enough to matter and by more than noise.

    J paired folds share most of their training rows, so their mean difference has the variance
    s²·(1/J + 1/(k − 1)) and not s²/J (Nadeau and Bengio). The risk is split among the picks.
    Each difference is capped first: a model that fails in every fold, by 0.05 in one and by 0.5 in
    the next, has not tied.
    """
    with IMPORTING:
        from scipy.special import stdtrit
    if Status.BLEW_UP in (one.status, other.status):
        return one.status != Status.BLEW_UP
    gain = one.bounded - other.bounded
    capped = gain.clip(-_PLAIN_GAIN, _PLAIN_GAIN)
    noise = float(capped.std(ddof=1)) * math.sqrt(1 / len(gain) + 1 / (FOLDS - 1))
    bar = noise * stdtrit(len(gain) - 1, 1 - _RISK / picks)
    return bool(gain.mean() >= SMALLEST_GAIN and capped.mean() >= bar)


def _improves(cell: Cell, baseline: Cell, picks: int) -> bool:
    mends = baseline.status == Status.NOT_CONVERGED and not cell.unfinished
    return beats(cell, baseline, picks) or (mends and not beats(baseline, cell, 1))


def best_gain(cells: dict[str, Cell], baseline: Cell) -> str | None:
    """If any scaler improves on the baseline: the simplest that ties with the best of those."""
    better = [cell for cell in cells.values() if _improves(cell, baseline, len(cells))]
    if not better:
        return None
    best = max(better, key=lambda cell: (cell.status == Status.OK, cell.bounded.mean()))
    halfway = (best.bounded.mean() + baseline.bounded.mean()) / 2

    def ties(cell: Cell) -> bool:
        gains = cell in better or cell.bounded.mean() > halfway
        return gains and cell.status == best.status and not beats(best, cell, len(cells))

    return next(name for name in SCALERS if name in cells and ties(cells[name]))


def already_alike(x: Array, any_size: bool) -> bool:
    """Whether the columns' spreads and centres differ only as samples of one column would.

    Folds cannot tell such luck from a gain, because they all come from the one sample: PCA on
    equal columns picks its axes by chance, and then picks the same ones in every fold. Unless the
    model suits `any_size`, the columns must also be close to standard.
    """
    mean, std = x.mean(axis=0), x.std(axis=0)
    usual = float(np.median(std))
    kurtosis = np.mean(((x - mean) / std) ** 4, axis=0)
    leeway = np.minimum(0.1 + 3 * np.sqrt((kurtosis - 0.999) / (4 * len(x))), math.log(1.5))
    alike = (np.abs(np.log(std / usual)) <= leeway).all() and np.ptp(mean) <= usual
    return bool(alike and (any_size or (0.5 <= usual <= 2 and np.abs(mean).max() <= usual)))


def judge(cells: dict[str, Cell], alike: bool) -> tuple[Verdict, str, str | None]:
    """The verdict on rescaling, the scaler to use, and any reshaping that does better still."""
    raw = cells["none"]
    rescaled = {n: cell for n, cell in cells.items() if n != "none" and SCALERS[n].keeps_shape}
    scaler = best_gain(rescaled, raw)
    if alike and raw.status == cells["standard"].status:
        verdict, scaler = Verdict.NO_DIFFERENCE, None
    elif scaler:
        verdict = Verdict.SCALE
    elif _improves(raw, cells["standard"], 1):
        verdict = Verdict.LEAVE_RAW
    else:
        verdict = Verdict.NO_DIFFERENCE
    reshaped = {name: cell for name, cell in cells.items() if not SCALERS[name].keeps_shape}
    return verdict, scaler or "none", best_gain(reshaped, cells[scaler or "none"])
