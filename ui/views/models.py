"""The tabs of the Models page."""

from collections.abc import Mapping, Sequence
from contextlib import closing

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.answers.models import within_budget
from core.export.code import pipeline_code
from core.figures import models as figures
from core.figures.verdicts import in_order, scores
from core.markup import models as markup
from core.markup import parts
from core.models import pictures
from core.models.catalog import MODELS
from core.models.findings import Finding
from core.models.sample import Sample
from core.models.workers import shared_workers
from core.text import models as text
from core.wording import join
from ui.state.lab import Lab
from ui.widgets import show

_PICTURED = ("none", "standard")


def cross_validate(
    lab: Lab, models: Sequence[str], bar: DeltaGenerator, table: DeltaGenerator | None = None
) -> dict[str, Finding]:
    """With its progress in `bar`, and the verdicts so far in `table`."""
    validation, shown = lab.validation, 0
    taken = within_budget(validation, models)
    if skipped := [MODELS[name].title_for(lab.sample.has_classes) for name in models if name not in taken]:
        lab.warnings.append(
            f"Skipped {join(skipped)}: too much work for the dashboard. "
            "Use a smaller sample, or the command line."
        )
    bar.progress(0.0, "Cross-validating")
    # Streamlit stops a script at its next element, so leaving the page stops the work here.
    with closing(validation.progress(taken, shared_workers().run)) as steps:
        for done, share, latest in steps:
            bar.progress(share, f"Cross-validating: {latest}")
            if table and len(done) > shown:
                shown = len(done)
                table.html(str(markup.model_table(done)))
    return validation.findings(taken)


def verdicts(lab: Lab, findings: Mapping[str, Finding]) -> None:
    if len(findings) > 1:
        show.html(markup.verdict_cards(findings))
    for surprise in text.surprises(findings):
        show.html(parts.plain(surprise))
    show.chart(scores(findings), "models")
    show.note(text.method(findings))
    st.subheader("The reason and the code", anchor=False)
    with st.container(gap="xsmall"):
        for name, finding in in_order(findings).items():
            row = st.expander(
                f"**{finding.title}** · {text.advice(finding)}", key=f"row.{name}", on_change="rerun"
            )
            if row.open:
                with row:
                    _detail(lab, name, finding)


def _detail(lab: Lab, name: str, finding: Finding) -> None:
    show.html(parts.plain(text.reason(finding)))
    show.html(markup.scaler_table(finding))
    if st.button("Export it, or predict with it", f"export.{name}", icon=":material/download:"):
        here = lab.session.link.parameters  # with any others, Streamlit would add an entry to the history
        lab.session.change(model=name, view=None)
        st.switch_page("pages/export.py", query_params=here)
    code = pipeline_code(lab.sample.blueprint.pipeline(finding.recommended, finding.estimator))
    st.code(code[code.rindex("\nmodel = ") + 1 :])
    with st.expander("The same with its imports and helpers, to copy"):
        st.code(code)


def neighbours(sample: Sample) -> None:
    show.charts((figures.regions(sample, pictures.regions(sample, s), s) for s in _PICTURED), "regions")
    show.note("The background is what five nearest neighbours predict. Stripes mean that one column decides.")


def components(sample: Sample) -> None:
    found = {scaler: pictures.projection(sample, scaler) for scaler in _PICTURED}
    plots = (figures.projection, figures.loadings)
    show.charts((plot(sample, found[scaler], scaler) for plot in plots for scaler in found), "pca")
    show.note("A component with one loading near ±1 is just that column, chosen for its units.")
