"""Descent over time: loss curves, weights, and the sweep of learning rates."""

import math
from typing import Any

import numpy as np

from core.arrays import Array, Indices
from core.descent.run import Outcome, Run
from core.linear.problem import INTERCEPT
from core.linear.scalers import SCALERS
from core.result import Result
from core.wording import at_most, number
from ui.charts.style import (
    GREY,
    Figure,
    Spec,
    axis,
    dots,
    figure,
    line,
    log_axis,
    rule,
    run_look,
    text,
    upright_rule,
)

_THIN = {"width": 1.2, "opacity": 0.6, "showlegend": False}
_START = 0.5  # where epoch 0 stands on the log axis
_HOVER = "epoch %{customdata:,}: %{y:.5g}"


def _run(result: Result) -> Run:
    assert result.run is not None
    return result.run


def thin(epochs: Indices, most: int = 130) -> Indices:
    """Places in `epochs`, spaced evenly on a log axis."""
    wanted = np.append(0, np.geomspace(1, max(epochs[-1], 1), most).round())
    return np.unique(epochs.searchsorted(wanted).clip(max=len(epochs) - 1))


def _over_epochs(epochs: Indices, values: Array, look: tuple[str, str, str], **options: Any) -> Spec:
    at, (name, colour, dash) = thin(epochs), look
    x, shown = np.maximum(epochs[at], _START), epochs[at].astype(np.int32)
    return line((x, values[at]), name, colour, dash=dash, customdata=shown, hovertemplate=_HOVER, **options)


def _epoch_axis(results: list[Result]) -> Spec:
    epochs = _run(results[0]).course.epochs
    ticks = [10**power for power in range(int(math.log10(epochs)) + 1)]
    labels = ["0", *(f"{tick:,}" for tick in ticks)]
    span = log_axis("Epoch (log scale)", _START * 0.95, epochs * 1.05)
    return span | {"tickmode": "array", "tickvals": [_START, *ticks], "ticktext": labels, "showgrid": True}


def _loss_scale(results: list[Result], curves: list[Array]) -> tuple[float, float, Spec, Spec]:
    """The floor and the ceiling for these losses, their axis, and the mark of the best possible."""
    problem = next((r for r in results if SCALERS[r.scaler].affine), results[0]).problem
    start = max(float(_run(result).losses[0]) for result in results)
    floor = min(problem.variance * 1e-12 if r.problem.is_exact else r.problem.mse for r in results)
    lowest = max(min(floor, *(float(curve.min()) for curve in curves)), floor / 100, 1e-305)
    lowest = max(floor, 1e-305) if problem.is_exact else lowest
    # An explosion gets a fifth of the height, and then leaves the chart.
    room = max(10.0, (start / lowest) ** 0.25)
    top = min(max(float(curve.max()) for curve in curves), start * room, 1e305)
    pad = max(top / lowest, 2.0) ** 0.04
    name = text(results[0].view.design.target.name, 24)
    scale = log_axis(f"MSE of {name} (log scale)", lowest / pad**2.5, max(top, lowest) * pad)
    best = (
        rule(floor, "exact fit", corner="top left")
        if problem.is_exact
        else rule(problem.mse, f"best possible: {number(problem.mse)}", corner="bottom left")
    )
    return lowest, top, scale, best


def losses(results: list[Result], height: int = 400) -> Figure:
    runs = [_run(result) for result in results]
    held = [r.scaled.holdout_mse(run.trace.path) for r, run in zip(results, runs)]
    curves = [run.losses for run in runs] + [curve for curve in held if curve is not None]
    floor, top, scale, best = _loss_scale(results, curves)
    traces = []
    for result, run, validation in zip(results, runs, held):
        name, colour, dash = look = run_look(result, results)
        epochs = np.arange(len(run.losses))
        traces.append(_over_epochs(epochs, run.losses.clip(floor, 1e300), look, legendgroup=name))
        if validation is not None:
            values = np.nan_to_num(validation, nan=1e300).clip(floor, 1e300)
            look = (f"{name}, hold-out", colour, dash)
            traces.append(_over_epochs(run.trace.marks, values, look, legendgroup=name, **_THIN))
        if run.outcome == Outcome.DIVERGED and (run.losses > top).any():
            traces.append(_exit(run.losses, top, colour, name))
    return figure(
        traces,
        "Loss" + " (thin lines: hold-out rows)" * (held[0] is not None),
        _epoch_axis(results),
        scale,
        height,
        shapes=[best],
    )


