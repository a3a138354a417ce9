"""The recommended pipelines beside `skrub.tabular_pipeline`, on rows that the comparison never saw."""

import json
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.model_selection import train_test_split
from skrub import tabular_pipeline

from benchmarks.measure import heading, row
from core import compare, read_table
from core.prepare.table import inspect_frame

MODELS, SEEDS = ("linear", "knn", "svm"), range(5)


def held_out_scores(frame: pd.DataFrame, target: str, seed: int) -> list[list[float]]:
    """Ours and skrub's, for each model. Both end in the same estimator, and get every column."""
    training, test = train_test_split(frame, test_size=0.3, random_state=seed)
    found = compare(training, target, models=MODELS)
    x, y, x_test, y_test = (
        part for rows in (training, test) for part in (rows.drop(columns=target), rows[target])
    )
    pairs = [(model.pipeline, tabular_pipeline(clone(model.pipeline[-1]))) for model in found.models.values()]
    return [[pipeline.fit(x, y).score(x_test, y_test) for pipeline in pair] for pair in pairs]


def run(folder: Path) -> None:
    heading("Held-out score: ScaleLab / skrub", ("Table", *MODELS))
    means = []
    for entry in json.loads((folder / "manifest.json").read_text(encoding="utf-8")):
        frame = read_table(folder / entry["file"]).frame
        target = entry["target"] if entry["target"] in frame else frame.columns[int(entry["target"])]
        gaps = inspect_frame(frame).columns[target].gaps
        with warnings.catch_warnings(action="ignore"):
            scores = [
                held_out_scores(frame if gaps is None else frame[~gaps], target, seed) for seed in SEEDS
            ]
        means.append(np.fmax(scores, 0).mean(axis=0))  # so that one blow-up cannot decide the mean
        row(entry["file"], *(f"{ours:.3f} / {theirs:.3f}" for ours, theirs in means[-1]))
    row("Mean", *(f"{ours:.3f} / {theirs:.3f}" for ours, theirs in np.mean(means, axis=0)))
    print("\nAll three: {:.4f} / {:.4f}".format(*np.mean(means, axis=(0, 1))))
