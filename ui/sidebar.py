"""The sidebar of every page: the dataset, the uploader, the target and Share."""

import streamlit as st

from core.data.datasets import DATASETS
from core.data.design import choose_target, is_class
from core.settings import UPLOAD
from core.wording import short
from ui import link, show, uploads
from ui.controls import menu
from ui.lab import Lab
from ui.session import Session


def draw(visitor: Session, lab: Lab | None, page: str) -> None:
    with st.sidebar:
        titles = {name: dataset.title for name, dataset in DATASETS.items()}
        if visitor.upload or visitor.settings.data == UPLOAD:
            titles[UPLOAD] = f"Yours: {short(visitor.upload.name)}" if visitor.upload else "Your file"
        data = visitor.settings.data
        menu("data", "Dataset", titles, data, visitor.switch)
        about = st.empty()
        if lab and data in DATASETS:
            with about:
                show.note(_about(lab))
        uploads.uploader(visitor, "Or use your own table", "sidebar_file")
        if lab:
            _target(visitor, lab)
        _share(visitor, page)


def _about(lab: Lab) -> str:
    about = DATASETS[lab.settings.data].about
    if lab.recipe is None:
        return about
    return f"{lab.recipe.formula}. {'Changed from the preset.' if lab.is_edited else about}"


def _target(visitor: Session, lab: Lab) -> None:
    target = choose_target(lab.columns, lab.settings)

    def apply(name: str) -> None:
        # The old target takes the new one's place among named features, as it does among the default.
        named = [*lab.settings.features, *[target.name] * (target.usable and bool(lab.settings.features))]
        visitor.change(
            target=name, features=[feature for feature in named if feature != name],
            positive=None, task=None, columns=None, watch=None, axes=None,
        )  # fmt: skip

    menu("target", "Target", {n: n for n in lab.columns}, target.name, apply, help="The column to predict.")
    if is_class(target, lab.settings):
        levels = visitor.latest("classes", (target,), lambda: target.levels()[1])
        if 0 < len(levels) <= 100:
            tip = "The target holds classes. The regression pages fit 1 for this one and 0 for the rest."
            positive = lab.settings.positive if lab.settings.positive in levels else levels[-1]
            menu("positive", "Class to predict", {n: n for n in levels}, str(positive), help=tip)


def _share(visitor: Session, page: str) -> None:
    base = (st.context.url or "").partition("?")[0].rstrip("/")
    last = base.rpartition("/")[2]
    if last in link.PAGES and base.count("/") > 2:
        base = base.removesuffix(f"/{last}")
    with st.popover("Share", icon=":material/link:", width="stretch"):
        st.code(f"{base}/{page}?{link.to_query(visitor.settings)}", language=None, wrap_lines=True)
        if visitor.settings.data == UPLOAD:
            show.note("The link holds your settings and none of your rows. It asks for the file.")
        else:
            show.note("The link restores this page, the data and every setting.")
