"""The optimizers, and what theory says of each. Their update rules are in `loop.py`."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum


class Rule(IntEnum):
    GD = 0
    MOMENTUM = 1
    NESTEROV = 2
    ADAGRAD = 3
    RMSPROP = 4
    ADAM = 5


@dataclass(frozen=True)
class Optimizer:
    title: str
    rule: Rule
    dash: str  # its line style in every chart
    # On full batches it is stable while rate·λmax is under this function of the momentum β.
    # Adaptive optimizers have no such limit: their steps do not grow with the gradient.
    stability: Callable[[float], float] | None = None
    has_momentum: bool = False

    @property
    def adaptive(self) -> bool:
        return self.stability is None


OPTIMIZERS = {
    "gd": Optimizer("Gradient descent", Rule.GD, "solid", lambda _: 2.0),
    "momentum": Optimizer("Momentum", Rule.MOMENTUM, "8px,4px", lambda b: 2 * (1 + b), True),
    "nesterov": Optimizer("Nesterov", Rule.NESTEROV, "2px,3px", lambda b: 2 * (1 + b) / (1 + 2 * b), True),
    "adagrad": Optimizer("Adagrad", Rule.ADAGRAD, "8px,3px,2px,3px"),
    "rmsprop": Optimizer("RMSprop", Rule.RMSPROP, "16px,5px"),
    "adam": Optimizer("Adam", Rule.ADAM, "12px,3px,2px,3px,2px,3px"),
}
