"""Descent over time: loss curves, weights, and the sweep of learning rates."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..answers.descent import LossCurve, Sweep, WeightCurve
from ..answers.fits import DescentFit
from ..arrays import Array, Indices
from ..descent.optimizers import OPTIMIZERS
from ..descent.run import Outcome
from ..linear.problem import INTERCEPT, Problem
from ..scaling.scalers import SCALERS
from ..text.fits import descent_words
from ..wording import at_most, number
from .palette import GREY, optimizer_colour, optimizer_dash, scaler_colour
from .style import QUIET, Figure, Spec, axis, dots, figure, line, log_axis, rule, text, upright_rule

START = 0.5  # where epoch 0 stands on the log axis
_LARGEST = 1e300


class Look(NamedTuple):
    name: str
    colour: str
    dash: str


def look(fit: DescentFit, among: Sequence[DescentFit]) -> Look:
    """The scaler gives the colour and the optimizer the dash, unless one scaler races optimizers."""
    name, dash = SCALERS[fit.scaler].title, optimizer_dash(fit.solver)
    if any(other.solver != fit.solver for other in among):
        if all(other.scaler == fit.scaler for other in among):
            return Look(OPTIMIZERS[fit.solver].title, optimizer_colour(fit.solver), "solid")
        name += f", {fit.solver}"
    twins = [other for other in among if (other.scaler, other.solver) == (fit.scaler, fit.solver)]
    if len(twins) > 1:
        name += f", rate {number(fit.run.rate, 2)}"
        dash = dash if fit is twins[0] else "3px,3px"
    return Look(name, scaler_colour(fit.scaler), dash)


def thin(epochs: Indices, most: int = 130) -> Indices:
    """Places in `epochs`, spaced evenly on a log axis."""
    wanted = np.append(0, np.geomspace(1, max(epochs[-1], 1), most).round())
    return np.unique(epochs.searchsorted(wanted).clip(max=len(epochs) - 1))


def weight_title(label: str, most: int = 30) -> str:
    return "Intercept" if label == INTERCEPT else f"Weight of {text(label, most)}"


def _over_epochs(epochs: Indices, values: Array, style: Look, **options: Any) -> Spec:
    at = thin(epochs)
    hover: Spec = {
        "customdata": epochs[at].astype(np.int32),
        "hovertemplate": "epoch %{customdata:,}: %{y:.5g}",
    }
    return line((np.maximum(epochs[at], START), values[at]), *style, **(hover | options))


def _epoch_axis(epochs: int) -> Spec:
    ticks = [10**power for power in range(int(math.log10(epochs)) + 1)]
    labels = ["0", *(f"{tick:,}" for tick in ticks)]
    span = log_axis("Epoch (log scale)", START * 0.95, epochs * 1.05)
    return span | {"tickmode": "array", "tickvals": [START, *ticks], "ticktext": labels, "showgrid": True}


class LossScale(NamedTuple):
    floor: float
    top: float
    best: float  # the best possible loss or, for an exact fit, the floor

    @property
    def window(self) -> tuple[float, float]:
        pad = max(self.top / self.floor, 2.0) ** 0.04
        return self.floor / pad**2.5, max(self.top, self.floor) * pad


def _problem(fits: Sequence[DescentFit]) -> Problem:
    return next((fit for fit in fits if fit.preprocessing.affine), fits[0]).problem


def _scale(fits: Sequence[DescentFit], curves: list[Array]) -> LossScale:
    problem = _problem(fits)
    start = max(float(fit.run.losses[0]) for fit in fits)
    least = min(problem.variance * 1e-12 if fit.problem.is_exact else fit.problem.best_loss for fit in fits)
    floor = least if problem.is_exact else max(min(least, *(float(c.min()) for c in curves)), least / 100)
    floor = max(floor, 1e-305)
    # An explosion gets a fifth of the height, and then leaves the chart.
    room = max(10.0, (start / floor) ** 0.25)
    peaks = [float(curve.max()) for curve in curves]
    # Runs that only bounce do not explode, and the calmest must stay in sight.
    calmest = min(peaks) if all(fit.outcome == Outcome.HOVERING for fit in fits) else 0.0
    top = min(max(peaks), max(start * room, calmest), 1e305)
    return LossScale(floor, top, least if problem.is_exact else problem.best_loss)


def loss_scale(curves: Sequence[LossCurve]) -> LossScale:
    held = [curve.holdout for curve in curves if curve.holdout is not None]
    return _scale([curve.fit for curve in curves], [curve.training for curve in curves] + held)


def _loss_axis(fits: Sequence[DescentFit], scale: LossScale) -> Spec:
    problem = _problem(fits)
    target = "" if problem.is_penalised else f" of {text(fits[0].preprocessing.target.name, 24)}"
    return log_axis(f"{descent_words(problem).title}{target} (log scale)", *scale.window)


def _best_rule(fits: Sequence[DescentFit], scale: LossScale) -> Spec:
    if _problem(fits).is_exact:
        return rule(scale.best, "exact fit", left=True)
    return rule(scale.best, f"best possible: {number(scale.best)}", above=False, left=True)


def losses(curves: Sequence[LossCurve], height: int = 400) -> Figure:
    fits, scale = [curve.fit for curve in curves], loss_scale(curves)
    traces = [trace for curve in curves for trace in _loss_traces(curve, look(curve.fit, fits), scale)]
    title = "Loss" if curves[0].holdout is None else "Loss (thin lines: hold-out rows)"
    x, y = _epoch_axis(fits[0].run.trainer.epochs), _loss_axis(fits, scale)
    return figure(traces, title, x, y, height, shapes=[_best_rule(fits, scale)])


def _loss_traces(curve: LossCurve, style: Look, scale: LossScale) -> list[Spec]:
    training = curve.training.clip(scale.floor, _LARGEST)
    traces = [_over_epochs(np.arange(len(training)), training, style, legendgroup=style.name)]
    if curve.holdout is not None:
        held = np.nan_to_num(curve.holdout, nan=_LARGEST).clip(scale.floor, _LARGEST)
        thinner = {"width": 1.2, "opacity": 0.6, "showlegend": False, "legendgroup": style.name}
        named = style._replace(name=f"{style.name}, hold-out")
        traces.append(_over_epochs(curve.fit.run.trace.marks, held, named, **thinner))
    if curve.fit.outcome == Outcome.DIVERGED and (curve.training > scale.top).any():
        traces.append(_exit(curve.training, scale.top, style))
    return traces


def _exit(curve: Array, top: float, style: Look) -> Spec:
    """An arrowhead where a run leaves through the top."""
    after = int((curve > top).argmax())
    low, high = np.log(curve[after - 1 : after + 1].clip(1e-300, _LARGEST))
    share, before = (math.log(top) - low) / (high - low), max(after - 1, START)
    label = {"text": ["diverges"], "textposition": "middle right", "textfont": {"color": style.colour}}
    point = [before * (after / before) ** share], [top]
    options = {"mode": "markers+text", "legendgroup": style.name, **label, **QUIET}
    return dots(point, style.name, style.colour, 11, "triangle-up", **options)


def weight(
    curves: Sequence[WeightCurve], label: str, original: bool, truth: float | None = None, height: int = 300
) -> Figure:
    """One weight against the epoch. `truth` is in original units."""
    fits, truths = [curve.fit for curve in curves], [truth] if original and truth is not None else []
    sane = [curve.values for curve in curves if not curve.fit.run.is_wild]
    seen = np.concatenate([[0.0, *(curve.optimum for curve in curves), *truths], *sane])
    pad = 0.14 * float(np.ptp(seen)) or 1.0
    low, high = seen.min() - pad, seen.max() + pad
    traces = []
    for curve in curves:
        # An explosion is drawn until it has left for good; after that it would only stripe the chart.
        end = int(np.flatnonzero((low <= curve.values) & (curve.values <= high)).max(initial=0)) + 2
        values = curve.values[:end].clip(low - 50 * pad, high + 50 * pad)
        traces.append(_over_epochs(curve.fit.run.trace.marks[:end], values, look(curve.fit, fits)))
    if original:
        shapes = _optimum_and_truth(curves[0].optimum, truth, pad / 100)
    else:
        optima = {curve.fit.scaler: curve.optimum for curve in curves}
        shapes = [rule(optimum, colour=scaler_colour(scaler)) for scaler, optimum in optima.items()]
    x = _epoch_axis(fits[0].run.trainer.epochs)
    y = axis("Original units" if original else "Scaled units", range=[low, high])
    return figure(traces, weight_title(label), x, y, height, shapes=shapes)


def _optimum_and_truth(optimum: float, truth: float | None, hair: float) -> list[Spec]:
    """Their labels point away from each other."""
    truth_above = truth is not None and truth > optimum + hair
    shapes = [rule(optimum, f"optimum: {number(optimum)}", GREY, above=not truth_above)]
    if truth is not None:
        shapes.append(rule(truth, f"true: {number(truth)}", above=truth_above))
    return shapes


def sweep(fits: Sequence[DescentFit], sweeps: Sequence[Sweep]) -> Figure:
    finals = [np.minimum(found.losses, _LARGEST) for found in sweeps]
    scale = _scale(fits, [*finals, *(fit.run.losses[:1] for fit in fits)])
    traces, shapes = [], [_best_rule(fits, scale)]
    for place, (fit, found, final) in enumerate(zip(fits, sweeps, finals)):
        style = look(fit, fits)
        shared: Spec = {"hovertemplate": "rate %{x:.2g}: %{y:.5g}", "legendgroup": style.name}
        traces.append(line((found.rates, final.clip(scale.floor)), *style, **shared))
        if fit.has_answer:
            point = [fit.run.rate], [max(fit.run.losses[-1], scale.floor)]
            traces.append(dots(point, style.name, style.colour, 10, showlegend=False, **shared))
        if safe := fit.run.trainer.safe_rate:
            kind = "limit" if fit.run.trainer.limit else "safe"
            lowered = "<br>" * (place % 6)
            shapes.append(upright_rule(safe, f"{lowered}{kind} {at_most(safe)} ", style.colour))
    low, high = min(found.rates[0] for found in sweeps), max(found.rates[-1] for found in sweeps)
    title = f"Loss after {fits[0].run.trainer.epochs:,} epochs, by rate"
    x = log_axis("Learning rate (log scale)", low, high * 2)
    return figure(traces, title, x, _loss_axis(fits, scale), 420, shapes=shapes)
