"""Whether what is said of a run comes true, when random runs go on a hundred times longer."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.measure import heading, row
from core import fit, load_dataset
from core.answers.cures import cures_for
from core.answers.fits import DescentFit
from core.answers.settings import Settings
from core.answers.study import Study
from core.api.fitting import fit_frame
from core.datasets.catalog import DATASETS
from core.descent.blame import TargetOffset
from core.descent.optimizers import OPTIMIZERS
from core.descent.run import Outcome
from core.descent.trainer import Trace
from core.wording import percent

RUNS = 500
LONGER = 100
SCALERS = ("none", "none", "standard", "standard", "minmax", "robust", "maxabs", "whiten")
BATCHES = (None, None, None, 1, 8, 32)
EPOCHS = (20, 50, 100, 300, 1000)
ALL, CURES, CAUSES = "All outcomes", "The cure helps", "Removing the cause helps"


def random_table(random: np.random.Generator) -> pd.DataFrame:
    """A built-in one, or one of any sizes, offsets and correlation."""
    if random.random() < 0.6:
        return load_dataset(random.choice(list(DATASETS)), seed=int(random.integers(1000))).frame
    sizes = 10 ** random.uniform(-1, 2, random.integers(2, 7))
    recipe = {
        "sizes": sizes.tolist(),
        "offsets": (sizes * random.choice([0, 0, 3], len(sizes))).tolist(),
        "weights": (random.normal(size=len(sizes)) / sizes).tolist(),
        "bias": float(random.choice([0, 5, 1000])),
        "noise": float(random.choice([0.05, 0.5])),
        "correlation": float(random.choice([0, 0.5, 0.95])),
        "classes": bool(random.random() < 0.3),
    }
    return load_dataset("scale_gap", seed=int(random.integers(1000)), **recipe).frame


def random_runs(seed: int, runs: int) -> Iterator[tuple[pd.DataFrame, dict]]:
    """Half have the `auto` rate, and the others from a 300th of it to 30 times it."""
    random = np.random.default_rng(seed)
    for _ in range(runs):
        frame = random_table(random)
        options = {
            "solver": str(random.choice(list(OPTIMIZERS))),
            "scaler": str(random.choice(SCALERS)),
            "batch_size": random.choice(BATCHES),
            "epochs": int(random.choice(EPOCHS)),
            "loss": str(random.choice(["auto", "auto", "auto", "half_squared"])),
        }
        if random.random() < 0.5:
            options["learning_rate"] = fit(frame, **options).learning_rate * 10 ** random.uniform(-2.5, 1.5)
        yield frame, options


def continued(study: Study, found: DescentFit) -> Trace:
    trainer = replace(found.run.trainer, epochs=LONGER * found.run.trainer.epochs)
    return trainer.train(trainer.rows(study.stage(found.scaler).columns), found.run.rate)


def has_arrived(study: Study, found: DescentFit) -> bool:
    """By the documented tolerances, against a direct solver."""
    best = study.fit(found.scaler, "qr", Settings().solver)
    problem = best.problem
    errors = problem.unit_errors if problem.has_classes else problem.standard_errors
    allowed = np.maximum(problem.weight_sizes / 100, errors / 10)
    near = found.run.losses[-1] - problem.best_loss <= 1.001e-6 * problem.null_loss
    return bool(near and (np.abs(found.weights - best.weights) <= allowed).all())


def holds(found: DescentFit, longer: Trace) -> bool:
    """One lucky epoch of a noisy run is no progress, so the longer run is read in stretches."""
    outcome, epochs = found.outcome, found.run.trainer.epochs
    if longer.overflowed:
        return outcome == "diverged"
    stretches = longer.excess[1:].reshape(LONGER, epochs)
    levels = np.median(stretches, axis=1)
    halves = levels[1:].min() <= found.run.trace.excess.min() / 2
    edges = np.flatnonzero(np.diff(longer.close, prepend=False, append=False))
    converges = any(end > max(1.1 * start, start + 4, epochs) for start, end in edges.reshape(-1, 2))
    last, before = longer.path[-1] - found.scaled.optimum, longer.path[-2] - found.scaled.optimum
    bounces = (np.diff(stretches[-1]) > 0).any() or (last * before < 0).any()
    return {
        "unfinished": converges or halves,
        "hovering": bounces and not (converges or halves),
        "stalled": not converges,
        "diverged": levels[-1] > 100 * max(levels[0], longer.excess[0]),
    }[outcome]


def helps(frame: pd.DataFrame, options: dict, found: DescentFit, changes: dict) -> bool:
    """Whether the changed run converges, or ends with a lower loss than this one began and ended with."""
    after, before = fit(frame, **options | changes), found.run.losses
    if after.outcome in ("converged", "diverged"):
        return after.outcome == "converged"
    ends = [np.median(losses[-1 - len(losses) // 10 :]) for losses in (after.losses, before)]
    return bool(ends[0] < min(before[0], np.inf if found.outcome == "diverged" else ends[1]))


def removal_helps(frame: pd.DataFrame, options: dict, found: DescentFit) -> bool:
    """Of the cause that is named, at the run's own rate or at `auto`."""
    blame = found.run.blame
    changes = {"scale_target": True} if isinstance(blame, TargetOffset) else {"scaler": blame.mended_by}
    at_auto = changes | {"learning_rate": None}
    if found.outcome == "stalled" and fit(frame, **options | at_auto).outcome == "unfinished":
        return True
    return helps(frame, options, found, changes) or helps(frame, options, found, at_auto)


def claims(frame: pd.DataFrame, options: dict) -> Iterator[tuple[str, bool]]:
    """All that is said of one run, and whether it is true."""
    settings = Settings().change(**options)
    study, found = fit_frame(frame, settings)
    if found.outcome == "converged":
        yield found.outcome, has_arrived(study, found)
        return
    yield found.outcome, holds(found, continued(study, found))
    for cure in cures_for(study, found, settings.solver):
        yield CURES, helps(frame, options, found, cure.settings)
    if found.run.blame and found.run.blame.cause:
        yield CAUSES, removal_helps(frame, options, found)


def run(seed: int = 0, runs: int = RUNS) -> None:
    made, true = Counter(), Counter()
    for frame, options in random_runs(seed, runs):
        for claim, is_true in claims(frame, options):
            for name in (claim,) if claim in (CURES, CAUSES) else (claim, ALL):
                made[name] += 1
                true[name] += bool(is_true)
    heading(f"{runs} random runs, continued {LONGER} times longer", ("Claim", "Made", "True", "Share"))
    for name in filter(made.get, (*Outcome, ALL, CURES, CAUSES)):
        row(name, made[name], true[name], percent(true[name] / made[name]))
