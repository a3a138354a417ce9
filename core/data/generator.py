"""Tables with a known answer: y = bias + Σ weight·x + noise."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from ..arrays import Array
from ..lazy import load
from ..wording import equation, number

if TYPE_CHECKING:
    from ..settings import Settings

MOST_FEATURES = 8
SPIKE = 100  # an outlier lies this many standard deviations from its column's mean
Item = TypeVar("Item")


def _uniform(z: Array) -> Array:
    return np.asarray(load("scipy.special.ndtr")(z))


# Each turns standard normal draws into a column of size 1.
SHAPES: dict[str, Callable[[Array], Array]] = {"uniform": _uniform, "normal": np.asarray, "skewed": np.exp}


@dataclass(frozen=True)
class Recipe:
    """Feature j is offsets[j] + sizes[j]·shape(z), where the z are normal and equally correlated."""

    sizes: tuple[float, ...]
    weights: tuple[float, ...]
    offsets: tuple[float, ...] = ()
    shapes: tuple[str, ...] = ()
    rows: int = 200
    bias: float = 0.0
    noise: float = 0.0
    correlation: float = 0.0
    spikes: int = 0
    names: tuple[str, ...] = ()
    target: str = "y"

    def adjusted(self, settings: Settings) -> Recipe:
        """This preset with the visitor's changes, and with one entry per feature in each list."""
        given = {k: v for k, v in settings.values("generator").items() if v not in (None, ())}
        ratio = given.pop("ratio", None)
        recipe = replace(self, **given)
        width = max((len(v) for v in given.values() if isinstance(v, tuple)), default=0)
        width = max(width, 0 if settings.sizes else len(self.sizes))

        def padded(items: tuple[Item, ...], filler: Item) -> tuple[Item, ...]:
            return (*items, *[filler] * width)[:width]

        sizes = padded(recipe.sizes, 1.0)
        if ratio is not None:
            sizes = (ratio * (*sizes, 1.0)[1], *sizes[1:])
        names = (*self.names, *(f"x{j + 1}" for j in range(len(self.names), width)))[:width]
        return replace(
            recipe, sizes=sizes, names=names, weights=padded(recipe.weights, 0.0),
            offsets=padded(recipe.offsets, 0.0), shapes=padded(recipe.shapes, "uniform"),
        )  # fmt: skip

    @property
    def formula(self) -> str:
        terms = [(w, name) for w, name in zip(self.weights, self.names) if w]
        noise = f" + noise of size {number(self.noise)}" if self.noise else ""
        return equation(self.target, self.bias, terms, digits=7) + noise

    def generate(self, seed: int) -> dict[str, Array]:
        random = np.random.default_rng(seed)
        shared, noise = random.standard_normal((2, self.rows))
        columns, y = {}, np.full(self.rows, float(self.bias))
        for j, name in enumerate(self.names):
            own = random.standard_normal(self.rows)
            x = SHAPES[self.shapes[j]](
                np.sqrt(self.correlation) * shared + np.sqrt(1 - self.correlation) * own
            )
            if j == 0 and self.spikes:
                at = np.linspace(self.rows - 1, 0, self.spikes, endpoint=False).astype(int)
                x[at] = x.mean() + SPIKE * x.std()
            columns[name] = self.offsets[j] + self.sizes[j] * x
            y += self.weights[j] * columns[name]
        return {**columns, self.target: y + self.noise * noise}
