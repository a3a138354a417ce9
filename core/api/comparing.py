"""Which models need scaling, and the records that say so."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from ..answers.models import CrossValidation, compared_models, compared_scalers, require_suitable
from ..answers.settings import Settings
from ..limits import unlimited
from ..models.findings import Finding
from ..models.folds import Sample, draw
from ..models.verdict import Status, Verdict
from ..options.groups import DesignOptions
from ..prepare.table import inspect_frame
from ..text import models as text
from ..text.notes import notes
from ..wording import strict
from .keywords import Marks, names_its_options


@dataclass(frozen=True)
class ModelVerdict:
    """docs/programs.md describes each attribute. The dicts are by scaler."""

    scores: dict[str, float]
    verdict: Verdict
    scaler: str
    reshape: str | None
    metric: str
    spread: dict[str, float]
    status: dict[str, Status]
    reused: list[str]
    notes: list[str]


@dataclass(frozen=True)
class Comparison:
    headline: str
    target: str
    task: str
    rows_used: int
    folds: int
    models: dict[str, ModelVerdict]
    notes: list[str]

    def to_dict(self) -> dict[str, Any]:
        """Ready for strict JSON."""
        return {key: strict(value) for key, value in asdict(self).items() if key != "headline"}


@names_its_options
def compare(
    frame: pd.DataFrame,
    target: str | None = None,
    *,
    features: Sequence[str] = (),
    categories: Sequence[str] = (),
    task: str = DesignOptions.task,
    positive: str | None = None,
    loss: str = DesignOptions.loss,
    gaps: str = DesignOptions.gaps,
    missing: Marks = (),
    degree: int = DesignOptions.degree,
    outliers: str = DesignOptions.outliers,
    seed: int = DesignOptions.seed,
    scaler: Sequence[str] = (),
    models: Sequence[str] = (),
    sample: int | None = None,
) -> Comparison:
    """Cross-validate models under several scalers. docs/settings.md describes the keywords.

    The fits run through joblib: use `joblib.parallel_config` to choose a back end and cores.
    """
    return comparison_of(*compare_frame(frame, Settings().taking(locals())))


def compare_frame(frame: pd.DataFrame, settings: Settings) -> tuple[Sample, dict[str, Finding]]:
    sample = draw(
        inspect_frame(frame, settings.design.missing), settings.design, settings.sample.sample, unlimited
    )
    require_suitable(sample, settings.picks.models)
    validation = CrossValidation(sample, compared_scalers(settings.picks))
    return sample, validation.findings(compared_models(sample, settings.picks.models))


def comparison_of(sample: Sample, findings: dict[str, Finding]) -> Comparison:
    return Comparison(
        headline=text.headline(sample, findings).answer,
        target=sample.target,
        task="classification" if sample.classes else "regression",
        rows_used=len(sample.y),
        folds=len(sample.folds),
        models={name: _model_verdict(finding) for name, finding in findings.items()},
        notes=notes(sample.facts),
    )


def _model_verdict(finding: Finding) -> ModelVerdict:
    cells = finding.cells.items()
    return ModelVerdict(
        scores={scaler: cell.score for scaler, cell in cells},
        verdict=finding.verdict,
        scaler=finding.scaler,
        reshape=finding.reshape,
        metric=text.METRICS[finding.metric],
        spread={scaler: cell.spread for scaler, cell in cells},
        status={scaler: cell.status for scaler, cell in cells},
        reused=[scaler for scaler, cell in cells if cell.reused],
        notes=text.notes(finding),
    )
