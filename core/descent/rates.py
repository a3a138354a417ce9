"""The `auto` learning rate."""

import math
from dataclasses import replace

import numpy as np

from ..arrays import Array
from ..linear.scaled import ScaledProblem
from .trainer import LOSS_TOLERANCE, Trainer

NOISE_ALLOWED = 0.001  # the loss that batch noise may add, as a share of the null model's
_TRIALS = 14
_LONGEST_LEAP = 10  # of a typical row's margin, in one step
_SHORT_TRIAL = 50  # epochs


def auto_rate(trainer: Trainer, rows: Array) -> float:
    if trainer.optimizer.is_adaptive:
        return _adaptive_rate(trainer)
    return _full_batch_rate(trainer, rows) if trainer.full_batch else _batch_rate(trainer, rows)


def _full_batch_rate(trainer: Trainer, rows: Array) -> float:
    """1/λmax at the optimum. Unless that is surely safe, it must do no worse than the bound in a trial."""
    fast, sure = 1 / trainer.scaled.curvature, 1 / trainer.scaled.most_curvature
    if fast <= (trainer.safe_rate or 0):
        return fast
    trial = replace(trainer, epochs=min(trainer.epochs, _SHORT_TRIAL))

    def late_loss(rate: float) -> float:
        trace = trial.train(rows, rate)
        late = math.inf if trace.overflowed else float(trace.excess[-1 - trial.epochs // 10 :].mean())
        return max(late, LOSS_TOLERANCE * trainer.scaled.problem.null_loss)

    return min(fast, sure, key=late_loss)


def auto_work(trainer: Trainer) -> int:
    """The work of choosing the rate, in the units of `limits.WORK`."""
    return _TRIALS * pilot(trainer).work if trainer.optimizer.is_adaptive else 0


def _batch_rate(trainer: Trainer, rows: Array) -> float:
    """The largest rate that is stable on any batch and keeps the noise floor low.

    A batch of b rows has curvature up to about λmax + bend·max‖row‖²/b, and leaves the loss about
    rate·noise·trace(H)/2b above the best. Momentum β multiplies the rate by 1/(1 − β).
    """
    scaled, problem, x = trainer.scaled, trainer.scaled.problem, rows[:, :-1]
    lengths, share = np.einsum("ij,ij->i", x, x), trainer.noise_share
    steepest_row = trainer.loss.most_bend * float(lengths.max())
    stable = 1 / (scaled.most_curvature + trainer.boost * steepest_row * share)
    half_trace = float(np.square(scaled.a).sum()) / problem.rows
    floor = trainer.boost * problem.gradient_noise * half_trace * share
    return min(stable, NOISE_ALLOWED * problem.null_loss / floor) if floor else stable


def pilot(trainer: Trainer) -> Trainer:
    """A like run that needs no rows: it has no batch noise, and trains on `scaled.system`."""
    return replace(trainer, batch_size=None, epochs=min(trainer.steps, 2000), quadratic_model=True)


def _adaptive_rate(trainer: Trainer) -> float:
    """An adaptive step is about as long as the rate, so the rate must suit the weights' size.

    Trial runs on the loss's quadratic model, which cost nothing per row, find it. Noise then caps it.
    """
    scaled, problem = trainer.scaled, trainer.scaled.problem
    sizes = np.sqrt(np.square(scaled.a).mean(axis=0) * len(scaled.a) / problem.rows)
    spread = math.sqrt(problem.null_loss) / scaled.target_spread
    fine = spread / float(sizes.max())
    distance = max(float(np.abs(scaled.optimum).max()), fine)
    best = _best_in_trials(trainer, fine / 1000, 2 * distance)
    if problem.has_classes:
        # The model comes back from any leap; the log loss, with its bounded pull, does not.
        best = min(best, _LONGEST_LEAP * math.sqrt(problem.rows) / np.linalg.norm(scaled.compressed[:, :-1]))
    # Dividing by the gradient's size leaves the loss about rate·√noise·Σ sizes/2√b above the best.
    floor = math.sqrt(problem.gradient_noise * trainer.noise_share) / scaled.target_spread * sizes.sum() / 2
    quiet = NOISE_ALLOWED * spread**2 / floor if floor else math.inf
    reach = float(trainer.steps)  # how many rates far the run can travel
    if trainer.optimizer.steps_shrink:
        reach = math.sqrt(reach)
        quiet *= reach
    elif trainer.optimizer.steps_persist or not trainer.full_batch:
        # Each weight ends up swinging by half a rate, however lucky the trial was.
        quiet = min(quiet, spread * math.sqrt(8 * NOISE_ALLOWED / (scaled.curvature * len(sizes))))
        best = max(best * pilot(trainer).epochs / trainer.steps, min(best, fine / 1000))
    # Arriving is worth some noise, but not a step that swings the prediction by its whole spread.
    # Reaching the target's mean is worth any: a run that stops short of it is worse than a guess.
    needed = 4 * distance / reach
    vital = 4 * min(distance, _way_to_mean(scaled)) / reach
    return float(min(best, max(quiet, vital, needed if needed < fine else 0.0)))


def _best_in_trials(trainer: Trainer, low: float, high: float) -> float:
    trial, problem = pilot(trainer), trainer.scaled.problem

    def shortfall(rate: float) -> tuple[float, float]:
        trace = trial.train(trainer.scaled.system, rate)
        late = math.inf if trace.overflowed else trace.excess[-1 - trial.epochs // 10 :].mean()
        return max(late, LOSS_TOLERANCE * problem.null_loss), trace.stayed or math.inf

    with np.errstate(over="ignore"):
        return float(min(np.geomspace(low, high, _TRIALS).tolist(), key=shortfall))


def _way_to_mean(scaled: ScaledProblem) -> float:
    """How far the weights must move, at least, to bring the mean prediction near the target's."""
    problem = scaled.problem
    way = (
        abs(problem.factor.mean[-1] - scaled.target_centre) - problem.factor.std[-1]
    ) / scaled.target_spread
    pull = problem.first_slope + np.abs(scaled.scaler.transform(problem.features.mean)).sum()
    return float(way / pull) if pull and not problem.has_classes else 0.0
