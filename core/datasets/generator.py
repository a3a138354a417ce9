"""Tables with a known answer: y = bias + Σ weight·x + noise."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Array
from ..libraries import IMPORTING
from ..options.groups import GeneratorOptions

SPIKE = 100  # an outlier lies this many standard deviations from its column's mean


def _uniform(z: Array) -> Array:
    with IMPORTING:
        from scipy.special import ndtr
    return np.asarray(ndtr(z))


# Each turns standard normal draws into a column of size 1.
_SHAPES: dict[str, Callable[[Array], Array]] = {"uniform": _uniform, "normal": np.asarray, "skewed": np.exp}


def _padded[Item](items: tuple[Item, ...], filler: Item, width: int) -> tuple[Item, ...]:
    return (*items, *[filler] * width)[:width]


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
    classes: bool = False  # the target is whether y is above its median
    seed: int = 0
    names: tuple[str, ...] = ()
    target: str = "y"

    def adjusted(self, options: GeneratorOptions) -> Recipe:
        """This preset with the visitor's changes, and with one entry per feature in each list."""
        given = options.changed()
        ratio = given.pop("ratio", None)
        recipe = replace(self, **given)
        width = max(map(len, (recipe.sizes, options.weights, options.offsets, options.shapes)))
        recipe = recipe.resized(width)
        if ratio is None:
            return recipe
        second = recipe.sizes[1] if width > 1 else 1.0
        return replace(recipe, sizes=(ratio * second, *recipe.sizes[1:]))

    def resized(self, width: int) -> Recipe:
        added = (f"x{j + 1}" for j in range(len(self.names), width))
        return replace(
            self,
            names=(*self.names, *added)[:width],
            sizes=_padded(self.sizes, 1.0, width),
            weights=_padded(self.weights, 0.0, width),
            offsets=_padded(self.offsets, 0.0, width),
            shapes=_padded(self.shapes, "uniform", width),
        )

    def generate(self) -> dict[str, NDArray[Any]]:
        random = np.random.default_rng(self.seed)
        shared, noise = random.standard_normal((2, self.rows))
        columns, y = {}, np.full(self.rows, float(self.bias))
        for j, name in enumerate(self.names):
            own = random.standard_normal(self.rows)
            z = np.sqrt(self.correlation) * shared + np.sqrt(1 - self.correlation) * own
            x = _SHAPES[self.shapes[j]](z)
            if j == 0 and self.spikes:
                at = np.linspace(self.rows - 1, 0, self.spikes, endpoint=False).astype(int)
                x[at] = x.mean() + SPIKE * x.std()
            columns[name] = self.offsets[j] + self.sizes[j] * x
            y += self.weights[j] * columns[name]
        y += self.noise * noise
        return {**columns, self.target: np.where(y > np.median(y), "yes", "no") if self.classes else y}
