"""Answers as plain text, for a terminal."""

import textwrap
import unicodedata
from collections.abc import Mapping

from core.answers.fits import Fit
from core.answers.study import Study
from core.models.findings import Finding
from core.models.folds import Sample
from core.text import models
from core.text.fits import equation_of, explanation, mse, preparation, title_of
from core.text.notes import notes
from core.wording import at_most, number, short

_WIDTH = 100


def _cells(text: str) -> int:
    """A terminal gives two cells to a wide character."""
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def _table(rows: list[list[str]]) -> list[str]:
    widths = [max(map(_cells, column)) for column in zip(*rows)]
    padded = ([cell + " " * (width - _cells(cell)) for cell, width in zip(row, widths)] for row in rows)
    return ["  " + "   ".join(row).rstrip() for row in padded]


def _paragraphs(*parts: list[str]) -> str:
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def _wrapped(*lines: str) -> list[str]:
    return [textwrap.fill(line, _WIDTH) for line in lines]


def _bullets(lines: list[str]) -> list[str]:
    return [textwrap.fill(line, _WIDTH, initial_indent="- ", subsequent_indent="  ") for line in lines]


def fit(study: Study, found: Fit, reader_notes: list[str]) -> str:
    head = _wrapped(f"{title_of(found)}: {found.outcome}", preparation(study), *explanation(found))
    equation = []
    if found.weights is not None:
        equation = [textwrap.fill(equation_of(found), _WIDTH, subsequent_indent="    ")]
    decisions = _bullets([*reader_notes, *notes(found.preprocessing.facts)])
    return _paragraphs(head, equation, _table(_coefficients(found)), _table(_figures(found)), decisions)


def _coefficients(found: Fit) -> list[list[str]]:
    if found.weights is None:
        return []
    problem, errors = found.problem, found.standard_errors
    rows = [["", "coefficient", "standard error"]]
    for j, weight in enumerate(problem.denoised(found.weights)):
        error = number(None if errors is None else errors[j], noise=problem.weight_noise[j])
        rows.append([short(problem.labels[j], 50), number(weight, 7), error])
    return rows


def _figures(found: Fit) -> list[list[str]]:
    problem, scaled = found.problem, found.preprocessing.scaled
    rows = [["MSE", mse(problem, found.mse, 7)], ["R²", number(found.r2, 6)]]
    if problem.holdout:
        rows.append(["hold-out MSE", mse(problem, found.holdout_mse, 7)])
    rows.append(["condition number", number(scaled.condition_number, 3)])
    rows.append(["largest safe rate of gd", at_most(scaled.max_learning_rate)])
    return rows


def compare(sample: Sample, findings: Mapping[str, Finding], reader_notes: list[str]) -> str:
    rows = [["", *next(iter(findings.values())).cells, "verdict"]]
    remarks = [*reader_notes, *notes(sample.facts)]
    for name, finding in findings.items():
        scores = [models.score(cell) + ("*" if cell.reused else "") for cell in finding.cells.values()]
        rows.append([name, *scores, models.advice(finding)])
        remarks += [f"{name}: {note}" for note in models.notes(finding)]
    if any(cell.reused for finding in findings.values() for cell in finding.cells.values()):
        remarks.append(models.REUSED)
    return _paragraphs(_wrapped(*models.headline(sample, findings)), _table(rows), _bullets(remarks))
