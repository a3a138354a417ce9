"""The model comparison beside `GridSearchCV`, on the same models, scalers, folds and cores."""

import os
import time
import warnings

import pandas as pd
from sklearn import preprocessing
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline

from benchmarks.measure import heading, seconds, table, versus
from core import load_dataset
from core.models.catalog import MODELS
from core.models.comparison import DEFAULT_SCALERS, findings, suitable_models
from core.models.folds import Sample, draw, splitter
from core.settings import Settings
from core.tables.roles import inspect
from ui.cores import on_several_cores

_SCALERS = ("StandardScaler", "MinMaxScaler", "MaxAbsScaler", "RobustScaler")


def grid_search(sample: Sample, names: list[str]) -> None:
    classes = len(sample.classes) or None
    scalers = ["passthrough", *(getattr(preprocessing, name)() for name in _SCALERS)]
    for scoring in {MODELS[name].score for name in names}:
        models = [MODELS[n].build(classes, sample.x.shape[1], 0) for n in names if MODELS[n].score == scoring]
        GridSearchCV(
            Pipeline([("scale", "passthrough"), ("model", models[0])]),
            {"scale": scalers, "model": models},
            scoring=scoring,
            cv=splitter(len(sample.y), bool(classes), 0),
            refit=False,
        ).fit(sample.x, sample.y)


def ours(frame: pd.DataFrame) -> list[float]:
    """The seconds until each verdict."""
    start, sample = time.perf_counter(), draw(inspect(frame), Settings())
    verdicts = findings(sample, suitable_models(sample), list(DEFAULT_SCALERS), 0)
    return [time.perf_counter() - start for _ in verdicts]


def run() -> None:
    heading("Python: `compare`")
    os.environ["PYTHONWARNINGS"] = "ignore"  # the grid's workers warn of every fit that does not converge
    frames = {name: load_dataset(name).frame for name in ("wine", "diabetes")} | {"800 × 6": table(800, 6)}
    with on_several_cores(), warnings.catch_warnings(action="ignore"):
        for name, frame in frames.items():
            sample = draw(inspect(frame), Settings())
            grid_search(sample, ["knn"])  # starts the workers
            times, peer = ours(frame), seconds(lambda s=sample: grid_search(s, suitable_models(s)))
            versus(f"First verdict, {name}", times[0], peer)
            versus(f"All verdicts, {name}", times[-1], peer)
