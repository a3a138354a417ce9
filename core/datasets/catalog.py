"""The built-in datasets."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..libraries import IMPORTING
from ..options.groups import GeneratorOptions
from .generator import Recipe


@dataclass(frozen=True)
class Dataset:
    title: str
    about: str
    # A preset of the generator, or a function that gives the columns with the target last.
    source: Recipe | Callable[[], dict[str, Any]]

    def recipe(self, options: GeneratorOptions) -> Recipe | None:
        return self.source.adjusted(options) if isinstance(self.source, Recipe) else None

    def columns(self, options: GeneratorOptions) -> dict[str, Any]:
        if isinstance(self.source, Recipe):
            return self.source.adjusted(options).generate()
        return self.source()


def _five_rows() -> dict[str, Any]:
    return {"x1": [1, 2, 3, 4, 5], "x2": [10, 16, 20, 24, 30], "y": [14.8, 29.5, 45.2, 59.7, 75.1]}


def _sklearn_datasets() -> Any:
    with IMPORTING:
        from sklearn import datasets
    return datasets


def _columns(bunch: Any, target: str) -> dict[str, Any]:
    y = bunch.target_names[bunch.target] if "target_names" in bunch else bunch.target
    return {**dict(zip(map(str, bunch.feature_names), bunch.data.T)), target: y}


def _diabetes() -> dict[str, Any]:
    return _columns(_sklearn_datasets().load_diabetes(scaled=False), "progression")


def _wine() -> dict[str, Any]:
    return _columns(_sklearn_datasets().load_wine(), "cultivar")


def _breast_cancer() -> dict[str, Any]:
    return _columns(_sklearn_datasets().load_breast_cancer(), "diagnosis")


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
    "two_classes": Dataset(
        "Two classes", "Who buys? Two features on different scales, and classes that overlap.",
        Recipe(sizes=(15000.0, 10.0), offsets=(60000.0, 45.0), shapes=("normal", "normal"),
               weights=(0.0001, 0.15), noise=1.2, classes=True, rows=300,
               names=("income", "age"), target="buys")),
    "diabetes": Dataset(
        "Diabetes", "442 patients, unscaled. From Efron, Hastie, Johnstone and Tibshirani (2004), "
        "as shipped with scikit-learn.", _diabetes),
    "wine": Dataset(
        "Wine", "178 Italian wines of three cultivars. From Forina and others, UCI Machine "
        "Learning Repository, as shipped with scikit-learn.", _wine),
    "breast_cancer": Dataset(
        "Breast cancer", "569 biopsies. From Wolberg, Street and Mangasarian, UCI Machine Learning "
        "Repository, as shipped with scikit-learn.", _breast_cancer),
}
# fmt: on
