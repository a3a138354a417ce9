"""Does my own loop take the same steps?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Array, Columns
from ..descent.run import Run
from ..descent.trainer import Trace
from .fits import DescentFit, Fit
from .study import Study

_MOST_CELLS = 2_000_000  # epochs × weights


def steps(study: Study, fit: Fit) -> pd.DataFrame | None:
    """Each epoch's loss, weights and gradient, from epoch 0. A direct solver has none.

    Weights are on the scaled columns. The gradient is that of all the training rows at those weights.
    """
    if not isinstance(fit, DescentFit):
        return None
    study, run = study.behind(fit), fit.run
    study.budget(2 * run.trainer.work, "Listing the steps repeats the run: use fewer epochs.")
    columns = study.stage_of(fit).columns
    trace = _every_epoch(run, columns)
    return _table(run, trace, fit.scaled.gradients(trace.path, columns))


@dataclass(frozen=True, eq=False)
class KeptSteps:
    """What gives the steps once the rows are gone."""

    run: Run
    gradients: Array | None  # at the recorded epochs, if they need the rows

    def table(self) -> pd.DataFrame:
        """As `steps`, but a long run that needs the rows has only its recorded epochs."""
        run, trainer = self.run, self.run.trainer
        if self.gradients is not None:
            return _table(run, run.trace, self.gradients)
        trace = _every_epoch(run, []) if trainer.full_batch else run.trace
        return _table(run, trace, trainer.scaled.gradients(trace.path, []))


def keep_steps(study: Study, fit: Fit) -> KeptSteps | None:
    if not isinstance(fit, DescentFit):
        return None
    if fit.run.trainer.loss.is_quadratic:
        return KeptSteps(fit.run, None)
    return KeptSteps(fit.run, _recorded_gradients(fit.run, study.stage_of(fit).columns))


def _recorded_gradients(run: Run, columns: Columns) -> Array:
    """A plain step on a full batch is the rate times the gradient, which spares a pass over the rows."""
    trainer, path = run.trainer, run.trace.path
    shows = np.append(np.diff(run.trace.marks) == 1, False)
    shows &= trainer.optimizer.is_plain and trainer.full_batch
    gradients = np.empty_like(path)
    gradients[shows] = -np.diff(path, axis=0)[shows[:-1]] / run.rate
    gradients[~shows] = trainer.scaled.gradients(path[~shows], columns)
    return gradients


def _every_epoch(run: Run, columns: Columns) -> Trace:
    """A long run records only some of its weights, so it is repeated."""
    trainer, trace = run.trainer, run.trace
    if len(trace.marks) > trace.epochs or trace.epochs * trace.path.shape[1] > _MOST_CELLS:
        return trace
    return trainer.train(trainer.rows(columns), run.rate, marks=np.arange(trainer.epochs + 1))


def _table(run: Run, trace: Trace, gradients: Array) -> pd.DataFrame:
    labels = run.trainer.scaled.problem.labels
    return pd.DataFrame(
        {
            "epoch": trace.marks,
            "loss": run.losses[trace.marks],
            **{f"weight: {label}": values for label, values in zip(labels, trace.path.T)},
            **{f"gradient: {label}": values for label, values in zip(labels, gradients.T)},
        }
    )
