"""How long full-batch gradient descent needs, from the Hessian's spectrum."""

import math

import numpy as np
from scipy.linalg import lapack

from ..arrays import Array, Mask
from .trainer import LOSS_TOLERANCE, Trainer


def epochs_needed(trainer: Trainer, rate: float) -> float:
    """The epoch from which the run stays converged, or inf.

    Along an eigenvector of H with eigenvalue λ, the error after t epochs is (1 − rate·λ)ᵗ times
    the first. That need not shrink steadily in any one weight, so this looks for the last epoch
    that fails, on ever finer grids.
    """
    scaled = trainer.scaled
    curvatures, directions = spectrum(scaled.a, scaled.problem.rows)
    steps, start = rate * curvatures, -scaled.optimum @ directions
    # log|1 − s|, which must not round to 0 when s is tiny.
    with np.errstate(divide="ignore", invalid="ignore"):
        decay = np.maximum(np.where(steps < 1, np.log1p(-steps), np.log(steps - 1)), -700)
    if not decay.max() < -1e-300:
        return math.inf

    def fails(epochs: Array) -> Mask:
        sign = np.where((steps > 1) & (epochs[:, None] % 2 == 1), -1.0, 1.0)
        with np.errstate(over="ignore"):
            left = start * sign * np.exp(epochs[:, None] * decay)
            excess = np.square(left) @ curvatures * scaled.target_spread**2 / 2
            missed = trainer.misses(left @ directions.T).max(axis=1) > 1
        return np.asarray(missed | (excess > LOSS_TOLERANCE * scaled.problem.null_loss))

    epochs = np.append(0.0, np.geomspace(1, 2 + 200 / -decay.max(), 200))
    for _ in range(5):
        epochs = np.unique(epochs.round())
        failing = np.flatnonzero(fails(epochs) | fails(epochs + 1))  # a zigzag may fail every other
        if not len(failing):
            return 0.0
        if failing[-1] == len(epochs) - 1:
            return math.inf
        low, high = epochs[failing[-1] : failing[-1] + 2]
        if high - low <= max(1, 1e-6 * high):
            break
        epochs = np.linspace(low, high, 200)
    return float(high)


def spectrum(a: Array, rows: int) -> tuple[Array, Array]:
    """Eigenvalues and eigenvectors of H = (2/n)·AᵀA.

    The Jacobi SVD keeps the small ones right even when rows and columns differ hugely in size.
    """
    values, _, vectors, work, *_ = lapack.dgejsv(a, joba=2, jobu=0, jobv=0, jobr=0, jobp=0)
    return 2 * np.square(values * (work[0] / work[1])) / rows, vectors
