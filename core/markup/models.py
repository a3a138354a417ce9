"""A model comparison as cards and tables."""

from collections.abc import Mapping

from markupsafe import Markup

from ..models.findings import Finding
from ..models.verdict import Cell, Status, Verdict
from ..text import models as text
from ..wording import join
from . import parts
from .parts import Tone, toned

_TONES = {Verdict.SCALE: Tone.GOOD, Verdict.UNPROVED: Tone.FAIR, Verdict.LEAVE_RAW: Tone.BAD}


def verdict_cards(findings: Mapping[str, Finding]) -> Markup:
    """The models under each verdict."""
    groups = {v: [found.title for found in findings.values() if found.verdict == v] for v in Verdict}
    return parts.cards(
        *(
            parts.card("", toned(text.VERDICTS[verdict], _TONES.get(verdict)), " · ".join(titles))
            for verdict, titles in groups.items()
            if titles
        )
    )


def model_table(findings: Mapping[str, Finding]) -> Markup:
    rows = [
        {
            "Model": found.title,
            "Verdict": toned(text.advice(found), _TONES.get(found.verdict)),
            "Raw": _score(found.cells["none"]),
            "Scaled": _score(found.cells[found.shown_scaler]),
        }
        for found in findings.values()
    ]
    return parts.records(rows, scroll=False)


def scaler_table(finding: Finding) -> Markup:
    """One model under each scaler."""
    has_iterations = any(cell.iterations for cell in finding.cells.values())
    rows = []
    for scaler, cell in finding.cells.items():
        row = {"Scaler": parts.scaler(scaler), "Score": _score(cell)}
        if has_iterations:
            row["Iterations"] = f"{cell.iterations:,}" if cell.iterations else "–"
        remarks = {
            "in the pipeline": scaler == finding.recommended,
            "does not converge": cell.status == Status.NOT_CONVERGED,
            "reused": cell.reused,
        }
        rows.append(row | {"": join(remark for remark, holds in remarks.items() if holds)})
    return parts.records(rows, scroll=False)


def _score(cell: Cell) -> str:
    shown = text.score(cell)
    return shown if cell.status == Status.BLEW_UP else f"{shown} ± {cell.spread:.2f}"
