"""What a fit says about its own uncertainty."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..libraries import IMPORTING
from .problem import Problem


@dataclass(frozen=True, eq=False)
class Inference:
    """An exact fit has no noise to test against: its errors and margins are 0, and t and p are NaN."""

    errors: Array
    margin: Array  # of the 95% confidence interval
    t: Array
    p: Array


def infer(problem: Problem) -> Inference | None:
    """t = w/SE, on n − k degrees of freedom. For classes no noise is estimated, so it is Wald's normal z."""
    with IMPORTING:
        from scipy.special import stdtr, stdtrit
    errors = problem.standard_errors
    if errors is None:
        return None
    if problem.is_exact:
        errors, t = np.zeros(len(errors)), np.full(len(errors), np.nan)
    else:
        t = problem.weights / errors
    freedom = np.inf if problem.has_classes else problem.degrees_of_freedom
    return Inference(errors, errors * stdtrit(freedom, 0.975), t, 2 * stdtr(freedom, -np.abs(t)))
