"""`fit` from a DataFrame, beside scikit-learn and a NumPy loop."""

from functools import partial

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.impute import IterativeImputer, SimpleImputer
from sklearn.linear_model import LinearRegression, SGDRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from benchmarks.measure import dirty_table, extra_megabytes, heading, race, row, table, versus
from core import fit

SIZES = ((200, 2), (3_000, 40), (20_000, 8), (40_000, 11), (1_000_000, 20))


def ours(frame: pd.DataFrame, **options: object) -> object:
    result = fit(frame, "y", **options)
    return result.coefficients, result.mse, result.losses


def standardised(frame: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    return StandardScaler().fit_transform(frame.iloc[:, :-1]), frame["y"].to_numpy()


def least_squares(frame: pd.DataFrame) -> object:
    return LinearRegression().fit(*standardised(frame))


def numpy_loop(frame: pd.DataFrame) -> object:
    z, y = standardised(frame)
    x, weights, losses = np.column_stack((np.ones(len(y)), z)), np.zeros(z.shape[1] + 1), []
    for _ in range(1000):
        residual = x @ weights - y
        losses.append(residual @ residual / len(y))
        weights -= 0.1 * 2 / len(y) * (residual @ x)
    return losses


def sgd(frame: pd.DataFrame, epochs: int, curve: bool) -> object:
    z, y = standardised(frame)
    model = SGDRegressor(penalty=None, learning_rate="constant", eta0=0.002, max_iter=epochs, tol=None)
    if not curve:
        return model.fit(z, y)
    return [np.mean((model.partial_fit(z, y).predict(z) - y) ** 2) for _ in range(epochs)]


def filled(frame: pd.DataFrame, imputer: object) -> object:
    amounts = [name for name in frame if name.startswith("x")]
    steps = make_column_transformer(
        (make_pipeline(imputer, StandardScaler()), amounts), (OneHotEncoder(drop="first"), ["kind"])
    )
    return make_pipeline(steps, LinearRegression()).fit(frame, frame["y"])


def dirty() -> None:
    for rows, features in ((1_000, 8), (100_000, 8)):
        frame = dirty_table(rows, features)
        took, *peers = race(
            partial(ours, frame),
            *(partial(filled, frame, imputer) for imputer in (IterativeImputer(), SimpleImputer())),
        )
        versus(f"Gaps and labels, {rows:,} × {features + 1}", took, peers[0])
        versus("… beside filling with the mean", took, peers[1])


def run() -> None:
    heading("Python: `fit`")
    for rows, features in SIZES:
        frame, size, epochs = table(rows, features), f"{rows:,} × {features}", 100 if rows < 1e5 else 10
        versus(f"Least squares, {size}", *race(partial(ours, frame), partial(least_squares, frame)))
        full = partial(ours, frame, solver="gd", learning_rate=0.1)
        versus(f"1,000 full-batch epochs, {size}", *race(full, partial(numpy_loop, frame), fewest=1))
        single = partial(ours, frame, solver="gd", batch_size=1, learning_rate=0.001, epochs=epochs)
        took, *peers = race(single, partial(sgd, frame, epochs, True), partial(sgd, frame, epochs, False))
        versus(f"{epochs} epochs of SGD, {size}", took, peers[0])
        versus("… beside a bare `fit`, with no loss curve", took, peers[1])
    dirty()
    heading("Peak memory of `fit` on 1,000,000 × 20", ("Work", "On top of the table", "Times its size"))
    setup = (
        "from benchmarks.measure import table; from core import fit; "
        "fit(table(50, 2), solver='gd'); frame = table(10**6, 20)"
    )
    cases = {"Least squares": "", "Full batches": "solver='gd'", "SGD": "solver='gd', batch_size=1, epochs=2"}
    for work, options in cases.items():
        extra = extra_megabytes(setup, f"fit(frame, {options}).to_dict()")
        row(work, f"{extra:.0f} MB", f"{extra / (21 * 8e6 / 2**20):.2f}")
