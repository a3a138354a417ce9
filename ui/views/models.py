"""The tabs of the Models page."""

from collections.abc import Mapping

from core.figures import models as figures
from core.markup import panels
from core.models import pictures
from core.models.findings import Finding
from core.models.folds import Sample
from core.text.models import REUSED
from ui.widgets import show

_PICTURED = ("none", "standard")


def verdicts(findings: Mapping[str, Finding]) -> None:
    show.charts([figures.gains(findings), figures.scores(findings)], "models", width=380)
    show.html(panels.model_table(findings))
    show.note(
        f"{REUSED} ! The solver did not converge. "
        "The charts and the ± count a fold that scores below −1 as −1."
    )


def neighbours(sample: Sample) -> None:
    show.charts((figures.regions(sample, pictures.regions(sample, s), s) for s in _PICTURED), "regions")
    show.note("The background is what five nearest neighbours predict. Stripes mean that one column decides.")


def components(sample: Sample) -> None:
    found = {scaler: pictures.projection(sample, scaler) for scaler in _PICTURED}
    plots = (figures.projection, figures.loadings)
    show.charts((plot(sample, found[scaler], scaler) for plot in plots for scaler in found), "pca")
    show.note("A component with one loading near ±1 is just that column, chosen for its units.")
