"""Which of my models need scaling?"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from threading import Lock
from typing import NamedTuple

from ..errors import InputError
from ..models.catalog import MODELS
from ..models.findings import Finding, examine
from ..models.folds import Sample
from ..models.scoring import Fold
from ..scaling.scalers import SCALERS
from ..wording import names
from .settings import Picks

_ALWAYS = ("none", "standard")  # every verdict needs them
_DEFAULT_SCALERS = ("minmax", "maxabs", "robust")


def compared_scalers(picks: Picks) -> tuple[str, ...]:
    chosen = picks.scaler or picks.compared or _DEFAULT_SCALERS
    return tuple(name for name in SCALERS if name in (*_ALWAYS, *chosen))


def suitable_models(sample: Sample) -> list[str]:
    return [name for name, model in MODELS.items() if model.suits(bool(sample.classes))]


def require_suitable(sample: Sample, models: Sequence[str]) -> None:
    suitable = suitable_models(sample)
    if unsuited := [name for name in models if name not in suitable]:
        kind = "classes" if sample.classes else "amounts"
        raise InputError(f"{names(unsuited)} cannot predict {kind}. Choose from {', '.join(suitable)}.")


def compared_models(sample: Sample, chosen: Sequence[str]) -> list[str]:
    """Those of the chosen that suit the target, or else all that do."""
    suitable = suitable_models(sample)
    return [name for name in suitable if name in chosen] or suitable


class Progress(NamedTuple):
    findings: dict[str, Finding]
    waiting: list[str]


class CrossValidation:
    """Each scaler is fitted once for each fold, and each model is examined once."""

    def __init__(self, sample: Sample, scalers: Sequence[str]) -> None:
        self.sample, self.scalers = sample, scalers
        self._findings: dict[str, Finding] = {}
        self._examining = Lock()  # a page's earlier run may be at a model still

    @cached_property
    def _folds(self) -> dict[str, list[Fold]]:
        return {scaler: self.sample.scaled_folds(scaler) for scaler in self.scalers}

    def progress(self, models: Sequence[str]) -> Iterator[Progress]:
        """What is known before each model that is still to do. A caller may stop at any of them."""
        while waiting := [name for name in models if name not in self._findings]:
            yield Progress({name: self._findings[name] for name in models if name not in waiting}, waiting)
            with self._examining:
                if waiting[0] not in self._findings:
                    self._findings[waiting[0]] = examine(waiting[0], self.sample, self._folds)

    def findings(self, models: Sequence[str]) -> dict[str, Finding]:
        for _ in self.progress(models):
            pass
        return {name: self._findings[name] for name in models}
