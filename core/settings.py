"""The one schema behind the link, the command line and Python: names, defaults and bounds."""

from dataclasses import dataclass, field, fields, replace
from typing import Any

from . import limits
from .data.datasets import DATASETS
from .data.generator import MOST_FEATURES, SHAPES
from .descent.optimizers import OPTIMIZERS
from .errors import InputError
from .linear.scalers import SCALERS
from .linear.solvers import DIRECT_SOLVERS
from .models.catalog import MODELS
from .options.parsers import Choice, Number, Parser, Several, encoding, flag, text, to_text
from .wording import quote

UPLOAD = "upload"  # the value of `data` that stands for the visitor's own file
SOLVERS = (*DIRECT_SOLVERS, *OPTIMIZERS)
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "space": " "}
DECIMALS = {"point": ".", "comma": ","}


def _setting(group: str, default: Any, parse: Parser, meaning: str) -> Any:
    return field(default=default, metadata={"group": group, "parse": parse, "help": meaning})


def _mark(marks: dict[str, str]) -> Choice:
    return Choice(marks, aliases={mark: name for name, mark in marks.items()})


def _whole(low: int, high: float, unset: str | None = None) -> Number:
    return Number(low, high, whole=True, unset=unset)


def _each_feature(item: Parser) -> Several:
    return Several(item, MOST_FEATURES, repeats=True)


_ANY = Number(-1e30, 1e30)


