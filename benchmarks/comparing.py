"""The model comparison beside `GridSearchCV`, over the same pipelines, on the same cores."""

import os
import warnings
from functools import partial

from joblib import parallel_config
from sklearn.model_selection import GridSearchCV

from benchmarks.measure import class_table, heading, seconds, table, versus
from core import compare, load_dataset
from core.answers.models import compared_scalers, suitable_models
from core.answers.settings import Picks, Settings
from core.api.comparing import compare_frame
from core.models.catalog import MODELS
from core.models.sample import Sample


def grid_search(sample: Sample, names: list[str]) -> None:
    """On every fold that the comparison may use."""
    scalers = [
        dict(sample.blueprint.scaling(name)).get("scale", "passthrough") for name in compared_scalers(Picks())
    ]
    metrics = {name: sample.task.metric(MODELS[name].clusters) for name in names}
    for metric in set(metrics.values()):
        models = [
            MODELS[name].build(sample.task, len(sample.features), 0)
            for name in names
            if metrics[name] == metric
        ]
        GridSearchCV(
            sample.blueprint.pipeline("standard", models[0]),
            {"scale": scalers, "model": models},
            scoring=metric.value,
            cv=sample.splits,
            refit=False,
        ).fit(sample.rows.table, sample.rows.y)


def run() -> None:
    heading("Python: `compare`")
    os.environ["PYTHONWARNINGS"] = "ignore"  # the grid's workers warn of every fit that does not converge
    frames = {name: load_dataset(name).frame for name in ("wine", "diabetes", "breast_cancer")}
    frames |= {"800 × 6": table(800, 6), "1,000 × 15 of classes": class_table(1000, 15)}
    # With other options than ours, joblib would start its workers afresh at each turn.
    with parallel_config(n_jobs=2, max_nbytes=None), warnings.catch_warnings(action="ignore"):
        for name, frame in frames.items():
            sample, _ = compare_frame(frame, Settings().change(models="knn"))  # starts the workers
            grid_search(sample, ["knn"])
            models = [model for model in suitable_models(sample) if MODELS[model].library == "sklearn"]
            peer = seconds(partial(grid_search, sample, models))
            versus(f"All verdicts, {name}", seconds(partial(compare, frame, models=models)), peer)
