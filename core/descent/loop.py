"""The one training loop. It is compiled once for each loss and update rule."""

import inspect
import zlib
from functools import cache
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Indices, Mask
from ..compiled import Compiled, helper
from . import losses
from .losses import LossRule, margin
from .optimizers import State, Update

OVERFLOW = 1e300
_BLOCK_ROWS = 128


class Objective(NamedTuple):
    """The loss summed over `rows` = [A, b], plus ‖penalty·w‖²/2."""

    rows: Array
    penalty: Array


class Batches(NamedTuple):
    """Rows to shuffle each epoch. With none, a step takes the whole objective, divided by `size`."""

    rows: Array
    size: int
    seed: int


class Goal(NamedTuple):
    """Close weights have an objective of at most `loss`, and |G·w − g| ≤ 1 for `weights` = [G, g]."""

    loss: float
    weights: Array


class Log(NamedTuple):
    """What the loop fills in."""

    losses: Array  # the objective at each epoch from 0
    close: Mask  # at each epoch
    marks: Indices  # the epochs at which to record the weights; it is given, and ends with the last
    path: Array  # the weights at those
    gradients: Array  # the objective's at those weights, or empty


@helper(reorder=True, inline=False)
def _is_close(goal: Goal, loss: float, w: Array) -> bool:
    close = loss <= goal.loss
    for i in range(len(w)):
        close = close and abs(margin(goal.weights, i, w) - goal.weights[i, len(w)]) <= 1
    return close


@helper(reorder=True)
def _penalise(penalty: Array, share: float, w: Array, g: Array) -> float:
    """Add this share of the penalty's gradient to g, and give the penalty."""
    total = 0.0
    for i in range(len(penalty)):
        size = margin(penalty, i, w)
        total += size * size / 2
        for j in range(len(w)):
            g[j] += share * size * penalty[i, j]
    return total


@helper(inline=False)
def shuffle(order: Indices, state: int) -> int:
    """Fisher-Yates, on Knuth's 64-bit generator. It is the same under every version of NumPy."""
    for i in range(len(order) - 1, 0, -1):
        state = state * 6364136223846793005 + 1442695040888963407
        j = (((state >> 32) & 0xFFFFFFFF) * (i + 1)) >> 32
        order[i], order[j] = order[j], order[i]
    return state


@helper(inline=False)
def _gather(rows: Array, order: Indices, start: int, block: Array) -> int:
    """Copy the next rows into `block`, and give their number.

    Shuffled rows lie far apart in memory. A copy can fetch many at once; a step must wait for each.
    Their ends come first, because a short loop has the most fetches under way.
    """
    count, last = min(len(block), len(order) - start), rows.shape[1] - 1
    for i in range(count):
        row = order[start + i]
        block[i, 0], block[i, last] = rows[row, 0], rows[row, last]
    for i in range(count):
        row = order[start + i]
        for j in range(1, last):
            block[i, j] = rows[row, j]
    return count


@helper()
def _record(log: Log, epoch: int, mark: int, w: Array, g: Array) -> int:
    """Note the weights and gradient if this epoch is the next mark, and give the place of the mark after."""
    if log.marks[mark] != epoch:
        return mark
    for j in range(len(w)):
        log.path[mark, j] = w[j]
    for j in range(log.gradients.shape[1]):
        log.gradients[mark, j] = g[j]
    return mark + 1


@cache
def training_loop(
    loss: LossRule, update: Update
) -> Compiled[[Objective, Batches, float, float, Goal, Log], int]:
    slope, summed = loss.slope, loss.summed

    def train(objective: Objective, batches: Batches, rate: float, beta: float, goal: Goal, log: Log) -> int:
        """Descend from zero. Returns the last epoch before any overflow."""
        (rows, size, seed), k = batches, log.path.shape[1]
        w, g = np.zeros(k), np.zeros(k)
        state = State(np.zeros(k), np.zeros(k), np.ones(2))
        order, block, mark = np.arange(len(rows)), np.empty((_BLOCK_ROWS, k + 1)), 0
        # A short last batch is divided by the full size too, so that every row counts the same.
        share, penalty = 1 / size, objective.penalty

        def step_by_batches() -> None:
            taken = 0
            for start in range(0, len(rows), _BLOCK_ROWS):
                for i in range(_gather(rows, order, start, block)):
                    pull = share * slope(margin(block, i, w), block[i, k])
                    for j in range(k):
                        g[j] = (g[j] if taken else 0.0) + pull * block[i, j]
                    taken += 1
                    if taken == size or start + i == len(rows) - 1:
                        _penalise(penalty, share * taken / len(rows), w, g)
                        update(w, g, state, rate, beta)
                        taken = 0

        for epoch in range(len(log.losses)):
            value = summed(objective.rows, w, g) + _penalise(penalty, 1.0, w, g)
            if not value < OVERFLOW:
                return epoch - 1
            log.losses[epoch], log.close[epoch] = value, _is_close(goal, value, w)
            mark = _record(log, epoch, mark, w, g)
            if not len(rows):
                for j in range(k):
                    g[j] *= share
                update(w, g, state, rate, beta)
            elif epoch < len(log.losses) - 1:
                seed = shuffle(order, seed)
                step_by_batches()
        return len(log.losses) - 1

    # Numba's cache notices changes to this file only, so the other sources go into the loop's name.
    sources = inspect.getsource(losses) + inspect.getsource(update)
    checksum = zlib.crc32(sources.encode())
    return Compiled(train, reorder=True, variant=f"{summed.__name__}{update.__name__}_{checksum:x}")
