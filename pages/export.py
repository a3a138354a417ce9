"""How do I use this?"""

import streamlit as st

from core.descent.optimizers import OPTIMIZERS
from core.export.script import write_script
from core.linear.scalers import SCALERS
from core.linear.solvers import DIRECT_SOLVERS
from ui import controls, link, markup, panels, predictions, show
from ui.report import export_files
from ui.shell import open_lab

ABOUT = {
    "model.py": "A scikit-learn script. Keep data.csv beside it.",
    "data.csv": "The cleaned table.",
    "scaled.csv": "The model's columns, scaled.",
    "report.html": "Verdicts, equation and charts. Works offline.",
}

lab = open_lab()
st.title("How do I use this?", anchor=False)
verdict = st.container()
with st.container(horizontal=True):
    scaler = controls.focus("scaler", "Scaler", {n: s.title for n, s in SCALERS.items()}, lab.advised_scalers)
    titles = {n: s.title for n, s in DIRECT_SOLVERS.items()} | {n: o.title for n, o in OPTIMIZERS.items()}
    solver = controls.focus("solver", "Solver", titles, lab.settings.solver or ["qr"])
    if solver in DIRECT_SOLVERS and DIRECT_SOLVERS[solver].penalised:
        controls.amount("penalty", "Penalty", lab.settings.penalty, "Alpha, as in scikit-learn.", width=150)

(result,) = lab.fits([scaler], [solver])
settings = lab.settings.change(scaler=scaler, solver=solver)
with verdict:
    headline = markup.joined([f"{result.title}: ", markup.outcome(result.outcome)])
    show.answer(headline, " ".join(result.explanation))
    if result.weights is not None:
        show.equation(panels.equation(result))
    show.preparation(lab)

with st.grid(4, min_column_width=150):
    for name, make in export_files(lab.study, result, settings, lab.source, lab.table.notes).items():
        with st.container(gap="xsmall"):
            st.download_button(
                name, make, name, icon=":material/download:", width="stretch", on_click="ignore"
            )
            show.note(ABOUT[name])

view, tab = controls.tabs(lab, {"code": "Code", "predict": "Predict"})
with tab:
    if view == "code":
        show.note("The command that repeats this fit")
        st.code(link.to_command(settings, lab.source), "bash", wrap_lines=True)
        show.note("model.py")
        st.code(lab.remember(("script", result), lambda: write_script(result, settings.penalty)))
    else:
        predictions.typed_row(lab, result)
        predictions.new_file(lab, result)
