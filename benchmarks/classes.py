"""Logistic regression: its digits, speed and memory beside scikit-learn, statsmodels and glum."""

import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import statsmodels.api as sm
from glum import GeneralizedLinearRegressor
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from benchmarks.fitting import standardised
from benchmarks.measure import class_table, duration, extra_megabytes, heading, race, row, versus
from core import fit
from tests.exact_logistic import correct_digits, exact_weights, hard_tables

SIZES = ((500, 2), (700, 20), (5_000, 10), (20_000, 20), (100_000, 8), (1_000_000, 20))
WIDE_SIZES = ((5_000, 100), (20_000, 300))
DESCENT_SIZES = ((500, 2), (3_000, 40), (20_000, 8), (200_000, 8), (200_000, 20))
KINDS = {
    "Normal": lambda z: z,
    "Correlated": lambda z: z.cumsum(axis=1),
    "Skewed": np.exp,
    "0 and 1": lambda z: 1.0 * (z > np.linspace(0, 2, z.shape[1])),
}


def ours(frame: pd.DataFrame, **options: object) -> list[float]:
    result = fit(frame, "y", **options)
    return [result.intercept, *result.coefficients.values()]


def _weights(model: object) -> np.ndarray:
    return np.append(model.intercept_, model.coef_)


def scikit_learn(x: np.ndarray, y: np.ndarray, solver: str = "lbfgs") -> np.ndarray:
    return _weights(LogisticRegression(alpha=0, solver=solver).fit(x, y))


def statsmodels(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return sm.Logit(y, sm.add_constant(x)).fit(disp=0).params


def glum(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return _weights(GeneralizedLinearRegressor(family="binomial", alpha=0).fit(x, y))


PEERS = {
    "scikit-learn": scikit_learn,
    "its `newton-cholesky`": partial(scikit_learn, solver="newton-cholesky"),
    "statsmodels": statsmodels,
    "glum": glum,
}


def accuracy() -> None:
    heading("Logistic regression: correct digits in the worst coefficient", ("Columns", "ScaleLab", *PEERS))
    for name, frame in hard_tables().items():
        exact, x, y = exact_weights(frame), frame.to_numpy()[:, :-1], frame["y"].to_numpy()
        grades = [f"{correct_digits(ours(frame), exact):.1f}"]
        for peer in PEERS.values():
            try:
                grades.append(f"{correct_digits(peer(x, y), exact):.1f}")
            except np.linalg.LinAlgError, ValueError:
                grades.append("fails")
        row(name, *grades)


def speed() -> None:
    columns = ("Size", "ScaleLab", "`LogisticRegression`", "Times as fast", "Fastest peer", "Times as fast")
    heading("Logistic regression: `fit`", columns)
    for rows, features in SIZES + WIDE_SIZES:
        frame = class_table(rows, features)
        peers = (lambda peer=peer, frame=frame: peer(*standardised(frame)) for peer in PEERS.values())
        took, *others = race(partial(ours, frame), *peers, fewest=3)
        least, fastest = min(zip(others, PEERS))
        usual = duration(others[0]), f"{others[0] / took:.2g}"
        row(f"{rows:,} × {features}", duration(took), *usual, fastest, f"{least / took:.2g}")


def other_columns() -> None:
    heading("Logistic regression: `fit` on other kinds of columns, beside `LogisticRegression`")
    for rows in (2_000, 20_000, 200_000):
        frames = {kind: _shaped_classes(rows, shape) for kind, shape in KINDS.items()}
        frames["A label of one class"] = _with_separating_label(frames["Normal"])
        for kind, frame in frames.items():
            times = race(partial(ours, frame), lambda frame=frame: scikit_learn(*standardised(frame)))
            versus(f"{kind}, {rows:,} × 20", *times)


def _shaped_classes(rows: int, shape: Callable[[np.ndarray], np.ndarray]) -> pd.DataFrame:
    random = np.random.default_rng(0)
    x = shape(random.normal(size=(rows, 20)))
    score = (x - x.mean(axis=0)) / x.std(axis=0) @ random.normal(size=20)
    y = random.logistic(size=rows) < 2 * score / score.std()
    return pd.DataFrame(x).add_prefix("x").assign(y=y.astype(int))


def _with_separating_label(frame: pd.DataFrame) -> pd.DataFrame:
    """Its first feature marks five rows of one class."""
    return frame.assign(x0=1.0 * frame.index.isin(frame.index[frame["y"] == 1][:5]))


def numpy_loop(frame: pd.DataFrame, epochs: int) -> object:
    z, y = standardised(frame)
    x, weights, losses = np.column_stack((np.ones(len(y)), z)), np.zeros(z.shape[1] + 1), []
    for _ in range(epochs):
        margins = x @ weights
        losses.append(np.mean(np.logaddexp(0, margins) - y * margins))
        weights -= 0.1 / len(y) * ((expit(margins) - y) @ x)
    return losses


def descent() -> None:
    heading("Logistic regression: full-batch descent")
    for rows, features in DESCENT_SIZES:
        frame, epochs = class_table(rows, features), 1000
        full = partial(ours, frame, solver="gd", learning_rate=0.1, epochs=epochs)
        times = race(full, partial(numpy_loop, frame, epochs), fewest=3)
        versus(f"{epochs:,} epochs, {rows:,} × {features}", *times)


def memory() -> None:
    heading("Logistic regression: peak memory", ("Work", "On top of the table", "Times its size"))
    for features in (1, 20):
        setup = (
            "from benchmarks.measure import class_table; from core import fit; "
            f"fit(class_table(50, 2)); frame = class_table(10**6, {features})"
        )
        extra, size = extra_megabytes(setup, "fit(frame).to_dict()"), (features + 1) * 8e6 / 2**20
        row(f"`fit`, 1,000,000 × {features}", f"{extra:.0f} MB", f"{extra / size:.2f}")


def run() -> None:
    with warnings.catch_warnings(action="ignore"):
        accuracy()
        speed()
        other_columns()
    descent()
    memory()
