"""Which of my models need scaling?"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .. import limits
from ..arrays import Rows
from ..errors import InputError
from ..models.catalog import MODELS, Model, own_model
from ..models.findings import Finding
from ..models.own import predicts_classes
from ..models.sample import Sample
from ..models.validation import CrossValidation
from ..scaling.scalers import SCALERS
from ..tables.naming import tidy_names
from ..wording import names
from .settings import Picks

_ALWAYS = ("none", "standard")  # every verdict needs them
_DEFAULT_SCALERS = ("minmax", "robust", "squash")
_REQUESTS = 15  # a model may take the work of so many: it can be stopped, and it takes turns with others


def compared_scalers(picks: Picks) -> tuple[str, ...]:
    chosen = picks.scaler or picks.compared or _DEFAULT_SCALERS
    return tuple(name for name in SCALERS if name in (*_ALWAYS, *chosen))


def name_of(estimator: Any) -> str:
    """A pipeline goes by its last step."""
    return name_of(estimator[-1]) if hasattr(estimator, "steps") else type(estimator).__name__


def named_models(given: Any) -> dict[str, Model]:
    """From a list or a dict of our models' names and a user's estimators, or from one such."""
    if isinstance(given, str) or given is None:
        given = Picks().taking({"models": given}).models
    elif hasattr(given, "fit") or not isinstance(given, Iterable):
        given = [given]
    if not isinstance(given, Mapping):
        items = list(dict.fromkeys(given))
        given = dict(
            zip(tidy_names([item if isinstance(item, str) else name_of(item) for item in items]), items)
        )
    return {str(name): _model(str(name), item) for name, item in given.items()}


def _model(name: str, given: Any) -> Model:
    if isinstance(given, str):
        return MODELS[Picks().taking({"models": [given]}).models[0]]
    return own_model(name, given, predicts_classes(given))


def suitable_models(sample: Sample) -> list[str]:
    return [name for name, model in MODELS.items() if model.suits(sample.has_classes) and model.is_installed]


def require_suitable(sample: Sample, models: Mapping[str, Model]) -> None:
    if absent := [name for name, model in models.items() if not model.is_installed]:
        raise InputError(f"Install {names(absent)} first: the extra `boosters` has XGBoost and LightGBM.")
    if unsuited := [name for name, model in models.items() if not model.suits(sample.has_classes)]:
        kind, choices = "classes" if sample.has_classes else "amounts", ", ".join(suitable_models(sample))
        raise InputError(f"{names(unsuited)} cannot predict {kind}. Set the task, or choose from {choices}.")


def compared_models(sample: Sample, chosen: Sequence[str]) -> list[str]:
    """Those of the chosen that suit the target, or else all that do."""
    suitable = suitable_models(sample)
    return [name for name in suitable if name in chosen] or suitable


def within_budget(validation: CrossValidation, models: Sequence[str]) -> list[str]:
    """Those that the dashboard takes on."""
    works = {name: validation.work(name) / _REQUESTS for name in models}
    limits.check_work(min(works.values()), "Use a smaller sample.")
    return [name for name, work in works.items() if work <= limits.WORK.most]


@dataclass(frozen=True, eq=False)
class Chosen:
    """One compared model, under the scaler that is to be taken away."""

    name: str
    sample: Sample
    finding: Finding
    scaler: str

    @property
    def pipeline(self) -> Any:
        return self.sample.blueprint.pipeline(self.scaler, self.finding.estimator)


def trainable_rows(chosen: Chosen) -> Rows:
    """All the rows or, if one fit of them is too much for the dashboard, those that were compared."""
    sample = chosen.sample
    work = MODELS[chosen.name].work(len(sample.whole.y), len(sample.features), sample.task.scores)
    return slice(None) if work <= 3 * limits.WORK.most else sample.places


def choose(name: str, sample: Sample, finding: Finding, picks: Picks) -> Chosen:
    """Under the recommended scaler, unless just one was asked for."""
    return Chosen(name, sample, finding, picks.scaler[0] if len(picks.scaler) == 1 else finding.recommended)
