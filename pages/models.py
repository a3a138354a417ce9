"""Which of my models need scaling?"""

import streamlit as st

from core.answers.models import compared_models, compared_scalers, suitable_models
from core.markup import parts
from core.models.catalog import MODELS
from core.options.groups import TASKS
from core.text.fits import sample_preparation
from core.text.models import headline
from core.wording import names
from ui.shell import open_lab
from ui.views import models as views
from ui.widgets import controls, model, show

VIEWS = {"verdicts": "Verdicts", "neighbours": "Why neighbours", "pca": "Why PCA"}

lab = open_lab()
picks = lab.settings.picks
st.title("Which of my models need scaling?", anchor=False)
verdict = st.empty()
with st.expander("Scalers, models and the kind of target"):
    model.scalers([*(name for name in compared_scalers(picks) if name not in picks.scaler), *picks.scaler])
    picker = st.container()
    with controls.row():
        tasks = {task: task.capitalize() for task in TASKS}
        tip = "Auto goes by the target: numbers or labels."
        controls.choice("task", "Task", tasks, lab.settings.design.task, help=tip)
        most, tip = lab.settings.sample.sample, "Larger tables are sampled to this many rows."
        controls.typed_number("sample", "Most rows", most, help=tip, placeholder="auto", width=150)

sample = lab.sample
models = compared_models(sample, picks.models)
if unsuited := [name for name in picks.models if name not in models]:
    lab.warnings.append(f"Skipped {names(unsuited)}: not installed, or not for this kind of target.")
with picker:
    titles = {name: MODELS[name].title_for(sample.has_classes) for name in suitable_models(sample)}
    controls.several("models", "Models", titles, models, "Each as its library's defaults have it, or nearly.")

view, tab = controls.tabs(lab, VIEWS)
with tab:
    results = st.empty()
    if view != "verdicts" and len(sample.features) < 2:
        show.note("These pictures need two features.")
    elif view == "neighbours":
        views.neighbours(sample)
    elif view == "pca":
        views.components(sample)

findings = views.cross_validate(lab, models, verdict, results if view == "verdicts" else None)
with verdict.container():
    show.answer(*headline(findings))
    show.html(parts.preparation(sample_preparation(sample)))
if view == "verdicts":
    with results.container():
        views.verdicts(lab, findings)
