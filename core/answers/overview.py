"""Does scaling matter here?"""

from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from ..arrays import Array
from ..descent.blame import WrongRate
from ..descent.diagnosis import Correlation, Offset, ScaleGap, wild_column
from ..descent.landscape import telling_pair
from ..descent.run import Outcome
from ..linear.solvers import REFERENCE
from ..options.groups import SolverOptions
from .descent import LossCurve, loss_curves
from .fits import DescentFit, Fit
from .study import Study


class Matters(Enum):
    """Whether scaling matters for gradient descent."""

    YES = auto()
    YES_WITH_CORRELATION_LEFT = auto()
    YES_WITH_OUTLIER_LEFT = auto()
    YES_WITH_RATE_LEFT = auto()
    YES_BUT_STALLS = auto()
    YES_WITH_EPOCHS_LEFT = auto()
    SOMEWHAT = auto()  # both converge, but the scaled run much sooner
    ONLY_AS_SET = auto()  # only the scaled run converges, but the raw columns are not to blame
    NO = auto()
    NO_BUT_FALLS_SHORT = auto()


@dataclass(frozen=True, eq=False)
class ColumnRanges:
    """The columns that vary, from the narrowest to the widest."""

    names: list[str]
    ends: dict[str, Array]  # by scaler, the smallest and largest values: shape (2, columns)


@dataclass(frozen=True, eq=False)
class Overview:
    matters: Matters
    direct: Fit
    raw: DescentFit
    standard: DescentFit
    outlier: str | None  # a column whose wild value holds the standardised run back
    curves: list[LossCurve]  # of the runs to draw
    watched: str  # the weight to draw
    ranges: ColumnRanges


def overview(study: Study, options: SolverOptions) -> Overview:
    """The best fit, and full-batch descent on raw and on standardised columns."""
    options, raced = replace(options, batch_size=None, scale_target=False), study.for_races
    raw, standard = runs = raced.descents(["none", "standard"], ["gd"], options)
    if options.learning_rate is None and standard.run.rate > raw.scaled.max_learning_rate:
        # The other way to fail: raw columns at the rate that suits scaled ones.
        (too_fast,) = raced.descents(["none"], ["gd"], replace(options, learning_rate=standard.run.rate))
        runs = [raw, too_fast, standard]
    pair, slowest = telling_pair(raced.problem), raw.run.slowest_weight
    watched = raced.problem.labels[slowest if slowest in pair else pair[0]]
    direct = study.fit("none", REFERENCE, options)
    outlier = _outlier_in_the_way(raced, standard, options)
    matters, curves = _matters(raw, standard, outlier), loss_curves(raced, runs)
    return Overview(matters, direct, raw, standard, outlier, curves, watched, _ranges(study))


def _outlier_in_the_way(study: Study, standard: DescentFit, options: SolverOptions) -> str | None:
    column = wild_column(study.problem)
    if column is None or standard.outcome == Outcome.CONVERGED:
        return None
    (squashed,) = study.descents(["squash"], ["gd"], options)
    return column if squashed.outcome == Outcome.CONVERGED else None


def _matters(raw: DescentFit, standard: DescentFit, outlier: str | None) -> Matters:
    scaled_converges = standard.outcome == Outcome.CONVERGED
    if raw.outcome == Outcome.CONVERGED:
        much_sooner = scaled_converges and raw.run.epochs > 2 * standard.run.epochs + 5
        return Matters.SOMEWHAT if much_sooner else Matters.NO
    if outlier:
        return Matters.YES_WITH_OUTLIER_LEFT
    if not isinstance(raw.run.blame, Offset | ScaleGap):
        return Matters.ONLY_AS_SET if scaled_converges else Matters.NO_BUT_FALLS_SHORT
    if scaled_converges:
        return Matters.YES
    if isinstance(standard.run.blame, Correlation):
        return Matters.YES_WITH_CORRELATION_LEFT
    if isinstance(standard.run.blame, WrongRate):
        return Matters.YES_WITH_RATE_LEFT
    return Matters.YES_BUT_STALLS if standard.outcome == Outcome.STALLED else Matters.YES_WITH_EPOCHS_LEFT


def _ranges(study: Study) -> ColumnRanges:
    features = study.problem.features
    varying = np.flatnonzero(~features.constant | features.constant.all())
    order = varying[np.argsort((features.high - features.low)[varying])]
    raw = np.array([features.low, features.high])
    standard = study.preprocessing("standard").fitted.transform(raw)
    names = [study.problem.names[j] for j in order]
    return ColumnRanges(names, {"none": raw[:, order], "standard": standard[:, order]})
