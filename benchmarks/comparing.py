"""The model comparison beside `GridSearchCV`, on the same models, scalers, folds and cores."""

import os
import warnings
from functools import partial

from sklearn import preprocessing
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline

from benchmarks.measure import heading, seconds, table, versus
from core import compare, load_dataset
from core.answers.models import suitable_models
from core.answers.settings import Settings
from core.api.comparing import compare_frame
from core.models.catalog import MODELS
from core.models.folds import Sample, splitter
from core.models.workers import on_several_cores

_SCALERS = ("StandardScaler", "MinMaxScaler", "MaxAbsScaler", "RobustScaler")


def grid_search(sample: Sample, names: list[str]) -> None:
    classes = len(sample.classes) or None
    scalers = ["passthrough", *(getattr(preprocessing, name)() for name in _SCALERS)]
    for scoring in {sample.task.metric(name) for name in names}:
        scored = [name for name in names if sample.task.metric(name) == scoring]
        models = [MODELS[name].build(classes, sample.x.shape[1], 0) for name in scored]
        GridSearchCV(
            Pipeline([("scale", "passthrough"), ("model", models[0])]),
            {"scale": scalers, "model": models},
            scoring=scoring.value,
            cv=splitter(len(sample.y), bool(classes), 0),
            refit=False,
        ).fit(sample.x, sample.y)


def run() -> None:
    heading("Python: `compare`")
    os.environ["PYTHONWARNINGS"] = "ignore"  # the grid's workers warn of every fit that does not converge
    frames = {name: load_dataset(name).frame for name in ("wine", "diabetes")} | {"800 × 6": table(800, 6)}
    with on_several_cores(), warnings.catch_warnings(action="ignore"):
        for name, frame in frames.items():
            sample, _ = compare_frame(frame, Settings().change(models="knn"))  # starts the workers
            grid_search(sample, ["knn"])
            peer = seconds(partial(grid_search, sample, suitable_models(sample)))
            versus(f"All verdicts, {name}", seconds(partial(compare, frame)), peer)