def _exit(curve: Array, top: float, colour: str, name: str) -> Spec:
    """An arrowhead where a run leaves through the top."""
    after = int((curve > top).argmax())
    low, high = np.log(curve[after - 1 : after + 1].clip(1e-300, 1e300))
    share, before = (math.log(top) - low) / (high - low), max(after - 1, _START)
    x = before * (after / before) ** share
    label = {"mode": "markers+text", "text": ["diverges"], "textposition": "middle right"}
    quiet = {"showlegend": False, "hoverinfo": "skip", "legendgroup": name, "textfont": {"color": colour}}
    return dots(([x], [top]), name, colour, size=11, symbol="triangle-up", **label, **quiet)


def _history(result: Result, label: str, original: bool) -> tuple[Array, float]:
    """One weight at each recorded epoch, and its optimum."""
    problem, path, j = result.problem, _run(result).trace.path, result.problem.labels.index(label)
    if not original:
        zero = problem.is_zero[j] and label != INTERCEPT and result.scaled.scaling.mix is None
        return path[:, j], 0.0 if zero else float(result.scaled.optimum[j])
    with np.errstate(over="ignore", invalid="ignore"):
        path = result.scaled.original(path)
    return np.nan_to_num(path[:, j]), 0.0 if problem.is_zero[j] else float(problem.weights[j])


def weight(
    results: list[Result], label: str, original: bool, truth: float | None = None, height: int = 300
) -> Figure:
    """One weight against the epoch, for each run that has it."""
    shown = [r for r in results if label in r.problem.labels and (SCALERS[r.scaler].affine or not original)]
    histories = [_history(result, label, original) for result in shown]
    optima = {GREY if original else SCALERS[r.scaler].colour: best for r, (_, best) in zip(shown, histories)}
    truths = [truth] if original and truth is not None else []
    sane = [path for result, (path, _) in zip(shown, histories) if result.outcome != Outcome.DIVERGED]
    seen = np.concatenate([[0.0, *optima.values(), *truths], *sane])
    pad = 0.14 * float(np.ptp(seen)) or 1.0
    low, high = seen.min() - pad, seen.max() + pad
    traces = []
    for result, (path, _) in zip(shown, histories):
        outside = (path < low) | (path > high)
        # An explosion is drawn until it has left for good; after that it would only stripe the chart.
        end = int(np.flatnonzero(~outside).max(initial=0)) + 2
        path = path[:end].clip(low - 50 * pad, high + 50 * pad)
        traces.append(_over_epochs(_run(result).trace.marks[:end], path, run_look(result, results)))
    shapes = [rule(best, f"optimum: {number(best)}" * original, colour) for colour, best in optima.items()]
    for value in truths:
        below = value <= optima.get(GREY, value) + pad / 100
        if not below and shapes:
            shapes[0] = rule(optima[GREY], shapes[0]["label"]["text"], corner="bottom right")
        shapes.append(rule(value, f"true: {number(value)}", corner="bottom right" if below else "top right"))
    units = axis("Original units" if original else "Scaled units", range=[low, high])
    return figure(traces, weight_title(label), _epoch_axis(results), units, height, shapes=shapes)


def weight_title(label: str) -> str:
    return "Intercept" if label == INTERCEPT else f"Weight of {text(label, 30)}"


def sweep(results: list[Result], curves: list[tuple[Array, Array]]) -> Figure:
    finals = [np.minimum(final, 1e300) for _, final in curves]
    floor, _, scale, best = _loss_scale(results, [*finals, *(_run(r).losses[:1] for r in results)])
    traces, shapes = [], [best]
    for k, (result, (rates, _), final) in enumerate(zip(results, curves, finals)):
        name, colour, dash = run_look(result, results)
        hover = "rate %{x:.2g}: %{y:.5g}"
        traces.append(
            line((rates, final.clip(floor)), name, colour, dash=dash, hovertemplate=hover, legendgroup=name)
        )
        if result.mse is not None:
            quiet = {"showlegend": False, "legendgroup": name, "hovertemplate": hover}
            traces.append(
                dots(([result.learning_rate], [max(result.mse, floor)]), name, colour, size=10, **quiet)
            )
        if limit := _run(result).course.limit:
            label = "<br>" * (k % 6) + f"limit {at_most(limit)} "
            shapes.append(upright_rule(limit, label, colour))
    low, high = min(rates[0] for rates, _ in curves), max(rates[-1] for rates, _ in curves)
    title = f"Loss after {_run(results[0]).course.epochs:,} epochs, by rate"
    return figure(
        traces, title, log_axis("Learning rate (log scale)", low, high * 2), scale, 420, shapes=shapes
    )
