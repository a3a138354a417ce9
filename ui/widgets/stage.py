"""The stage, which the browser plays without asking the server."""

from pathlib import Path
from typing import Any

import streamlit as st

from core.figures.stage import encoded

_STATIC = Path(__file__).parent.with_name("static")
_JS, _CSS = ((_STATIC / name).read_text(encoding="utf-8") for name in ("stage.js", "stage.css"))


def play(stage: dict[str, Any], key: str) -> None:
    st.components.v2.component("stage", js=_JS, css=_CSS, isolate_styles=False)(key=key, data=encoded(stage))
