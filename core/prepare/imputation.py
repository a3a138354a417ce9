"""Regression of each row's gaps on its other columns.

Exported scripts hold a copy of these functions, so they may use nothing but NumPy and each other.
"""

import numpy as np


def learning_rows(rows: int, columns: int) -> np.ndarray:
    """All of them, or of a large table enough to learn from, evenly spread but in no rhythm."""
    most = max(5000, 500_000 // columns)
    if rows <= most:
        return np.arange(rows)
    return np.unique((np.arange(most) * 0.6180339887 % 1 * rows).astype(int))


def expected(z: np.ndarray, precision: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Centred rows with each gap at its best linear prediction, and the summed covariance of the errors.

    For a row's gaps m and its other columns o, that prediction is −P_mm⁻¹·P_mo·z_o.
    """
    gaps = np.isnan(z)
    z, per_row = np.where(gaps, 0.0, z), gaps.sum(axis=1)
    uncertainty = np.zeros_like(precision)
    for size in np.unique(per_row[per_row > 0]):
        alike = np.flatnonzero(per_row == size)
        for rows in np.array_split(alike, 1 + len(alike) * size**2 // 1_000_000):
            places = np.nonzero(gaps[rows])[1].reshape(-1, size)
            pairs = places[:, :, None], places[:, None, :]
            covariance = np.linalg.inv(precision[pairs])
            pull = np.take_along_axis(z[rows] @ precision, places, axis=1)
            z[rows[:, None], places] = -np.einsum("rij,rj->ri", covariance, pull)
            np.add.at(uncertainty, pairs, covariance)
    return z, uncertainty


def learn_moments(x: np.ndarray) -> tuple[np.ndarray, ...]:
    """The columns' means, their spreads, and the precision P of their z-scores, by twelve rounds of EM.

    Last comes the floor of each one's fills: 0 for a column, such as an age, that is never negative.
    """
    rows, columns = x.shape
    known = np.maximum(rows - np.isnan(x).sum(axis=0), 1)
    mean = np.nansum(x, axis=0) / known
    spread = np.hypot.reduce(np.nan_to_num(x - mean), axis=0, initial=0.0) / np.sqrt(known)
    spread[spread == 0] = 1.0
    precision = np.eye(columns)
    ridge = precision * columns / (2 * rows)  # few rows cannot tell many columns' correlations
    for _ in range(12):
        z, uncertainty = expected((x - mean) / spread, precision)
        shift = z.mean(axis=0)
        mean = mean + shift * spread
        precision = np.linalg.inv((z.T @ z + uncertainty) / rows - np.outer(shift, shift) + ridge)
    return mean, spread, precision, np.where((x < 0).any(axis=0), -np.inf, 0.0)


def impute(
    x: np.ndarray, mean: np.ndarray, spread: np.ndarray, precision: np.ndarray, floor: np.ndarray
) -> np.ndarray:
    """A fill is rounded to ten digits of its spread, so that equal rows get equal fills in any company.

    Quantiles would otherwise turn the last digit into a whole rank.
    """
    step = 2.0 ** (np.frexp(spread)[1] - 34)
    fills = np.maximum(mean + spread * expected((x - mean) / spread, precision)[0], floor)
    return np.where(np.isnan(x), np.round(fills / step) * step, x)
