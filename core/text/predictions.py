"""Predictions in words."""

import numpy as np
import pandas as pd

from ..answers.new_rows import Flag, Predictions, Trouble
from ..answers.predictions import Predictor
from ..wording import count, names, number, quote, sentences, short
from .fences import span

NO_PREDICTION = "No prediction"


def predicted(predictor: Predictor) -> str:
    return f"{'Probability of' if predictor.gives_probability else 'Predicted'} {predictor.target}"


def figure(found: Predictions) -> str:
    """Of the first row."""
    value = found.values.iloc[0]
    if pd.isna(value):
        return NO_PREDICTION
    digits = 4 if found.predictor.gives_probability else 7
    return number(value, digits, found.predictor.noise) if isinstance(value, float) else short(value)


def learnt(predictor: Predictor) -> str:
    if predictor.is_on_sample:
        return f"Learnt from a sample of {count(predictor.rows, 'row')}. The script learns from all."
    return f"Learnt from {count(predictor.rows, 'row')}."


def remark(flag: Flag, predictor: Predictor) -> str:
    field, name = flag.field, quote(flag.field.name)
    source = field.source
    if flag.trouble is Trouble.UNREAD:
        example = "number like 1,234.5" if source.origin is None else "date like 2024-01-31"
        return f"{name} is not a {example}."
    if flag.trouble is Trouble.GAP and predictor.fills:
        return f"{name} has a gap, which was filled."
    if flag.trouble is Trouble.GAP:
        return f"{name} has a gap, and this fit fills none."
    if flag.trouble is Trouble.UNSEEN:
        return f"{name} holds a label that no fitted row has."
    if flag.trouble is Trouble.CLIPPED and source.fences:
        return f"{name} was clipped to its fences, {span(source, *source.fences)}."
    return f"This extrapolates: {name} was fitted from {span(source, field.low, field.high)}."


def remarks(found: Predictions) -> pd.Series:
    """All that is to be said of each row. Rows with the same flags share one text."""
    codes, texts = found.values.isna().to_numpy(np.intp), ["", f"{NO_PREDICTION}."]
    for flag in found.flags:
        codes, pairs = pd.factorize(2 * codes + flag.rows)
        said = remark(flag, found.predictor)
        texts = [sentences(texts[pair // 2], said if pair % 2 else "") for pair in pairs]
    return pd.Series(pd.Categorical.from_codes(codes, texts))


_SUMMARIES = {
    Trouble.UNREAD: "a cell that could not be read",
    Trouble.GAP: "a gap",
    Trouble.UNSEEN: "a label that was not fitted",
    Trouble.CLIPPED: "a value that was clipped",
    Trouble.BEYOND: "a value beyond those fitted, so the prediction extrapolates",
}


def headline(found: Predictions) -> str:
    rows, made = len(found.values), int(found.values.count())
    lost = f"{NO_PREDICTION} for {count(rows - made, 'row')}." if made < rows else ""
    return sentences(f"Predicted {count(made, 'row')}." if made else "", lost)


def summary(found: Predictions) -> list[str]:
    """A line for each kind of trouble."""
    lines = []
    for trouble, what in _SUMMARIES.items():
        if flags := [flag for flag in found.flags if flag.trouble is trouble]:
            rows = int(np.logical_or.reduce([flag.rows for flag in flags]).sum())
            if trouble is Trouble.GAP and found.predictor.fills:
                what += " that was filled"
            columns = names(flag.field.name for flag in flags)
            lines.append(f"{count(rows, 'row')} {'has' if rows == 1 else 'have'} {what}: {columns}.")
    return lines
