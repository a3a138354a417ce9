"""A fit in words: its name, its equation and what became of its solver."""

from ..answers.fits import DescentFit, Fit
from ..answers.study import Study
from ..datasets.generator import Recipe
from ..descent.optimizers import OPTIMIZERS
from ..descent.run import Outcome
from ..linear.problem import Problem
from ..linear.solvers import DIRECT_SOLVERS
from ..scaling.scalers import SCALERS
from ..wording import count, equation, number, quote
from . import descent


def solver_title(solver: str) -> str:
    return OPTIMIZERS[solver].title if solver in OPTIMIZERS else DIRECT_SOLVERS[solver].title


def scaled_columns(scaler: str) -> str:
    """`raw columns`, `standardised columns`."""
    return f"{SCALERS[scaler].adjective or SCALERS[scaler].title.lower()} columns"


def title(scaler: str, solver: str) -> str:
    return f"{solver_title(solver)} on {scaled_columns(scaler)}"


def title_of(fit: Fit) -> str:
    return title(fit.scaler, fit.solver)


def mse(problem: Problem, value: float | None, digits: int = 4) -> str:
    """0 if it is only rounding noise."""
    return number(value, digits, noise=problem.mse_noise)


def equation_of(fit: Fit) -> str:
    if fit.weights is None:
        return "This fit has no equation in original units."
    problem = fit.problem
    weights = problem.denoised(fit.weights).tolist()
    intercept = weights.pop(0) if problem.intercept else 0.0
    terms = zip(weights, problem.names)
    return equation(fit.preprocessing.target.name, intercept, terms, problem.digits_needed(fit.weights))


def formula(recipe: Recipe) -> str:
    terms = [(weight, name) for weight, name in zip(recipe.weights, recipe.names) if weight]
    noise = f" + noise of size {number(recipe.noise)}" if recipe.noise else ""
    return equation(recipe.target, recipe.bias, terms, digits=7) + noise


def explanation(fit: Fit) -> list[str]:
    """What became of the solver and, if it fell short, why."""
    if isinstance(fit, DescentFit):
        if fit.outcome == Outcome.CONVERGED:
            return [descent.outcome(fit.run)]
        blame = descent.blame(fit.run, fit.preprocessing.diagnosis)
        return [descent.outcome(fit.run), *filter(None, [blame])]
    if fit.outcome == Outcome.INACCURATE:
        kept = number(round(fit.correct_digits or 0.0, 1))
        return [
            f"On these columns {fit.solver} keeps {kept} correct digits in its worst "
            "coefficient. The solver qr is right at any scale."
        ]
    return []


def preparation(study: Study) -> str:
    """What is being fitted, in one line."""
    problem, design, options = study.problem, study.design, study.options
    features, rows = count(len(problem.names), "feature"), count(problem.rows, "row")
    parts = [f"Predicting {quote(design.target.name)} from {features} in {rows}"]
    if design.rows_dropped:
        parts.append(f"{design.rows_dropped:,} dropped")
    if problem.holdout:
        parts.append(f"{problem.holdout.rows:,} held out")
    if options.outliers != "keep":
        parts.append("outliers clipped" if options.outliers == "clip" else "outliers dropped")
    if options.degree > 1:
        parts.append(f"degree {options.degree}")
    if not problem.intercept:
        parts.append("no intercept")
    if design.target.level is not None:
        parts.append("classes as 0/1")
    return " · ".join(parts)
