"""Buttons for files that are made only once they are asked for.

Streamlit's own download button serves the file of the run that drew it, which is out of date if a
value was typed just before the click. A plain button sends that value along with the click. The run
that follows makes the file, and has the browser fetch it through a hidden download button.
"""

from collections.abc import Callable, Mapping
from uuid import uuid4

import streamlit as st

from core.errors import InputError
from core.export.files import File
from ui.widgets import show
from ui.widgets.binding import session

_FETCH = """{{
  const fetched = (window.fetchedFiles ??= new Set());
  const timer = setInterval(() => {{
    const button = document.querySelector(".st-key-download-{click} button");
    if (button && !fetched.has("{click}")) {{
      fetched.add("{click}");
      button.click();
    }}
    if (button) clearInterval(timer);
  }}, 20);
  setTimeout(() => clearInterval(timer), 30000);
}}"""


def button(name: str) -> None:
    def ask() -> None:
        session().downloads[name] = uuid4().hex

    st.button(name, icon=":material/download:", width="stretch", on_click=ask)


def deliver(name: str, make: Callable[[], bytes]) -> None:
    """Send the file, if it was asked for and has not yet gone."""
    downloads = session().downloads
    if (click := downloads.get(name)) is None:
        return

    def gone() -> None:
        if downloads.get(name) == click:
            del downloads[name]

    try:
        with st.spinner(f"Making {name}"):
            content = make()
    except InputError as error:
        gone()
        show.error(f"Could not make {name}. {error}")
        return
    with st.container(key=f"download-{click}"):
        st.download_button("Fetch", content, name, key=click, on_click=gone)
        show.script(_FETCH.format(click=click), click)


def row(files: Mapping[str, File]) -> None:
    with st.grid(4, min_column_width=150):
        for name, file in files.items():
            with st.container(gap="xsmall"):
                button(name)
                show.note(file.about)
                deliver(name, file.make)
