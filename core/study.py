"""One prepared table, on which any number of scalers and solvers can be tried."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from .arrays import Columns, stack
from .data.design import Budget, build
from .descent.optimizers import OPTIMIZERS
from .descent.rates import auto_work
from .descent.run import descend
from .descent.trace import Course
from .errors import InputError
from .linear.problem import pose
from .linear.scaled import Scaled
from .linear.scalers import SCALERS
from .linear.solvers import DIRECT_SOLVERS, solver_work
from .result import Result, View
from .settings import FIT, Settings, from_options
from .tables.roles import Column, inspect


class Study:
    """The rows are read once, here. Each scaler is then fitted once, when first asked for."""

    def __init__(self, table: dict[str, Column], settings: Settings, budget: Budget | None = None) -> None:
        self.table = table
        self.design = design = build(table, settings, budget)
        held = None if design.held is None else design.columns(design.held)
        labels = [*design.labels, design.target.name]
        self.problem = pose(labels, design.columns(design.training), held, settings.intercept)
        self.terms = [design.terms[j] for j in self.problem.kept]
        self.notes = [*design.notes, *self.problem.notes]
        self._views: dict[str, View] = {}

    def view(self, scaler: str) -> View:
        if scaler not in self._views:
            self._views[scaler] = self._fit_scaler(scaler)
        return self._views[scaler]

    def scaling_work(self, scalers: Sequence[str]) -> int:
        """The work of fitting those not yet fitted, in the units of `limits.WORK`."""
        cost = sum(SCALERS[name].work for name in scalers if name not in self._views)
        return cost * (self.problem.rows + 5000) * len(self.terms)

    def _fit_scaler(self, scaler: str) -> View:
        problem = self.problem
        scaling = SCALERS[scaler].fit(problem.features, problem.intercept)
        notes = [*self.notes, *scaling.notes(problem.names)]
        if scaling.bend is None:
            return View(scaler, self.design, self.terms, scaling, Scaled(problem, scaling), notes)

        def bent(columns: Columns) -> Columns:
            z = np.asfortranarray(scaling.transform(stack(columns[:-1])))
            # Reshaping rounds. A column that it leaves with under six digits of its own is noise.
            flat = np.ptp(z, axis=0) < 1e-10 * np.abs(z[0])
            z[:, flat] = z[0, flat]
            return [*z.T, columns[-1]]

        labels = [*problem.names, self.design.target.name]
        held = bent(problem.holdout.columns) if problem.holdout else None
        try:
            reshaped = pose(labels, bent(problem.factor.columns), held, problem.intercept)
        except InputError as error:
            raise InputError(f"The {scaler} scaler leaves nothing to fit. {error}") from None
        notes += [note for note in reshaped.notes if note not in notes]
        notes.append(f"{scaler} reshapes the columns, so the fit has no form in original units.")
        unchanged = SCALERS["none"].fit(reshaped.features, False)
        return View(scaler, self.design, self.terms, scaling, Scaled(reshaped, unchanged), notes)

    def course(self, scaler: str, solver: str, settings: Settings) -> Course:
        scaled = self.view(scaler).scaled
        if settings.scale_target:
            scaled = replace(scaled, scale_target=True)
        return Course(scaled, solver, settings.epochs, settings.batch_size, settings.momentum, settings.seed)

    def fit_work(self, scaler: str, solver: str, settings: Settings) -> float:
        """The work of `fit` once its scaler is fitted, in the units of `limits.WORK`."""
        if solver not in OPTIMIZERS:
            return solver_work(solver, len(self.problem.weights))
        course = self.course(scaler, solver, settings)
        return course.work + (auto_work(course) if settings.learning_rate is None else 0)

    def fit(self, scaler: str, solver: str, settings: Settings) -> Result:
        view = self.view(scaler)
        if solver in OPTIMIZERS:
            run = descend(self.course(scaler, solver, settings), settings.learning_rate)
            return Result(view, solver, run.course.scaled, run.trace.path[-1], run)
        with np.errstate(all="ignore"):  # a textbook solver may overflow; it is graded for it
            theta = DIRECT_SOLVERS[solver].solve(view.scaled, settings.penalty)
        return Result(view, solver, view.scaled, theta, None)


def single(settings: Settings) -> tuple[str, str]:
    """The scaler and the solver of one fit."""
    for name, chosen in (("scaler", settings.scaler), ("solver", settings.solver)):
        if len(chosen) > 1:
            raise InputError(f"One fit takes one {name}, not {len(chosen)}.")
    return (*settings.scaler, "standard")[0], (*settings.solver, "qr")[0]


def fit(frame: pd.DataFrame, target: str | None = None, **options: Any) -> Result:
    """Fit a linear model to a frame. The options are listed in docs/settings.md.

    Raises InputError for bad input. A run that diverges is a result, not an error.
    """
    settings = from_options({"target": target, **options}, *FIT)
    return Study(inspect(frame), settings).fit(*single(settings), settings)
