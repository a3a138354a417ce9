"""One prepared table, on which any number of scalers and solvers can be tried."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from .. import limits
from ..arrays import Array, Columns, stack
from ..descent.optimizers import OPTIMIZERS
from ..descent.rates import auto_work
from ..descent.run import descend
from ..descent.trainer import Trainer
from ..errors import InputError
from ..linear.reference import least_squares
from ..linear.scaled import ScaledProblem
from ..linear.solvers import DIRECT_SOLVERS, PenalisedSolver
from ..options.groups import DesignOptions, SolverOptions, StudyOptions
from ..prepare.columns import Column
from ..prepare.design import build, check_target, hold_out, treat_outliers
from ..scaling.fitted import FittedScaler, Reshaped, UsedFallback
from ..scaling.scalers import SCALERS, identity
from .fits import DescentFit, Fit, LeastSquaresFit, PenalisedFit, Preprocessing, StudyFact

_LESS_WORK = "Use fewer epochs, scalers or solvers, or a larger batch."


class Study:
    """The rows are read once, here. Each scaler is then fitted once, when first asked for."""

    def __init__(
        self,
        table: dict[str, Column],
        design: DesignOptions,
        options: StudyOptions,
        budget: limits.Budget = limits.unlimited,
    ) -> None:
        self.table, self.options, self.budget = table, design, budget
        split = hold_out(build(table, design, budget), options.holdout, design.seed)
        self.design = treat_outliers(split, design.outliers)
        training = self.design.columns(self.design.training)
        check_target(self.design.target.name, training[-1])
        held = None if self.design.held is None else self.design.columns(self.design.held)
        labels = [*self.design.labels, self.design.target.name]
        self.problem = least_squares(labels, training, held, options.intercept)
        self.terms = [self.design.terms[j] for j in self.problem.kept]
        self.columns = _kept(training, self.problem.kept)  # the problem's [X, y]
        self._held = None if held is None else _kept(held, self.problem.kept)
        self._scaled: dict[str, tuple[Preprocessing, Columns]] = {}

    @cached_property
    def facts(self) -> list[StudyFact]:
        return [*self.design.facts, *self.problem.facts]

    def feature(self, j: int) -> Array:
        return np.asarray(self.columns[j], np.float64)

    def preprocessing(self, scaler: str) -> Preprocessing:
        return self._under(scaler)[0]

    def columns_under(self, scaler: str) -> Columns:
        """The [X, y] of that scaler's problem: the study's own, unless the scaler reshapes them."""
        return self._under(scaler)[1]

    def usable(self, scalers: Collection[str]) -> tuple[list[str], list[InputError]]:
        """Those that leave something to fit, in the registry's order, and why the others do not."""
        cost = sum(SCALERS[name].work for name in scalers if name not in self._scaled)
        self.budget(cost * (self.problem.rows + 5000) * len(self.terms), "Choose fewer scalers that reshape.")
        usable, errors = [], []
        for name in sorted(scalers, key=list(SCALERS).index):
            try:
                self._under(name)
                usable.append(name)
            except InputError as error:
                errors.append(error)
        if not usable:
            raise errors[0]
        return usable, errors

    def _under(self, scaler: str) -> tuple[Preprocessing, Columns]:
        if scaler not in self._scaled:
            self._scaled[scaler] = self._fit_scaler(scaler)
        return self._scaled[scaler]

    def _fit_scaler(self, scaler: str) -> tuple[Preprocessing, Columns]:
        problem, design = self.problem, self.design
        fitted = SCALERS[scaler].fit(self.columns[:-1], problem.features, problem.intercept)
        facts = list(self.facts)
        if fitted.fallback:
            names = tuple(problem.names[j] for j in fitted.fallback_columns)
            facts.append(UsedFallback(fitted.fallback, names))
        scaled, columns = ScaledProblem(problem, fitted), self.columns
        if not SCALERS[scaler].affine:
            scaled, columns = self._reshape(scaler, fitted)
            facts += [*(fact for fact in scaled.problem.facts if fact not in facts), Reshaped(scaler)]
        dropped = design.rows_dropped
        return Preprocessing(scaler, design.target, self.terms, fitted, scaled, dropped, facts), columns

    def _reshape(self, scaler: str, fitted: FittedScaler) -> tuple[ScaledProblem, Columns]:
        labels = [*self.problem.names, self.design.target.name]
        columns = _reshaped(self.columns, fitted)
        held = None if self._held is None else _reshaped(self._held, fitted)
        try:
            problem = least_squares(labels, columns, held, self.problem.intercept)
        except InputError as error:
            raise InputError(f"The {scaler} scaler leaves nothing to fit. {error}") from None
        return ScaledProblem(problem, identity(len(problem.names))), _kept(columns, problem.kept)

    def fit(self, scaler: str, solver: str, options: SolverOptions) -> Fit:
        return self.fits([scaler], [solver], options)[0]

    def fits(self, scalers: Sequence[str], solvers: Sequence[str], options: SolverOptions) -> list[Fit]:
        """Each scaler with each solver."""
        pairs = [(scaler, solver) for scaler in scalers for solver in solvers]
        self.budget(sum(self._work(*pair, options) for pair in pairs), _LESS_WORK)
        return [self._solve(*pair, options) for pair in pairs]

    def descents(
        self, scalers: Sequence[str], optimizers: Sequence[str], options: SolverOptions
    ) -> list[DescentFit]:
        return [fit for fit in self.fits(scalers, optimizers, options) if isinstance(fit, DescentFit)]

    def trainer(self, scaler: str, solver: str, options: SolverOptions) -> Trainer:
        scaled = self.preprocessing(scaler).scaled
        if options.scale_target:
            scaled = replace(scaled, scale_target=True)
        return Trainer(scaled, solver, options.epochs, options.batch_size, options.momentum, options.seed)

    def _work(self, scaler: str, solver: str, options: SolverOptions) -> float:
        if solver in DIRECT_SOLVERS:
            return DIRECT_SOLVERS[solver].work(len(self.problem.weights))
        trainer = self.trainer(scaler, solver, options)
        return trainer.work + (auto_work(trainer) if options.learning_rate is None else 0)

    def _solve(self, scaler: str, solver: str, options: SolverOptions) -> Fit:
        preprocessing, columns = self._under(scaler)
        if solver in OPTIMIZERS:
            trainer = self.trainer(scaler, solver, options)
            run = descend(trainer, trainer.rows(columns), options.learning_rate)
            return DescentFit(preprocessing, solver, trainer.scaled, run.trace.path[-1], run)
        method, scaled = DIRECT_SOLVERS[solver], preprocessing.scaled
        with np.errstate(all="ignore"):  # a textbook solver may overflow; it is graded for it
            if isinstance(method, PenalisedSolver):
                theta = method.solve(scaled, options.penalty)
                return PenalisedFit(preprocessing, solver, scaled, theta, options.penalty)
            return LeastSquaresFit(preprocessing, solver, scaled, method.solve(scaled, columns))


def _kept(columns: Columns, features: list[int]) -> Columns:
    return [*(columns[j] for j in features), columns[-1]]


def _reshaped(columns: Columns, fitted: FittedScaler) -> Columns:
    z = np.asfortranarray(fitted.transform(stack(columns[:-1])))
    # Reshaping rounds. A column that it leaves with under six digits of its own is noise.
    flat = np.ptp(z, axis=0) < 1e-10 * np.abs(z[0])
    z[:, flat] = z[0, flat]
    return [*z.T, columns[-1]]
