"""The scalers. Each learns from training rows only, and stays right at any magnitude."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arrays import EPS, Array, Columns, Mask, is_constant, stack
from ..libraries import sklearn
from . import reshaping
from .fitted import Fallback, FittedScaler, Statistics, quartiles


def _affine(stats: Statistics, shift: bool, centre: Array | float, spread: Array | float) -> FittedScaler:
    """A constant column has no spread to divide by, so it is divided by its size."""
    size = np.where(stats.magnitude == 0, 1.0, stats.magnitude)
    centre = centre if shift else 0.0
    return FittedScaler(np.zeros(len(size)) + centre, np.where(stats.constant, size, spread))


def identity(width: int) -> FittedScaler:
    return FittedScaler(np.zeros(width), np.ones(width))


def _with_fallback(scaler: FittedScaler, fallback: Fallback, columns: Mask) -> FittedScaler:
    if not columns.any():
        return scaler
    return replace(scaler, fallback=fallback, fallback_columns=tuple(np.flatnonzero(columns).tolist()))


def _none(columns: Columns, _stats: Statistics, _shift: bool) -> FittedScaler:
    return identity(len(columns))


def _standard(_columns: Columns, stats: Statistics, shift: bool) -> FittedScaler:
    return _affine(stats, shift, stats.mean, stats.std)


def _minmax(_columns: Columns, stats: Statistics, shift: bool) -> FittedScaler:
    return _affine(stats, shift, stats.low, stats.high - stats.low)


def _maxabs(_columns: Columns, stats: Statistics, shift: bool) -> FittedScaler:
    return _affine(stats, shift, 0.0, stats.magnitude)


def _robust(columns: Columns, stats: Statistics, shift: bool) -> FittedScaler:
    lower, median, upper = quartiles(columns)
    flat = is_constant(lower, upper)
    scaler = _affine(stats, shift, median, np.where(flat, stats.std, upper - lower))
    return _with_fallback(scaler, Fallback.DIVIDES_BY_STD, flat & ~stats.constant)


def _center(columns: Columns, stats: Statistics, shift: bool) -> FittedScaler:
    return FittedScaler(stats.mean, np.ones(len(columns))) if shift else identity(len(columns))


def _whiten(columns: Columns, stats: Statistics, shift: bool) -> FittedScaler:
    """Standardise, then multiply by C^(−1/2), where C is the mean of z·zᵀ.

    Of all whitenings this one (ZCA) moves each column least, so columns keep their names.
    """
    standard = _standard(columns, stats, shift)
    rows = stats.shifted(standard.centre)[:, 1:]
    if shift:
        rows = rows[1:]  # the first holds only the means, which are now 0
    z = rows / (standard.spread * np.sqrt(stats.rows))
    _, sizes, directions = np.linalg.svd(z, full_matrices=False)
    sizes[sizes <= 64 * EPS * max(sizes[0], 1.0)] = 1.0  # nothing there to stretch
    return replace(standard, whitening=directions.T / sizes @ directions)


def _power(columns: Columns, stats: Statistics, _shift: bool) -> FittedScaler:
    x, standard = stack(columns), _standard(columns, stats, True)
    transformer = reshaping.power(x)
    flat = reshaping.flattened(transformer, x) & ~stats.constant
    centre, spread = np.where(flat, standard.centre, 0.0), np.where(flat, standard.spread, 1.0)
    if flat.any():
        transformer = reshaping.power((x - centre) / spread)
    scaler = FittedScaler(centre, spread, transformer=transformer)
    return _with_fallback(scaler, Fallback.STANDARDISES_FIRST, flat)


def _quantile(columns: Columns, _stats: Statistics, _shift: bool) -> FittedScaler:
    return replace(identity(len(columns)), transformer=reshaping.quantile(stack(columns)))


def _normalizer(columns: Columns, stats: Statistics, _shift: bool) -> FittedScaler:
    # scikit-learn skips rows whose length is tiny. One common factor changes no direction.
    largest = stats.magnitude.max()
    spread = np.full(len(columns), largest if 0 < largest < 1e-6 else 1.0)
    return FittedScaler(np.zeros(len(columns)), spread, transformer=reshaping.normalizer())


def _squash(columns: Columns, stats: Statistics, _shift: bool) -> FittedScaler:
    clip = reshaping.own().SoftClip().fit(np.zeros((1, len(columns))))
    return replace(_robust(columns, stats, True), transformer=clip)


def _log(columns: Columns, _stats: Statistics, _shift: bool) -> FittedScaler:
    transformer = sklearn().pipeline.make_pipeline(*SCALERS["log"].pipeline_steps())
    return replace(identity(len(columns)), transformer=transformer.fit(stack(columns)))


def _standard_scaler(shift: bool) -> Any:
    return sklearn().preprocessing.StandardScaler(with_mean=shift)


@dataclass(frozen=True)
class Scaler:
    title: str
    formula: str
    # Takes the training columns, their statistics, and whether it may shift: not without an intercept.
    fit: Callable[[Columns, Statistics, bool], FittedScaler]
    # From scikit-learn's `preprocessing`, and our own transformers, to its steps in a model's pipeline.
    steps: Callable[[Any, Any], list[Any]]
    # scikit-learn's way to the same centre and spread. Without one, an exported fit holds the figures.
    exported: Callable[[bool], Any] | None = None
    adjective: str | None = None  # for columns under it, if not its title
    affine: bool = True  # a linear fit maps back to original units
    keeps_shape: bool = True  # each column is only moved and stretched
    bounds_outliers: bool = False  # however far out a new value lies
    work: int = 0  # for each cell of the table, in the units of `limits.WORK`

    def pipeline_steps(self) -> list[Any]:
        return self.steps(sklearn().preprocessing, reshaping.own())


_RESHAPES: dict[str, Any] = {"affine": False, "keeps_shape": False}

# The order is that of the colours, and among scalers that tie the first is recommended. Standardising
# first keeps scikit-learn's RobustScaler right at any size, and where the IQR is 0.
SCALERS = {
    "none": Scaler("Raw", "x", _none, lambda sk, own: []),
    "standard": Scaler(
        "Standard",
        "(x − mean) / standard deviation",
        _standard,
        lambda sk, own: [sk.StandardScaler()],
        _standard_scaler,
        "standardised",
    ),
    "minmax": Scaler(
        "Min-max",
        "(x − min) / (max − min)",
        _minmax,
        lambda sk, own: [sk.MinMaxScaler()],
        lambda _: sklearn().preprocessing.MinMaxScaler(),
    ),
    "maxabs": Scaler(
        "Max-abs",
        "x / max |x|",
        _maxabs,
        lambda sk, own: [sk.MaxAbsScaler()],
        lambda _: sklearn().preprocessing.MaxAbsScaler(),
    ),
    "robust": Scaler(
        "Robust",
        "(x − median) / interquartile range",
        _robust,
        lambda sk, own: [sk.StandardScaler(), sk.RobustScaler()],
        lambda shift: sklearn().preprocessing.RobustScaler(with_centering=shift),
    ),
    "center": Scaler(
        "Centre",
        "x − mean",
        _center,
        lambda sk, own: [sk.StandardScaler(with_std=False)],
        lambda shift: sklearn().preprocessing.StandardScaler(with_mean=shift, with_std=False),
        "centred",
    ),
    "whiten": Scaler(
        "Whiten",
        "z-scores × (their correlation matrix)^(−1/2)",
        _whiten,
        lambda sk, own: [sk.StandardScaler(), own.Whiten()],
        _standard_scaler,
        "whitened",
        keeps_shape=False,
    ),
    "squash": Scaler(
        "Squash",
        "z / √(1 + (z/3)²), where z is robust",
        _squash,
        lambda sk, own: [sk.StandardScaler(), sk.RobustScaler(), own.SoftClip()],
        adjective="squashed",
        bounds_outliers=True,
        work=60,
        **_RESHAPES,
    ),
    "log": Scaler(
        "Log",
        "asinh(x / median |x|) if skewed, standardised",
        _log,
        lambda sk, own: [own.LogSkewed(), sk.StandardScaler()],
        adjective="log-scaled",
        work=120,
        **_RESHAPES,
    ),
    "power": Scaler(
        "Power",
        "the Yeo-Johnson power of x, standardised",
        _power,
        lambda sk, own: [sk.PowerTransformer()],
        adjective="power-transformed",
        work=1700,  # SciPy is slowest on columns of one sign
        **_RESHAPES,
    ),
    "quantile": Scaler(
        "Quantile",
        "the share of rows below x",
        _quantile,
        lambda sk, own: [sk.QuantileTransformer(random_state=0)],
        adjective="quantile-transformed",
        bounds_outliers=True,
        work=180,
        **_RESHAPES,
    ),
    "normalizer": Scaler(
        "Normalizer",
        "x / the length of its row",
        _normalizer,
        lambda sk, own: [sk.Normalizer()],
        adjective="row-normalised",
        work=40,
        **_RESHAPES,
    ),
}