# fmt: off
@dataclass(frozen=True)
class Settings:
    """Every choice. None or an empty tuple leaves the choice to the dataset or the page."""

    data: str = _setting("data", "scale_gap", Choice((*DATASETS, UPLOAD)), "the dataset")
    seed: int = _setting("seed", 0, _whole(0, 2**32 - 1), "seed of all that is random")

    encoding: str | None = _setting("reader", None, encoding, "text encoding of the file")
    separator: str | None = _setting("reader", None, _mark(SEPARATORS), "mark between cells")
    header_row: int | None = _setting(
        "reader", None, _whole(0, 200), "row of the column names, from 1; 0 for none")
    decimal: str | None = _setting("reader", None, _mark(DECIMALS), "decimal mark")
    sheet: str | None = _setting("reader", None, text, "name of the workbook's sheet")

    rows: int | None = _setting("generator", None, _whole(5, 1e6), "rows to generate")
    sizes: tuple[float, ...] = _setting(
        "generator", (), _each_feature(Number(1e-30, 1e30)), "size of each feature")
    offsets: tuple[float, ...] = _setting(
        "generator", (), _each_feature(_ANY), "offset of each feature")
    shapes: tuple[str, ...] = _setting(
        "generator", (), _each_feature(Choice(SHAPES)), "distribution of each feature")
    weights: tuple[float, ...] = _setting(
        "generator", (), _each_feature(_ANY), "true weight of each feature")
    ratio: float | None = _setting(
        "generator", None, Number(1, 1e9), "size of the first feature over that of the second")
    bias: float | None = _setting("generator", None, _ANY, "true intercept")
    noise: float | None = _setting(
        "generator", None, Number(0, 1e30), "standard deviation of the noise in the target")
    correlation: float | None = _setting(
        "generator", None, Number(0, 0.999999), "correlation between the features")
    spikes: int | None = _setting(
        "generator", None, _whole(0, 100), "outliers to plant in the first feature")

    target: str | None = _setting("columns", None, text, "column to predict")
    features: tuple[str, ...] = _setting("columns", (), Several(text), "columns to predict it from")
    categories: tuple[str, ...] = _setting(
        "columns", (), Several(text), "numeric columns to treat as labels")
    task: str = _setting(
        "columns", "auto", Choice(("auto", "regression", "classification")), "kind of target")
    positive: str | None = _setting("columns", None, text, "class that a regression counts as 1")

    degree: int = _setting("design", 1, _whole(1, 20), "highest power of each numeric column")
    outliers: str = _setting(
        "design", "keep", Choice(("keep", "clip", "drop")), "what to do with outliers")
    scaler: tuple[str, ...] = _setting("scaler", (), Several(Choice(SCALERS)), "scaler")

    intercept: bool = _setting("line", True, flag, "fit an intercept")
    holdout: float = _setting("line", 0.0, Number(0, 0.5), "share of rows kept for validation")

    solver: tuple[str, ...] = _setting("solver", (), Several(Choice(SOLVERS)), "solver")
    penalty: float = _setting("solver", 1.0, Number(0, 1e30), "alpha of ridge and lasso")
    learning_rate: float | None = _setting(
        "solver", None, Number(1e-300, 1e300, unset="auto"), "step size of descent, or auto")
    epochs: int = _setting("solver", 1000, _whole(1, limits.EPOCHS.most), "passes over the rows")
    batch_size: int | None = _setting(
        "solver", None, _whole(1, limits.ROWS.most, "all"), "rows for each step; 1 is SGD")
    momentum: float = _setting("solver", 0.9, Number(0, 0.999), "of momentum and nesterov")
    scale_target: bool = _setting("solver", False, flag, "standardise the target for descent")

    models: tuple[str, ...] = _setting("models", (), Several(Choice(MODELS)), "models to compare")
    sample: int | None = _setting("models", None, _whole(20, 1e5), "most rows to compare models on")

    view: str | None = _setting("page", None, text, "open tab")
    columns: tuple[str, ...] = _setting("page", (), Several(text, 4), "columns to draw")
    watch: tuple[str, ...] = _setting("page", (), Several(text, 12), "weights to follow")
    axes: tuple[str, ...] = _setting("page", (), Several(text, 2), "two weights to draw")
    units: str = _setting("page", "original", Choice(("original", "scaled")), "units of weights")
    within: float = _setting("page", 3.0, Number(1, 6), "k in the share of z-scores within ±k")
    lesson: str | None = _setting("page", None, text, "open lesson")
    dial: str | None = _setting("page", None, text, "position of the lesson's control")
    own: bool = _setting("page", False, flag, "run the lesson on the chosen table")
    # fmt: on

    def change(self, **values: Any) -> "Settings":
        """A copy with these values checked and set. None restores a default."""
        return replace(self, **{name: parse(name, value) for name, value in values.items()})

    def reset(self, *groups: str) -> "Settings":
        return self.change(**dict.fromkeys(names_in(*groups)))

    def values(self, *groups: str) -> dict[str, Any]:
        return {name: getattr(self, name) for name in names_in(*groups)}

    def changed(self) -> dict[str, str]:
        """The settings that differ from their defaults, as text."""
        return {
            name: to_text(value)
            for name, spec in FIELDS.items()
            if (value := getattr(self, name)) != spec.default
        }


FIELDS = {spec.name: spec for spec in fields(Settings)}
# The groups that each entry point takes.
PREPARATION = ("seed", "columns", "design", "line")
FIT = (*PREPARATION, "scaler", "solver")
COMPARE = ("seed", "columns", "design", "scaler", "models")


def names_in(*groups: str) -> list[str]:
    return [name for name, spec in FIELDS.items() if spec.metadata["group"] in groups]


def parse(name: str, value: Any) -> Any:
    if name not in FIELDS:
        raise InputError(f"There is no setting {quote(name)}.")
    if value is None:
        return FIELDS[name].default
    try:
        return FIELDS[name].metadata["parse"](value)
    except ValueError as error:
        raise InputError(f"{quote(to_text(value))} is not a valid {name}: {error}.") from None


def from_options(options: dict[str, Any], *groups: str) -> Settings:
    """Settings from the keywords of a function that takes these groups."""
    for name in options:
        if name not in FIELDS or FIELDS[name].metadata["group"] not in groups:
            known = ", ".join(names_in(*groups))
            raise InputError(f"There is no option {quote(name)} here. Choose from {known}.")
    return Settings(**{name: parse(name, value) for name, value in options.items()})
