"""The model comparison as one chart."""

from collections.abc import Mapping

import numpy as np

from ..models.findings import Finding
from ..models.task import Metric
from ..models.verdict import Cell, Status, Verdict
from ..scaling.scalers import SCALERS
from ..text.models import METRICS, score
from .palette import FAINT, GREY, scaler_colour
from .style import QUIET, Figure, Spec, axis, dots, figure, line, named_axis, text, upright_rule

_LOWEST = -0.15  # a lower score stands here, as an arrowhead


def in_order(findings: Mapping[str, Finding]) -> dict[str, Finding]:
    """By verdict, and then by what scaling gains. Clusters come last, as their score is another."""

    def rank(name: str) -> tuple[int, bool, float]:
        found = findings[name]
        return list(Verdict).index(found.verdict), found.metric == Metric.ADJUSTED_RAND, -found.gain

    return {name: findings[name] for name in sorted(findings, key=rank)}


def _place(cell: Cell) -> float:
    return _LOWEST if cell.status == Status.BLEW_UP else float(np.fmax(cell.score, _LOWEST))


def scores(findings: Mapping[str, Finding]) -> Figure:
    """Each model's score on raw columns and scaled ones; for a single model, under each scaler.

    Clusters have a score of another kind, so they are drawn only by themselves.
    """
    everything = list(in_order(findings).values())
    ordered = [found for found in everything if found.metric != Metric.ADJUSTED_RAND] or everything
    first = ordered[0]
    rows = [[(scaler, found.cells[scaler]) for scaler in ("none", found.shown_scaler)] for found in ordered]
    labels = [text(found.title, 26) for found in ordered]
    if len(ordered) == 1:
        rows, labels = [[pair] for pair in first.cells.items()], [SCALERS[name].title for name in first.cells]
    ends = np.array([[_place(row[0][1]), _place(row[-1][1]), np.nan] for row in rows])
    traces = [line((ends.ravel(), np.arange(len(rows)).repeat(3)), "", FAINT, width=3, **QUIET)]
    for scaler in first.cells:
        marks = (_marks(scaler, rows, off_chart) for off_chart in (False, True))
        traces += [trace | {"showlegend": not k} for k, trace in enumerate(m for m in marks if m["x"])]
    low, high = np.nanmin(ends), np.nanmax(ends)
    pad = max(0.06 * (high - low), 0.01)
    side = "right" if first.chance < (low + high) / 2 else "left"  # where its label has room
    shapes = (
        [upright_rule(first.chance, " chance ", GREY, side)] if low - pad < first.chance < high + pad else []
    )
    name = METRICS[first.metric]
    x = axis(f"{name[0].upper()}{name[1:]} on held-out rows", range=[low - pad, high + pad], showgrid=True)
    y = named_axis(labels, range=[len(rows) - 0.4, -0.9], ticks="")
    layout: Spec = {
        "shapes": shapes,
        "showlegend": len(ordered) > 1,
        "margin": {"l": 8, "r": 14, "t": 8, "b": 8},
    }
    return figure(traces, "", x, y, 110 + 27 * len(rows), **layout)


def _marks(scaler: str, rows: list[list[tuple[str, Cell]]], off_chart: bool) -> Spec:
    own = ((place, cell) for place, row in enumerate(rows) for name, cell in row if name == scaler)
    cells = {place: cell for place, cell in own if (_place(cell) == _LOWEST) == off_chart}
    return dots(
        ([_place(cell) for cell in cells.values()], list(cells)),
        SCALERS[scaler].title,
        scaler_colour(scaler),
        size=15 if scaler == "none" else 10,
        symbol="triangle-left" if off_chart else "circle",
        text=[score(cell) for cell in cells.values()],
        hoverinfo="name+text",
    )
