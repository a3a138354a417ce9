"""Does my own loop take the same steps?"""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Columns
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
    return _table(run, _every_epoch(run, study.stage_of(fit).columns))


def steps_without_rows(run: Run) -> pd.DataFrame:
    """As `steps`, but a long run that needs the rows has only its recorded epochs."""
    needs_rows = not (run.trainer.full_batch and run.trainer.loss.is_quadratic)
    return _table(run, run.trace if needs_rows else _every_epoch(run, []))


def _every_epoch(run: Run, columns: Columns) -> Trace:
    """The run is repeated, if it recorded only some of its epochs or no gradients."""
    trainer, trace = replace(run.trainer, records_gradients=True), run.trace
    adds_epochs = len(trace.marks) <= trace.epochs and trace.epochs * trace.path.shape[1] <= _MOST_CELLS
    if run.trainer.records_gradients and not adds_epochs:
        return trace
    marks = np.arange(trainer.epochs + 1) if adds_epochs else None
    return trainer.train(trainer.rows(columns), run.rate, marks)


def _table(run: Run, trace: Trace) -> pd.DataFrame:
    labels = run.trainer.scaled.problem.labels
    return pd.DataFrame(
        {
            "epoch": trace.marks,
            "loss": run.losses[trace.marks],
            **{f"weight: {label}": values for label, values in zip(labels, trace.path.T)},
            **{f"gradient: {label}": values for label, values in zip(labels, trace.gradients.T)},
        }
    )
