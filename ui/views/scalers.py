"""The tabs of the Scalers page."""

import streamlit as st

from core.answers import scalers as answers
from core.answers.spans import spans
from core.figures import columns
from core.markup import panels, parts
from core.text.notes import note
from core.wording import percent, short
from ui.state.lab import Lab
from ui.widgets import show
from ui.widgets.binding import bound

Names = tuple[str, ...]


def together(lab: Lab, scalers: Names) -> None:
    found = lab.ask(spans, scalers)
    show.charts(map(columns.together, found), "together", 3 if len(found) % 3 == 0 else 2)
    shown, features = len(found[0].names), len(lab.study.terms)
    part = (
        f" These are {shown} of the {features} features: amounts only, and at most 40."
        if shown < features
        else ""
    )
    show.note(f"A bar is the middle half of a column, its line the rest, and × an outlier.{part}")


def distributions(lab: Lab, names: Names, scalers: Names) -> None:
    for place, name in enumerate(names):
        found = lab.ask(answers.scaled_columns, name, scalers)
        raw, marked = found[0].distribution, "none."
        if raw.outliers:
            marked = (
                f"{raw.outliers:,}, marked ×. The other points span {percent(raw.range_kept, 2)} of the "
                "range, under every scaler that keeps the shape."
            )
        show.answer(short(name), parts.joined(parts.term("Outliers"), f": {marked}"))
        shared = columns.shared_range(found)
        histograms = (columns.histogram(column, name, shared) for column in found)
        show.charts(histograms, f"histogram_{place}", min(4, max(2, len(scalers))), 230)
        show.html(panels.scaler_table(found))
        for column in found:
            if column.fallback:
                show.note(note(column.fallback))
    if not lab.study.problem.intercept:
        show.note("With the intercept off, affine scalers divide but do not shift.")


def scatters(lab: Lab, names: Names, scalers: Names) -> None:
    if len(names) < 2:
        show.note("A scatter needs two columns. Choose another above.")
        return
    found = lab.ask(answers.scatter, names[:2], scalers)
    figures = (columns.scatter(found, scaler) for scaler in scalers)
    show.charts(figures, "scatter", min(3, max(2, len(scalers))), 260)
    key = "Both axes share one scale: this is how a distance sees the columns. × marks outliers."
    drawn, rows = len(found.is_outlier), lab.study.problem.rows
    if drawn < rows:
        key += f" These are {drawn:,} of the {rows:,} rows, with the farthest outliers among them."
    show.note(key)


def z_scores(lab: Lab, names: Names) -> None:
    k, tip = round(lab.settings.page.within, 1), "How many standard deviations from the mean."
    st.slider("k", 1.0, 6.0, k, step=0.1, format="%.1f", help=tip, width=420, **bound("within", k))
    shares = lab.ask(answers.z_shares, names)
    show.html(panels.z_share_cards(shares, k))
    show.chart(columns.z_shares(shares, k), "z_shares")
