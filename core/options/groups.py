"""Each part's options: their names, defaults and bounds. docs/settings.md describes them."""

from dataclasses import dataclass
from typing import Any

from .. import limits
from .parsers import Choice, Number, Parser, Several, encoding, flag, text
from .schema import Options, option

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "space": " "}
DECIMALS = {"point": ".", "comma": ","}
SHAPES = ("uniform", "normal", "skewed")
TASKS = ("auto", "regression", "classification")
GAP_TREATMENTS = ("auto", "drop", "fill")
NO_DETECTION = "none"  # as an item of `missing`
LOSSES = ("auto", "squared", "half_squared", "logistic")
OUTLIER_TREATMENTS = ("keep", "clip", "drop")
MOST_GENERATED_FEATURES = 8

_ANY_NUMBER = Number(-1e30, 1e30)


def _mark(marks: dict[str, str]) -> Choice:
    return Choice(marks, aliases={mark: name for name, mark in marks.items()})


def _whole(low: int, high: float, unset: str | None = None) -> Number:
    return Number(low, high, whole=True, unset=unset)


def _for_each_feature(item: Parser, meaning: str) -> Any:
    return option((), Several(item, MOST_GENERATED_FEATURES, repeats=True), meaning)


@dataclass(frozen=True)
class Seeded(Options):
    seed: int = option(0, _whole(0, 2**32 - 1), "seed of all that is random")


@dataclass(frozen=True)
class Marked(Options):
    missing: tuple[str, ...] = option((), Several(text), "values that mark a gap; none turns detection off")


@dataclass(frozen=True)
class ReaderOptions(Marked):
    encoding: str | None = option(None, encoding, "text encoding of the file")
    separator: str | None = option(None, _mark(SEPARATORS), "mark between cells")
    header_row: int | None = option(None, _whole(0, 200), "row of the column names, from 1; 0 for none")
    decimal: str | None = option(None, _mark(DECIMALS), "decimal mark")
    sheet: str | None = option(None, text, "name of the workbook's sheet")


@dataclass(frozen=True)
class GeneratorOptions(Seeded):
    rows: int | None = option(None, _whole(5, 1e6), "rows to generate")
    sizes: tuple[float, ...] = _for_each_feature(Number(1e-30, 1e30), "size of each feature")
    offsets: tuple[float, ...] = _for_each_feature(_ANY_NUMBER, "offset of each feature")
    shapes: tuple[str, ...] = _for_each_feature(Choice(SHAPES), "distribution of each feature")
    weights: tuple[float, ...] = _for_each_feature(_ANY_NUMBER, "true weight of each feature")
    ratio: float | None = option(None, Number(1, 1e9), "size of the first feature over that of the second")
    bias: float | None = option(None, _ANY_NUMBER, "true intercept")
    noise: float | None = option(None, Number(0, 1e30), "standard deviation of the noise in the target")
    correlation: float | None = option(None, Number(0, 0.999999), "correlation between the features")
    spikes: int | None = option(None, _whole(0, 100), "outliers to plant in the first feature")
    classes: bool | None = option(None, flag, "make the target two classes, split at its median")


@dataclass(frozen=True)
class DesignOptions(Seeded, Marked):
    """How a table's columns become a model's."""

    target: str | None = option(None, text, "column to predict")
    features: tuple[str, ...] = option((), Several(text), "columns to predict it from")
    categories: tuple[str, ...] = option((), Several(text), "numeric columns to treat as labels")
    task: str = option("auto", Choice(TASKS), "kind of target")
    positive: str | None = option(None, text, "class whose probability is fitted")
    loss: str = option("auto", Choice(LOSSES), "what the fit minimises")
    gaps: str = option("auto", Choice(GAP_TREATMENTS), "what to do with rows that have gaps")
    degree: int = option(1, _whole(1, 20), "highest power of each numeric column")
    outliers: str = option("keep", Choice(OUTLIER_TREATMENTS), "what to do with outliers")


@dataclass(frozen=True)
class StudyOptions(Options):
    intercept: bool = option(True, flag, "fit an intercept")
    holdout: float = option(0.0, Number(0, 0.5), "share of rows kept for validation")
    ddof: int = option(0, _whole(0, 1), "1 scales by the sample standard deviation")


@dataclass(frozen=True)
class SolverOptions(Seeded):
    penalty: float = option(1.0, Number(0, 1e30), "alpha of ridge and lasso")
    learning_rate: float | None = option(None, Number(1e-300, 1e300, unset="auto"), "step size, or auto")
    epochs: int = option(min(1000, limits.EPOCHS.most), _whole(1, limits.EPOCHS.most), "passes over the rows")
    batch_size: int | None = option(None, _whole(1, limits.ROWS.most, "all"), "rows for each step; 1 is SGD")
    momentum: float = option(0.9, Number(0, 0.999), "of momentum and nesterov")
    scale_target: bool = option(False, flag, "standardise the target for descent")


@dataclass(frozen=True)
class SampleOptions(Options):
    sample: int | None = option(None, _whole(20, 1e5), "most rows to compare models on")


@dataclass(frozen=True)
class ChartOptions(Options):
    """Which of a table's columns the pages draw."""

    columns: tuple[str, ...] = option((), Several(text, 4), "columns to draw")
    watch: tuple[str, ...] = option((), Several(text, 12), "weights to follow")
    axes: tuple[str, ...] = option((), Several(text, 2), "two weights to draw")


@dataclass(frozen=True)
class PageOptions(Options):
    """Where a visitor is looking, whatever the table."""

    view: str | None = option(None, text, "open tab")
    units: str = option("original", Choice(("original", "scaled")), "units of weights")
    within: float = option(3.0, Number(1, 6), "k in the share of z-scores within ±k")
    lesson: str | None = option(None, text, "open lesson")
    dial: str | None = option(None, text, "position of the lesson's control")
    own: bool = option(False, flag, "run the lesson on the chosen table")
