"""Answers as cards and tables."""

import math
from collections.abc import Mapping, Sequence

from markupsafe import Markup

from ..answers.descent import Race
from ..answers.fits import DescentFit, Fit
from ..answers.overview import Overview
from ..answers.scalers import ScaledColumn
from ..arrays import Array
from ..descent.run import Outcome
from ..figures.palette import optimizer_colour
from ..linear.solvers import REFERENCE
from ..scaling.distributions import chebyshev_share, normal_share, share_at
from ..scaling.scalers import SCALERS
from ..text import descent
from ..text.evidence import Evidence, Truth
from ..text.fits import equation_of, figures, loss, scaled_columns, solver_title, title_of, words
from ..wording import about, count, number, percent, quote, short
from . import parts
from .parts import Tone, card, cards, term, toned


def verdict_cards(found: Overview) -> Markup:
    return cards(_best_fit_card(found.direct), _descent_card(found.raw), _descent_card(found.standard))


def _best_fit_card(fit: Fit) -> Markup:
    method, features = words(fit.problem).method, len(fit.problem.names)
    if fit.r2 is None:
        return card(method, toned("Too few rows", Tone.FAIR), "None remain to judge the fit.")
    found = equation_of(fit) if features <= 3 else count(features, "coefficient")
    return card(method, parts.outcome(fit.outcome), found, f"{_listed(figures(fit))}, scaled or not.")


def _listed(named: Mapping[str, str]) -> str:
    return " · ".join(f"{name} {figure}" for name, figure in named.items())


def _descent_card(fit: DescentFit) -> Markup:
    label = parts.scaler(fit.scaler, f"Descent on {scaled_columns(fit.scaler)}")
    return card(label, parts.outcome(fit.outcome), descent.outcome(fit.run))


def race_table(race: Race) -> Markup:
    several = len({fit.solver for fit in race.fits}) > 1
    return parts.records([_race_row(fit, several) for fit in race.fits])


def _race_row(fit: DescentFit, with_optimizer: bool) -> dict[str, str]:
    problem, trainer, name = fit.problem, fit.run.trainer, words(fit.problem)
    row: dict[str, str] = {
        "Columns": SCALERS[fit.scaler].title if with_optimizer else parts.scaler(fit.scaler)
    }
    if with_optimizer:
        row["Optimizer"] = parts.dotted(optimizer_colour(fit.solver), solver_title(fit.solver))
    row |= {
        "Outcome": parts.outcome(fit.outcome),
        "Epochs": _epochs(fit),
        name.title: loss(problem, fit.loss),
    }
    if problem.holdout:
        row[f"Hold-out {name.name}"] = loss(problem, fit.holdout_loss)
    row["Rate"], safe = descent.rates(fit.run)
    row["Safe below" if trainer.loss.is_quadratic else "Surely safe"] = (
        safe if trainer.safe_rate and safe else "–"
    )
    row["Condition number"] = about(fit.scaled.condition_number)
    return row


def _epochs(fit: DescentFit) -> str:
    if fit.outcome == Outcome.CONVERGED:
        return f"{fit.run.epochs:,}"
    needed = fit.run.epochs_needed
    return f"needs {about(needed)}" if needed and math.isfinite(needed) else "–"


def solver_table(fits: Sequence[Fit]) -> Markup:
    """Solvers by scalers."""
    header = [
        f"{words(fits[0].problem).title} and digits",
        *map(parts.scaler, dict.fromkeys(fit.scaler for fit in fits)),
    ]
    rows: dict[str, list[str]] = {}
    for fit in fits:
        cell = parts.joined(loss(fit.problem, fit.loss, 6), parts.small(_grade(fit)))
        rows.setdefault(fit.solver, [solver_title(fit.solver, fit.problem.has_classes)]).append(cell)
    return parts.table([header, *rows.values()])


def _grade(fit: Fit) -> str:
    if fit.solver == REFERENCE:
        return "the reference"
    if fit.correct_digits is None:
        return "penalised"
    digits = term("Correct digits", count(math.floor(fit.correct_digits), "correct digit"))
    return toned(digits, Tone.BAD if fit.outcome == Outcome.INACCURATE else None)


def quality_cards(fit: Fit) -> Markup:
    named = figures(fit)
    if fit.scores and not fit.problem.has_classes:
        named["RMSE"] = number(math.sqrt(fit.scores.mse), noise=fit.problem.rounding)
    named["Rows"] = f"{fit.problem.rows:,}"
    return cards(*(card(term(name), figure) for name, figure in named.items()), small=True)


def penalty_cards(fits: Sequence[Fit]) -> Markup:
    return cards(*map(_penalty_card, fits))


def _penalty_card(fit: Fit) -> Markup:
    named, title = figures(fit), words(fit.problem).title
    headline = f"{title} {named.pop(title)}"
    kept = count(int((fit.theta[fit.problem.first_slope :] != 0).sum()), "feature")
    return card(parts.scaler(fit.scaler, title_of(fit)), headline, f"{_listed(named)}, with {kept}.")


def scaler_table(columns: Sequence[ScaledColumn]) -> Markup:
    """What each scaler learnt from a column and, if it has outliers, what the other points keep."""
    return parts.records([_scaler_row(column) for column in columns])


def _scaler_row(column: ScaledColumn) -> dict[str, str]:
    scaler, shape = SCALERS[column.scaler], column.distribution
    row = {"Scaler": parts.scaler(column.scaler), "Formula": scaler.formula, "Centre": "–", "Spread": "–"}
    row["Effect"] = "changes the shape"
    if scaler.affine:
        row |= {"Centre": number(column.centre, 6), "Spread": number(column.spread, 6)}
        row["Effect"] = "keeps the shape" if scaler.keeps_shape else "mixes columns"
    if shape.outliers:
        row["Other points"] = " to ".join(number(end, 3) for end in shape.others)
        row["Their spread"] = number(shape.others_std, 3)
    return row


def z_share_cards(shares: Mapping[str, Array], k: float) -> Markup:
    found = [card(short(name, 30), percent(share_at(within, k), 4)) for name, within in shares.items()]
    theory = {"Normal curve": normal_share(k), "Chebyshev's bound": chebyshev_share(k)}
    return cards(*found, *(card(term(name), percent(share, 4)) for name, share in theory.items()), small=True)


def evidence_card(evidence: Evidence, source: str) -> Markup:
    tone = {Truth.TRUE: Tone.GOOD, Truth.FALSE: Tone.BAD}.get(evidence.verdict, Tone.FAIR)
    return cards(
        card(f"Tested just now on {quote(source)}", toned(evidence.verdict, tone), evidence.sentence)
    )
