"""Experiments on what scaling does to a column."""

import numpy as np

from ..arrays import Array
from ..distributions import (
    chebyshev_share,
    distribution,
    far_from_rest,
    normal_share,
    share_at,
    shares_within,
)
from ..errors import InputError
from ..linear.factor import factorize
from ..linear.scalers import SCALERS
from ..settings import Settings
from ..study import Study
from ..wording import number, percent, quote
from .evidence import Bars, Evidence, verdict


def _wildest(study: Study) -> int:
    """The numeric feature with the largest z-score."""
    f = study.problem.features
    amounts = np.array([term.level is None for term in study.terms]) & ~f.constant
    if not amounts.any():
        raise InputError("This lesson needs a numeric feature that varies.")
    reach = np.maximum(f.high - f.mean, f.mean - f.low) / np.where(amounts, f.std, np.inf)
    return int(reach.argmax())


def _spread(scaler: str, values: Array) -> float:
    return float(SCALERS[scaler].fit(factorize([values]), True).spread[0])


def outliers_stay(study: Study, _settings: Settings, sigmas: str) -> Evidence:
    j = _wildest(study)
    column = np.asarray(study.problem.features.columns[j], float)
    clean = column[far_from_rest(study, j) <= 0]
    values = np.append(clean, clean.mean() + float(sigmas) * clean.std())
    far = np.append(np.zeros(len(clean)), 1.0)
    kept, squeeze = {}, {}
    for scaler in ("minmax", "standard", "robust"):
        spread = _spread(scaler, values)
        kept[scaler] = distribution(values / spread, far).range_kept
        squeeze[scaler] = spread / _spread(scaler, clean)
    raw = distribution(values, far).range_kept
    table = [["Scaler", "Range left to the other points", "Narrower than without the outlier"]] + [
        [SCALERS[s].title, percent(kept[s]), f"{number(squeeze[s], 3)} times"] for s in kept
    ]
    sentence = (
        f"With one value {sigmas} standard deviations out in {quote(study.problem.names[j])}, the other "
        f"points span {percent(raw, 2)} of the range before scaling and {percent(kept['standard'], 2)} "
        f"after. Scalers differ only in how they squeeze those points: {number(squeeze['minmax'], 3)} "
        f"times under min-max, {number(squeeze['standard'], 3)} under z-scores and "
        f"{number(squeeze['robust'], 3)} under robust."
    )
    bars = Bars("Times narrower than without the outlier", [""], {s: [v] for s, v in squeeze.items()})
    return Evidence(verdict(*(share > raw * 1.01 for share in kept.values())), sentence, table, bars)


def z_scores_are_bounded(study: Study, _settings: Settings, k: str) -> Evidence:
    j, bound = _wildest(study), float(k)
    shares = shares_within(np.asarray(study.problem.features.columns[j], float))
    share = share_at(shares, bound)
    sentence = (
        f"{percent(share, 4)} of the z-scores of {quote(study.problem.names[j])} lie within ±{k}. Normal "
        f"data has {percent(normal_share(bound), 5)}, and Chebyshev's inequality guarantees "
        f"{percent(chebyshev_share(bound), 4)} for any data."
    )
    return Evidence(
        verdict(share >= chebyshev_share(bound)), sentence, shares={study.problem.names[j]: shares}
    )
