"""The split of a design's rows, and all that is learnt from the training rows alone."""

from dataclasses import replace

import numpy as np

from ..errors import InputError
from ..limits import Budget
from ..wording import count
from .design import Design
from .facts import OutliersClipped, OutliersDropped, RacedOnSample
from .filling import filling_work, learn_filler
from .outliers import fences
from .terms import sources_of

_FEWEST_OF_A_CLASS = 50


def hold_out(design: Design, share: float, seed: int) -> Design:
    if not share:
        return design
    held = max(1, round(design.rows * share))
    if design.rows - held < 2:
        raise InputError(f"With {count(design.rows, 'row')}, too few remain once some are held out.")
    order = np.random.default_rng(seed).permutation(design.rows)
    return replace(design, training=np.sort(order[held:]), held=np.sort(order[:held]))


def learn(design: Design, outliers: str, budget: Budget) -> Design:
    """Treat the outliers, then fill the gaps."""
    if outliers != "keep":
        design = _treat_outliers(design, outliers)
    if not design.fills:
        return design
    budget(filling_work(design.values, len(design.terms)), "Use fewer features, or drop the rows with gaps.")
    filler = learn_filler(design.terms, design.values, np.arange(design.rows)[design.training])
    return replace(design, values=filler.fill(design.values), filler=filler, unfilled=design.values)


def _treat_outliers(design: Design, treatment: str) -> Design:
    """Clip or drop. Rows that are held out are never dropped."""
    places = np.arange(design.rows)[design.training]
    far, counts, clipped = np.zeros(len(places), bool), {}, {}
    for source in sources_of([term for term in design.terms if term.level is None]):
        column = design.values[source][design.training]
        low, high = fences(column[~np.isnan(column)])
        outside = (column < low) | (column > high)
        clipped[source] = replace(source, fences=(low, high) if high < np.inf else None)
        if outside.any():
            far |= outside
            counts[source.name] = int(outside.sum())
    if treatment == "clip":
        return replace(
            design,
            terms=[replace(t, source=clipped.get(t.source, t.source)) for t in design.terms],
            values={clipped.get(source, source): v for source, v in design.values.items()},
            facts=[*design.facts, OutliersClipped(counts)],
        )
    dropped = int(far.sum())
    if len(places) - dropped < 2:
        raise InputError("Dropping the outliers would leave fewer than 2 rows. Keep or clip them.")
    facts = [*design.facts, OutliersDropped(dropped, counts)]
    return replace(design, training=places[~far], rows_dropped=design.rows_dropped + dropped, facts=facts)


def subsample(design: Design, most: int, seed: int) -> Design:
    """About `most` training rows of a design of classes. Each class keeps its share, and a rare one more."""
    random, places = np.random.default_rng(seed), np.arange(design.rows)[design.training]
    is_positive = design.target.compute(design.values[design.target.source][places])
    chosen = []
    for rows in (places[is_positive], places[~is_positive]):
        size = max(round(most * len(rows) / len(places)), min(len(rows), _FEWEST_OF_A_CLASS))
        chosen.append(random.choice(rows, size, replace=False))
    training, held = np.sort(np.concatenate(chosen)), design.held
    if held is not None and len(held) > most:
        held = np.sort(random.choice(held, most, replace=False))
    facts = [*design.facts, RacedOnSample(len(training), len(places))]
    return replace(design, training=training, held=held, facts=facts)
