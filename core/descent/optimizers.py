"""The optimizers: each one's update rule, and what theory says of it. Rules and constants are PyTorch's.

A rule moves the weights w against the gradient g, in place. Numba compiles it into the training loop.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from ..arrays import Array
from ..compiled import helper


class State(NamedTuple):
    """What a rule may carry from step to step."""

    m: Array  # the gradient's running first moment, from 0
    v: Array  # its running second moment, from 0
    decay: Array  # two running products, from 1


Update = Callable[[Array, Array, State, float, float], None]


@helper(reorder=True)
def _gd(w: Array, g: Array, _state: State, rate: float, _beta: float) -> None:
    for j in range(len(w)):
        w[j] -= rate * g[j]


@helper(reorder=True)
def _momentum(w: Array, g: Array, state: State, rate: float, beta: float) -> None:
    m = state.m
    for j in range(len(w)):
        m[j] = beta * m[j] + g[j]
        w[j] -= rate * m[j]


@helper(reorder=True)
def _nesterov(w: Array, g: Array, state: State, rate: float, beta: float) -> None:
    m = state.m
    for j in range(len(w)):
        m[j] = beta * m[j] + g[j]
        w[j] -= rate * (g[j] + beta * m[j])


@helper(reorder=True)
def _adagrad(w: Array, g: Array, state: State, rate: float, _beta: float) -> None:
    v = state.v
    for j in range(len(w)):
        v[j] += g[j] * g[j]
        w[j] -= rate * g[j] / (math.sqrt(v[j]) + 1e-10)


@helper(reorder=True)
def _rmsprop(w: Array, g: Array, state: State, rate: float, _beta: float) -> None:
    v = state.v
    for j in range(len(w)):
        v[j] = 0.99 * v[j] + 0.01 * g[j] * g[j]
        w[j] -= rate * g[j] / (math.sqrt(v[j]) + 1e-8)


@helper(reorder=True)
def _adam(w: Array, g: Array, state: State, rate: float, _beta: float) -> None:
    m, v, decay = state
    # 0.9ᵗ and 0.999ᵗ, kept above the subnormal numbers, on which processors are slow.
    decay[0] = max(0.9 * decay[0], 1e-20)
    decay[1] = max(0.999 * decay[1], 1e-20)
    step, unbias = rate / (1 - decay[0]), 1 / (1 - decay[1])
    for j in range(len(w)):
        m[j] = 0.9 * m[j] + 0.1 * g[j]
        v[j] = 0.999 * v[j] + 0.001 * g[j] * g[j]
        w[j] -= step * m[j] / (math.sqrt(v[j] * unbias) + 1e-8)


class Source(NamedTuple):
    """A rule in NumPy, for the exported loop."""

    start: str
    step: str


_GD = Source("", "w = w - RATE * g")
_MOMENTUM = Source("m = np.zeros(k)", "m = MOMENTUM * m + g\nw = w - RATE * m")
_NESTEROV = Source("m = np.zeros(k)", "m = MOMENTUM * m + g\nw = w - RATE * (g + MOMENTUM * m)")
_ADAGRAD = Source("v = np.zeros(k)", "v = v + g**2\nw = w - RATE * g / (np.sqrt(v) + 1e-10)")
_RMSPROP = Source("v = np.zeros(k)", "v = 0.99 * v + 0.01 * g**2\nw = w - RATE * g / (np.sqrt(v) + 1e-8)")
_ADAM = Source(
    "m, v, t = np.zeros(k), np.zeros(k), 0",
    "m, v, t = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2, t + 1\n"
    "w = w - RATE * m / (1 - 0.9**t) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)",
)


@dataclass(frozen=True)
class Optimizer:
    title: str
    update: Update
    source: Source
    # On full batches it is stable while rate·λmax is under this function of the momentum β.
    # Adaptive optimizers have no such limit: their steps do not grow with the gradient.
    stability: Callable[[float], float] | None = None
    has_momentum: bool = False
    steps_shrink: bool = False  # as 1/√t
    steps_persist: bool = False  # they stay as long as the rate, even at the optimum of a full batch

    @property
    def is_adaptive(self) -> bool:
        return self.stability is None

    @property
    def is_plain(self) -> bool:
        """Whether each step is just the rate times the gradient."""
        return not (self.is_adaptive or self.has_momentum)


# The order is that of the line styles.
OPTIMIZERS = {
    "gd": Optimizer("Gradient descent", _gd, _GD, lambda _: 2.0),
    "momentum": Optimizer("Momentum", _momentum, _MOMENTUM, lambda beta: 2 * (1 + beta), has_momentum=True),
    "nesterov": Optimizer(
        "Nesterov", _nesterov, _NESTEROV, lambda beta: 2 * (1 + beta) / (1 + 2 * beta), has_momentum=True
    ),
    "adagrad": Optimizer("Adagrad", _adagrad, _ADAGRAD, steps_shrink=True),
    "rmsprop": Optimizer("RMSprop", _rmsprop, _RMSPROP, steps_persist=True),
    "adam": Optimizer("Adam", _adam, _ADAM),
}
