"""Navigation, and the frame around every page."""

import json
import threading
from pathlib import Path

import streamlit as st

from core.api.warmup import COMPILING, warm_up
from core.errors import InputError
from core.markup.parts import STYLE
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
_running = threading.local()


def _navigate() -> st.Page:
    pages = [
        st.Page(_PAGES / f"{name}.py", title=title, default=name == "overview")
        for name, title in PAGES.items()
    ]
    return st.navigation(pages, position="top")


def open_lab() -> Lab:
    """Every page starts here.

    On a fresh server, Streamlit runs a linked page from `pages/` without app.py. Setting up the
    navigation ends that mode, and the rerun then comes through `run`.
    """
    lab: Lab | None = getattr(_running, "lab", None)
    if lab is None:
        _navigate()
        st.rerun()
    return lab


def run() -> None:
    page, visitor = _navigate(), session()
    _follow(visitor, page.url_path)
    st.set_page_config(f"{page.title} · ScaleLab", str(_STATIC / "icon.svg"), layout="wide")
    st.logo(str(_STATIC / "logo.svg"), size="large", icon_image=str(_STATIC / "icon.svg"))
    st.html(_STYLE)
    top = st.container(key="top")
    server.prepare()
    warm_up(lambda: st.toast(COMPILING, duration="long"))
    if visitor.is_reading:
        with top, st.spinner("Reading the table"):
            visitor.read_arrival()
    lab = None if visitor.workspace.awaits_file else Lab(visitor)
    sidebar.draw(visitor, lab, page.url_path)
    with top:
        _banners(visitor, page.url_path)
    if lab is None:
        uploads.ask_for_file(visitor)
        return
    _draw(page, lab)
    with top:
        for warning in dict.fromkeys(lab.warnings):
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
    # The address holds the settings, so that a reload keeps them. `st.query_params` would add an
    # entry to the browser's history for every move of a slider.
    visitor.remember_address(page)
    show.script(f"history.replaceState(history.state, '', {json.dumps('?' + visitor.link.query)})", page)
    show.script(_CLOSE_MENU, page)
    for notice in visitor.notices:
        show.warning(notice)
    uploads.report_failure(visitor)


def _draw(page: st.Page, lab: Lab) -> None:
    _running.lab = lab
    try:
        page.run()
    except InputError as error:
        show.error(str(error))
    finally:
        _running.lab = None
