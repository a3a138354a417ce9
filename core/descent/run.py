"""One descent, and the verdict on it."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from ..arrays import Array
from .forecast import epochs_needed, out_of_reach
from .rates import auto_rate
from .trace import Course, Trace

_PATIENCE = 100  # a run that needs this many times the epochs given has stalled


class Outcome(StrEnum):
    SOLVED = "solved"
    INACCURATE = "inaccurate"
    CONVERGED = "converged"
    UNFINISHED = "unfinished"
    STALLED = "stalled"
    HOVERING = "hovering"
    DIVERGED = "diverged"


@dataclass(frozen=True, eq=False)
class Run:
    course: Course
    rate: float
    trace: Trace
    outcome: Outcome
    epochs_needed: float | None  # only where theory gives it

    @property
    def losses(self) -> Array:
        """The MSE at each epoch from 0."""
        return self.trace.excess + self.course.scaled.problem.mse

    @property
    def slow_weight(self) -> int | None:
        """Of the weights that missed, the one with the longest way to go; a feature if any."""
        scaled = self.course.scaled
        error = self.trace.path[-1] - scaled.optimum
        missed = self.course.misses(error) > 1
        if scaled.problem.intercept and missed[1:].any():
            missed[0] = False
        return int(np.argmax(np.abs(error) * missed)) if missed.any() else None


def descend(course: Course, rate: float | None) -> Run:
    rate = auto_rate(course) if rate is None else rate
    trace, limit = course.run(rate), course.limit
    if trace.overflowed or (limit is not None and rate > limit):
        outcome, needed = Outcome.DIVERGED, None
    elif trace.stayed is not None:
        steady = limit is not None or _holds(trace, trace.stayed)
        outcome, needed = Outcome.CONVERGED if steady else Outcome.HOVERING, None
    elif course.solver == "gd" and course.full_batch:
        needed = max(epochs_needed(course, rate), course.epochs + 1)
        outcome = _by_time(needed, course) if rate != limit else Outcome.HOVERING
    else:
        with np.errstate(over="ignore", invalid="ignore"):
            outcome, needed = _by_last_tenth(course, rate, trace), None
    # A fresh copy of the course lets go of the scaled rows, which may be large.
    return Run(replace(course), rate, trace, outcome, needed)


def _holds(trace: Trace, stayed: int) -> bool:
    """A noisy run that has only just come back within tolerance is there by luck."""
    return stayed <= 0.9 * trace.epochs or trace.arrived == stayed < trace.epochs


def _by_time(needed: float, course: Course) -> Outcome:
    return Outcome.STALLED if needed > _PATIENCE * course.epochs else Outcome.UNFINISHED


def _by_last_tenth(course: Course, rate: float, trace: Trace) -> Outcome:
    """Judge a run that theory does not cover, by its last tenth beside the one before."""
    span = min(max(trace.epochs // 10, 4), (trace.epochs + 1) // 2)
    before, late = np.median(trace.excess[-2 * span :].reshape(2, span), axis=1)
    can_explode = not course.optimizer.adaptive and course.limit is None
    if can_explode and late > trace.excess[0] * (2 if late > before else 1000):
        return Outcome.DIVERGED
    if not course.optimizer.adaptive and out_of_reach(course, rate, _PATIENCE * course.steps):
        return Outcome.STALLED
    errors = trace.path - course.scaled.optimum
    last = trace.marks > trace.epochs - span
    earlier = ~last & (trace.marks > trace.epochs - 2 * span)
    centre = errors[last].mean(axis=0)
    distance = float(np.linalg.norm(centre))
    wobble = math.sqrt(np.square(errors[last] - centre).sum(axis=1).mean())
    if distance <= 3 * wobble or course.misses(centre).max() <= 1:
        shrinking = course.limit is not None or late < before / 4
        return Outcome.UNFINISHED if shrinking else Outcome.HOVERING
    pace = (float(np.linalg.norm(errors[earlier].mean(axis=0))) - distance) / span
    if pace > 0:
        return _by_time(distance / pace * max(1.0, math.log(course.misses(centre).max())), course)
    # No progress: either it has hardly left the start, or it sits on a floor near the optimum.
    near = distance < 0.1 * float(np.linalg.norm(errors[0])) and course.limit is None
    return Outcome.HOVERING if near else Outcome.STALLED if pace > -wobble / span else Outcome.UNFINISHED
