"""Predictions for a typed row, or for a file of new rows."""

import operator
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from core.answers.predictions import Field, Predictor
from core.api.reading import file_table
from core.export import sheets
from core.markup import parts
from core.options.groups import ReaderOptions
from core.text.predictions import predicted
from core.wording import count, join, number, quote, short
from ui.state.lab import Lab
from ui.state.uploads import Upload
from ui.widgets import downloads, show, uploads
from ui.widgets.binding import bound

_MOST_FIELDS = 40
_ANYTIME = {"min_value": pd.Timestamp.min.date(), "max_value": pd.Timestamp.max.date()}


def typed_row(lab: Lab, predictor: Predictor) -> None:
    wanted = predictor.fields
    if len(wanted) > _MOST_FIELDS:
        show.note(f"With more than {_MOST_FIELDS} columns, predict from a file.")
        return
    row = {field.name: field.value(lab.workspace.typed_row.get(field.name)) for field in wanted}
    (value,) = predictor.predict(pd.DataFrame([row])).tolist()
    figure = number(value, 7, predictor.noise) if isinstance(value, float) else short(value)
    beyond = [
        f"{quote(f.name)} from {number(f.low)} to {number(f.high)}"
        for f in wanted
        if f.is_beyond(row[f.name])
    ]
    caution = f"This extrapolates: the table has {join(beyond)}." if beyond else ""
    learnt = f"Learnt from {count(predictor.rows, 'row')}."
    show.html(parts.cards(parts.card(short(predicted(predictor)), figure, caution, learnt)))
    with st.grid(4, min_column_width=150):
        for field in wanted:
            _input(lab, field, row[field.name])


def _input(lab: Lab, field: Field, value: Any) -> None:
    keep = partial(operator.setitem, lab.workspace.typed_row, field.name)
    label = show.markdown(short(field.name, 40))
    keywords = bound(f"row.{field.name}", value, keep, among=(field.levels, type(value)))
    if field.levels:
        st.selectbox(label, field.levels, field.levels.index(value), **keywords)
    elif isinstance(value, float):
        st.number_input(label, value=value, format="%.12g", **keywords)
    else:
        st.datetime_input(label, value, step=60, **keywords, **_ANYTIME)


def _predict_file(
    upload: Upload, predictor: Predictor, decimal: str | None
) -> tuple[pd.DataFrame, list[str]]:
    table = file_table(upload.content, ReaderOptions(decimal=decimal))
    return sheets.with_predictions(predictor, table.frame), table.notes


def new_file(lab: Lab, predictor: Predictor) -> None:
    workspace = lab.workspace

    def keep(upload: Upload | None) -> None:
        workspace.new_rows = upload

    upload = workspace.new_rows
    label = "Or upload new rows, with the same column names"
    uploads.file_box(label, "new_rows", [upload], keep)
    uploads.in_use("new_rows", upload, lambda _: keep(None))
    if upload is None:
        return
    frame, notes = lab.latest(_predict_file, upload, predictor, lab.table.choices.get("decimal"))
    if gaps := int(frame.iloc[:, 0].isna().sum()):
        notes = [*notes, f"No prediction for {count(gaps, 'row')} with gaps."]
    show.html(parts.bullets(notes))
    show.rows(frame)
    with st.container(width=220):
        downloads.button("predictions.csv")
        downloads.deliver("predictions.csv", partial(sheets.to_csv, frame))
