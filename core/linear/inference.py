"""What a least-squares fit says about its own uncertainty, and how a penalty changes it."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Indices
from ..lazy import load
from ..wording import equation
from .problem import Problem
from .scaled import Scaled
from .solvers import DIRECT_SOLVERS

PATH_POINTS = 36


@dataclass(frozen=True, eq=False)
class Inference:
    errors: Array
    margin: Array  # of the 95% confidence interval
    t: Array  # NaN for an exact fit, where there is no noise to test against
    p: Array


def infer(problem: Problem) -> Inference | None:
    """t = w/SE on n − k degrees of freedom. None if no rows are left to judge by."""
    errors = problem.standard_errors
    if errors is None:
        return None
    stdtr, stdtrit = load("scipy.special.stdtr"), load("scipy.special.stdtrit")
    t = np.full(len(errors), np.nan) if problem.is_exact else problem.weights / errors
    margin = errors * stdtrit(problem.freedom, 0.975)
    return Inference(errors, margin, t, 2 * stdtr(problem.freedom, -np.abs(t)))


def tidy(problem: Problem, weights: Array) -> Array:
    """The weights, with 0 for those that are only rounding noise."""
    return np.where(np.abs(weights) <= problem.weight_noise, 0.0, weights)


def digits_needed(problem: Problem, weights: Array) -> int:
    """Terms far larger than the target cancel, so a usable equation needs more of their digits."""
    terms = np.abs(weights[problem.intercept :]) * problem.features.magnitude
    cancelled = float(terms.max()) / math.sqrt(problem.variance)
    return min(15, 4 + math.ceil(math.log10(max(cancelled, 1.0))))


def written(problem: Problem, weights: Array, target: str) -> str:
    shown = tidy(problem, weights).tolist()
    level = shown.pop(0) if problem.intercept else 0.0
    return equation(target, level, zip(shown, problem.names), digits_needed(problem, weights))


def residual_sample(scaled: Scaled, theta: Array, most: int = 600) -> tuple[Array, Array]:
    """Actual and predicted values for some rows, among them those with the largest residuals."""
    actual, fitted = np.asarray(scaled.problem.factor.columns[-1], float), scaled.fitted(theta)
    rows = with_extremes(np.abs(actual - fitted), most)
    return actual[rows], fitted[rows]


def with_extremes(extremity: Array, most: int) -> Indices:
    """A seeded sample of rows that keeps the most extreme ones."""
    if len(extremity) <= most:
        return np.arange(len(extremity))
    extreme = np.argpartition(extremity, -most // 6)[-most // 6 :]
    return np.union1d(extreme, np.random.default_rng(0).choice(len(extremity), most, replace=False))


def penalty_path(scaled: Scaled, solver: str) -> tuple[Array, Array]:
    """Penalties from negligible to crushing, and at each the effect of every feature.

    An effect is the coefficient times its column's standard deviation, so that paths under
    different scalers share one axis, in the target's units.
    """
    problem, first = scaled.problem, int(scaled.problem.intercept)
    a, b = scaled.system[first:, first:-1], scaled.system[first:, -1]
    lengths = np.linalg.norm(a, axis=0)
    # The penalty at which each weight starts to give way.
    turns = lengths**2 if solver == "ridge" else lengths * np.linalg.norm(b) / problem.rows
    low, high = turns.min() / 1e4, turns.max() * (1e3 if solver == "ridge" else 2)
    ends = np.clip([low, high], 1e-300, 1e300)
    penalties = np.geomspace(ends[0], ends[1], PATH_POINTS)
    thetas = np.array([DIRECT_SOLVERS[solver].solve(scaled, alpha) for alpha in penalties])
    return penalties, scaled.original(thetas)[:, first:] * problem.features.std
