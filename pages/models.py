"""Which of my models need scaling?"""

import streamlit as st

from core import limits
from core.models import pictures
from core.models.catalog import MODELS
from core.models.comparison import Comparison, Finding, chosen_scalers, findings, suitable_models
from core.models.folds import draw
from core.wording import names
from ui import controls, panels, show
from ui.charts import models as charts
from ui.cores import on_several_cores
from ui.shell import open_lab

lab = open_lab()
settings, session = lab.settings, lab.session
st.title("Which of my models need scaling?", anchor=False)
verdict, progress = st.empty(), st.empty()
scalers = chosen_scalers(settings)
with st.expander("Scalers, models and the kind of target"):
    controls.scalers([*(s for s in scalers if s not in settings.scaler), *settings.scaler])
    picker = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        tasks = {"auto": "Auto", "regression": "Regression", "classification": "Classification"}
        controls.choice("task", "Task", tasks, settings.task, "Auto goes by the target: numbers or labels.")
        tip = "Larger tables are sampled to this many rows."
        controls.optional("sample", "Most rows", settings.sample, help=tip, placeholder="auto", width=150)

key = (lab.key("seed", "columns", "design"), settings.sample)
sample = session.latest("sample", key, lambda: draw(lab.columns, settings, limits.check_work))
suitable = suitable_models(sample)
if unsuited := [name for name in settings.models if name not in suitable]:
    lab.warnings.append(f"Skipped {names(unsuited)}, which cannot predict this kind of target.")
models = [name for name in suitable if name in settings.models] or suitable
with picker:
    controls.several(
        "models", "Models", {n: MODELS[n].title for n in suitable}, models, "All from scikit-learn."
    )

view, tab = controls.tabs(lab, {"verdicts": "Verdicts", "neighbours": "Why neighbours", "pca": "Why PCA"})
with tab:
    if view == "verdicts":
        plots, table = st.container(), st.empty()
        show.note(
            "* Reused from standard, which it equals in exact arithmetic. ! The solver did not converge. "
            "The charts and the ± count a fold that scores below −1 as −1."
        )
    elif len(sample.features) < 2:
        show.note("These pictures need two features.")
    elif view == "neighbours":
        pair = pictures.telling_pair(sample)
        show.charts(
            (
                charts.regions(sample, pair, pictures.regions(sample, pair, s), s)
                for s in ("none", "standard")
            ),
            "regions",
        )
        show.note(
            "The background is what five nearest neighbours predict. Stripes mean that one column decides."
        )
    else:
        found = {s: pictures.projection(sample, s) for s in ("none", "standard")}
        show.charts(
            (plot(sample, found[s], s) for plot in (charts.projection, charts.loadings) for s in found), "pca"
        )
        show.note("A component with one loading near ±1 is just that column, chosen for its units.")

done: dict[str, Finding] = session.latest("findings", (key, tuple(scalers)), dict)
remaining = findings(sample, [name for name in models if name not in done], scalers, settings.seed)
with on_several_cores():
    # Streamlit stops a script at its next element, so leaving the page stops the work here.
    while missing := [name for name in models if name not in done]:
        share = 1 - len(missing) / len(models)
        progress.progress(share, f"Cross-validating: {MODELS[missing[0]].title.lower()}")
        if view == "verdicts" and share:
            table.html(panels.model_table({name: done[name] for name in models if name in done}))
        done.update([next(remaining)])
progress.empty()

comparison = Comparison(sample, {name: done[name] for name in models})
with verdict.container():
    show.answer(comparison.headline, comparison.method)
    if sample.notes:
        show.note(" ".join(sample.notes))
if view == "verdicts":
    table.html(panels.model_table(comparison.models))
    with plots:
        show.charts([charts.gains(comparison.models), charts.scores(comparison.models)], "models", width=380)
