"""Navigation, and the frame around every page."""

import json
import threading
from pathlib import Path
from urllib.parse import urlencode

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import limits
from core.api.warmup import COMPILING, warm_up
from core.errors import InputError
from core.markup.parts import STYLE
from core.models.workers import shared_workers
from ui import server
from ui.state.lab import Lab
from ui.state.link import PAGES
from ui.state.session import Session
from ui.widgets import show, sidebar, uploads
from ui.widgets.binding import session

_STATIC = Path(__file__).with_name("static")
_PAGES = Path(__file__).parent.with_name("pages")
_STYLE = f"<style>{STYLE}{(_STATIC / 'shell.css').read_text(encoding='utf-8')}</style>"
# On a phone the pages are listed in the sidebar, which would stay over the one just chosen.
_CLOSE_MENU = (
    "768 > innerWidth && document.querySelector("
    "'[data-testid=stSidebar][data-collapsed=false] [data-testid=stSidebarCollapseButton] button')?.click()"
)
# The address holds the settings, so that a reload keeps them. `st.query_params` would add an entry to
# the browser's history for every move of a slider. A host that frames the app on its own origin copies
# them to the address bar on Streamlit's message; no other site is told.
_SET_ADDRESS = """{
  const embedding = location.search.slice(1).split("&").filter(part => part.startsWith("embed"));
  const queryParams = "?" + [...embedding, %s].join("&");
  history.replaceState(history.state, "", queryParams);
  if (parent !== window && window.frameElement)
    parent.postMessage({stCommVersion: 1, type: "SET_QUERY_PARAM", queryParams}, "/");
}"""
_running = threading.local()


def _navigate() -> st.Page:
    pages = [
        st.Page(_PAGES / f"{name}.py", title=title, default=name == "overview")
        for name, title in PAGES.items()
    ]
    return st.navigation(pages, position="top")


class _AwaitsFile(Exception):
    """The page needs a table that has yet to be uploaded."""


def open_session() -> Session:
    """Every page starts here, or at `open_lab`.

    On a fresh server, Streamlit runs a linked page from `pages/` without app.py. Setting up the
    navigation ends that mode, and the rerun then comes through `run`.
    """
    if not hasattr(_running, "lab"):
        _navigate()
        st.rerun()
    return session()


def open_lab() -> Lab:
    """The visitor's table. If a link left it out, the page ends here and asks for it."""
    open_session()
    lab: Lab | None = _running.lab
    if lab is None:
        raise _AwaitsFile
    return lab


def run() -> None:
    page, visitor = _navigate(), session()
    _follow(visitor, page.url_path)
    st.set_page_config(f"{page.title} · ScaleLab", str(_STATIC / "icon.svg"), layout="wide")
    st.logo(str(_STATIC / "logo.svg"), size="large", icon_image=str(_STATIC / "icon.svg"))
    st.html(_STYLE)
    top = st.container(key="top")
    warm_up(lambda: st.toast(COMPILING, duration="long"))
    with limits.reserving(visitor.reservation.grow), shared_workers().giving_way():
        _fill(page, visitor, top)


def _fill(page: st.Page, visitor: Session, top: DeltaGenerator) -> None:
    visitor.limit_generated_rows()
    if visitor.is_reading:
        with top, st.spinner("Reading the table"):
            visitor.read_arrival()
    lab = None if visitor.workspace.awaits_file else Lab(visitor)
    sidebar.draw(visitor, lab, page.url_path)
    with top:
        _banners(visitor, page.url_path)
    _draw(page, visitor, lab)
    with top:
        for warning in dict.fromkeys(lab.warnings if lab else ()):
            show.warning(warning)


def _follow(visitor: Session, page: str) -> None:
    """Take note of a move between pages."""
    if server.came_by_history():
        visitor.go_back(page, st.query_params.to_dict())
    if st.session_state.get("page") != page:
        visitor.downloads.clear()
        if visitor.is_rereading and not visitor.is_reading:
            visitor.dismiss()
    st.session_state["page"] = page


def _banners(visitor: Session, page: str) -> None:
    visitor.remember_address(page)
    query = urlencode(visitor.link.parameters)  # as Streamlit spells it, or it would add to the history
    show.script(_SET_ADDRESS % json.dumps(query), page)
    show.script(_CLOSE_MENU, page)
    for notice in visitor.notices:
        show.warning(notice)
    uploads.report_failure(visitor)


def _draw(page: st.Page, visitor: Session, lab: Lab | None) -> None:
    _running.lab = lab
    try:
        page.run()
    except _AwaitsFile:
        uploads.ask_for_file(visitor)
    except InputError as error:
        show.error(str(error))
    finally:
        del _running.lab
