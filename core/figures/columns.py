"""Columns before and after scaling."""

from collections.abc import Sequence

import numpy as np

from ..answers.overview import ColumnRanges
from ..answers.scalers import ScaledColumn, Scatter
from ..answers.spans import Spans
from ..arrays import Array
from ..scaling.distributions import K_GRID, chebyshev_share, normal_share
from ..scaling.scalers import SCALERS
from ..wording import number
from .palette import ALARM, CLASSES, FAINT, GREY, scaler_colour
from .style import (
    QUIET,
    Figure,
    Spec,
    axis,
    bar,
    dots,
    figure,
    line,
    log_axis,
    named_axis,
    text,
    upright_rule,
)

_MOST_RANGES = 10


def ranges(found: ColumnRanges, height: int = 340) -> Figure:
    """How wide each column is, raw and standardised. Of many, the widest and the narrowest."""
    shown, title = np.arange(len(found.names)), "Column ranges"
    if len(shown) > _MOST_RANGES:
        shown = np.append(shown[: _MOST_RANGES // 2], shown[-_MOST_RANGES // 2 :])
        title += ": widest and narrowest"
    markers = [_range_markers(scaler, ends[:, shown]) for scaler, ends in found.ends.items()]
    stems = np.column_stack((*(trace["x"] for trace in markers), np.full(len(shown), np.nan))).ravel()
    traces = [line((stems, np.arange(len(shown)).repeat(3)), "", FAINT, width=2, **QUIET), *markers]
    low, high = np.nanmin(stems), np.nanmax(stems)
    pad = max(high / low, 10) ** 0.15
    x = log_axis("Largest − smallest (log scale)", low / pad, high * pad)
    y = named_axis([text(found.names[j], 22) for j in shown], range=[-0.7, len(shown) - 0.3])
    return figure(traces, title, x, y, height)


def _range_markers(scaler: str, ends: Array) -> Spec:
    raw = scaler == "none"
    widths = np.maximum(ends[1] - ends[0], 1e-15 * np.abs(ends).max(axis=0))  # a log axis has no 0
    return dots(
        (widths, np.arange(len(widths))),
        SCALERS[scaler].title,
        scaler_colour(scaler),
        size=14 if raw else 10,
        mode="markers+text" if len(widths) <= 3 else "markers",
        text=[f"{number(low, 3)} to {number(high, 3)}" for low, high in ends.T],
        textposition="top center" if raw else "bottom center",
        hovertemplate="%{text}",
        cliponaxis=False,
    )


def together(found: Spans) -> Figure:
    """Every column on one axis: its middle half as a bar, its other values as a line, and its outliers."""
    places, colour = np.arange(len(found.names)), scaler_colour(found.scaler)
    pitch = 34 if len(places) <= 6 else 22 if len(places) <= 16 else 16
    gaps, rows = np.full(len(places), np.nan), places.repeat(3)
    summaries = [
        f"{text(name)}<br>{number(low, 3)} to {number(high, 3)}, median {number(median, 3)}"
        for name, (low, high), median in zip(found.names, found.ends.T, found.quartiles[1])
    ]
    outliers = np.concatenate(found.outliers), places.repeat(list(map(len, found.outliers)))
    traces = [
        line((np.column_stack((*found.ends, gaps)).ravel(), rows), "range", colour, width=2, **QUIET),
        line(
            (np.column_stack((*found.quartiles[::2], gaps)).ravel(), rows),
            "middle half",
            colour,
            width=pitch / 2,
            **QUIET,
        ),
        dots(
            (found.quartiles[1], places),
            "median",
            colour,
            pitch // 2,
            "line-ns-open",
            text=summaries,
            hoverinfo="text",
        ),
        dots(outliers, "outlier", ALARM, 7, "x", hovertemplate="%{x:.4g}"),
    ]
    x = axis(
        "Own units" if found.scaler == "none" else SCALERS[found.scaler].formula, showgrid=True, nticks=5
    )
    x["title"]["font"] = {"size": 12}
    y = named_axis([text(name, 16) for name in found.names], range=[len(places) - 0.4, -0.6])
    return figure(
        traces, SCALERS[found.scaler].title, x, y, 105 + pitch * max(len(places), 3), showlegend=False
    )


def shared_range(columns: Sequence[ScaledColumn]) -> list[float]:
    """For the histograms of one column under the scalers that give it no unit."""
    edges = np.concatenate([[0], *(c.distribution.edges for c in columns if not c.has_units)])
    pad = 0.03 * float(np.ptp(edges))
    return [edges.min() - pad, edges.max() + pad]


def histogram(column: ScaledColumn, name: str, shared: list[float]) -> Figure:
    found, title = column.distribution, SCALERS[column.scaler].title
    edges = found.edges
    look = {"width": float(edges[1] - edges[0]) * 0.9, "hovertemplate": "near %{x:.4g}: %{y:.1%}"}
    traces = [bar((edges[:-1] + edges[1:]) / 2, found.shares, title, scaler_colour(column.scaler), **look)]
    if found.outliers:
        marks = found.marks, np.zeros(len(found.marks))
        traces.append(dots(marks, "outlier", ALARM, 9, "x", cliponaxis=False, hovertemplate="%{x:.4g}"))
    x = axis(text(name) if column.scaler == "none" else f"{text(name, 28)}, scaled", nticks=5)
    if not column.has_units:
        x["range"] = shared
    y = axis("Share of rows", tickformat=".0%", rangemode="tozero", nticks=4)
    return figure(traces, title, x, y, 215, showlegend=False)


def scatter(found: Scatter, scaler: str) -> Figure:
    """In true proportions: this is how a distance sees the two columns."""
    points = found.points[scaler]
    traces = [dots(points[~found.is_outlier].T, "rows", scaler_colour(scaler), size=5, opacity=0.65)]
    if found.is_outlier.any():
        traces.append(dots(points[found.is_outlier].T, "outlier", ALARM, 9, "x"))
    x = axis(text(found.names[0], 28), nticks=5)
    y = axis(text(found.names[1], 28), scaleanchor="x", nticks=6)
    return figure(traces, SCALERS[scaler].title, x, y, 330, showlegend=False)


def z_shares(shares: dict[str, Array], k: float) -> Figure:
    hover = "±%{x}: %{y:.2%}"
    theory = {"Normal curve": (normal_share, "8px,4px"), "Chebyshev's bound": (chebyshev_share, "2px,3px")}
    traces = [
        line((K_GRID, list(map(share, K_GRID))), name, GREY, dash, 1.6, hovertemplate=hover)
        for name, (share, dash) in theory.items()
    ]
    for (name, found), colour in zip(shares.items(), CLASSES):
        traces.append(line((K_GRID, found), text(name, 28), colour, hovertemplate=hover))
    x = axis("k, in standard deviations")
    y = axis("Share of rows", tickformat=".0%", range=[0, 1.04])
    return figure(traces, "Z-scores within ±k", x, y, 360, shapes=[upright_rule(k)])
