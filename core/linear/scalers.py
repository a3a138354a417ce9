"""The scalers. Each learns from training rows only, and stays right at any magnitude."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import EPS, Array, is_constant, stack
from ..wording import names
from . import reshaping

if TYPE_CHECKING:
    from .factor import Factor


@dataclass(frozen=True, eq=False)
class Scaling:
    """A fitted scaler: z = (x − centre)/spread, then the matrix `mix` or the transformer `bend`."""

    centre: Array
    spread: Array
    mix: Array | None = None
    bend: Any = None
    # What was done differently, and for which columns.
    exceptions: dict[str, list[int]] = field(default_factory=dict)

    def stretch(self, centred: Array) -> Array:
        z = centred / self.spread
        return z if self.mix is None else z @ self.mix

    def transform(self, x: Array) -> Array:
        z = self.stretch(x - self.centre)
        return z if self.bend is None else reshaping.apply(self.bend, z)

    def notes(self, labels: Sequence[str], only: int | None = None) -> list[str]:
        return [
            sentence.format(names(labels[j] for j in where))
            for sentence, where in self.exceptions.items()
            if where and only in (None, *where)
        ]


def _affine(f: Factor, shift: bool, centre: Array | float, spread: Array | float) -> Scaling:
    """A constant column has no spread to divide by, so it is divided by its size."""
    safe = np.where(f.constant, f.magnitude + (f.magnitude == 0), spread)
    return Scaling(np.zeros(len(safe)) + centre * shift, safe)


def _unscaled(f: Factor, centre: Array | float) -> Scaling:
    return Scaling(np.zeros(len(f.low)) + centre, np.ones(len(f.low)))


def _standard(f: Factor, shift: bool) -> Scaling:
    return _affine(f, shift, f.mean, f.std)


def _robust(f: Factor, shift: bool) -> Scaling:
    lower, median, upper = f.quartiles
    flat = is_constant(lower, upper)
    note = "The interquartile range of {} is 0, so robust divides by the standard deviation."
    scaling = _affine(f, shift, median, np.where(flat, f.std, upper - lower))
    return replace(scaling, exceptions={note: np.flatnonzero(flat & ~f.constant).tolist()})


def _whiten(f: Factor, shift: bool) -> Scaling:
    """Standardise, then multiply by C^(−1/2), where C is the mean of z·zᵀ.

    Of all whitenings this one (ZCA) moves each column least, so columns keep their names.
    """
    standard = _standard(f, shift)
    z = f.shifted(standard.centre)[int(shift) :, 1:] / (standard.spread * np.sqrt(f.rows))
    _, sizes, directions = np.linalg.svd(z, full_matrices=False)
    sizes[sizes <= 64 * EPS * max(sizes[0], 1.0)] = 1.0  # nothing there to stretch
    return replace(standard, mix=directions.T / sizes @ directions)


def _power(f: Factor, _shift: bool) -> Scaling:
    x, standard = stack(f.columns), _standard(f, True)
    bend = reshaping.power(x)
    flat = reshaping.flattened(bend, x) & ~f.constant
    if not flat.any():
        return replace(_unscaled(f, 0.0), bend=bend)
    centre, spread = np.where(flat, standard.centre, 0.0), np.where(flat, standard.spread, 1.0)
    note = "A power transform would flatten {}, so power standardises first."
    bend = reshaping.power((x - centre) / spread)
    return Scaling(centre, spread, bend=bend, exceptions={note: np.flatnonzero(flat).tolist()})


def _quantile(f: Factor, _shift: bool) -> Scaling:
    return replace(_unscaled(f, 0.0), bend=reshaping.quantile(stack(f.columns)))


def _normalizer(f: Factor, _shift: bool) -> Scaling:
    # scikit-learn skips rows whose length is tiny. One common factor changes no direction.
    largest = f.magnitude.max()
    common = largest if 0 < largest < 1e-6 else 1.0
    return Scaling(np.zeros(len(f.low)), np.full(len(f.low), common), bend=reshaping.normalizer())


@dataclass(frozen=True)
class Scaler:
    title: str
    formula: str
    colour: str  # from palettes that colour-blind readers can tell apart, on light and dark
    # Takes the training columns, and whether it may shift them: not without an intercept.
    fit: Callable[[Factor, bool], Scaling]
    affine: bool = True  # a linear fit maps back to original units
    keeps_shape: bool = True  # each column is only moved and stretched
    work: int = 0  # for each cell of the table, in the units of `limits.WORK`


# fmt: off
SCALERS = {
    "none": Scaler("Raw", "x", "#D55E00", lambda f, _: _unscaled(f, 0.0)),
    "standard": Scaler("Standard", "(x − mean) / standard deviation", "#1683C7", _standard),
    "minmax": Scaler("Min-max", "(x − min) / (max − min)", "#009E73",
                     lambda f, shift: _affine(f, shift, f.low, f.high - f.low)),
    "maxabs": Scaler("Max-abs", "x / max |x|", "#E69F00",
                     lambda f, shift: _affine(f, shift, 0.0, f.magnitude)),
    "robust": Scaler("Robust", "(x − median) / interquartile range", "#CC79A7", _robust),
    "center": Scaler("Centre", "x − mean", "#8A8F98", lambda f, shift: _unscaled(f, f.mean * shift)),
    "whiten": Scaler("Whiten", "z-scores × (their correlation matrix)^(−1/2)", "#56B4E9", _whiten,
                     keeps_shape=False),
    "power": Scaler("Power", "the Yeo-Johnson power of x, standardised", "#8570E0", _power,
                    affine=False, keeps_shape=False, work=600),
    "quantile": Scaler("Quantile", "the share of rows below x", "#999933", _quantile,
                       affine=False, keeps_shape=False, work=180),
    "normalizer": Scaler("Normalizer", "x / the length of its row", "#B0556F", _normalizer,
                         affine=False, keeps_shape=False, work=40),
}
# fmt: on
