"""All that can be chosen, in one record: what a link, a command line or a visitor's page holds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..datasets.catalog import DATASETS
from ..descent.optimizers import OPTIMIZERS
from ..errors import InputError
from ..linear.solvers import DIRECT_SOLVERS, REFERENCE
from ..models.catalog import MODELS
from ..options.groups import (
    ChartOptions,
    DesignOptions,
    GeneratorOptions,
    PageOptions,
    ReaderOptions,
    SampleOptions,
    SolverOptions,
    StudyOptions,
)
from ..options.parsers import Choice, Several
from ..options.schema import Option, Options, option
from ..scaling.scalers import SCALERS
from ..wording import quote

UPLOAD = "upload"  # the value of `data` that stands for the visitor's own table
SOLVERS = (*DIRECT_SOLVERS, *OPTIMIZERS)


@dataclass(frozen=True)
class Picks(Options):
    """The options that name entries of the registries, which `core.options` knows nothing of."""

    data: str = option("scale_gap", Choice((*DATASETS, UPLOAD)), "the dataset")
    scaler: tuple[str, ...] = option((), Several(Choice(SCALERS)), "scaler")
    solver: tuple[str, ...] = option((), Several(Choice(SOLVERS)), "solver")
    models: tuple[str, ...] = option((), Several(Choice(MODELS)), "models to compare")
    model: str | None = option(None, Choice(MODELS), "compared model to export, in place of a solver")
    compared: tuple[str, ...] = option((), Several(Choice(SCALERS)), "scalers to compare if none is chosen")

    def single(self) -> tuple[str, str]:
        """The scaler and the solver of one fit."""
        for name, chosen in (("scaler", self.scaler), ("solver", self.solver)):
            if len(chosen) > 1:
                raise InputError(f"One fit takes one {name}, not {len(chosen)}.")
        return next(iter(self.scaler), "standard"), next(iter(self.solver), REFERENCE)


@dataclass(frozen=True)
class Settings:
    """One group of options for each part. A name such as `seed` may be in several, with one value."""

    picks: Picks = field(default_factory=Picks)
    reader: ReaderOptions = field(default_factory=ReaderOptions)
    generator: GeneratorOptions = field(default_factory=GeneratorOptions)
    design: DesignOptions = field(default_factory=DesignOptions)
    study: StudyOptions = field(default_factory=StudyOptions)
    solver: SolverOptions = field(default_factory=SolverOptions)
    sample: SampleOptions = field(default_factory=SampleOptions)
    charts: ChartOptions = field(default_factory=ChartOptions)
    page: PageOptions = field(default_factory=PageOptions)

    def _groups(self) -> dict[str, Options]:
        return vars(self)

    def change(self, **values: Any) -> Settings:
        """A copy with these values checked and set. None restores a default."""
        if unknown := values.keys() - OPTIONS.keys():
            raise InputError(f"There is no setting {quote(min(unknown))}.")
        return self.taking(values)

    def taking(self, values: Mapping[str, Any]) -> Settings:
        """A copy with those of the values that are options."""
        changed: dict[str, Any] = {name: group.taking(values) for name, group in self._groups().items()}
        return Settings(**changed)

    def values(self) -> dict[str, Any]:
        return {name: value for group in self._groups().values() for name, value in group.values().items()}

    def changed(self) -> dict[str, Any]:
        """The values that differ from their defaults."""
        return {name: value for name, value in self.values().items() if value != OPTIONS[name].default}


DEFAULTS = Settings()
OPTIONS: dict[str, Option] = {
    name: declared for group in DEFAULTS._groups().values() for name, declared in group.declared().items()
}


def _names(*groups: type[Options]) -> list[str]:
    return list(dict.fromkeys(name for group in groups for name in group.declared()))


# The options of each question, and of the two sources of a table.
FIT_OPTIONS = [*_names(DesignOptions, StudyOptions, SolverOptions), "scaler", "solver"]
COMPARE_OPTIONS = [*_names(DesignOptions, SampleOptions), "scaler", "models"]
READER_OPTIONS = [name for name in _names(ReaderOptions) if name not in FIT_OPTIONS]
GENERATOR_OPTIONS = [name for name in _names(GeneratorOptions) if name not in FIT_OPTIONS]
