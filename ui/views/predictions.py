"""Predictions for a typed row, or for a file of new rows."""

import operator
from dataclasses import dataclass
from functools import partial

import pandas as pd
import streamlit as st

from core.answers.new_rows import FilePredictions, of_file, of_typed_row
from core.answers.predictions import Field, Predictor, Value
from core.errors import AmbiguityError, InputError
from core.export import sheets
from core.markup import parts
from core.text import predictions as text
from core.text.reading import describe
from core.wording import quote, short
from ui.state.lab import Lab
from ui.state.uploads import Upload
from ui.widgets import downloads, show, uploads
from ui.widgets.binding import bound

_MOST_FIELDS = 40
_ANYTIME = {"min_value": pd.Timestamp.min.date(), "max_value": pd.Timestamp.max.date()}


@dataclass(frozen=True, eq=False)
class _Answered(Upload):
    """A file of new rows, with the visitor's answers to the questions about it."""

    answers: tuple[tuple[str, str], ...] = ()


def typed_row(lab: Lab, predictor: Predictor) -> None:
    fields = predictor.fields
    if len(fields) > _MOST_FIELDS:
        show.html(
            parts.plain(f"With {len(fields):,} columns there are too many to type. Predict from a file.")
        )
        return
    row = {field.name: field.value(lab.workspace.typed_row.get(field.name)) for field in fields}
    found = of_typed_row(predictor, row)
    cautions = [parts.toned(text.remark(flag, predictor), parts.Tone.FAIR) for flag in found.flags]
    card = parts.card(short(text.predicted(predictor)), text.figure(found), *cautions, text.learnt(predictor))
    show.html(parts.cards(card))
    with st.grid(4, min_column_width=150):
        for field in fields:
            _input(lab, field, row[field.name])


def _input(lab: Lab, field: Field, value: Value) -> None:
    keep = partial(operator.setitem, lab.workspace.typed_row, field.name)
    label, levels = show.markdown(short(field.name, 40)), field.source.levels
    keywords = bound(f"row.{field.name}", value, keep, among=(levels, type(value)))
    if levels:
        st.selectbox(label, levels, levels.index(value), **keywords)
    elif isinstance(value, str):  # a browser's box for numbers would read 1,5 as 15
        st.text_input(label, value, **keywords)
    else:
        st.datetime_input(label, value, step=60, **keywords, **_ANYTIME)


def _answers(upload: Upload) -> tuple[tuple[str, str], ...]:
    return upload.answers if isinstance(upload, _Answered) else ()


def _predict_file(upload: Upload, predictor: Predictor) -> tuple[FilePredictions, pd.DataFrame]:
    found = of_file(predictor, upload.content, **dict(_answers(upload)))
    return found, sheets.with_predictions(found)


def new_file(lab: Lab, predictor: Predictor) -> None:
    def keep(upload: Upload | None) -> None:
        lab.workspace.new_rows = upload

    upload = lab.workspace.new_rows
    uploads.file_box("A file of new rows, with the same column names", "new_rows", [upload], keep)
    uploads.in_use("new_rows", upload, lambda _: keep(None))
    if upload is None:
        return
    try:
        found, frame = lab.latest(_predict_file, upload, predictor)
    except AmbiguityError as error:
        _ask(lab, upload, error)
    except InputError as error:
        show.error(f"Could not predict from {quote(upload.name)}. {error}")
    else:
        show.answer(text.headline(found.predictions))
        if notes := [*text.summary(found.predictions), *describe(found.facts)]:
            show.html(parts.bullets(notes))
        show.rows(frame)
        with st.container(width=220):
            downloads.button("predictions.csv")
        downloads.deliver("predictions.csv", partial(sheets.to_csv, frame, numerals_stay=True))


def _ask(lab: Lab, upload: Upload, error: AmbiguityError) -> None:
    def answer(**chosen: str) -> None:
        answers = (*_answers(upload), *chosen.items())
        lab.workspace.new_rows = _Answered(upload.name, upload.content, upload.id, answers)

    with st.container(border=True):
        uploads.ask(upload, error, answer)
