"""Columns before and after scaling."""

import numpy as np

from core.arrays import Array, Mask
from core.distributions import K_GRID, Distribution, chebyshev_share, normal_share
from core.linear.scalers import SCALERS
from core.study import Study
from core.wording import number
from ui.charts.style import (
    ALARM,
    CLASSES,
    FAINT,
    GREY,
    Figure,
    Spec,
    axis,
    dots,
    figure,
    line,
    log_axis,
    named_axis,
    text,
    upright_rule,
)  # fmt: skip

_MOST_RANGES = 10


def ranges(study: Study, height: int = 300) -> Figure:
    """How wide each column is, raw and standardised. Of many, the widest and the narrowest."""
    f, scaling = study.problem.features, study.view("standard").scaling
    varying = np.flatnonzero(~f.constant) if not f.constant.all() else np.arange(len(f.low))
    order = varying[np.argsort((f.high - f.low)[varying])]
    title = "Column ranges"
    if len(order) > _MOST_RANGES:
        order = np.append(order[: _MOST_RANGES // 2], order[-_MOST_RANGES // 2 :])
        title += ": widest and narrowest"
    ends = {"none": np.array([f.low, f.high]), "standard": scaling.transform(np.array([f.low, f.high]))}
    widths = {
        name: np.maximum(np.ptp(pair, axis=0), 1e-15 * np.abs(pair).max(axis=0))[order]
        for name, pair in ends.items()
    }
    rows = np.arange(len(order))
    stems = np.column_stack((*widths.values(), np.full(len(order), np.nan))).ravel()
    traces = [line((stems, rows.repeat(3)), "", FAINT, width=2, showlegend=False, hoverinfo="skip")]
    for name, size in (("none", 14), ("standard", 10)):
        spans = [f"{number(low, 3)} to {number(high, 3)}" for low, high in ends[name].T[order]]
        labels: Spec = {"text": spans, "hovertemplate": "%{text}", "cliponaxis": False}
        if len(order) <= 3:
            labels |= {
                "mode": "markers+text",
                "textposition": f"{'top' if name == 'none' else 'bottom'} center",
            }
        traces.append(
            dots((widths[name], rows), SCALERS[name].title, SCALERS[name].colour, size=size, **labels)
        )
    low, high = np.nanmin(stems), np.nanmax(stems)
    pad = max(high / low, 10) ** 0.15
    names = named_axis([text(study.problem.names[j], 22) for j in order], range=[-0.7, len(order) - 0.3])
    return figure(
        traces, title, log_axis("Largest − smallest (log scale)", low / pad, high * pad), names, height
    )


def histogram(found: Distribution, column: str, scaler: str) -> Figure:
    edges, spec = found.edges, SCALERS[scaler]
    traces = [{
        "type": "bar", "x": (edges[:-1] + edges[1:]) / 2, "y": found.shares, "name": spec.title,
        "width": float(edges[1] - edges[0]) * 0.9, "marker": {"color": spec.colour},
        "hovertemplate": "near %{x:.4g}: %{y:.1%}",
    }]  # fmt: skip
    if found.outliers:
        marks = found.marks, np.zeros(len(found.marks))
        traces.append(
            dots(marks, "outlier", ALARM, size=9, symbol="x", cliponaxis=False, hovertemplate="%{x:.4g}")
        )
    x = axis(text(column) if scaler == "none" else f"{text(column, 28)}, scaled", nticks=5)
    y = axis("Share of rows", tickformat=".0%", rangemode="tozero", nticks=4)
    return figure(traces, spec.title, x, y, 215, showlegend=False)


def scatter(points: Array, wild: Mask, columns: list[str], scaler: str) -> Figure:
    """In true proportions: this is how a distance sees the two columns."""
    spec = SCALERS[scaler]
    traces = [dots(points[~wild].T, "rows", spec.colour, size=5, opacity=0.65)]
    if wild.any():
        traces.append(dots(points[wild].T, "outlier", ALARM, size=9, symbol="x"))
    x, y = (axis(text(columns[0], 28), nticks=5), axis(text(columns[1], 28), scaleanchor="x", nticks=6))
    return figure(traces, spec.title, x, y, 330, showlegend=False)


def z_shares(shares: dict[str, Array], k: float) -> Figure:
    hover = {"hovertemplate": "±%{x}: %{y:.2%}"}
    theory = {"Normal curve": (normal_share, "8px,4px"), "Chebyshev's bound": (chebyshev_share, "2px,3px")}
    traces = [
        line((K_GRID, list(map(share, K_GRID))), name, GREY, dash=dash, width=1.6, **hover)
        for name, (share, dash) in theory.items()
    ]
    for (name, found), colour in zip(shares.items(), CLASSES):
        traces.append(line((K_GRID, found), text(name, 28), colour, **hover))
    y = axis("Share of rows", tickformat=".0%", range=[0, 1.04])
    return figure(
        traces, "Z-scores within ±k", axis("k, in standard deviations"), y, 360, shapes=[upright_rule(k)]
    )
