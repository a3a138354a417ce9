"""A compared model as a script, and the table that it reads."""

import numpy as np
import pandas as pd

from ..answers.models import Chosen
from ..libraries import sklearn
from ..models.sample import Sample
from ..prepare.values import as_text
from ..tables.naming import fresh_name
from ..text.fits import scaled_columns
from ..text.models import METRICS
from ..wording import number
from .code import Code
from .templates import render


def _sampled_name(sample: Sample) -> str | None:
    if len(sample.places) == len(sample.whole.y):
        return None
    return fresh_name("compared", [*sample.whole.table, _target_name(sample)])


def _target_name(sample: Sample) -> str:
    return fresh_name(sample.target, list(sample.whole.table))


def table(chosen: Chosen) -> pd.DataFrame:
    """Every row that has a target, with its gaps and their marks. The pipeline takes durations as seconds."""
    sample = chosen.sample
    frame = sample.whole.table.copy()
    for source in sample.values:
        if frame[source.name].dtype.kind == "m" and not source.levels:
            frame[source.name] = frame[source.name].dt.total_seconds()
    frame[_target_name(sample)] = sample.whole.y
    if name := _sampled_name(sample):
        frame[name] = np.isin(np.arange(len(frame)), sample.places).astype(int)
    return frame


def script(chosen: Chosen) -> str:
    sample, finding, code = chosen.sample, chosen.finding, Code()
    code.use(sklearn().model_selection.cross_val_score)
    splitter = sample.splitter(finding.folds)
    folds = f"n_splits={finding.folds // splitter.n_repeats}, n_repeats={splitter.n_repeats}"
    texts = {n: as_text(c).dropna().unique() for n, c in table(chosen).items() if c.dtype.kind not in "fiuM"}
    sampled = _sampled_name(sample)
    return render(
        "compared.py.jinja",
        code,
        list(sample.whole.table),
        _target_name(sample),
        texts,
        summary=f"{finding.title} on {scaled_columns(chosen.scaler)}, exported from ScaleLab.\n\n"
        f"`score` is the cross-validated {METRICS[finding.metric]}, and `model` is fitted on every row.\n",
        pipeline=code.write(chosen.pipeline, lead=len("model = ")),
        sampled=sampled and repr(sampled),
        splitter=f"{code.use(type(splitter))}({folds}, random_state={sample.seed})",
        metric=finding.metric.value,
        has_labels=any(source.levels for source in sample.values),
    )


def printed(chosen: Chosen) -> list[str]:
    """What the script prints. A score that was copied from another scaler's may differ by chance."""
    cell = chosen.finding.cells[chosen.scaler]
    return [f"score ≈ {number(cell.score, 2)}" if cell.reused else f"score = {number(cell.score, 6)}"]
