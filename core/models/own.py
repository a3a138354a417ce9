"""A user's own estimator and table, as they are."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import is_constant
from ..errors import InputError
from ..libraries import sklearn
from ..limits import check_shape
from .blueprint import Blueprint, wrappers
from .sample import Labelled, Sample, choose_rows, take_rows, usual_rows


def predicts_classes(estimator: Any) -> bool:
    """Refuses what cannot be cross-validated."""
    base, name = sklearn().base, getattr(estimator, "__name__", type(estimator).__name__)
    if isinstance(estimator, type):
        raise InputError(f"{name} is a class. Give an estimator, such as {name}().")
    if not all(hasattr(estimator, method) for method in ("get_params", "fit", "predict", "__sklearn_tags__")):
        raise InputError(f"Expected a scikit-learn estimator or pipeline that predicts, not {name}.")
    return bool(base.is_classifier(estimator) or base.is_clusterer(estimator))


def labelled(table: Any, y: Any, has_classes: bool) -> Labelled:
    """The rows that have a target."""
    if hasattr(table, "toarray"):
        check_shape(*table.shape)
        table = table.toarray()
    table, y = table if isinstance(table, pd.DataFrame) else np.asarray(table), np.squeeze(np.asarray(y))
    if table.ndim != 2 or y.ndim != 1 or len(table) != len(y):
        raise InputError(
            "X must be rows by columns, and y one value for each row. "
            f"Their shapes are {table.shape} and {y.shape}."
        )
    known = np.flatnonzero(pd.notna(y))
    y = np.array(y[known].tolist())
    if not has_classes and y.dtype.kind not in "fiub":
        raise InputError("y holds labels, and this estimator predicts amounts. Use a classifier.")
    if has_classes and y.dtype.kind == "f" and (y % 1).any():
        raise InputError("y holds amounts, and this estimator predicts classes. Use a regressor.")
    if not has_classes and len(y) and is_constant(float(y.min()), float(y.max())):
        raise InputError("y is constant, so there is nothing to predict.")
    return Labelled(take_rows(table, known), y)


def own_sample(whole: Labelled, target: str, has_classes: bool, most: int | None, seed: int) -> Sample:
    """The estimator gets the table as it is, but for its amounts: not its text, nor its 0/1 columns."""
    most = most or usual_rows(whole.table.shape[1])
    rows, facts = choose_rows(whole.y, target, has_classes, most, seed)
    frame = pd.DataFrame(whole.take(rows).table).infer_objects()
    places = [j for j, (_, column) in enumerate(frame.items()) if _is_amount(column)]
    amounts = frame.iloc[:, places].astype(float).replace([np.inf, -np.inf], np.nan)
    x = amounts.fillna(amounts.median()).to_numpy()
    blueprint = Blueprint([], places, partial(_confined, whole.table, places))
    return Sample(target, has_classes, whole, rows, blueprint, list(map(str, amounts)), x, seed, [*facts])


def _is_amount(column: pd.Series) -> bool:
    values = column.dropna()
    if column.dtype.kind not in "fiu" or values.isin((0, 1)).all():
        return False
    return not is_constant(float(values.min()), float(values.max())) or bool(np.isinf(values).any())


def _confined(table: Any, places: list[int], scaler: Any) -> Any:
    if isinstance(table, pd.DataFrame) or len(places) < table.shape[1]:
        return wrappers().InPlace(scaler, places)
    return scaler
