"""Putting things on the page. Whatever may hold users' text passes through here."""

from collections.abc import Iterable, Sequence

import pandas as pd
import streamlit as st

from core.wording import count, quote
from ui import markup
from ui.charts.style import Figure
from ui.lab import Lab

_CHART = {"displaylogo": False, "displayModeBar": False}


def html(part: markup.Html) -> None:
    st.html(str(part))


def script(code: str, occasion: str) -> None:
    """Run the product's own JavaScript, once for each occasion. Users' text never goes in here."""
    st.html(f"<i class='sl-script'></i><script>{code} // {occasion}\n</script>", unsafe_allow_javascript=True)


def answer(sentence: str, why: str = "") -> None:
    html(markup.answer(sentence, why))


def note(text: str) -> None:
    html(markup.tag("p", text, kind="note"))


def table(rows: Sequence[Sequence[str]]) -> None:
    html(markup.table(rows))


def equation(text: str) -> None:
    html(markup.tag("p", text, kind="equation"))


def error(text: str) -> None:
    st.error(markup.markdown(text))


def warning(text: str) -> None:
    st.warning(markup.markdown(text))


def rows(frame: pd.DataFrame) -> None:
    """The start of a table. The default format would show 1e-19 as 0."""
    part = frame.iloc[:200, :100]
    digits = dict.fromkeys(part.select_dtypes("float"), st.column_config.NumberColumn(format="%.10g"))
    st.dataframe(
        part, hide_index=True, height=min(280, 40 + 35 * len(part)), placeholder="", column_config=digits
    )


def chart(figure: Figure, key: str) -> None:
    st.plotly_chart(figure, key=key, config=_CHART)


def charts(figures: Iterable[Figure], key: str, columns: int = 2, width: int = 300) -> None:
    """Side by side where there is room, and stacked on a phone."""
    with st.grid(columns, min_column_width=width):
        for place, figure in enumerate(figures):
            chart(figure, f"{key}_{place}")


def preparation(lab: Lab) -> None:
    """What is being fitted, and every decision behind it."""
    study, settings = lab.study, lab.settings
    problem = study.problem
    parts = [
        f"Predicting {quote(study.design.target.name)} from {count(len(problem.names), 'feature')} "
        f"in {count(problem.rows, 'row')}"
    ]
    extras = {
        f"{study.design.rows_dropped:,} dropped": study.design.rows_dropped,
        f"{problem.holdout.rows if problem.holdout else 0:,} held out": problem.holdout,
        f"outliers {'clipped' if settings.outliers == 'clip' else 'dropped'}": settings.outliers != "keep",
        f"degree {settings.degree}": settings.degree > 1,
        "no intercept": not problem.intercept,
        "classes as 0/1": study.design.target.level is not None,
    }
    summary = " · ".join(parts + [words for words, applies in extras.items() if applies])
    if study.notes:
        with st.expander(markup.markdown(f"{summary} · {count(len(study.notes), 'note')}"), type="compact"):
            html(markup.bullets(study.notes))
    else:
        note(summary)
