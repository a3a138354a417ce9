"""What a page draws from: the visitor's table, and answers that are remembered and kept in budget."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property

from core import limits
from core.answers.advice import Advice, recommend
from core.answers.descent import true_weights
from core.answers.models import compared_scalers
from core.answers.scene import Scene, scene_of
from core.answers.study import Study, study_of
from core.api.datasets import dataset_table
from core.api.table import Table
from core.datasets.catalog import DATASETS
from core.datasets.generator import Recipe
from core.descent.optimizers import OPTIMIZERS
from core.linear.solvers import DIRECT_SOLVERS, penalised_solvers
from core.models.sample import Sample, draw
from core.models.validation import CrossValidation
from core.options.groups import DesignOptions, StudyOptions
from core.prepare.selection import Selection, select
from core.prepare.table import Inspection, inspect_frame
from core.scaling.scalers import SCALERS
from ui.state.memory import Memory
from ui.state.roles import reconciled
from ui.state.session import Session

DEFAULT_SCALERS = ("none", "minmax", "standard")
_ANSWERS = 6  # to each question; a race's history can take megabytes


def _inspect(table: Table, missing: Sequence[str]) -> Inspection:
    return inspect_frame(table.frame, missing)


def _study(table: Inspection, design: DesignOptions, options: StudyOptions) -> tuple[Study, Memory]:
    return study_of(table, design, options, limits.check_work), Memory(_ANSWERS)


class Lab:
    """One run of one page. Its settings are fixed, even if the visitor moves on meanwhile."""

    def __init__(self, session: Session) -> None:
        self.session, self.workspace, self.latest = session, session.workspace, session.memory
        settings = self.workspace.settings
        self.table = self.workspace.table or self.latest(
            dataset_table, settings.picks.data, settings.generator
        )
        self.inspection = self.latest(_inspect, self.table, settings.design.missing)
        self.columns = self.inspection.columns
        self.settings, notices = reconciled(settings, self.inspection)
        if notices:
            self.workspace.settings = self.settings
            session.notices += notices
        self.warnings: list[str] = []

    @cached_property
    def selection(self) -> Selection:
        return select(self.inspection, self.settings.design)

    @property
    def _prepared(self) -> tuple[Study, Memory]:
        return self.latest(_study, self.inspection, self.settings.design, self.settings.study)

    @property
    def study(self) -> Study:
        return self._prepared[0]

    def ask[*Arguments, Answer](
        self, question: Callable[[Study, *Arguments], Answer], *arguments: *Arguments
    ) -> Answer:
        """The answer for the study. It is forgotten when the study changes."""
        study, memory = self._prepared
        return memory(question, study, *arguments)

    @property
    def sample(self) -> Sample:
        return self.latest(
            draw, self.inspection, self.settings.design, self.settings.sample.sample, limits.check_work
        )

    @property
    def validation(self) -> CrossValidation:
        return self.latest(CrossValidation, self.sample, compared_scalers(self.settings.picks))

    @property
    def recipe(self) -> Recipe | None:
        dataset = DATASETS.get(self.settings.picks.data)
        return dataset.recipe(self.settings.generator) if dataset else None

    @property
    def is_edited(self) -> bool:
        """Whether the generator differs from its preset."""
        return bool(self.settings.generator.changed().keys() - {"seed"})

    @property
    def true_weights(self) -> dict[str, float]:
        return true_weights(self.study, self.recipe)

    @property
    def scene(self) -> Scene:
        return self.ask(scene_of)

    @property
    def advice(self) -> Advice:
        return self.ask(recommend)

    @property
    def scalers(self) -> tuple[str, ...]:
        """As chosen. The last is the one in focus, where a page shows only one."""
        return self.settings.picks.scaler or DEFAULT_SCALERS

    @property
    def advised_scalers(self) -> tuple[str, ...]:
        """The same, but until the visitor chooses, with the recommended one in focus."""
        return self.settings.picks.scaler or in_focus(DEFAULT_SCALERS, self.advice.scaler)

    @property
    def equation_scalers(self) -> tuple[str, ...]:
        """The same, but standard where the recommended one has no form in original units."""
        return self.advised_scalers if SCALERS[self.advice.scaler].affine else self.scalers

    def usable(self, scalers: Collection[str]) -> tuple[str, ...]:
        """Those that leave something to fit. The others get a warning."""
        usable, errors = self.study.usable(scalers)
        self.warnings += map(str, errors)
        return tuple(usable)

    @property
    def direct_solvers(self) -> tuple[str, ...]:
        return self._chosen(DIRECT_SOLVERS) or tuple(
            n for n in DIRECT_SOLVERS if n not in penalised_solvers()
        )

    @property
    def optimizers(self) -> tuple[str, ...]:
        return self._chosen(OPTIMIZERS) or ("gd",)

    def _chosen(self, family: Collection[str]) -> tuple[str, ...]:
        return tuple(name for name in family if name in self.settings.picks.solver)

    def with_solver(self, solver: str) -> Sequence[str]:
        """The solvers with this one in focus. Those of its family that a page shows stay."""
        shown = self.optimizers if solver in OPTIMIZERS else self.direct_solvers
        return in_focus(dict.fromkeys((*self.settings.picks.solver, *shown)), solver)


def in_focus(items: Iterable[str], chosen: str) -> tuple[str, ...]:
    """The list with `chosen` at its end: the one that a page shows alone."""
    return (*(item for item in items if item != chosen), chosen)
