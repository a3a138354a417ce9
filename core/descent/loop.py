"""The one training loop. Update rules and constants are PyTorch's."""

import math

import numpy as np

from ..arrays import Array, Indices
from ..compiled import compiled, helper, prefetch
from .optimizers import Rule

OVERFLOW = 1e300
_LOOK_AHEAD = 12  # rows; shuffled rows of a large table are far apart in memory


@helper(reorder=True)
def _step(rule: int, rate: float, beta: float, w: Array, g: Array, m: Array, v: Array, decay: Array) -> None:
    """Move the weights w against the gradient g. m and v are its running first and second moments."""
    if rule == Rule.GD:
        for j in range(len(w)):
            w[j] -= rate * g[j]
    elif rule == Rule.MOMENTUM:
        for j in range(len(w)):
            m[j] = beta * m[j] + g[j]
            w[j] -= rate * m[j]
    elif rule == Rule.NESTEROV:
        for j in range(len(w)):
            m[j] = beta * m[j] + g[j]
            w[j] -= rate * (g[j] + beta * m[j])
    elif rule == Rule.ADAGRAD:
        for j in range(len(w)):
            v[j] += g[j] * g[j]
            w[j] -= rate * g[j] / (math.sqrt(v[j]) + 1e-10)
    elif rule == Rule.RMSPROP:
        for j in range(len(w)):
            v[j] = 0.99 * v[j] + 0.01 * g[j] * g[j]
            w[j] -= rate * g[j] / (math.sqrt(v[j]) + 1e-8)
    elif rule == Rule.ADAM:
        # 0.9ᵗ and 0.999ᵗ, kept above the subnormal numbers, on which processors are slow.
        decay[0], decay[1] = max(0.9 * decay[0], 1e-20), max(0.999 * decay[1], 1e-20)
        step, unbias = rate / (1 - decay[0]), 1 / (1 - decay[1])
        for j in range(len(w)):
            m[j] = 0.9 * m[j] + 0.1 * g[j]
            v[j] = 0.999 * v[j] + 0.001 * g[j] * g[j]
            w[j] -= step * m[j] / (math.sqrt(v[j] * unbias) + 1e-8)


@helper(reorder=True)
def _dot(matrix: Array, row: int, w: Array) -> float:
    total = 0.0
    for j in range(len(w)):
        total += matrix[row, j] * w[j]
    return total


@helper(inline=False)
def shuffle(order: Indices, state: int) -> int:
    """Fisher-Yates, on Knuth's 64-bit generator. It is the same under every version of NumPy."""
    for i in range(len(order) - 1, 0, -1):
        state = state * 6364136223846793005 + 1442695040888963407
        j = (((state >> 32) & 0xFFFFFFFF) * (i + 1)) >> 32
        order[i], order[j] = order[j], order[i]
    return state


@compiled(reorder=True)
def train(
    rows: Array, batch: int, divisor: int, seed: int,
    rule: int, rate: float, beta: float,
    system: Array, goal: Array, allowed: float,
    marks: Indices, path: Array, excess: Array,
) -> tuple[int, int, int]:  # fmt: skip
    """Descend from zero on `rows` = [A, b], with the gradient (2/divisor)·Aᵀ(A·w − b) of each batch.

    Fills `excess` with ‖A·w − b‖² on `system` at each epoch, and `path` with the weights at the
    epochs in `marks`. The weights have arrived when that excess is at most `allowed` and
    |G·w − g| ≤ 1 in each row of `goal` = [G, g]. Returns the last epoch before any overflow, the
    first at which they had arrived, and the one from which they stayed (−1 for never).
    """
    count, k = len(rows), rows.shape[1] - 1
    w, g, m, v, decay = np.zeros(k), np.zeros(k), np.zeros(k), np.zeros(k), np.ones(2)
    order, stride, large = np.arange(count), rows.strides[0], batch < count and rows.size > 50_000
    residuals = np.empty(k)  # on `system`, which is also the rows of a full batch
    mark, arrived, stayed = 0, -1, -1
    for epoch in range(len(excess)):
        loss = 0.0
        for i in range(k):
            residuals[i] = _dot(system, i, w) - system[i, k]
            loss += residuals[i] ** 2
        if not loss < OVERFLOW:
            return epoch - 1, arrived, -1
        excess[epoch] = loss
        if epoch == marks[mark]:
            for j in range(k):
                path[mark, j] = w[j]
            mark += 1
        close = loss <= allowed
        for i in range(k):
            close = close and abs(_dot(goal, i, w) - goal[i, k]) <= 1
        stayed = -1 if not close else epoch if stayed < 0 else stayed
        arrived = stayed if arrived < 0 else arrived
        if mark == len(marks):
            break
        if batch < count:
            seed = shuffle(order, seed)
        filled = 0
        for position in range(count):
            if large:
                ahead = rows.ctypes.data + order[min(position + _LOOK_AHEAD, count - 1)] * stride
                for offset in range(0, min(stride + 63, 256), 64):
                    prefetch(ahead + offset)
            i = order[position]
            pull = (_dot(rows, i, w) - rows[i, k] if batch < count else residuals[i]) * (2 / divisor)
            for j in range(k):
                g[j] = (g[j] if filled else 0.0) + pull * rows[i, j]
            filled += 1
            if filled == batch or position == count - 1:
                _step(rule, rate, beta, w, g, m, v, decay)
                filled = 0
    return len(excess) - 1, arrived, stayed
