"""What `compare` and `diagnose` return. None of it holds the table's rows."""

from dataclasses import dataclass, field, fields, replace
from typing import Any

from ..answers.diagnosing import Examination
from ..export.code import pipeline_code
from ..models.findings import Finding
from ..models.sample import Sample
from ..models.verdict import Status, Verdict
from ..text import models as text
from ..text.notes import notes
from ..wording import sentences, strict


def _listed(record: Any) -> dict[str, Any]:
    """Ready for strict JSON."""
    return {spec.name: strict(getattr(record, spec.name)) for spec in fields(record) if spec.compare}


def _plot(findings: dict[str, Finding]) -> Any:
    from ..figures.verdicts import scores

    return scores(findings)


@dataclass(frozen=True)
class ModelVerdict:
    """docs/models.md describes each attribute. The dicts are by scaler."""

    scores: dict[str, float]
    verdict: Verdict
    scaler: str
    reshape: str | None
    metric: str
    chance: float
    folds: int
    spread: dict[str, float]
    status: dict[str, Status]
    iterations: dict[str, int | None]
    warnings: list[str]
    reused: list[str]
    notes: list[str]
    pipeline: Any = field(compare=False, repr=False)
    _finding: Finding = field(compare=False, repr=False)

    @property
    def code(self) -> str:
        """The pipeline as Python, which needs no ScaleLab."""
        return pipeline_code(self.pipeline)

    def to_dict(self) -> dict[str, Any]:
        return _listed(self)

    def plot(self) -> Any:
        """A Plotly figure of its score under each scaler."""
        return _plot({"": self._finding})

    def _repr_html_(self) -> str:
        from ..markup import notebook

        return notebook.model(self._finding, text.headline({"": self._finding}).answer, self.notes)


@dataclass(frozen=True)
class Diagnosis(ModelVerdict):
    headline: str
    cause: str | None
    column: Any
    scaled_target_score: float | None
    rows_used: int

    def _repr_html_(self) -> str:
        from ..markup import notebook

        return notebook.model(self._finding, self.headline, self.notes)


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
        found = _listed(self) | {"models": {name: model.to_dict() for name, model in self.models.items()}}
        del found["headline"]
        return found

    @property
    def _findings(self) -> dict[str, Finding]:
        return {name: model._finding for name, model in self.models.items()}

    def plot(self) -> Any:
        """A Plotly figure of each model's score, raw and scaled."""
        return _plot(self._findings)

    def _repr_html_(self) -> str:
        from ..markup import notebook

        return notebook.comparison(self._findings, self.notes)


def comparison_of(sample: Sample, findings: dict[str, Finding]) -> Comparison:
    return Comparison(
        headline=text.headline(findings).answer,
        target=sample.target,
        task="classification" if sample.has_classes else "regression",
        rows_used=len(sample.y),
        folds=max(finding.folds for finding in findings.values()),
        models={name: _model_verdict(sample, finding) for name, finding in findings.items()},
        notes=notes(sample.facts),
    )


def _model_verdict(sample: Sample, finding: Finding) -> ModelVerdict:
    cells = finding.cells.items()
    return ModelVerdict(
        scores={scaler: cell.score for scaler, cell in cells},
        verdict=finding.verdict,
        scaler=finding.scaler,
        reshape=finding.reshape,
        metric=text.METRICS[finding.metric],
        chance=finding.chance,
        folds=finding.folds,
        spread={scaler: cell.spread for scaler, cell in cells},
        status={scaler: cell.status for scaler, cell in cells},
        iterations={scaler: cell.iterations for scaler, cell in cells},
        warnings=text.warnings(finding),
        reused=[scaler for scaler, cell in cells if cell.reused],
        notes=text.notes(finding),
        pipeline=sample.blueprint.pipeline(finding.recommended, finding.estimator),
        _finding=finding,
    )


def diagnosis_of(found: Examination, labels: list[Any]) -> Diagnosis:
    """`labels` are those of the table's columns, as its user has them."""
    sample, culprit = found.sample, found.culprit
    verdict = _model_verdict(sample, found.finding)
    name = None if culprit is None else sample.features[culprit.amount]
    blame = "" if culprit is None else text.blame(sample.features[culprit.amount], culprit)
    if better := found.with_scaled_target:
        verdict = replace(verdict, pipeline=sample.blueprint.pipeline(better.recommended, better.estimator))
    return Diagnosis(
        **vars(replace(verdict, notes=[*verdict.notes, *notes(sample.facts)])),
        headline=sentences(
            *text.headline({"": found.finding}), blame, text.scaled_target(better) if better else ""
        ),
        scaled_target_score=better.cell.score if better else None,
        cause=None if culprit is None else culprit.cause.value,
        column=next((label for label in labels if str(label) == name), None),
        rows_used=len(sample.y),
    )
