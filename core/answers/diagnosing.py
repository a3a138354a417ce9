"""Does my own model depend on the columns' units?"""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from ..errors import InputError
from ..limits import unlimited
from ..models.catalog import Model, own_model
from ..models.culprit import Culprit, culprit
from ..models.facts import PreparedFirst
from ..models.findings import Finding
from ..models.folds import Folds
from ..models.own import labelled, own_sample, predicts_classes
from ..models.sample import Labelled, Sample, draw
from ..models.scoring import score_folds
from ..models.validation import CrossValidation
from ..models.verdict import Cell, Verdict, beats
from ..prepare.table import inspect_frame
from ..tables.naming import fresh_name
from .models import compared_scalers, name_of
from .settings import Settings


@dataclass(frozen=True, eq=False)
class Examination:
    sample: Sample
    finding: Finding
    culprit: Culprit | None
    with_scaled_target: Finding | None  # if that is proved better still


def examine_own(estimator: Any, table: Any, y: Any, settings: Settings) -> Examination:
    has_classes, target = predicts_classes(estimator), str(getattr(y, "name", None) or "y")
    model, whole = own_model(name_of(estimator), estimator, has_classes), labelled(table, y, has_classes)
    sample = own_sample(whole, target, has_classes, settings.sample.sample, settings.design.seed)
    if error := _refusal(model, sample):
        sample = _prepared(whole, target, has_classes, settings)
        if _refusal(model, sample):
            raise InputError(f"{model.title} cannot be fitted on this table. {error}")
        sample = replace(sample, facts=[PreparedFirst(error), *sample.facts])
    validation = CrossValidation(sample, compared_scalers(settings.picks), {"own": model})
    finding = validation.findings(["own"])["own"]
    gains = finding.verdict == Verdict.SCALE or (finding.verdict == Verdict.UNPROVED and finding.gain > 0)
    return Examination(
        sample,
        finding,
        culprit(sample, finding) if gains else None,
        _with_scaled_target(model, sample, finding),
    )


def _with_scaled_target(model: Model, sample: Sample, finding: Finding) -> Finding | None:
    if sample.has_classes:
        return None
    scalers = list(dict.fromkeys(("none", "standard", finding.recommended)))
    validation = CrossValidation(sample, scalers, {"own": replace(model, scaled_target=True)})
    found = validation.findings(["own"])["own"]
    folds = min(found.folds, finding.folds)
    return found if beats(Cell(found.cell.folds[:folds]), Cell(finding.cell.folds[:folds]), 1) else None


def _refusal(model: Model, sample: Sample) -> str | None:
    """The error, if the model can be fitted neither on raw columns nor on standardised ones."""
    estimator, folds = model.build(sample.task, len(sample.features), sample.seed), Folds(sample)
    errors = []
    for scaler in ("none", "standard"):
        fold = {scaler: folds.scaled(0, scaler)}
        trial = score_folds(0, estimator, fold, sample.task.metric(model.clusters))[1][scaler]
        if not trial.failed:
            return None
        errors.append(trial.warnings[0])
    return errors[0]


def _prepared(whole: Labelled, target: str, has_classes: bool, settings: Settings) -> Sample:
    """With its gaps filled and its labels encoded, as `compare` has them."""
    frame = pd.DataFrame(whole.table).rename(columns=str)
    target = fresh_name(target, list(frame))
    frame[target] = whole.y
    task = "classification" if has_classes else "regression"
    design = settings.change(target=target, task=task, gaps="fill").design
    return draw(inspect_frame(frame), design, settings.sample.sample, unlimited)
