"""What `fit` returns."""

from dataclasses import dataclass, field, fields
from typing import Any

import pandas as pd

from ..answers.fits import DescentFit, Fit
from ..answers.steps import steps_without_rows
from ..arrays import Array
from ..descent.run import Outcome
from ..errors import InputError
from ..linear.problem import Loss, Scores
from ..text.fits import explanation
from ..text.notes import notes
from ..wording import sentences, strict


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """One fit, in the table's own units. None means that there is no such figure.

    It holds none of the table's rows. docs/programs.md describes each attribute.
    """

    target: str
    scaler: str
    solver: str
    loss: Loss
    rows_used: int
    rows_dropped: int
    rows_held_out: int
    intercept: float | None
    coefficients: dict[str, float] | None
    odds_ratios: dict[str, float] | None
    intercept_standard_error: float | None
    standard_errors: dict[str, float] | None
    scaled_intercept: float | None
    scaled_coefficients: dict[str, float] | None
    mse: float | None
    r2: float | None
    log_loss: float | None
    accuracy: float | None
    holdout_mse: float | None
    holdout_log_loss: float | None
    holdout_accuracy: float | None
    correct_digits: float | None
    outcome: Outcome
    epochs: int | None
    epochs_needed: float | None
    learning_rate: float | None
    _fit: Fit = field(compare=False)

    # These take longer than a small fit, so they wait until they are asked for.

    @property
    def max_learning_rate(self) -> float:
        return self._fit.preprocessing.for_descent.max_learning_rate

    @property
    def condition_number(self) -> float:
        return self._fit.preprocessing.for_descent.condition_number

    @property
    def cause(self) -> str | None:
        fit = self._fit
        found = fit.run.blame if isinstance(fit, DescentFit) else fit.preprocessing.diagnosis
        return found.cause.value if found and found.cause else None

    @property
    def notes(self) -> list[str]:
        return [*notes(self._fit.facts), *explanation(self._fit)]

    @property
    def losses(self) -> Array | None:
        """The loss at each epoch of a descent, from 0."""
        return self._fit.run.losses if isinstance(self._fit, DescentFit) else None

    @property
    def steps(self) -> pd.DataFrame | None:
        """A descent's epoch, loss, weights and gradient, on the scaled columns."""
        return steps_without_rows(self._fit.run) if isinstance(self._fit, DescentFit) else None

    def predict(self, frame: pd.DataFrame) -> Array:
        """For each row, an amount or the class's probability. NaN for a gap that the fit does not fill."""
        if not self._fit.has_answer:
            raise InputError(sentences("There is no fit to predict with.", *explanation(self._fit)))
        return self._fit.predict(frame)

    def to_dict(self) -> dict[str, Any]:
        """Ready for strict JSON."""
        return {key: strict(getattr(self, key)) for key in KEYS}

    def plot(self) -> Any:
        """A Plotly figure: a descent's loss, or the largest effects of a direct fit."""
        from ..figures.fits import of_result

        return of_result(self._fit)

    def _repr_html_(self) -> str:
        from ..markup import notebook

        return notebook.fit(self._fit)

    def __repr__(self) -> str:
        shown = {key: strict(getattr(self, key)) for key in ("outcome", "intercept", "coefficients", "mse")}
        return f"Result({', '.join(f'{key}={value!r}' for key, value in shown.items())})"


_STORED = [spec.name for spec in fields(Result) if spec.compare]
KEYS = (*_STORED, "max_learning_rate", "condition_number", "cause", "notes")


def result_of(fit: Fit) -> Result:
    problem, run = fit.problem, fit.run if isinstance(fit, DescentFit) else None
    intercept, coefficients = _split(fit, fit.weights)
    intercept_error, errors = _split(fit, fit.standard_errors)
    scaled_intercept, scaled_coefficients = _split(fit, fit.theta if fit.has_answer else None)
    mse, log_loss, accuracy = _figures(fit.scores)
    holdout_mse, holdout_log_loss, holdout_accuracy = _figures(fit.holdout)
    return Result(
        target=fit.preprocessing.target.source.name,
        scaler=fit.scaler,
        solver=fit.solver,
        loss=problem.loss,
        rows_used=problem.rows,
        rows_dropped=fit.preprocessing.rows_dropped,
        rows_held_out=problem.holdout.rows if problem.holdout else 0,
        intercept=intercept,
        coefficients=coefficients,
        odds_ratios=_split(fit, fit.odds_ratios)[1],
        intercept_standard_error=intercept_error,
        standard_errors=errors,
        scaled_intercept=scaled_intercept,
        scaled_coefficients=scaled_coefficients,
        mse=mse,
        r2=fit.r2,
        log_loss=log_loss,
        accuracy=accuracy,
        holdout_mse=holdout_mse,
        holdout_log_loss=holdout_log_loss,
        holdout_accuracy=holdout_accuracy,
        correct_digits=fit.correct_digits,
        outcome=fit.outcome,
        epochs=run.epochs if run else None,
        epochs_needed=run.epochs_needed if run else None,
        learning_rate=run.rate if run else None,
        _fit=fit,
    )


def _figures(scores: Scores | None) -> tuple[float | None, float | None, float | None]:
    """The MSE, the log loss and the accuracy."""
    if scores is None:
        return None, None, None
    return scores.mse, None if scores.accuracy is None else scores.loss, scores.accuracy


def _split(fit: Fit, values: Array | None) -> tuple[float | None, dict[str, float] | None]:
    """The intercept's value, and the others by name."""
    if values is None:
        return None, None
    problem = fit.problem
    by_name = dict(zip(problem.names, values[problem.first_slope :].tolist()))
    return float(values[0]) if problem.intercept else 0.0, by_name
