"""Putting things on the page. Whatever may hold users' text passes through here."""

import re
from collections.abc import Iterable

import pandas as pd
import streamlit as st
from markupsafe import Markup

from core.answers.fits import Fit
from core.answers.study import Study
from core.figures.style import Figure
from core.markup import parts
from core.prepare.facts import RacedOnSample
from core.text import notes
from core.text.fits import preparation as preparation_of
from core.wording import count

_CHART = {"displaylogo": False, "displayModeBar": False}
_PREVIEW_ROWS, _PREVIEW_COLUMNS = 200, 100
# Streamlit makes links, icons and arrows of these even when they are escaped.
_LIVE = re.compile(r":\w|://|www\.|@|--|->|<-|[<>~]=", re.IGNORECASE)


def markdown(text: str) -> str:
    """Text for a place where Streamlit reads Markdown, such as an alert or a label."""

    def inert(word: str) -> str:
        if not _LIVE.search(word):
            return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", word)
        fence = "`" * (1 + word.count("`"))
        return f"{fence} {word} {fence}"

    return " ".join(map(inert, text.split()))


def html(part: Markup) -> None:
    st.html(str(part))


def script(code: str, occasion: str) -> None:
    """Run the product's own JavaScript, once for each occasion. Users' text never goes in here."""
    st.html(f"<i class='sl-script'></i><script>{code} // {occasion}\n</script>", unsafe_allow_javascript=True)


def answer(sentence: str, why: str = "") -> None:
    html(parts.answer(sentence, why))


def note(text: str) -> None:
    html(parts.note(text))


def error(text: str) -> None:
    st.error(markdown(text))


def warning(text: str) -> None:
    st.warning(markdown(text))


def rows(frame: pd.DataFrame) -> None:
    """The start of a table. The default format would show 1e-19 as 0."""
    part = frame.iloc[:_PREVIEW_ROWS, :_PREVIEW_COLUMNS]
    digits = dict.fromkeys(part.select_dtypes("float"), st.column_config.NumberColumn(format="%.10g"))
    height = min(280, 40 + 35 * len(part))
    st.dataframe(part, hide_index=True, height=height, placeholder="", column_config=digits)
    if len(part) < len(frame):
        note(f"The first {len(part):,} of {count(len(frame), 'row')}.")


def chart(figure: Figure, key: str) -> None:
    st.plotly_chart(figure, key=key, config=_CHART)


def solid(figure: Figure, key: str) -> None:
    """A 3D scene is cut off in a box that is taller than it is wide, so shell.css sets its height."""
    with st.container(key=f"solid-{key}", height=500, border=False):
        st.plotly_chart(figure, height="stretch", key=key, config=_CHART)


def charts(figures: Iterable[Figure], key: str, columns: int = 2, width: int = 300) -> None:
    """Side by side where there is room, and stacked on a phone."""
    with st.grid(columns, min_column_width=width):
        for place, figure in enumerate(figures):
            chart(figure, f"{key}_{place}")


def preparation(study: Study, fit: Fit | None = None) -> None:
    html(parts.preparation(preparation_of(study, fit)))


def sampling(study: Study) -> None:
    """Say so, if runs and solvers are compared on a sample of the study's rows."""
    for fact in study.for_races.facts:
        if isinstance(fact, RacedOnSample):
            html(parts.plain(notes.note(fact)))
