"""What does each scaler do to my columns?"""

import streamlit as st

from core.answers.scalers import telling_columns
from core.options.groups import OUTLIER_TREATMENTS
from core.text.advice import advice as advice_text
from core.text.glossary import GLOSSARY
from ui.shell import open_lab
from ui.state.lab import in_focus
from ui.views import scalers
from ui.widgets import controls, model, show

VIEWS = {
    "together": "All columns",
    "distributions": "One column",
    "scatter": "Scatter",
    "z_scores": "Z-scores",
}

lab = open_lab()
st.title("What does each scaler do to my columns?", anchor=False)
verdict = st.container()
shown = list(lab.settings.picks.scaler)


def treat_outliers(treatment: str) -> None:
    """The advice may change with them. The scalers on screen stay, to show the difference."""
    lab.session.change(outliers=treatment, scaler=lab.session.settings.picks.scaler or shown)


with st.container(key="controls", gap="xsmall"):
    pills = st.container()
    titles = {name: name.capitalize() for name in OUTLIER_TREATMENTS}
    tip = f"{GLOSSARY['Outliers']} The choice holds on every page."
    controls.choice("outliers", "Outliers", titles, lab.settings.design.outliers, treat_outliers, help=tip)

advice, shown = lab.advice, list(lab.advised_scalers)
with verdict:
    show.answer(*advice_text(advice))
    if advice.scaler != shown[-1]:
        followed = {"scaler": in_focus(shown, advice.scaler)}
        st.button(f"Use {advice.scaler} on every page", on_click=lab.session.change, kwargs=followed)
    show.preparation(lab.study)
with pills:
    model.scalers(shown)

usable = lab.usable({"none", *shown})
if lab.settings.charts.columns and lab.settings.page.view is None:  # a link to some columns
    lab.settings = lab.workspace.settings = lab.settings.change(view="distributions")
view, tab = controls.tabs(lab, VIEWS)
with tab:
    if view == "together":
        scalers.together(lab, usable)
    else:
        with st.container(width=520):
            telling = telling_columns(lab.study, advice)
            names = controls.columns(lab, "columns", "Columns", lab.study.problem.names, telling)
        if view == "distributions":
            scalers.distributions(lab, names, usable)
        elif view == "scatter":
            scalers.scatters(lab, names, usable)
        else:
            scalers.z_scores(lab, names)
