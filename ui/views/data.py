"""The parts of the Data page."""

from core.answers.descent import landscapes, planes, race
from core.datasets.catalog import DATASETS
from core.figures.landscape import path_map
from core.options.groups import SolverOptions
from core.text.descent import caption
from core.text.fits import formula
from core.wording import count, short
from ui.state.lab import Lab
from ui.widgets import show


def headline(lab: Lab) -> None:
    rows, columns = lab.table.frame.shape
    size = f"{count(rows, 'row')} and {count(columns, 'column')}"
    if lab.recipe:
        show.answer(formula(lab.recipe), f"Generated: {size}. Change anything, and every page follows.")
    elif dataset := DATASETS.get(lab.settings.picks.data):
        show.answer(f"{dataset.title}: {size}.", dataset.about)
    else:
        show.answer(f"{short(lab.workspace.source)}: {size}.")


def bowl(lab: Lab) -> None:
    """What the generator's sizes do to the loss."""
    problem = lab.study.for_races.problem
    pair = problem.names[:2] if len(problem.names) > 1 else problem.labels
    if len(pair) == 2:
        raw = lab.ask(race, ("none",), ("gd",), SolverOptions())
        (found,) = landscapes(raw, lab.ask(planes, ("none",), tuple(pair), False), {})
        show.chart(path_map(found), "bowl")
        show.note(f"The loss over two weights, and descent on raw columns. {caption(found)}")
