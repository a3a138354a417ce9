"""Results as plain text, for a terminal."""

from __future__ import annotations

import textwrap
import unicodedata
from typing import TYPE_CHECKING

from core.linear.inference import tidy, written
from core.result import Result
from core.wording import at_most, count, number, quote, short

if TYPE_CHECKING:
    from core.models.comparison import Comparison


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def _table(rows: list[list[str]]) -> list[str]:
    widths = [max(map(_width, column)) for column in zip(*rows)]
    padded = ([cell + " " * (w - _width(cell)) for cell, w in zip(row, widths)] for row in rows)
    return ["  " + "   ".join(row).rstrip() for row in padded]


def _paragraphs(*parts: list[str]) -> str:
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def _notes(notes: list[str]) -> list[str]:
    return [textwrap.fill(note, 100, initial_indent="- ", subsequent_indent="  ") for note in notes]


def fit(result: Result, reader_notes: list[str]) -> str:
    problem, target = result.problem, result.view.design.target.name
    head = [f"{quote(target)}: {result.title}, {count(result.rows_used, 'row')}: {result.outcome}"]
    head += [textwrap.fill(sentence, 100) for sentence in result.explanation]
    equation, weights = [], []
    if result.weights is not None:
        equation = [textwrap.fill(written(problem, result.weights, target), 100, subsequent_indent="    ")]
        weights = [["", "coefficient", "standard error"]]
        for j, (label, weight) in enumerate(zip(problem.labels, tidy(problem, result.weights))):
            error = None if result.errors is None else result.errors[j]
            weights.append(
                [short(label, 50), number(weight, 7), number(error, noise=problem.weight_noise[j])]
            )
    figures = [["MSE", problem.show_mse(result.mse, 7)], ["R²", number(result.r2, 6)]]
    if result.rows_held_out:
        figures.append(["hold-out MSE", problem.show_mse(result.holdout_mse, 7)])
    figures += [
        ["condition number", number(result.condition_number, 3)],
        ["largest safe rate of gd", at_most(result.max_learning_rate)],
    ]
    notes = _notes([*reader_notes, *result.view.notes])
    return _paragraphs(head, equation, _table(weights), _table(figures), notes)


def compare(comparison: Comparison, reader_notes: list[str]) -> str:
    sample, models = comparison.sample, comparison.models
    rows = [["", *next(iter(models.values())).cells, "verdict"]]
    notes = [*reader_notes, *sample.notes]
    for name, finding in models.items():
        scores = [cell.shown + "*" * cell.reused for cell in finding.cells.values()]
        rows.append([name, *scores, finding.advice])
        notes += [f"{name}: {note}" for note in finding.notes]
    if any(cell.reused for finding in models.values() for cell in finding.cells.values()):
        notes.append("* Reused from standard, which it equals in exact arithmetic.")
    return _paragraphs(
        [comparison.headline, textwrap.fill(comparison.method, 100)], _table(rows), _notes(notes)
    )
