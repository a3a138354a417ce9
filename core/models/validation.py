"""Cross-validating models under several scalers, with more folds only where a verdict is in doubt."""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, NamedTuple

from joblib import Parallel, delayed

from ..errors import InputError
from ..wording import quote
from .catalog import MODELS, OWN, Model
from .findings import Finding, examine
from .folds import Folds
from .sample import FOLDS, Sample
from .scoring import Trial, score_folds
from .sight import kept_apart
from .verdict import cell_of

# Runs jobs, and yields their results in any order. It may yield None to show that it is alive.
Runner = Callable[[Iterable[Callable[[], Any]]], Iterator[Any]]

_APART = 0.99  # single precision merges a pair or two among a thousand values under any scaler


def on_joblib(jobs: Iterable[Callable[[], Any]]) -> Iterator[Any]:
    """On the back end that the caller has configured. max_nbytes=None keeps the rows off the disk."""
    parallel = Parallel(return_as="generator_unordered", batch_size=1, max_nbytes=None)
    yield from parallel(delayed(job)() for job in jobs)


class Progress(NamedTuple):
    findings: dict[str, Finding]  # of the models that are finished
    share: float  # of the work that is done, about
    latest: str  # the title of a model that is not


class CrossValidation:
    """It keeps each fold's scores, so a caller may stop at any time and come back."""

    def __init__(self, sample: Sample, scalers: Sequence[str], catalog: Mapping[str, Model] = MODELS) -> None:
        self.sample, self.scalers, self.catalog = sample, scalers, catalog
        self._trials: dict[tuple[str, int], dict[str, Trial]] = {}
        self._findings: dict[str, Finding] = {}

    @cached_property
    def _alike_to_trees(self) -> list[str]:
        """The scalers under which a tree sees every value apart and in order, and so grows the same."""
        return [name for name in self.scalers if (kept_apart(self.sample, name) >= _APART).all()]

    def _sources(self, name: str) -> dict[str, str]:
        """For each scaler, the one that is fitted in its place."""
        alike = self._alike_to_trees if self.catalog[name].splits or not self.sample.amounts else []
        return {scaler: alike[0] if scaler in alike else scaler for scaler in self.scalers}

    def work(self, name: str) -> float:
        """Of a model's first five folds, in the units of `limits.WORK`."""
        rows, features = self.sample.x.shape
        fits = FOLDS * len(set(self._sources(name).values()))
        return fits * self.catalog[name].work(rows - rows // FOLDS, features, self.sample.task.scores)

    def _estimator(self, name: str) -> Any:
        return self.catalog[name].build(self.sample.task, len(self.sample.features), self.sample.seed)

    def _next_folds(self, name: str) -> range:
        found = self._findings.get(name)
        if found is None:
            return range(FOLDS)
        return range(0) if found.is_settled else range(len(self.sample.splits))[found.folds :][:FOLDS]

    def _jobs(self, names: Iterable[str], folds: Folds) -> Iterator[Callable[[], Any]]:
        for name, numbers in [(name, self._next_folds(name)) for name in names]:
            estimator, fitted = self._estimator(name), dict.fromkeys(self._sources(name).values())
            metric = self.sample.task.metric(self.catalog[name].clusters)
            for number in numbers:
                if (name, number) not in self._trials:
                    scaled = {scaler: folds.scaled(number, scaler) for scaler in fitted}
                    yield partial(score_folds, (name, number), estimator, scaled, metric)

    def _examine(self, name: str) -> None:
        """Judge the model, if its next folds are all in."""
        numbers = range(self._next_folds(name).stop)
        if not numbers or any((name, number) not in self._trials for number in numbers):
            return
        trials = [self._trials[name, number] for number in numbers]
        if (
            all(trial.failed for fold in trials for trial in fold.values())
            and self.catalog[name].library == OWN
        ):
            raise InputError(
                f"{quote(name)} cannot be fitted on a plain matrix. To pass it your frame, use diagnose. "
                f"{trials[0]['none'].warnings[0]}"
            )
        cells = {
            scaler: replace(cell_of([fold[source] for fold in trials]), reused=source != scaler)
            for scaler, source in self._sources(name).items()
        }
        self._findings[name] = examine(self.catalog[name], self._estimator(name), self.sample, cells)

    def _state(self, models: Sequence[str]) -> Progress:
        waiting = [name for name in models if self._next_folds(name)]
        most = len(self.sample.splits)
        done = sum(name in waiting for name, _ in list(self._trials)) / most + len(models) - len(waiting)
        unfinished = [n for n in waiting if any((n, k) not in self._trials for k in self._next_folds(n))]
        least_done = min(unfinished or models, key=lambda name: self._next_folds(name).stop)
        findings = {name: self._findings[name] for name in models if name not in waiting}
        return Progress(
            findings, done / len(models), self.catalog[least_done].title_for(self.sample.has_classes)
        )

    def progress(self, models: Sequence[str], run: Runner = on_joblib) -> Generator[Progress]:
        """What is known after each fold."""
        folds = Folds(self.sample)  # they are large, so they go when the work stops
        while waiting := [name for name in models if self._next_folds(name)]:
            for name in waiting:
                self._examine(name)
            for result in run(self._jobs(waiting, folds)):
                if result is not None:
                    key, self._trials[key] = result
                    self._examine(key[0])
                yield self._state(models)

    def findings(self, models: Sequence[str], run: Runner = on_joblib) -> dict[str, Finding]:
        for _ in self.progress(models, run):
            pass
        return {name: self._findings[name] for name in models}
