"""The answers that head the pages and the report: one sentence, and why."""

from collections.abc import Sequence
from typing import NamedTuple

from ..answers.descent import Race
from ..answers.fits import Fit, PenalisedFit
from ..answers.overview import Matters, Overview
from ..descent.run import Outcome
from ..wording import about, count, join, quote, sentences
from . import descent
from .fits import loss, scaled_columns, solver_title, title_of, words


class Headline(NamedTuple):
    answer: str
    why: str


def overview(found: Overview) -> Headline:
    raw, standard = found.raw, found.standard
    why = descent.blame_or_praise(raw, "The cause is")
    first = descent.blame(raw, brief=True)  # where a second cause follows
    best = "Newton's method" if found.direct.problem.has_classes else "least squares"
    match found.matters:
        case Matters.YES:
            return Headline(f"Yes. Gradient descent needs it; {best} does not.", why)
        case Matters.YES_WITH_CORRELATION_LEFT:
            rest = descent.blame(standard, "What scaling leaves is")
            return Headline("Yes for descent, though it is not the whole cure.", sentences(first, rest))
        case Matters.YES_WITH_OUTLIER_LEFT:
            rest = f"What standardising leaves is a wild value in {quote(found.outlier)}; squash cures that."
            return Headline("Yes for descent, though standardising is not enough.", sentences(first, rest))
        case Matters.YES_BUT_STALLS:
            return Headline("Yes for descent, though it stalls on standardised columns too.", why)
        case Matters.YES_WITH_RATE_LEFT:
            rest = f"Even on standardised columns the rate is to blame. {descent.outcome(standard.run)}"
            return Headline("Yes for descent, though it also needs another rate.", sentences(first, rest))
        case Matters.YES_WITH_EPOCHS_LEFT:
            return Headline("Yes for descent, though it also needs more epochs.", why)
        case Matters.SOMEWHAT:
            gain = about(raw.run.epochs / max(standard.run.epochs, 1))
            return Headline(
                f"Somewhat. Descent arrives either way, but {gain} times sooner once scaled.", why
            )
        case Matters.ONLY_AS_SET:
            return Headline("Somewhat. Raw columns fall short, but only for their rate or their epochs.", why)
        case Matters.NO:
            why = descent.blame_or_praise(raw, "What slows it is")
            return Headline(f"No. Descent does fine on the raw columns, and so does {best}.", why)
        case Matters.NO_BUT_FALLS_SHORT:
            return Headline("No. Descent falls short here, but not for want of scaling.", why)


def race(found: Race) -> Headline:
    """The standings, and the story of the run that fared worst."""
    worst, alone = found.worst_first[0], len(found.fits) == 1
    answer = descent.outcome(worst.run) if alone else _standings(found)
    if worst.outcome == Outcome.CONVERGED:
        return Headline(answer, descent.blame_or_praise(worst, f"{title_of(worst)} is slowed by"))
    story = "" if alone else descent.outcome(worst.run, title_of(worst))
    return Headline(answer, sentences(story, descent.blame(worst)))


def _standings(found: Race) -> str:
    runs, converged = len(found.fits), found.converged
    if converged:
        fastest = f"{title_of(converged[0])}, in {count(converged[0].run.epochs, 'epoch')}"
        return f"{_tally(len(converged), runs)}{'. Fastest' if len(converged) > 1 else ''}: {fastest}."
    none = "Neither run converges." if runs == 2 else f"None of these {runs} runs converges."
    if (best := found.closest) is None:
        return none
    figure = loss(best.problem, best.loss)
    reached = f"{words(best.problem).a} of {figure}"
    if not best.problem.is_penalised and figure == loss(best.problem, best.problem.best_loss):
        reached += ", which is the best fit's to these digits"
    return f"{none} Closest: {title_of(best)}, {best.outcome} at {reached}."


def _tally(converged: int, runs: int) -> str:
    if converged == runs:
        return "Both runs converge" if runs == 2 else f"All {runs} runs converge"
    return f"{converged} of {runs} runs {'converges' if converged == 1 else 'converge'}"


def _fooled(fits: Sequence[Fit]) -> list[str]:
    """The solvers that lose digits, each with the scalers under which it does."""
    found = []
    for solver in dict.fromkeys(fit.solver for fit in fits):
        own = [fit for fit in fits if fit.solver == solver]
        if scalers := [fit.scaler for fit in own if fit.outcome == Outcome.INACCURATE]:
            where = "under each scaler" if len(scalers) == len(own) > 1 else f"on {scaled_columns(*scalers)}"
            found.append(f"{solver_title(solver, own[0].problem.has_classes)} {where}")
    return found


def direct(best: Fit, fits: Sequence[Fit]) -> Headline:
    """Whether the scaler changes the best fit, and which solvers are fooled."""
    reshaped = dict.fromkeys(fit.scaler for fit in fits if not fit.preprocessing.affine)
    problem, name = best.problem, words(best.problem)
    changes = (
        f"Reshaping with {join(reshaped)} makes another model, with its own {name.name}." if reshaped else ""
    )
    if not any(fit.preprocessing.affine for fit in fits):
        return Headline("Yes, with these scalers: they change more than units.", changes)
    if problem.degrees_of_freedom <= 0:
        return Headline("Too few rows remain to judge the fit.", "Any numbers would be matched exactly.")
    grade = "A scaler that shifts and stretches a column changes its coefficient to match."
    if fooled := _fooled(fits):
        verb = "loses" if len(fooled) == 1 else "lose"
        cause = "a solver can stop short" if problem.has_classes else "rounding can fool a solver"
        grade = f"But {cause}: {join(fooled, 4)} {verb} digits."
    penalised = any(isinstance(fit, PenalisedFit) for fit in fits)
    penalties = "Ridge and lasso differ: their penalty depends on the units." if penalised else ""
    answer = f"No. The best fit has {name.a} of {loss(problem, best.loss)} in any units."
    return Headline(answer, sentences(grade, changes, penalties))
