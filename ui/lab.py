"""What a page draws from: the visitor's table, and fits that are remembered and kept in budget."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, TypeVar

from core import limits
from core.data.datasets import DATASETS, build
from core.data.generator import Recipe
from core.descent.landscape import telling_pair
from core.distributions import Advice, recommend
from core.errors import InputError
from core.linear.scalers import SCALERS
from core.linear.solvers import DIRECT_SOLVERS
from core.result import Result
from core.settings import PREPARATION, UPLOAD, Settings
from core.study import Study
from core.tables.roles import Column, inspect
from core.tables.table import Table
from ui.session import Session

Value = TypeVar("Value")
DEFAULT_SCALERS = ("none", "minmax", "standard")
_REMEMBERED = 200
_SPARE_RUNS = 4  # beyond those on screen; a run's history can take megabytes


@dataclass(eq=False)
class _Prepared:
    study: Study
    memory: dict[Hashable, Any] = field(default_factory=dict)
    runs: dict[Hashable, Any] = field(default_factory=dict)


class Lab:
    """One run of one page. Its settings are fixed, even if the visitor moves on meanwhile."""

    def __init__(self, session: Session) -> None:
        self.session = session
        settings, upload = session.settings, session.upload
        self.source = upload.name if settings.data == UPLOAD and upload else settings.data

        def load() -> tuple[Table, dict[str, Column]]:
            table = upload.table if settings.data == UPLOAD and upload else build(settings)
            assert table is not None
            return table, inspect(table.frame)

        recipe = tuple(settings.values("data", "generator", "seed").values())
        self._data_key = upload if settings.data == UPLOAD else recipe
        self.table, self.columns = session.latest("table", self._data_key, load)
        session.reconcile(self.columns)
        self.settings = session.settings
        self.warnings: list[str] = []

    def key(self, *groups: str) -> Hashable:
        return self._data_key, *self.settings.values(*groups).values()

    @cached_property
    def _prepared(self) -> _Prepared:
        def prepare() -> _Prepared:
            return _Prepared(Study(self.columns, self.settings, limits.check_work))

        return self.session.latest("study", self.key(*PREPARATION), prepare)

    @property
    def study(self) -> Study:
        return self._prepared.study

    def remember(self, key: Hashable, make: Callable[[], Value]) -> Value:
        """Something computed from the study. It is forgotten when the study changes."""
        return _recall(self._prepared.memory, key, make, _REMEMBERED)

    @property
    def recipe(self) -> Recipe | None:
        data = self.settings.data
        return DATASETS[data].recipe(self.settings) if data in DATASETS else None

    @property
    def is_edited(self) -> bool:
        """Whether the generator differs from its preset."""
        return self.settings != self.settings.reset("generator")

    @property
    def true_weights(self) -> dict[str, float]:
        """The generator's weights by label, when the fit is of the generator's own formula."""
        recipe, problem = self.recipe, self.study.problem
        if (
            not recipe
            or self.study.design.target.name != recipe.target
            or problem.names != list(recipe.names)
        ):
            return {}
        return dict(zip(problem.labels, [recipe.bias] * problem.intercept + list(recipe.weights)))

    @property
    def scalers(self) -> tuple[str, ...]:
        """As chosen. The last is the one in focus, where a page shows only one."""
        return self.settings.scaler or DEFAULT_SCALERS

    @property
    def advice(self) -> Advice:
        return self.remember("advice", lambda: recommend(self.study))

    @property
    def advised_scalers(self) -> tuple[str, ...]:
        """The same, but until the visitor chooses, with the recommended one in focus."""
        return self.settings.scaler or in_focus(DEFAULT_SCALERS, self.advice.scaler)

    @property
    def telling_weights(self) -> list[str]:
        return [self.study.problem.labels[j] for j in telling_pair(self.study.view("none").scaled)]

    def solvers(self, family: Collection[str], default: Sequence[str]) -> list[str]:
        return [name for name in family if name in self.settings.solver] or list(default)

    def usable(self, scalers: Collection[str]) -> list[str]:
        """Those that leave something to fit, in the table's order. The others get a warning."""
        limits.check_work(self.study.scaling_work(list(scalers)), "Choose fewer scalers that reshape.")
        usable = []
        for name in sorted(scalers, key=list(SCALERS).index):
            try:
                self.study.view(name)
                usable.append(name)
            except InputError as error:
                if len(scalers) == 1:
                    raise
                self.warnings.append(str(error))
        return usable

    def fits(
        self, scalers: Collection[str], solvers: Sequence[str], settings: Settings | None = None
    ) -> list[Result]:
        study, settings = self.study, settings or self.settings
        pairs = [(scaler, solver) for scaler in self.usable(scalers) for solver in solvers]
        remedy = "Use fewer epochs, scalers or solvers, or a larger batch."
        limits.check_work(sum(study.fit_work(*pair, settings) for pair in pairs), remedy)
        options = tuple(settings.change(solver=None).values("solver").values())
        runs = self._prepared.runs

        def fit(scaler: str, solver: str) -> Result:
            make = partial(study.fit, scaler, solver, settings)
            if solver in DIRECT_SOLVERS:
                penalty = settings.penalty if DIRECT_SOLVERS[solver].penalised else None
                return self.remember((scaler, solver, penalty), make)
            return _recall(runs, (scaler, solver, options), make, len(pairs) + _SPARE_RUNS)

        return [fit(*pair) for pair in pairs]


def in_focus(items: Iterable[str], chosen: str) -> tuple[str, ...]:
    """The list with `chosen` at its end: the one that a page shows alone."""
    return (*(item for item in items if item != chosen), chosen)


def _recall(memory: dict[Hashable, Any], key: Hashable, make: Callable[[], Value], most: int) -> Value:
    """A value from `memory`, which keeps the `most` that were used last."""
    value: Value = memory.pop(key, None)
    value = memory[key] = make() if value is None else value
    for oldest in list(memory)[:-most]:
        memory.pop(oldest, None)
    return value
