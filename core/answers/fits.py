"""A fit, by what it is: graded, penalised, or a descent. None holds the table's rows."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Array, Columns, row_blocks, stack
from ..descent.diagnosis import Diagnosis, diagnose
from ..descent.run import Outcome, Run
from ..linear.facts import LinearFact, Separable
from ..linear.problem import MOST_DIGITS, Problem, Scores
from ..linear.scaled import ScaledProblem
from ..prepare.facts import DesignFact
from ..prepare.filling import Filler
from ..prepare.new_rows import read_rows
from ..prepare.terms import Term, compute
from ..scaling.fitted import FittedScaler, ScalingFact
from ..scaling.scalers import SCALERS

ENOUGH_DIGITS = 6
StudyFact = DesignFact | LinearFact | ScalingFact


@dataclass(frozen=True, eq=False)
class Preprocessing:
    """How a table's columns become those that a solver meets, under one scaler."""

    scaler: str
    target: Term
    terms: list[Term]
    filler: Filler | None
    fitted: FittedScaler  # takes the terms
    scaled: ScaledProblem
    for_descent: ScaledProblem  # the same, but never with dependent columns
    rows_dropped: int
    facts: list[StudyFact]

    @property
    def affine(self) -> bool:
        return SCALERS[self.scaler].affine

    @cached_property
    def diagnosis(self) -> Diagnosis:
        return diagnose(self.for_descent)

    def features(self, terms: Array) -> Array:
        """The problem's features. An affine scaler acts later, inside the problem."""
        return terms if self.affine else self.fitted.transform(terms)[:, self.scaled.problem.kept]


@dataclass(frozen=True, eq=False)
class Fit(ABC):
    preprocessing: Preprocessing
    solver: str
    scaled: ScaledProblem
    theta: Array  # the weights that the solver found, on the scaled columns
    scores: Scores | None  # None if the solver broke down or diverged: such weights are no answer
    holdout: Scores | None

    @property
    @abstractmethod
    def outcome(self) -> Outcome: ...

    @property
    def scaler(self) -> str:
        return self.preprocessing.scaler

    @property
    def problem(self) -> Problem:
        return self.scaled.problem

    @property
    def facts(self) -> list[StudyFact]:
        return self.preprocessing.facts

    @property
    def has_answer(self) -> bool:
        return self.scores is not None

    @property
    def loss(self) -> float | None:
        return self.scores.loss if self.scores else None

    @property
    def holdout_loss(self) -> float | None:
        return self.holdout.loss if self.holdout else None

    @property
    def r2(self) -> float | None:
        if self.scores is None or self.problem.degrees_of_freedom <= 0:
            return None
        return self.problem.r2(self.scores.mse)

    @cached_property
    def _unscaled(self) -> Array:
        exact = self.theta is self.scaled.optimum
        return self.problem.weights if exact else self.scaled.original(self.theta)

    @property
    def weights(self) -> Array | None:
        """[intercept, coefficients] in original units."""
        return self._unscaled if self.has_answer and self.preprocessing.affine else None

    @property
    def odds_ratios(self) -> Array | None:
        """What one unit more of each column multiplies the odds by; for the intercept, the odds at zero."""
        if self.weights is None or not self.problem.has_classes:
            return None
        with np.errstate(over="ignore"):
            return np.exp(self.weights)

    @property
    def standard_errors(self) -> Array | None:
        """They belong to the reference answer, so only a fit that found it has them."""
        found = self.outcome in (Outcome.SOLVED, Outcome.CONVERGED) and self.weights is not None
        return self.problem.standard_errors if found else None

    @cached_property
    def correct_digits(self) -> float | None:
        if self.theta is self.scaled.optimum:
            return MOST_DIGITS
        return self.problem.correct_digits(self._unscaled) if self.has_answer else 0.0

    def predict_terms(self, terms: Columns) -> Array:
        return self.scaled.predict(self.preprocessing.features(stack(terms)), self.theta)

    def predict(self, frame: pd.DataFrame) -> Array:
        """For each row; NaN for one with a gap that the fit does not fill."""
        terms = self.preprocessing.terms
        values, rows = read_rows(frame, terms, self.preprocessing.filler)
        predictions = np.full(len(frame), np.nan)
        for block in row_blocks(len(rows), len(terms)):
            predictions[rows[block]] = self.predict_terms(compute(terms, values, rows[block]))
        return predictions


@dataclass(frozen=True, eq=False)
class GradedFit(Fit):
    @property
    def outcome(self) -> Outcome:
        accurate = (self.correct_digits or 0.0) >= ENOUGH_DIGITS
        return Outcome.SOLVED if accurate else Outcome.INACCURATE


@dataclass(frozen=True, eq=False)
class PenalisedFit(Fit):
    """It answers another question than the reference does, so it has no grade and no standard errors."""

    penalty: float

    @property
    def facts(self) -> list[StudyFact]:
        """Its own penalty takes the place of the one that separable classes get."""
        return [fact for fact in super().facts if not (self.penalty and isinstance(fact, Separable))]

    @property
    def outcome(self) -> Outcome:
        return Outcome.SOLVED if self.has_answer else Outcome.INACCURATE

    @property
    def r2(self) -> float | None:
        """A penalty keeps even more weights than rows from matching anything at all."""
        return self.problem.r2(self.scores.mse) if self.scores and self.penalty else super().r2

    @property
    def standard_errors(self) -> None:
        return None

    @cached_property
    def correct_digits(self) -> None:
        return None


@dataclass(frozen=True, eq=False)
class DescentFit(Fit):
    run: Run

    @property
    def outcome(self) -> Outcome:
        return self.run.outcome
