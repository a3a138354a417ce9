"""Predictions for a typed row, or for a file of new rows."""

from typing import Any

import pandas as pd
import streamlit as st

from core import limits
from core.export import sheets
from core.result import Result
from core.tables.reader import read_table
from core.wording import count, join, number, quote, short
from ui import markup, show
from ui.lab import Lab

_MOST_FIELDS = 40


def typed_row(lab: Lab, result: Result) -> None:
    """The fields start at the first row that the fit used."""
    design, sources = result.view.design, sheets.sources(result)
    if len(sources) > _MOST_FIELDS:
        show.note(f"With more than {_MOST_FIELDS} columns, predict from a file.")
        return
    answer = st.container()
    row: dict[str, Any] = {}
    outside = []
    with st.grid(4, min_column_width=150):
        for source in sources:
            label, first = markup.markdown(short(source.name, 40)), design.values[source][0]
            key = f"row.{lab.source}.{source.name}.{len(source.levels)}"
            if source.levels:
                row[source.name] = st.selectbox(label, source.levels, int(first), key=key)
            elif source.origin is not None:
                day = (source.origin + pd.Timedelta(days=first)).date()
                anytime = {"min_value": pd.Timestamp.min.date(), "max_value": pd.Timestamp.max.date()}
                row[source.name] = pd.Timestamp(st.date_input(label, day, key=key, **anytime))
            else:
                row[source.name] = st.number_input(label, value=float(first), format="%.12g", key=key)
                low, high = design.values[source].min(), design.values[source].max()
                if not low <= row[source.name] <= high:
                    outside.append(f"{quote(source.name)} from {number(low)} to {number(high)}")
    (predicted,) = result.predict(pd.DataFrame([row]))
    figure = number(predicted, 7, noise=result.problem.rounding)
    caution = f"This extrapolates: the table has {join(outside)}." if outside else ""
    with answer:
        show.html(markup.cards(markup.card(f"Predicted {short(design.target.name)}", figure, caution)))


def new_file(lab: Lab, result: Result) -> None:
    label = "Or upload new rows, with the same column names"
    if (file := st.file_uploader(label, key="new_rows", max_upload_size=limits.MEGABYTES.most)) is None:
        return

    def predict() -> tuple[pd.DataFrame, list[str]]:
        table = read_table(file.getvalue(), decimal=lab.table.choices.get("decimal"))
        return sheets.with_predictions(result, table.frame), table.notes

    frame, notes = lab.session.latest("predictions", (file.file_id, result), predict)
    if gaps := int(frame.iloc[:, 0].isna().sum()):
        notes = [*notes, f"No prediction for {count(gaps, 'row')} with gaps."]
    show.html(markup.bullets(notes))
    show.rows(frame)
    st.download_button(
        "predictions.csv",
        lambda: sheets.to_csv(frame),
        "predictions.csv",
        icon=":material/download:",
        on_click="ignore",
    )
