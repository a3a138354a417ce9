"""loop.py: a descent as a short NumPy program. Users' names enter it only as string literals."""

from textwrap import indent
from typing import NamedTuple

from ..answers.fits import DescentFit, Fit
from ..answers.study import Study
from ..descent.trainer import Trainer
from ..errors import InputError
from ..linear.problem import Loss
from ..text.fits import title_of, words
from .code import Code
from .sheets import guard


class _LossSource(NamedTuple):
    value: str
    slopes: str  # of each row's loss, by its prediction


_LOSSES = {
    Loss.SQUARED: _LossSource("np.mean((X @ w - y) ** 2)", "2 * (X @ w - y)"),
    Loss.HALF_SQUARED: _LossSource("np.mean((X @ w - y) ** 2) / 2", "X @ w - y"),
    Loss.LOGISTIC: _LossSource(
        "np.mean(np.logaddexp(0, X @ w) - y * (X @ w))", "np.exp(-np.logaddexp(0, -X @ w)) - y"
    ),
}

_IMPORTS = """\
from pathlib import Path

import numpy as np
import pandas as pd"""

_SHUFFLE = '''\
def shuffle(order, seed):
    """Fisher-Yates, on ScaleLab's own generator. Any other shuffle takes other steps to much the same end."""
    for i in range(len(order) - 1, 0, -1):
        seed = (seed * 6364136223846793005 + 1442695040888963407) % 2**64
        j = (seed >> 32) * (i + 1) >> 32
        order[i], order[j] = order[j], order[i]
    return seed'''

_BATCHES = """\
seed = shuffle(order, seed)
for start in range(0, n, BATCH):
    rows = order[start : start + BATCH]
    g = gradient(w, X[rows], y[rows]) * len(rows) / BATCH  # a short last batch counts for less
"""

_ENDING = """\
steps = np.array(steps)  # in each row: the epoch, the loss, the weights and their gradient
print("loss =", steps[-1, 1])
print("weights =", w)"""


def write_loop(study: Study, fit: Fit) -> str:
    """The program reads scaled.csv beside it, and leaves the numbers of `answers.steps` in `steps`."""
    if not isinstance(fit, DescentFit):
        raise InputError(f"The solver {fit.solver} takes no steps. Choose one that descends, such as gd.")
    trainer = fit.run.trainer
    summary = f'"""{title_of(fit)}, for the {words(fit.problem).name}. Exported from ScaleLab."""'
    head = "\n\n".join([summary, _IMPORTS, _settings(fit), _reading(study.behind(fit), fit)])
    return "\n\n\n".join([head, *_functions(fit), f"{_loop(trainer)}\n\n{_ENDING}\n"])


def _settings(fit: DescentFit) -> str:
    """A run that overflows ends at its last finite loss."""
    trainer = fit.run.trainer
    lines = [f"RATE = {float(fit.run.rate)!r}", f"EPOCHS = {fit.run.trace.epochs}"]
    if trainer.optimizer.has_momentum:
        lines.append(f"MOMENTUM = {trainer.momentum!r}")
    if not trainer.full_batch:
        lines.append(f"BATCH = {trainer.batch}")
    return "\n".join(lines)


def _reading(study: Study, fit: DescentFit) -> str:
    """Columns go by their place: the features, the target, and the mark of the rows held out."""
    problem, width, level = fit.problem, len(fit.preprocessing.terms), study.design.target.level
    lines = ['data = pd.read_csv(Path(__file__).with_name("scaled.csv"), dtype=str, keep_default_na=False)']
    if problem.holdout:
        lines.append('data = data[data.iloc[:, -1] == "0"]  # without the rows held out')
    kept = f":{width}" if len(problem.names) == width else Code().write(problem.kept)
    lines.append(f"X = data.iloc[:, {kept}].to_numpy(float)")
    target = f"data.iloc[:, {width}]"
    if level is not None:
        target = f"({target} == {guard(level)!r})"
    lines.append(f"y = {target}.to_numpy(float)")
    if problem.intercept:
        lines.append("X = np.column_stack([np.ones(len(X)), X])  # the first weight is the intercept")
    lines.append("n, k = X.shape")
    if fit.scaled.scale_target:
        lines += ["spread = y.std()", f"y = {'(y - y.mean())' if problem.intercept else 'y'} / spread"]
    return "\n".join([*lines, *_penalty(fit)])


def _penalty(fit: DescentFit) -> list[str]:
    rows = fit.scaled.penalty_rows
    if not len(rows):
        return []
    why = "# Separable classes have no best fit, so they get a penalty: alpha = 1 on standardised columns."
    if fit.scaled.scaler.whitening is None:
        sizes = Code().write([float(f"{size:.15g}") for size in rows.sum(axis=0)])
        return [why, f"P = np.diag({sizes})"]
    return [why, f"P = np.array({Code().write(rows.tolist())})"]


def _functions(fit: DescentFit) -> list[str]:
    value, slopes = _LOSSES[fit.problem.loss]
    gradient = f"X.T @ ({slopes}) / len(y)"
    if len(fit.scaled.penalty_rows):
        value, gradient = f"{value} + np.sum((P @ w) ** 2) / (2 * n)", f"{gradient} + P.T @ (P @ w) / n"
    if fit.scaled.scale_target:
        value = f"{value} * spread**2  # in the target's own units"
    functions = [f"def loss(w):\n    return {value}", f"def gradient(w, X, y):\n    return {gradient}"]
    return functions if fit.run.trainer.full_batch else [*functions, _SHUFFLE]


def _loop(trainer: Trainer) -> str:
    start, step = trainer.optimizer.source
    lines = ["w = np.zeros(k)", *filter(None, [start])]
    if trainer.optimizer.is_adaptive:
        lines.append(
            "# Dividing by a gradient's size magnifies rounding, so steps may differ where it is near 0."
        )
    if trainer.full_batch:
        step = f"g = gradient(w, X, y)\n{step}"
    else:
        lines.append(f"order, seed = list(range(n)), {trainer.seed}")
        step = _BATCHES + indent(step, "    ")
    lines += [
        "steps = [[0, loss(w), *w, *gradient(w, X, y)]]",
        "for epoch in range(1, EPOCHS + 1):",
        indent(step, "    "),
        "    steps.append([epoch, loss(w), *w, *gradient(w, X, y)])",
    ]
    return "\n".join(lines)
