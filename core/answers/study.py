"""One prepared table, on which any number of scalers and solvers can be tried."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from .. import limits
from ..arrays import Array
from ..descent.optimizers import OPTIMIZERS
from ..descent.outlook import outlook_work
from ..descent.rates import auto_work
from ..descent.run import Outcome, descend
from ..descent.trainer import Trainer, row_work
from ..errors import InputError
from ..linear.problem import Loss, Scores
from ..linear.scaled import ScaledProblem
from ..linear.solvers import DIRECT_SOLVERS, REFERENCE, PenalisedSolver
from ..options.groups import DesignOptions, SolverOptions, StudyOptions
from ..prepare.design import Design, build
from ..prepare.table import Inspection
from ..prepare.training import hold_out, learn, subsample
from ..scaling.scalers import SCALERS
from .fits import DescentFit, Fit, GradedFit, PenalisedFit, Preprocessing, StudyFact
from .stages import ScaledStage, scale, solve_design

_LESS_WORK = "Use fewer epochs, scalers or solvers, or a larger batch."
_EPOCH_WORK = 60_000  # of a race's full batch: a thousand take about a tenth of a second
_ROWS_PER_WEIGHT = 20
_NEWTON_STEPS = 10


class Study:
    """The rows are read once, here. Each scaler is then fitted once, when first asked for."""

    def __init__(
        self,
        table: Inspection,
        options: DesignOptions,
        design: Design,
        intercept: bool,
        budget: limits.Budget,
        ddof: int = StudyOptions.ddof,
    ) -> None:
        self.table, self.options, self.design, self.budget = table, options, design, budget
        self.ddof = ddof
        self._stages = solve_design(design, intercept)
        self.problem = self._stages.independent.problem
        self.columns = self._stages.independent.columns  # the problem's [X, y]
        self.terms = [design.terms[j] for j in self.problem.kept]
        self.facts: list[StudyFact] = [*design.facts, *self.problem.facts]
        self._scaled: dict[tuple[str, bool], ScaledStage] = {}

    def _with(self, design: Design) -> Study:
        return Study(self.table, self.options, design, self.problem.intercept, self.budget, self.ddof)

    @cached_property
    def _sample(self) -> Study | None:
        weights = len(self.problem.weights)
        most = max(_EPOCH_WORK // row_work(weights), _ROWS_PER_WEIGHT * weights)
        if not self.problem.has_classes or self.problem.rows <= most:
            return None
        return self._with(subsample(self.design, most, self.options.seed))

    @property
    def for_races(self) -> Study:
        """Itself or, where every epoch costs rows and there are many, a study of a sample of them."""
        return self._sample or self

    @property
    def with_squared_loss(self) -> Study:
        if self.problem.loss == Loss.SQUARED:
            return self
        return self._with(replace(self.design, has_log_loss=False, halves_loss=False))

    def behind(self, fit: Fit) -> Study:
        """The study that made this fit: itself, or that of its races."""
        return self if fit.problem.rows == self.problem.rows else self.for_races

    def feature(self, j: int) -> Array:
        return np.asarray(self.columns[j], np.float64)

    def stage(self, scaler: str, penalised: bool = False) -> ScaledStage:
        """A penalised fit keeps the dependent columns, if there are any."""
        key = scaler, penalised and len(self._stages.varying.columns) > len(self.columns)
        if key not in self._scaled:
            self._scaled[key] = scale(self.design, self._stages, *key, self.ddof)
        return self._scaled[key]

    def stage_of(self, fit: Fit) -> ScaledStage:
        return self.stage(fit.scaler, isinstance(fit, PenalisedFit) and fit.penalty > 0)

    def preprocessing(self, scaler: str) -> Preprocessing:
        return self.stage(scaler).preprocessing

    def usable(self, scalers: Collection[str]) -> tuple[list[str], list[InputError]]:
        """Those that leave something to fit, in the registry's order, and why the others do not."""
        cost = sum(SCALERS[name].work for name in scalers if (name, False) not in self._scaled)
        self.budget(cost * (self.problem.rows + 5000) * len(self.terms), "Choose fewer scalers that reshape.")
        usable, errors = [], []
        for name in sorted(scalers, key=list(SCALERS).index):
            try:
                self.stage(name)
                usable.append(name)
            except InputError as error:
                errors.append(error)
        if not usable:
            raise errors[0]
        return usable, errors

    def fit(self, scaler: str, solver: str, options: SolverOptions) -> Fit:
        """A descent keeps its gradients, so that its steps can be listed once the rows are gone."""
        self.budget(self.work(scaler, solver, options), _LESS_WORK)
        return self._solve(scaler, solver, options, records_gradients=True)

    def fits(self, scalers: Sequence[str], solvers: Sequence[str], options: SolverOptions) -> list[Fit]:
        """Each scaler with each solver."""
        pairs = [(scaler, solver) for scaler in scalers for solver in solvers]
        self.budget(sum(self.work(*pair, options) for pair in pairs), _LESS_WORK)
        return [self._solve(*pair, options) for pair in pairs]

    def descents(
        self, scalers: Sequence[str], optimizers: Sequence[str], options: SolverOptions
    ) -> list[DescentFit]:
        return [fit for fit in self.fits(scalers, optimizers, options) if isinstance(fit, DescentFit)]

    def trainer(self, scaler: str, solver: str, options: SolverOptions) -> Trainer:
        scaled = self.preprocessing(scaler).scaled
        if options.scale_target and not self.problem.has_classes:
            scaled = replace(scaled, scale_target=True)
        return Trainer(scaled, solver, options.epochs, options.batch_size, options.momentum, options.seed)

    def work(self, scaler: str, solver: str, options: SolverOptions) -> float:
        """Of one fit, in the units of `limits.WORK`."""
        if solver in OPTIMIZERS:
            trainer = self.trainer(scaler, solver, options)
            choosing = auto_work(trainer) if options.learning_rate is None else 0
            return choosing + trainer.work + outlook_work(trainer)
        weights = len(self._stages.varying.problem.weights)
        solve = DIRECT_SOLVERS[solver].work(weights)
        if not self.problem.has_classes or solver == REFERENCE:
            return solve
        return _NEWTON_STEPS * (solve + self.problem.rows * (50 + weights * (4 + weights / 12)))

    def _solve(
        self, scaler: str, solver: str, options: SolverOptions, records_gradients: bool = False
    ) -> Fit:
        if solver in OPTIMIZERS:
            trainer = replace(self.trainer(scaler, solver, options), records_gradients=records_gradients)
            return self._descend(scaler, trainer, options.learning_rate)
        method = DIRECT_SOLVERS[solver]
        stage = self.stage(scaler, isinstance(method, PenalisedSolver) and options.penalty > 0)
        scaled = stage.preprocessing.scaled
        with np.errstate(all="ignore"):  # a textbook solver may overflow; it is graded for it
            if isinstance(method, PenalisedSolver):
                theta = method.solve(scaled, stage.columns, options.penalty)
                scores = _scores(stage, scaled, theta)
                return PenalisedFit(stage.preprocessing, solver, scaled, theta, *scores, options.penalty)
            theta = method.solve(scaled, stage.columns)
            return GradedFit(stage.preprocessing, solver, scaled, theta, *_scores(stage, scaled, theta))

    def _descend(self, scaler: str, trainer: Trainer, rate: float | None) -> DescentFit:
        stage = self.stage(scaler)
        run = descend(trainer, trainer.rows(stage.columns), rate)
        theta = run.trace.path[-1]
        scores = (None, None) if run.outcome == Outcome.DIVERGED else _scores(stage, trainer.scaled, theta)
        return DescentFit(stage.preprocessing, trainer.solver, trainer.scaled, theta, *scores, run)


def _scores(stage: ScaledStage, scaled: ScaledProblem, theta: Array) -> tuple[Scores | None, Scores | None]:
    """On the training rows, and on those held out."""
    if not np.isfinite(theta).all():
        return None, None
    held = None if stage.held is None else scaled.holdout_scores(theta, stage.held)
    return scaled.scores(theta, stage.columns), held


def study_of(
    table: Inspection, design: DesignOptions, options: StudyOptions, budget: limits.Budget = limits.unlimited
) -> Study:
    split = hold_out(build(table, design, budget), options.holdout, design.seed)
    return Study(
        table, design, learn(split, design.outliers, budget), options.intercept, budget, options.ddof
    )
