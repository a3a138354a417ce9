"""Answers as plain text, for a terminal."""

import textwrap
import unicodedata
from collections.abc import Mapping

from core.answers.fits import Fit
from core.answers.study import Study
from core.models.findings import Finding
from core.models.sample import Sample
from core.text import models
from core.text.fits import (
    equation_of,
    error_title,
    explanation,
    figures,
    preparation,
    sample_preparation,
    title_of,
)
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
    head = _wrapped(
        f"{title_of(found)}: {found.outcome}", preparation(study, found).line, *explanation(found)
    )
    equation = []
    if found.weights is not None:
        equation = [textwrap.fill(equation_of(found), _WIDTH, subsequent_indent="    ")]
    decisions = _bullets([*reader_notes, *notes(found.preprocessing.facts)])
    return _paragraphs(head, equation, _table(_coefficients(found)), _table(_figures(found)), decisions)


def _coefficients(found: Fit) -> list[list[str]]:
    if found.weights is None:
        return []
    problem, errors = found.problem, found.standard_errors
    columns = {
        "": [short(label, 50) for label in problem.labels],
        "coefficient": [number(weight, 7) for weight in problem.denoised(found.weights)],
    }
    if errors is not None:
        columns[error_title(found).lower()] = [
            number(e, noise=n) for e, n in zip(errors, problem.weight_noise)
        ]
    if found.odds_ratios is not None:
        columns["odds ratio"] = [number(ratio, 7) for ratio in found.odds_ratios]
    return [list(columns), *map(list, zip(*columns.values()))]


def _figures(found: Fit) -> list[list[str]]:
    scaled = found.preprocessing.for_descent
    safe = "Surely safe rate of gd" if found.problem.has_classes else "Largest safe rate of gd"
    rows = figures(found, 7) | {"Condition number": number(scaled.condition_number, 3)}
    return [[*row] for row in (rows | {safe: at_most(scaled.max_learning_rate)}).items()]


def compare(sample: Sample, findings: Mapping[str, Finding], reader_notes: list[str]) -> str:
    rows = [["", *next(iter(findings.values())).cells, "verdict"]]
    remarks = [*reader_notes, *notes(sample.facts)]
    for name, finding in findings.items():
        scores = [models.score(cell) + ("*" if cell.reused else "") for cell in finding.cells.values()]
        rows.append([name, *scores, models.advice(finding)])
        remarks += [f"{name}: {note}" for note in models.notes(finding)]
    if any(cell.reused for finding in findings.values() for cell in finding.cells.values()):
        remarks.append(models.REUSED)
    return _paragraphs(
        _wrapped(
            *filter(None, models.headline(findings)), models.method(findings), sample_preparation(sample).line
        ),
        _table(rows),
        _bullets(remarks),
    )
