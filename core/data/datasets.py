"""The built-in datasets."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from ..lazy import load
from .generator import Recipe

if TYPE_CHECKING:
    from ..settings import Settings
    from ..tables.table import Table


@dataclass(frozen=True)
class Dataset:
    title: str
    about: str
    # A preset of the generator, or a function that gives the columns with the target last.
    source: Recipe | Callable[[], dict[str, Any]]

    def recipe(self, settings: Settings) -> Recipe | None:
        return self.source.adjusted(settings) if isinstance(self.source, Recipe) else None


def _five_rows() -> dict[str, Any]:
    return {"x1": [1, 2, 3, 4, 5], "x2": [10, 16, 20, 24, 30], "y": [14.8, 29.5, 45.2, 59.7, 75.1]}


def _bundled(name: str, target: str, **options: bool) -> Callable[[], dict[str, Any]]:
    @cache
    def columns() -> dict[str, Any]:
        bunch = load(f"sklearn.datasets.load_{name}")(**options)
        y = bunch.target_names[bunch.target] if "target_names" in bunch else bunch.target
        return {**dict(zip(map(str, bunch.feature_names), bunch.data.T)), target: y}

    return columns


# fmt: off
DATASETS = {
    "scale_gap": Dataset(
        "Scale gap", "One column is huge, and the other holds the answer.",
        Recipe(sizes=(1e7, 1.0), weights=(0.0, 1e4))),
    "five_rows": Dataset("Five rows", "Small enough to check by hand.", _five_rows),
    "age_income": Dataset(
        "Age and income", "Years beside dollars: an everyday gap in scale.",
        Recipe(sizes=(30000.0, 50.0), offsets=(15000.0, 20.0), shapes=("skewed", "uniform"),
               weights=(0.02, 90.0), bias=500.0, noise=400.0, correlation=0.3, rows=300,
               names=("income", "age"), target="spending")),
    "outlier": Dataset(
        "One outlier", "Two normal columns, of which the first has a wild value.",
        Recipe(sizes=(10.0, 10.0), offsets=(50.0, 50.0), shapes=("normal", "normal"),
               weights=(2.0, 3.0), noise=10.0, spikes=1)),
    "timestamps": Dataset(
        "Timestamps", "Seconds since 1970: a huge offset with a small spread.",
        Recipe(sizes=(3600.0, 10.0), offsets=(1.8e9, 0.0), weights=(0.005, 2.0), bias=-8999980.0,
               noise=1.0, names=("time", "load"), target="temperature")),
    "collinear": Dataset(
        "Collinear", "Two columns of one size that nearly repeat each other.",
        Recipe(sizes=(1.0, 1.0), shapes=("normal", "normal"), weights=(3.0, 1.0), noise=0.1,
               correlation=0.999)),
    "diabetes": Dataset(
        "Diabetes", "442 patients, unscaled. From Efron, Hastie, Johnstone and Tibshirani (2004), "
        "as shipped with scikit-learn.", _bundled("diabetes", "progression", scaled=False)),
    "wine": Dataset(
        "Wine", "178 Italian wines of three cultivars. From Forina and others, UCI Machine "
        "Learning Repository, as shipped with scikit-learn.", _bundled("wine", "cultivar")),
    "breast_cancer": Dataset(
        "Breast cancer", "569 biopsies. From Wolberg, Street and Mangasarian, UCI Machine Learning "
        "Repository, as shipped with scikit-learn.", _bundled("breast_cancer", "diagnosis")),
}
# fmt: on


def build(settings: Settings) -> Table:
    import pandas as pd

    from ..tables.table import Table

    dataset = DATASETS[settings.data]
    source = dataset.source
    columns = source.adjusted(settings).generate(settings.seed) if isinstance(source, Recipe) else source()
    return Table(pd.DataFrame(columns), [])


def load_dataset(name: str, **options: Any) -> Table:
    """A built-in dataset. The generator's presets take its options and `seed`."""
    from ..settings import from_options

    return build(from_options({"data": name, **options}, "data", "generator", "seed"))
