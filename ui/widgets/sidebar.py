"""The sidebar of every page: the dataset, the uploader, the target and Share."""

import streamlit as st

from core.answers.settings import UPLOAD
from core.datasets.catalog import DATASETS
from core.text.fits import formula
from core.wording import short
from ui.state.lab import Lab
from ui.state.link import PAGES
from ui.state.session import LESSON, Session
from ui.state.workspace import Workspace
from ui.widgets import controls, roles, show, uploads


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
    base = (st.context.url or "").partition("?")[0].rstrip("/")
    last = base.rpartition("/")[2]
    if last in PAGES and base.count("/") > 2:
        base = base.removesuffix(f"/{last}")
    with st.popover("Share", icon=":material/link:", width="stretch"):
        st.code(f"{base}/{page}?{visitor.link.query}", language=None, wrap_lines=True)
        if visitor.settings.picks.data == UPLOAD:
            show.note("The link holds your settings and none of your rows. It asks for the file.")
        else:
            show.note("The link restores this page, the data and every setting.")
