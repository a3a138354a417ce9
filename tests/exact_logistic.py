"""Logistic regression in 50-digit arithmetic, and tables on which double precision is hard."""

import mpmath
import numpy as np
import pandas as pd


def hard_tables(seed=0, rows=200):
    random = np.random.default_rng(seed)
    a, b, c = random.normal(size=(3, rows))
    year = random.integers(1990, 2025, rows).astype(float)
    y = (random.logistic(size=rows) < 0.5 + a - 0.8 * b + 0.6 * c) * 1
    trend = (random.logistic(size=rows) < 1 + a - ((year - 2010) / 12) ** 2) * 1
    return {
        "Ordinary": pd.DataFrame({"a": 3 * a + 10, "b": 20 * b - 5, "c": c, "y": y}),
        "Sizes 1e18 apart": pd.DataFrame({"a": 1e9 * a, "b": 1e-9 * b, "c": c, "y": y}),
        "Timestamps": pd.DataFrame({"a": 1.7e9 + np.round(3600 * a), "b": b, "c": c, "y": y}),
        "A year and its square": pd.DataFrame({"year": year, "square": year**2, "a": a, "y": trend}),
    }


def exact_weights(frame):
    """[intercept, slopes] by Newton's method from zero. The last column holds the classes."""
    with mpmath.workdps(100):  # so that 50 digits outlast the normal equation
        rows = np.frompyfunc(mpmath.mpf, 1, 1)(np.c_[np.ones(len(frame)), frame.to_numpy(float)])
        x, y, w = rows[:, :-1], rows[:, -1], np.zeros(frame.shape[1], object)
        for _ in range(12):
            p = 1 / (1 + np.frompyfunc(mpmath.exp, 1, 1)(-(x @ w)))
            hessian, gradient = (x.T * (p * (1 - p))) @ x, x.T @ (p - y)
            step = np.array(list(mpmath.lu_solve(hessian.tolist(), gradient.tolist())))
            w = w - step
        assert max(abs(step / w)) < 1e-50
        return w.astype(float)


def correct_digits(found, exact):
    """Of the worst weight."""
    error = np.max(np.abs(np.asarray(found) / exact - 1))
    return float(-np.log10(np.clip(error, 1e-15, 1))) + 0.0 if np.isfinite(error) else 0.0
