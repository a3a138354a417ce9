"""Results as cards and tables, for the pages and the report."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from core.descent.optimizers import OPTIMIZERS
from core.descent.run import Outcome
from core.linear.inference import infer, tidy, written
from core.linear.scalers import SCALERS
from core.linear.solvers import DIRECT_SOLVERS
from core.models.catalog import MODELS
from core.result import Result
from core.wording import about, at_most, count, number, short
from ui import markup
from ui.markup import Html, card, tag, term

if TYPE_CHECKING:
    from core.models.comparison import Finding


def equation(result: Result) -> str:
    if result.weights is None:
        return "This fit has no equation in original units."
    return written(result.problem, result.weights, result.view.design.target.name)


def verdict_cards(direct: Result, raw: Result, standard: Result) -> Html:
    problem = direct.problem
    found = equation(direct) if len(problem.names) <= 3 else count(len(problem.names), "coefficient")
    if direct.r2 is None:
        solved = card(
            "Least squares", tag("span", "Too few rows", kind="fair"), "None remain to judge the fit."
        )
    else:
        quality = f"R² {number(direct.r2)}, MSE {problem.show_mse(direct.mse)}, scaled or not."
        solved = card(
            "Least squares", markup.outcome(direct.outcome), markup.joined([found, Html("<br>"), quality])
        )
    descents = (
        card(
            markup.scaler(r.scaler, f"Descent on {kind} columns"), markup.outcome(r.outcome), r.explanation[0]
        )
        for r, kind in ((raw, "raw"), (standard, "standardised"))
    )
    return markup.cards(solved, *descents)


def race_table(results: Sequence[Result]) -> Html:
    held, several = bool(results[0].rows_held_out), len({r.solver for r in results}) > 1
    rows = [["Columns", *["Optimizer"] * several, "Outcome", "Epochs", "MSE", *["Hold-out MSE"] * held,
             "Rate", "Safe below", "Condition number"]]  # fmt: skip
    for r in results:
        epochs = number(r.epochs, 6) if r.outcome == Outcome.CONVERGED else "–"
        if r.epochs_needed and math.isfinite(r.epochs_needed):
            epochs = f"needs {about(r.epochs_needed)}"
        limit = r.run and r.run.course.limit
        rows.append([
            markup.scaler(r.scaler), *[OPTIMIZERS[r.solver].title] * several, markup.outcome(r.outcome),
            epochs, r.problem.show_mse(r.mse), *[r.problem.show_mse(r.holdout_mse)] * held,
            number(r.learning_rate, 2), at_most(limit) if limit else "–", about(r.condition_number),
        ])  # fmt: skip
    return markup.table(rows)


def solver_table(results: Sequence[Result]) -> Html:
    """Solvers by scalers."""
    scalers = list(dict.fromkeys(result.scaler for result in results))
    rows: dict[str, list[str]] = {"": ["Solver", *map(markup.scaler, scalers)]}
    for r in results:
        grade: str = "penalised"
        if r.correct_digits is not None:
            digits = term("Correct digits", count(math.floor(r.correct_digits), "correct digit"))
            grade = tag("span", digits, kind="bad" if r.outcome == Outcome.INACCURATE else "")
        grade = "the reference" if r.solver == "qr" else grade
        cell = markup.joined([f"MSE {r.problem.show_mse(r.mse, 6)}", tag("small", grade)])
        rows.setdefault(r.solver, [DIRECT_SOLVERS[r.solver].title]).append(cell)
    return markup.table(list(rows.values()))


def quality_cards(result: Result) -> Html:
    problem, mse = result.problem, result.mse
    figures = {
        "R²": number(result.r2),
        "RMSE": number(None if mse is None else math.sqrt(mse), noise=problem.rounding),
        "MSE": problem.show_mse(mse),
        **({"Hold-out MSE": problem.show_mse(result.holdout_mse)} if result.rows_held_out else {}),
        "Rows": f"{result.rows_used:,}",
    }
    return markup.cards(*(card(term(name), figure) for name, figure in figures.items()), small=True)


def coefficient_table(result: Result) -> Html:
    """Coefficients in original units, with their uncertainty where the fit has any."""
    problem = result.problem
    if result.weights is None:
        scaled = zip(problem.labels, result.theta)
        return markup.table(
            [["Column", "Scaled coefficient"], *([short(n), number(w, 6)] for n, w in scaled)]
        )
    stats = infer(problem) if result.errors is not None else None
    rows = [["Column", "Coefficient", *["Standard error", "95% interval", "t", "p-value"] * bool(stats)]]
    for j, (name, weight) in enumerate(zip(problem.labels, tidy(problem, result.weights))):
        rows.append([Html(markup.safe(short(name, 48))), number(weight, 6)])
        if stats:
            margin = 0.0 if problem.is_exact else stats.margin[j]
            digits = 3 + max(0, math.ceil(math.log10(abs(weight) / margin))) if margin and weight else 4
            rows[-1] += [
                number(stats.errors[j] if margin else 0.0, 3),
                Html(f"{number(weight - margin, digits)} to {number(weight + margin, digits)}"),
                number(stats.t[j], 3),
                "< 1e-300" if stats.p[j] < 1e-300 else number(stats.p[j], 3),
            ]
    return markup.table(rows)


def way_back_table(result: Result) -> Html:
    """The arithmetic from scaled coefficients to original ones."""
    problem, scaling, first = result.problem, result.view.scaling, int(result.problem.intercept)
    assert result.weights is not None
    weights = tidy(problem, result.weights)
    theta = result.theta[first:] * (weights[first:] != 0 if scaling.mix is None else 1)
    unmixed = (theta if scaling.mix is None else scaling.mix @ theta) * (weights[first:] != 0)
    rows = [["Column", "Centre", "Spread", "Scaled coefficient", "In original units"]]
    for j, name in enumerate(problem.names):
        spread = number(scaling.spread[j], 6)
        sum_ = f"{number(unmixed[j], 6)} ÷ {spread} = {number(weights[first + j], 6)}"
        centre = number(scaling.centre[j], 6, noise=1e-15 * problem.features.magnitude[j])
        rows.append([Html(markup.safe(short(name, 48))), centre, spread, number(theta[j], 6), Html(sum_)])
    if first:
        level = number(result.theta[0], 6, noise=problem.rounding)
        moved = number(float(weights[1:] @ scaling.centre), 6, noise=problem.rounding)
        rows.append(
            [
                problem.labels[0],
                "",
                "",
                level,
                f"{level} − Σ coefficient·centre ({moved}) = {number(weights[0], 6)}",
            ]
        )
    return markup.table(rows)


def settings_table(values: Mapping[str, str]) -> Html:
    return markup.table(
        [["Setting", "Value"], *([name, short(value, 400)] for name, value in values.items())]
    )


def shape_sentence(scaler: str) -> str:
    spec = SCALERS[scaler]
    return "keeps the shape" if spec.keeps_shape else "mixes columns" if spec.affine else "changes the shape"


def model_table(found: Mapping[str, "Finding"]) -> Html:
    tones = {"scale": "good", "leave_raw": "fair"}
    rows: list[list[str]] = [["Model", "Verdict", "Raw", "Scaled", "Why"]]
    for name, finding in found.items():
        scaled = finding.cells["standard" if finding.scaler == "none" else finding.scaler]
        scores = [
            c.shown + ("" if c.status == "blew_up" else f" ± {c.spread:.2f}")
            for c in (finding.cells["none"], scaled)
        ]
        tone = tones.get(finding.verdict, "" if finding.cells["none"].status == "ok" else "bad")
        why = " ".join([*finding.notes, MODELS[name].why])
        rows.append([MODELS[name].title, tag("span", finding.advice, kind=tone), *scores, why])
    return markup.table(rows, scroll=False)
