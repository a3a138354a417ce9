"""Navigation, and the frame around every page."""

import json
import threading
from pathlib import Path

import streamlit as st
from starlette.formparsers import MultiPartParser

from core import limits
from core.errors import InputError
from core.settings import UPLOAD
from ui import janitor, link, markup, show, sidebar, uploads
from ui.controls import session
from ui.lab import Lab
from ui.warmup import COMPILING, warm_up

_HERE = Path(__file__).parent
# On a phone the pages are listed in the sidebar, which would stay over the one just chosen.
_CLOSE_MENU = (
    "768 > innerWidth && document.querySelector("
    "'[data-testid=stSidebar][data-collapsed=false] [data-testid=stSidebarCollapseButton] button')?.click()"
)

# Starlette would pass an upload of over 1 MB through a temporary file.
MultiPartParser.spool_max_size = 2 * limits.MEGABYTES.most << 20
_running = threading.local()


def _navigate() -> st.Page:
    pages = [
        st.Page(_HERE.parent / "pages" / f"{name}.py", title=title, default=name == "overview")
        for name, title in link.PAGES.items()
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
    page = _navigate()
    st.set_page_config(f"{page.title} · ScaleLab", str(_HERE / "icon.svg"), layout="wide")
    st.logo(str(_HERE / "logo.svg"), size="large", icon_image=str(_HERE / "icon.svg"))
    st.html(f"<style>{markup.STYLE}</style>")
    visitor, top = session(), st.container(key="top")
    if st.session_state.get("page") != page.url_path and visitor.is_rereading:
        visitor.attempt = None
    st.session_state["page"] = page.url_path
    warm_up(lambda: st.toast(COMPILING, duration="long"))
    janitor.start()
    waiting = visitor.settings.data == UPLOAD and visitor.upload is None
    lab = None if waiting else Lab(visitor)
    sidebar.draw(visitor, lab, page.url_path)
    with top:
        _keep_address(link.to_query(visitor.settings))
        show.script(_CLOSE_MENU, page.url_path)
        for notice in visitor.notices:
            show.warning(notice)
        uploads.report_failure(visitor)
    if lab is None:
        uploads.ask_for_file(visitor)
        return
    _running.lab = lab
    try:
        page.run()
    except InputError as error:
        show.error(str(error))
    finally:
        _running.lab = None
    for warning in dict.fromkeys(lab.warnings):
        top.warning(markup.markdown(warning))


def _keep_address(query: str) -> None:
    """Put the settings in the address bar, so that a reload keeps them.

    `st.query_params` would add an entry to the browser's history for every move of a slider.
    """
    show.script(
        f"history.replaceState(history.state, '', {json.dumps('?' + query)})", st.session_state["page"]
    )
