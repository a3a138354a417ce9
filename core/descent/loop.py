"""The one training loop. It is compiled once for each optimizer's update rule."""

import inspect
import zlib
from functools import cache
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Indices, Mask
from ..compiled import Compiled, helper
from .optimizers import State, Update

OVERFLOW = 1e300
_BLOCK_ROWS = 64


class Batches(NamedTuple):
    """Each batch of `rows` = [A, b] gives the gradient scale·Aᵀ(A·w − b)."""

    rows: Array
    size: int
    scale: float
    seed: int


class Goal(NamedTuple):
    """The weights are close when ‖A·w − b‖² on `system` is at most `excess`, and |G·w − g| ≤ 1 in each
    row of `weights` = [G, g]."""

    system: Array
    excess: float
    weights: Array


class Log(NamedTuple):
    """What the loop fills in."""

    excess: Array  # at each epoch from 0
    close: Mask  # at each epoch
    marks: Indices  # the epochs at which to record the weights; it is given, and ends with the last
    path: Array  # the weights at those


@helper(reorder=True)
def _residual(system: Array, row: int, w: Array) -> float:
    total = 0.0
    for j in range(len(w)):
        total += system[row, j] * w[j]
    return float(total - system[row, len(w)])


@helper(reorder=True, inline=False)
def _measure(goal: Goal, w: Array) -> tuple[float, bool]:
    """The excess loss, and whether the weights are close."""
    excess = 0.0
    for i in range(len(w)):
        excess += _residual(goal.system, i, w) ** 2
    close = excess <= goal.excess
    for i in range(len(w)):
        close = close and abs(_residual(goal.weights, i, w)) <= 1
    return excess, close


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

    Shuffled rows lie far apart in memory. A copy fetches many at once; a step must wait for each.
    """
    count = min(len(block), len(order) - start)
    for i in range(count):
        row = order[start + i]
        for j in range(rows.shape[1]):
            block[i, j] = rows[row, j]
    return count


@cache
def training_loop(update: Update) -> Compiled[[Batches, float, float, Goal, Log], int]:
    def train(batches: Batches, rate: float, beta: float, goal: Goal, log: Log) -> int:
        """Descend from zero. Returns the last epoch before any overflow."""
        rows, size, scale, seed = batches
        count, k = len(rows), rows.shape[1] - 1
        w, g = np.zeros(k), np.zeros(k)
        state = State(np.zeros(k), np.zeros(k), np.ones(2))
        order, mark = np.arange(count), 0
        shuffled = size < count
        block = np.empty((_BLOCK_ROWS, k + 1)) if shuffled else rows
        for epoch in range(len(log.excess)):
            log.excess[epoch], log.close[epoch] = _measure(goal, w)
            if not log.excess[epoch] < OVERFLOW:
                return epoch - 1
            if epoch == log.marks[mark]:
                for j in range(k):
                    log.path[mark, j] = w[j]
                mark += 1
            if mark == len(log.marks):
                break
            if shuffled:
                seed = shuffle(order, seed)
            in_batch = 0
            for start in range(0, count, len(block)):
                for i in range(_gather(rows, order, start, block) if shuffled else count):
                    pull = scale * _residual(block, i, w)
                    for j in range(k):
                        g[j] = (g[j] if in_batch else 0.0) + pull * block[i, j]
                    in_batch += 1
                    if in_batch == size or start + i == count - 1:
                        update(w, g, state, rate, beta)
                        in_batch = 0
        return len(log.excess) - 1

    # Numba's cache notices changes to this file only, so the rule's source goes into its name.
    source = zlib.crc32(inspect.getsource(update).encode())
    return Compiled(train, reorder=True, variant=f"{update.__name__}_{source:x}")
