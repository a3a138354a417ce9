"""Correct digits on NIST's certified linear regression problems, beside the usual libraries."""

import json
import warnings
from pathlib import Path

import numpy as np
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression

from benchmarks.measure import heading, row
from core import fit, read_table

COLUMNS = ("ScaleLab", "its standard errors", "scikit-learn", "NumPy", "statsmodels", "statsmodels QR")


def digits(found: np.ndarray, certified: list[str]) -> float:
    """Of the worst value, up to the 15 that NIST gives. Where that is 0, the error is absolute."""
    truth = np.array(certified, float)
    error = np.max(np.abs(found - truth) / np.where(truth, np.abs(truth), 1))
    return max(0.0, -np.log10(max(error, 1e-15)))


def grade(path: Path, truth: dict) -> list[float]:
    frame, degree, intercept = read_table(path).frame, truth["degree"] or 1, truth["intercept"]
    result = fit(frame, "y", degree=degree, intercept=intercept)
    x = np.hstack([frame.drop(columns="y").to_numpy(float) ** power for power in range(1, degree + 1)])
    y, design = frame["y"].to_numpy(float), np.hstack([np.ones((len(x), int(intercept))), x])
    model = LinearRegression(fit_intercept=intercept).fit(x, y)
    peers = (
        np.append(model.intercept_, model.coef_) if intercept else model.coef_,
        np.linalg.lstsq(design, y)[0],
        *(sm.OLS(y, design).fit(method=method).params for method in ("pinv", "qr")),
    )
    weights, errors = list(result.coefficients.values()), list(result.standard_errors.values())
    if intercept:
        weights, errors = [result.intercept, *weights], [result.intercept_standard_error, *errors]
    ours = [
        digits(np.array(weights), truth["coefficients"]),
        digits(np.array(errors), truth["standard_errors"]),
    ]
    return ours + [digits(weights, truth["coefficients"]) for weights in peers]


def run(folder: Path) -> None:
    heading("Correct digits in the worst coefficient", ("Problem", *COLUMNS))
    certified = json.loads((folder / "certified.json").read_text())
    with warnings.catch_warnings(action="ignore"):
        grades = {name: grade(folder / f"{name}.csv", truth) for name, truth in certified.items()}
    for name, found in (grades | {"Mean": np.mean([*grades.values()], axis=0)}).items():
        row(name, *(f"{value:.1f}" for value in found))
