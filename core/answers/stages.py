"""A design's solved problems with their rows: as they are, and under a scaler."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import EPS, Array, Columns, stack
from ..errors import InputError
from ..linear.basis import Bases, Basis, find_bases
from ..linear.factor import Extremes, Factor, factorize
from ..linear.least_squares import least_squares
from ..linear.logistic import logistic
from ..linear.problem import Problem
from ..linear.scaled_logistic import under_scaler
from ..linear.signed import SignedRows, factor_of, signed_rows
from ..prepare.design import Design, check_target
from ..prepare.filling import gaps_in
from ..prepare.terms import Term
from ..scaling.fitted import FittedScaler, Reshaped, UsedFallback
from ..scaling.scalers import SCALERS, identity
from .fits import Preprocessing, StudyFact

_SPARE_ROWS = 10  # beyond one for each column, for a dependence to be no accident


@dataclass(frozen=True, eq=False)
class Stage:
    problem: Problem
    columns: Columns  # its [X, y]
    held: Columns | None


@dataclass(frozen=True, eq=False)
class Stages:
    independent: Stage
    varying: Stage  # with the dependent columns too, for a penalised fit


@dataclass(frozen=True, eq=False)
class ScaledStage:
    preprocessing: Preprocessing
    columns: Columns  # the [X, y] of its problem: the stage's own, unless the scaler reshapes them
    held: Columns | None


class _SampleStatistics(Factor):
    """The standard deviation divides by n − 1."""

    @cached_property
    def std(self) -> Array:
        return super().std * math.sqrt(self.rows / (self.rows - 1))


def solve_design(design: Design, intercept: bool) -> Stages:
    training = design.columns(design.training)
    check_target(design, training[-1])
    held = None if design.held is None else design.columns(design.held)
    epsilon = np.array([*(_epsilon(term, design.terms) for term in design.terms), EPS])
    dependent = _hidden_dependents(design, intercept, epsilon)
    factor, signed = _factor(design, training, intercept, design.known_extremes)
    bases = find_bases([*design.labels, design.target.name], factor, held, intercept, epsilon, dependent)
    return _solve(design, bases, signed, training, held)


def _epsilon(term: Term, terms: list[Term]) -> float:
    """A column's rounding carries into its powers, and so cannot be what sets them apart."""
    if term.source.epsilon == EPS or any(other.power > 1 for other in terms):
        return EPS
    return term.source.epsilon


def _hidden_dependents(design: Design, intercept: bool, epsilon: Array) -> set[int]:
    """Amounts that are combinations of others in all the rows that were neither filled nor clipped."""
    fenced = {term.source: term.source.fences for term in design.terms if term.source.fences}
    if design.unfilled is None and not fenced:
        return set()
    is_changed = gaps_in(design.unfilled or design.values)
    for source, (low, high) in fenced.items():
        is_changed |= (design.values[source] < low) | (design.values[source] > high)
    amounts = [j for j, term in enumerate(design.terms) if term.level is None]
    training = np.arange(design.rows)[design.training]
    complete = training[~is_changed[training]]
    if not amounts or not len(amounts) + _SPARE_ROWS <= len(complete) < len(training):
        return set()
    terms = [design.terms[j] for j in amounts]
    with np.errstate(over="ignore", invalid="ignore"):
        factor = factorize([term.compute(design.values[term.source][complete]) for term in terms])
        varying = np.flatnonzero(~factor.constant).tolist()
        kept = factor.independent(varying, intercept, epsilon[amounts])
    return {amounts[j] for j in varying if j not in kept}


def _factor(
    design: Design, columns: Columns, intercept: bool, known: Extremes = ()
) -> tuple[Factor, SignedRows | None]:
    """For the log loss, with the signed rows that it came from."""
    with np.errstate(over="ignore", invalid="ignore"):  # `find_bases` refuses a column too large for this
        if not design.has_log_loss:
            return factorize(columns, known), None
        signed = signed_rows(columns, intercept)
        return factor_of(signed, columns, known), signed


def _solve(
    design: Design, bases: Bases, signed: SignedRows | None, columns: Columns, held: Columns | None
) -> Stages:
    def stage(problem: Problem, basis: Basis) -> Stage:
        return Stage(problem, basis.take(columns), None if held is None else basis.take(held))

    independent, varying = bases
    if signed:
        problem = logistic(independent, independent.take(columns), signed)
    else:
        problem = least_squares(independent, independent.take(columns), design.halves_loss)
    first = stage(problem, independent)
    return Stages(first, first if varying is independent else stage(problem.widened(varying), varying))


def scale(design: Design, stages: Stages, scaler: str, keeps_dependent: bool, ddof: int) -> ScaledStage:
    stage = stages.varying if keeps_dependent else stages.independent
    problem, fitted = stage.problem, _fit_scaler(stage, scaler, ddof)
    facts: list[StudyFact] = [*design.facts, *problem.facts]
    if fitted.fallback:
        facts.append(UsedFallback(fitted.fallback, tuple(problem.names[j] for j in fitted.fallback_columns)))
    if SCALERS[scaler].affine:
        scaled = for_descent = under_scaler(problem, fitted)
        if keeps_dependent:
            independent = stages.independent
            for_descent = under_scaler(independent.problem, _fit_scaler(independent, scaler, ddof))
    else:
        reshaped = _reshape(design, stage, scaler, fitted)
        stage = reshaped.varying if keeps_dependent else reshaped.independent
        problems = stage.problem, reshaped.independent.problem
        scaled, for_descent = (under_scaler(found, identity(len(found.names))) for found in problems)
        facts += [*(fact for fact in stage.problem.facts if fact not in facts), Reshaped(scaler)]
    terms = [design.terms[j] for j in problem.kept]
    preprocessing = Preprocessing(
        scaler, design.target, terms, design.filler, fitted, scaled, for_descent, design.rows_dropped, facts
    )
    return ScaledStage(preprocessing, stage.columns, stage.held)


def _fit_scaler(stage: Stage, scaler: str, ddof: int) -> FittedScaler:
    stats = stage.problem.features
    if ddof:
        stats = _SampleStatistics(stats.rows, stats.low, stats.high, stats.anchor, stats.r)
    return SCALERS[scaler].fit(stage.columns[:-1], stats, stage.problem.intercept)


def _reshape(design: Design, stage: Stage, scaler: str, fitted: FittedScaler) -> Stages:
    columns = _reshaped(stage.columns, fitted)
    held = None if stage.held is None else _reshaped(stage.held, fitted)
    factor, signed = _factor(design, columns, stage.problem.intercept)
    try:
        bases = find_bases([*stage.problem.names, design.target.name], factor, held, stage.problem.intercept)
    except InputError as error:
        raise InputError(f"The {scaler} scaler leaves nothing to fit. {error}") from None
    return _solve(design, bases, signed, columns, held)


def _reshaped(columns: Columns, fitted: FittedScaler) -> Columns:
    z = np.asfortranarray(fitted.transform(stack(columns[:-1])))
    # Reshaping rounds. A column that it leaves with under six digits of its own is noise.
    flat = np.ptp(z, axis=0) < 1e-10 * np.abs(z[0])
    z[:, flat] = z[0, flat]
    return [*z.T, columns[-1]]
