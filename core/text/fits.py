"""A fit in words: its name, its equation and what became of its solver."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..answers.fits import DescentFit, Fit
from ..answers.study import Study
from ..datasets.generator import Recipe
from ..descent.optimizers import OPTIMIZERS
from ..descent.run import Outcome
from ..linear.problem import Loss, Problem, Scores
from ..linear.solvers import DIRECT_SOLVERS, REFERENCE
from ..models.sample import Sample
from ..prepare.facts import GapsFilled
from ..scaling.scalers import SCALERS
from ..wording import count, equation, join, number, percent, quote
from . import descent
from .notes import Fact, caveats, notes


class LossWords(NamedTuple):
    method: str
    name: str
    title: str
    a: str  # the name with its article


LOSS_WORDS = {
    Loss.SQUARED: LossWords("Least squares", "MSE", "MSE", "an MSE"),
    Loss.HALF_SQUARED: LossWords("Least squares", "half MSE", "Half MSE", "a half MSE"),
    Loss.LOGISTIC: LossWords("Logistic regression", "log loss", "Log loss", "a log loss"),
}


def words(problem: Problem) -> LossWords:
    return LOSS_WORDS[problem.loss]


def descent_words(problem: Problem) -> LossWords:
    """Of the loss that descent minimises."""
    method, *names = words(problem)
    return LossWords(method, *(f"{name} + penalty" if problem.is_penalised else name for name in names))


def solver_title(solver: str, has_classes: bool = False) -> str:
    if solver in OPTIMIZERS:
        return OPTIMIZERS[solver].title
    entry = DIRECT_SOLVERS[solver]
    return (entry.title_for_classes if has_classes else None) or entry.title


def scaled_columns(*scalers: str) -> str:
    """`raw columns`, `standardised and min-max scaled columns`. A scaler's name is no adjective."""
    return f"{join(map(_adjective, scalers))} columns"


def _adjective(scaler: str) -> str:
    entry = SCALERS[scaler]
    return "raw" if scaler == "none" else entry.adjective or f"{entry.title.lower()} scaled"


def title(scaler: str, solver: str, has_classes: bool = False) -> str:
    return f"{solver_title(solver, has_classes)} on {scaled_columns(scaler)}"


def title_of(fit: Fit) -> str:
    return title(fit.scaler, fit.solver, fit.problem.has_classes)


def loss(problem: Problem, value: float | None, digits: int = 4) -> str:
    """0 if it is only rounding noise."""
    return number(value, digits, noise=problem.loss_noise)


def figures(fit: Fit, digits: int = 4) -> dict[str, str]:
    """How well it does, by the name of each figure."""
    problem, name = fit.problem, words(fit.problem)
    found = {"Accuracy": _accuracy(fit.scores)} if problem.has_classes else {"R²": number(fit.r2, digits)}
    found[name.title] = loss(problem, fit.loss, digits)
    if problem.holdout:
        if problem.has_classes:
            found["Hold-out accuracy"] = _accuracy(fit.holdout)
        found[f"Hold-out {name.name}"] = loss(problem, fit.holdout_loss, digits)
    return found


def _accuracy(scores: Scores | None) -> str:
    return "–" if scores is None or scores.accuracy is None else percent(scores.accuracy)


def equation_of(fit: Fit) -> str:
    if fit.weights is None:
        return "This fit has no equation in original units."
    problem, target = fit.problem, fit.preprocessing.target.name
    weights = problem.denoised(fit.weights).tolist()
    intercept = weights.pop(0) if problem.intercept else 0.0
    left = f"log-odds({target})" if problem.has_classes else target
    return equation(left, intercept, zip(weights, problem.names), problem.digits_needed(fit.weights))


def long_equation(fit: Fit) -> str:
    """To stand over the table of its coefficients."""
    if fit.weights is None:
        return equation_of(fit)
    target = quote(fit.preprocessing.target.name)
    left = f"The log-odds of {target} are" if fit.problem.has_classes else f"{target} is"
    columns = count(len(fit.problem.names), "column")
    scrolls = " Scroll the table for all of them." if len(fit.problem.names) > 12 else ""
    return f"{left} the sum of {columns}, each times its coefficient, in the table's own units.{scrolls}"


def error_title(fit: Fit) -> str:
    """Filled values are counted as if they had been measured, and a penalty as if it were evidence."""
    filled = any(isinstance(fact, GapsFilled) for fact in fit.facts)
    return "Approximate standard error" if filled or fit.problem.is_penalised else "Standard error"


def formula(recipe: Recipe) -> str:
    terms = [(weight, name) for weight, name in zip(recipe.weights, recipe.names) if weight]
    noise = f" + noise of size {number(recipe.noise)}" if recipe.noise else ""
    amount = equation("score" if recipe.classes else recipe.target, recipe.bias, terms, digits=7) + noise
    return f"{amount}; {recipe.target} is yes above the median score" if recipe.classes else amount


def explanation(fit: Fit) -> list[str]:
    """What became of the solver and, if it fell short, why."""
    if isinstance(fit, DescentFit):
        if fit.outcome == Outcome.CONVERGED:
            return [descent.outcome(fit.run)]
        return [descent.outcome(fit.run), *filter(None, [descent.blame(fit)])]
    if fit.outcome == Outcome.INACCURATE:
        kept = number(math.floor(10 * (fit.correct_digits or 0.0)) / 10)
        digits = "digit" if kept == "1" else "digits"
        why = ", as it stops early or rounds" if fit.problem.has_classes else ""
        return [
            f"On these columns {fit.solver} keeps {kept} correct {digits} in its worst "
            f"coefficient{why}. The solver {REFERENCE} is right at any scale."
        ]
    return []


class Preparation(NamedTuple):
    """What is being fitted."""

    summary: str
    caveats: list[str]
    notes: list[str]

    @property
    def line(self) -> str:
        return " · ".join([self.summary, *self.caveats])


def _preparation(
    target: str, features: int, rows: int, choices: list[str], facts: Sequence[Fact]
) -> Preparation:
    summary = f"Predicting {quote(target)} from {count(features, 'feature')} in {count(rows, 'row')}"
    return Preparation(" · ".join([summary, *choices]), caveats(facts), notes(facts))


def preparation(study: Study, fit: Fit | None = None) -> Preparation:
    """Of a study, or of one fit on it."""
    problem, choices = fit.problem if fit else study.problem, []
    if problem.holdout:
        choices.append(f"{problem.holdout.rows:,} held out")
    if study.options.degree > 1:
        choices.append(f"degree {study.options.degree}")
    if not problem.intercept:
        choices.append("no intercept")
    if study.design.target.level is not None and not problem.has_classes:
        choices.append("classes as 0/1")
    facts = fit.facts if fit else study.facts
    return _preparation(study.design.target.name, len(problem.names), problem.rows, choices, facts)


def sample_preparation(sample: Sample) -> Preparation:
    return _preparation(sample.target, len(sample.features), len(sample.y), [], sample.facts)
