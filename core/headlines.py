"""The one-sentence answers that head the pages and the report."""

from collections.abc import Sequence

from .descent.run import Outcome
from .linear.scalers import SCALERS
from .result import Result
from .wording import about, count, join


def overview(raw: Result, standard: Result) -> tuple[str, str]:
    """Whether scaling matters for descent on this table, and why."""
    why = raw.diagnosis.sentence
    raw_done, done = (result.outcome == Outcome.CONVERGED for result in (raw, standard))
    if done and not raw_done:
        return "Yes. Gradient descent needs it; least squares does not.", why
    if done and (raw.epochs or 0) > 2 * (standard.epochs or 0) + 5:
        gain = about((raw.epochs or 0) / (standard.epochs or 1))
        return f"Somewhat. Descent arrives either way, but {gain} times sooner once scaled.", why
    if raw_done:
        return "No. Descent does fine on the raw columns, and so does least squares.", why
    if raw.cause not in ("scale", "offset"):
        return "No. Descent falls short here, but not for want of scaling.", why
    if standard.cause == "correlation":
        rest = standard.diagnosis.told("What scaling leaves is")
        return "Yes for descent, though it is not the whole cure.", f"{why} {rest}"
    return "Yes for descent, though it also needs another rate or more epochs.", why


def race(results: Sequence[Result]) -> str:
    finished = [result for result in results if result.outcome == Outcome.CONVERGED]
    if len(results) == 1:
        return results[0].explanation[0]
    if not finished:
        none = (
            "Neither run converges." if len(results) == 2 else f"None of these {len(results)} runs converges."
        )
        if not (running := [result for result in results if result.mse is not None]):
            return none
        best = min(running, key=lambda result: result.mse or 0)
        return f"{none} Closest: {best.title}, {best.outcome} at an MSE of {best.problem.show_mse(best.mse)}."
    first = min(finished, key=lambda result: result.epochs or 0)
    share = "All" if len(finished) == len(results) else f"{len(finished)} of"
    verb = "converges" if len(finished) == 1 else "converge"
    return (
        f"{share} {len(results)} runs {verb}. Fastest: {first.title}, in {count(first.epochs or 0, 'epoch')}."
    )


def direct(results: Sequence[Result]) -> tuple[str, str]:
    """Whether the scaler changes a least-squares fit, and which solvers are fooled."""
    reshaped = dict.fromkeys(r.scaler for r in results if not SCALERS[r.scaler].affine)
    affine = [result for result in results if SCALERS[result.scaler].affine]
    changes = f"Reshaping with {join(reshaped)} makes another model, with its own MSE." if reshaped else ""
    if not affine:
        return "Yes, with these scalers: they change more than units.", changes
    problem = affine[0].problem
    if problem.freedom <= 0:
        return "Too few rows remain to judge the fit.", "Any numbers would be matched exactly."
    answer = f"No. The best fit has an MSE of {problem.show_mse(problem.mse)} in any units."
    fooled = [result.title for result in results if result.outcome == Outcome.INACCURATE]
    grade = (
        f"But rounding can fool a solver: {join(fooled)} {'loses' if len(fooled) == 1 else 'lose'} "
        "digits that matter."
        if fooled
        else "A scaler that shifts and stretches a column changes its coefficient to match."
    )
    if any(result.penalised for result in results):
        changes += " Ridge and lasso differ: their penalty depends on the units."
    return answer, f"{grade} {changes}".strip()
