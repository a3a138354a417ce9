"""The result of one fit, in the table's own units."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from .arrays import Array
from .data.design import Design
from .data.terms import Term, encode
from .descent.diagnosis import Diagnosis, diagnose, explain
from .descent.optimizers import OPTIMIZERS
from .descent.run import Outcome, Run
from .errors import InputError
from .linear.problem import MOST_DIGITS, Problem
from .linear.scaled import Scaled
from .linear.scalers import SCALERS, Scaling
from .linear.solvers import DIRECT_SOLVERS
from .wording import number, strict

ENOUGH_DIGITS = 6
KEYS = (
    "target", "scaler", "solver", "rows_used", "rows_dropped", "rows_held_out", "intercept",
    "coefficients", "intercept_standard_error", "standard_errors", "scaled_intercept",
    "scaled_coefficients", "mse", "r2", "holdout_mse", "correct_digits", "outcome", "epochs",
    "epochs_needed", "learning_rate", "max_learning_rate", "condition_number", "cause", "notes",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class View:
    """A study's columns under one scaler."""

    scaler: str
    design: Design
    terms: list[Term]
    scaling: Scaling  # from the terms to the scaled columns
    scaled: Scaled
    notes: list[str]


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """Each name in `KEYS` is an attribute and a JSON key. None means that there is no such figure."""

    view: View
    solver: str
    scaled: Scaled
    theta: Array  # the weights that the solver found, on the scaled columns
    run: Run | None

    @property
    def problem(self) -> Problem:
        return self.scaled.problem

    @property
    def target(self) -> str:
        return self.view.design.target.source.name

    @property
    def scaler(self) -> str:
        return self.view.scaler

    @property
    def title(self) -> str:
        solver = (OPTIMIZERS.get(self.solver) or DIRECT_SOLVERS[self.solver]).title
        columns = "standardised" if self.scaler == "standard" else SCALERS[self.scaler].title.lower()
        return f"{solver} on {columns} columns"

    @property
    def rows_used(self) -> int:
        return self.problem.rows

    @property
    def rows_dropped(self) -> int:
        return self.view.design.rows_dropped

    @property
    def rows_held_out(self) -> int:
        return self.problem.holdout.rows if self.problem.holdout else 0

    @property
    def penalised(self) -> bool:
        return self.run is None and DIRECT_SOLVERS[self.solver].penalised

    @cached_property
    def has_fit(self) -> bool:
        """False if the run diverged or the solver broke down: such weights are no answer."""
        diverged = self.run is not None and self.run.outcome == Outcome.DIVERGED
        return not diverged and bool(np.isfinite(self.theta).all())

    @cached_property
    def _unscaled(self) -> Array:
        exact = self.theta is self.scaled.optimum
        return self.problem.weights if exact else self.scaled.original(self.theta)

    @property
    def weights(self) -> Array | None:
        """[intercept, coefficients] in original units."""
        return self._unscaled if self.has_fit and SCALERS[self.scaler].affine else None

    @property
    def errors(self) -> Array | None:
        """Standard errors belong to the least-squares answer, so only a fit that found it has them."""
        found = self.outcome in (Outcome.SOLVED, Outcome.CONVERGED) and not self.penalised
        return self.problem.standard_errors if found and self.weights is not None else None

    def _first(self, values: Array | None) -> float | None:
        return None if values is None else float(values[0]) if self.problem.intercept else 0.0

    def _by_name(self, values: Array | None) -> dict[str, float] | None:
        if values is None:
            return None
        return dict(zip(self.problem.names, values[self.problem.intercept :].tolist()))

    @property
    def intercept(self) -> float | None:
        return self._first(self.weights)

    @property
    def coefficients(self) -> dict[str, float] | None:
        return self._by_name(self.weights)

    @property
    def intercept_standard_error(self) -> float | None:
        return self._first(self.errors)

    @property
    def standard_errors(self) -> dict[str, float] | None:
        return self._by_name(self.errors)

    @property
    def scaled_intercept(self) -> float | None:
        return self._first(self.theta if self.has_fit else None)

    @property
    def scaled_coefficients(self) -> dict[str, float] | None:
        return self._by_name(self.theta if self.has_fit else None)

    @cached_property
    def mse(self) -> float | None:
        return self.scaled.mse(self.theta) if self.has_fit else None

    @property
    def r2(self) -> float | None:
        return None if self.mse is None else self.problem.r2(self.mse)

    @property
    def holdout_mse(self) -> float | None:
        held = self.scaled.holdout_mse(self.theta) if self.has_fit else None
        return None if held is None else float(held)

    @cached_property
    def correct_digits(self) -> float | None:
        if self.penalised:
            return None
        if self.theta is self.scaled.optimum:
            return MOST_DIGITS
        return self.problem.correct_digits(self._unscaled) if self.has_fit else 0.0

    @property
    def outcome(self) -> Outcome:
        if self.run:
            return self.run.outcome
        accurate = self.correct_digits is None or self.correct_digits >= ENOUGH_DIGITS
        return Outcome.SOLVED if accurate and self.has_fit else Outcome.INACCURATE

    @property
    def epochs(self) -> int | None:
        """The epoch from which a converged run stayed so; for another run, the epochs that it ran."""
        if self.run is None:
            return None
        return self.run.trace.stayed if self.outcome == Outcome.CONVERGED else self.run.trace.epochs

    @property
    def epochs_needed(self) -> float | None:
        return self.run.epochs_needed if self.run else None

    @property
    def learning_rate(self) -> float | None:
        return self.run.rate if self.run else None

    @property
    def losses(self) -> Array | None:
        """The MSE at each epoch of a descent, from 0."""
        return self.run.losses if self.run else None

    @property
    def max_learning_rate(self) -> float:
        """2/λmax: the limit for full-batch gradient descent on the columns as scaled."""
        return 2 / self.scaled.curvature

    @property
    def condition_number(self) -> float:
        return self.scaled.condition_number

    @cached_property
    def diagnosis(self) -> Diagnosis:
        return diagnose(self.scaled)

    @property
    def cause(self) -> str | None:
        return self.diagnosis.cause

    @cached_property
    def explanation(self) -> list[str]:
        """What became of the solver and, if it fell short, why."""
        if self.run:
            return explain(self.run, lambda: self.diagnosis)
        if self.outcome == Outcome.INACCURATE:
            kept = number(round(self.correct_digits or 0.0, 1))
            return [
                f"On these columns {self.solver} keeps {kept} correct digits in its worst "
                "coefficient. The solver qr is right at any scale."
            ]
        return []

    @property
    def notes(self) -> list[str]:
        return [*self.view.notes, *self.explanation]

    def predict(self, frame: pd.DataFrame) -> Array:
        """Predictions in the target's units, one for each row; NaN for a row with a gap."""
        if not self.has_fit:
            raise InputError(f"There is no fit to predict with. {' '.join(self.explanation)}")
        x, rows = encode(frame, self.view.terms)
        predictions = np.full(len(frame), np.nan)
        if len(rows):
            if self.view.scaling.bend is not None:
                x = self.view.scaling.transform(x)[:, self.problem.kept]
            predictions[rows] = self.scaled.predict(x, self.theta)
        return predictions

    def to_dict(self) -> dict[str, Any]:
        """Ready for strict JSON."""
        return {key: strict(getattr(self, key)) for key in KEYS}

    def __repr__(self) -> str:
        shown = {key: strict(getattr(self, key)) for key in ("outcome", "intercept", "coefficients", "mse")}
        return f"Result({', '.join(f'{key}={value!r}' for key, value in shown.items())})"
