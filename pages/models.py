"""Which of my models need scaling?"""

import streamlit as st

from core.answers.models import CrossValidation, compared_models, compared_scalers, suitable_models
from core.markup import panels, parts
from core.models.catalog import MODELS
from core.models.workers import on_several_cores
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
scalers = compared_scalers(picks)
with st.expander("Scalers, models and the kind of target"):
    model.scalers([*(name for name in scalers if name not in picks.scaler), *picks.scaler])
    picker = st.container()
    with controls.row():
        tasks, tip = (
            {task: task.capitalize() for task in TASKS},
            "Auto goes by the target: numbers or labels.",
        )
        controls.choice("task", "Task", tasks, lab.settings.design.task, help=tip)
        most, tip = lab.settings.sample.sample, "Larger tables are sampled to this many rows."
        controls.typed_number("sample", "Most rows", most, help=tip, placeholder="auto", width=150)

sample = lab.sample
models = compared_models(sample, picks.models)
if unsuited := [name for name in picks.models if name not in models]:
    lab.warnings.append(f"Skipped {names(unsuited)}, which cannot predict this kind of target.")
with picker:
    titles = {name: MODELS[name].title for name in suitable_models(sample)}
    controls.several("models", "Models", titles, models, "All from scikit-learn.")

view, tab = controls.tabs(lab, VIEWS)
with tab:
    results = st.empty()
    if view != "verdicts" and len(sample.features) < 2:
        show.note("These pictures need two features.")
    elif view == "neighbours":
        views.neighbours(sample)
    elif view == "pca":
        views.components(sample)

validation = lab.latest(CrossValidation, sample, scalers)
with on_several_cores():
    # Streamlit stops a script at its next element, so leaving the page stops the work here.
    for done, waiting in validation.progress(models):
        verdict.progress(len(done) / len(models), f"Cross-validating: {MODELS[waiting[0]].title.lower()}")
        if view == "verdicts" and done:
            results.html(str(panels.model_table(done)))

findings = validation.findings(models)
with verdict.container():
    show.answer(*headline(sample, findings))
    show.html(parts.preparation(sample_preparation(sample)))
if view == "verdicts":
    with results.container():
        views.verdicts(findings)
