"""The sidebar of every page: the dataset, the uploader, the target and Share."""

from urllib.parse import urlsplit

import streamlit as st

from core.answers.settings import UPLOAD
from core.datasets.catalog import DATASETS
from core.text.fits import formula
from core.wording import short
from ui.state.lab import Lab
from ui.state.link import PAGES, Link
from ui.state.session import LESSON, Session
from ui.state.workspace import Workspace
from ui.widgets import controls, roles, show, uploads
from ui.widgets.binding import bound


def draw(visitor: Session, lab: Lab | None, page: str) -> None:
    """Each part has its own container, so that the uploader stays in place while a file is on its way."""
    with st.sidebar:
        with st.container():
            controls.menu("data", "Dataset", _titles(visitor), visitor.key, visitor.switch)
            if lab and lab.settings.picks.data in DATASETS:
                show.note(_about(lab))
        with st.container(gap="xsmall"):
            uploads.uploader(visitor, "Or use your own table", "sidebar")
            uploads.in_use("sidebar", visitor.workspace.upload, visitor.remove)
        with st.container():
            if lab:
                roles.target_menus(lab)
            _share(visitor, page)


def _titles(visitor: Session) -> dict[str, str]:
    titles = {name: dataset.title for name, dataset in DATASETS.items()}
    for key, workspace in visitor.workspaces.items():
        titles[key] = f"{_title(workspace)} (lesson)" if key == LESSON else _title(workspace)
    return titles


def _title(workspace: Workspace) -> str:
    if workspace.upload:
        return f"Yours: {short(workspace.upload.name)}"
    return "Your file" if workspace.awaits_file else DATASETS[workspace.settings.picks.data].title


def _about(lab: Lab) -> str:
    about = DATASETS[lab.settings.picks.data].about
    if lab.recipe is None:
        return about
    return f"{formula(lab.recipe)}. {'Changed from the preset.' if lab.is_edited else about}"


def _share(visitor: Session, page: str) -> None:
    link = visitor.link
    with st.popover("Share", icon=":material/link:", width="stretch"):
        if visitor.workspace.upload:
            label = "Put my table in the link. Anyone with the link can read it."
            shared = link.table is not None
            st.checkbox(label, shared, **bound("share_table", shared, visitor.share_table))
            if visitor.why_unshared:
                show.warning(visitor.why_unshared)
        address = f"{_root()}/{page}?{link.query}"
        st.code(address, language=None, wrap_lines=True, height=130 if link.table else "content")
        show.note(_what_it_holds(link))


def _what_it_holds(link: Link) -> str:
    if link.table:
        return "The link holds your settings and the whole table. So does the address bar."
    if link.settings.picks.data != UPLOAD:
        return "The link restores this page, the data and every setting."
    return "The link holds your settings and none of your rows. A page that needs the file asks for it."


def _root() -> str:
    """The app's address, without a page."""
    url = urlsplit(st.context.url or "")
    path = url.path.rstrip("/")
    folder, _, last = path.rpartition("/")
    if last in PAGES:
        path = folder
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    # In a frame, Streamlit reports the address of the page around it, if that is of the same origin.
    return url._replace(path=path if path.endswith(base) else base).geturl()
