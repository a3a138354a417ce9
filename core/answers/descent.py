"""Why does descent diverge, and what rate is safe?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..datasets.generator import Recipe
from ..descent.landscape import Path, Slice, slice_of, sweep, telling_pair
from ..descent.run import Outcome
from ..limits import affordable
from ..linear.problem import INTERCEPT
from ..options.groups import SolverOptions
from .fits import DescentFit
from .study import Study

_WORST_FIRST = (Outcome.DIVERGED, Outcome.STALLED, Outcome.UNFINISHED, Outcome.HOVERING, Outcome.CONVERGED)


@dataclass(frozen=True, eq=False)
class LossCurve:
    fit: DescentFit
    training: Array  # at each epoch
    holdout: Array | None  # at the recorded epochs


def loss_curves(study: Study, fits: Sequence[DescentFit]) -> list[LossCurve]:
    def holdout(fit: DescentFit) -> Array | None:
        held = study.stage(fit.scaler).held
        return None if held is None else fit.scaled.holdout_losses(fit.run.trace.path, held)

    return [LossCurve(fit, fit.run.losses, holdout(fit)) for fit in fits]


@dataclass(frozen=True, eq=False)
class Race:
    fits: list[DescentFit]
    curves: list[LossCurve]

    @property
    def converged(self) -> list[DescentFit]:
        """The fastest first."""
        fits = (fit for fit in self.fits if fit.outcome == Outcome.CONVERGED)
        return sorted(fits, key=lambda fit: fit.run.epochs)

    @property
    def closest(self) -> DescentFit | None:
        return min((fit for fit in self.fits if fit.has_answer), key=lambda fit: fit.loss or 0, default=None)

    @property
    def worst_first(self) -> list[DescentFit]:
        """If a given rate throws off every run, the one on the best columns tells most: it is the rate."""
        if all(fit.run.is_wild and fit.run.rate_was_given for fit in self.fits):
            return sorted(self.fits, key=lambda fit: fit.scaled.condition_number)
        return sorted(self.fits, key=lambda fit: _WORST_FIRST.index(fit.outcome))


def race(study: Study, scalers: Sequence[str], optimizers: Sequence[str], options: SolverOptions) -> Race:
    fits = study.for_races.descents(scalers, optimizers, options)
    return Race(fits, loss_curves(study.for_races, fits))


def true_weights(study: Study, recipe: Recipe | None) -> dict[str, float]:
    """The generator's weights by label, when the fit is of the generator's own formula."""
    problem = study.problem
    if (
        recipe is None
        or recipe.classes
        or study.design.target.name != recipe.target
        or problem.names != list(recipe.names)
    ):
        return {}
    weights = {INTERCEPT: recipe.bias, **dict(zip(recipe.names, recipe.weights))}
    return {label: weights[label] for label in problem.labels}


def telling_weights(study: Study) -> list[str]:
    """The two weights that show best how the columns' sizes matter."""
    return [study.problem.labels[j] for j in telling_pair(study.problem)]


@dataclass(frozen=True, eq=False)
class WeightCurve:
    fit: DescentFit
    values: Array  # at the recorded epochs
    optimum: float


def weight_curves(fits: Sequence[DescentFit], label: str, original_units: bool) -> list[WeightCurve]:
    """One weight, in each run that has it."""
    having = [fit for fit in fits if label in fit.problem.labels]
    if original_units:
        return [_original_curve(fit, label) for fit in having if fit.preprocessing.affine]
    return [_scaled_curve(fit, label) for fit in having]


def _original_curve(fit: DescentFit, label: str) -> WeightCurve:
    problem, j = fit.problem, fit.problem.labels.index(label)
    with np.errstate(over="ignore", invalid="ignore"):
        path = fit.scaled.original(fit.run.trace.path)
    return WeightCurve(fit, np.nan_to_num(path[:, j]), float(problem.denoised(problem.weights)[j]))


def _scaled_curve(fit: DescentFit, label: str) -> WeightCurve:
    j = fit.problem.labels.index(label)
    is_zero = fit.problem.is_zero[j] and label != INTERCEPT and fit.scaled.scaler.whitening is None
    return WeightCurve(fit, fit.run.trace.path[:, j], 0.0 if is_zero else float(fit.scaled.optimum[j]))


@dataclass(frozen=True, eq=False)
class Landscape:
    """The loss over two weights under one scaler, and the runs' paths across it."""

    fits: list[DescentFit]
    labels: list[str]
    plane: Slice
    paths: list[Path]
    truth: Array | None  # where the generator's weights lie


def planes(
    study: Study, scalers: Sequence[str], labels: Sequence[str], scale_target: bool
) -> dict[str, Slice]:
    """The loss over two weights, under each scaler that has both. No rate changes it."""
    study, found = study.for_races, {}
    for scaler in scalers:
        scaled = study.trainer(scaler, "gd", SolverOptions(scale_target=scale_target)).scaled
        if len(labels) == 2 and set(labels) <= set(scaled.problem.labels):
            pair = [scaled.problem.labels.index(label) for label in labels]
            found[scaler] = slice_of(scaled, study.stage(scaler).columns, pair)
    return found


def landscapes(race: Race, planes: Mapping[str, Slice], truth: Mapping[str, float]) -> list[Landscape]:
    return [
        _landscape([fit for fit in race.fits if fit.scaler == scaler], plane, truth)
        for scaler, plane in planes.items()
    ]


def _landscape(fits: list[DescentFit], plane: Slice, truth: Mapping[str, float]) -> Landscape:
    scaled, point = fits[0].scaled, None
    if truth and fits[0].preprocessing.affine:
        point = scaled.theta_of(np.array(list(truth.values())))[plane.pair]
    labels = [scaled.problem.labels[j] for j in plane.pair]
    return Landscape(fits, labels, plane, [plane.path(fit.run) for fit in fits], point)


@dataclass(frozen=True, eq=False)
class Sweep:
    rates: Array
    losses: Array  # the last of a run at each rate; inf where it overflows


def rate_sweeps(
    study: Study, scalers: Sequence[str], optimizers: Sequence[str], options: SolverOptions
) -> list[Sweep]:
    """One for each run of the race, whatever its own rate."""
    study = study.for_races
    trainers = [(s, study.trainer(s, optimizer, options)) for s in scalers for optimizer in optimizers]
    work = sum(trainer.work for _, trainer in trainers)
    points = affordable(work, fewest=9, most=21)
    study.budget(points * work, "A sweep repeats each run at many rates: use fewer epochs or runs.")
    return [Sweep(*sweep(trainer, trainer.rows(study.stage(s).columns), points)) for s, trainer in trainers]
