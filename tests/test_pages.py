"""Every view of every page on many tables, without a browser. Plotly validates each chart here."""

import json

import plotly.graph_objects as go
import pytest
from streamlit.testing.v1 import AppTest

from core import limits
from core.data.datasets import DATASETS
from core.lessons.catalog import LESSONS
from core.linear.scalers import SCALERS
from core.settings import SOLVERS, Settings
from tests.driver import ROOT
from ui.session import Session

VIEWS = {
    "overview": [None], "data": [None], "scalers": ["distributions", "scatter", "z_scores"],
    "least_squares": ["equation", "residuals", "penalties"],
    "descent": ["loss", "weights", "path", "surface", "sweep"],
    "models": ["verdicts", "neighbours", "pca"], "lessons": [None], "export": ["code", "predict"],
}  # fmt: skip


@pytest.fixture(autouse=True)
def one_core(monkeypatch):
    monkeypatch.setenv("SCALELAB_JOBS", "1")


def visit(session, page):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=120)
    app.session_state["session"] = session
    app.run() if page == "overview" else app.run().switch_page(f"pages/{page}.py").run()
    assert not app.exception, (page, session.settings.view, app.exception[0].stack_trace)
    return app


def tour(session, validate=False):
    """The errors shown, by page."""
    errors = {}
    for page, views in VIEWS.items():
        app = visit(session, page)
        for view in views:
            session.change(view=view, models="linear,knn", own=True)
            assert not app.run().exception, (page, view, app.exception[0].stack_trace)
            if app.error:
                errors[page] = app.error[0].value
            for chart in app.get("plotly_chart") if validate else ():
                go.Figure(json.loads(chart.proto.spec))
    return errors


@pytest.mark.parametrize("data", DATASETS)
def test_every_dataset(data):
    errors = tour(Session(Settings(data=data), []), validate=data in ("outlier", "wine"))
    assert list(errors) == ["models"] * (data == "five_rows")


def test_every_public_table(shared, manifest):
    for file in manifest:
        session = Session(Settings(), [])
        session.receive(file, (shared / "tables" / file).read_bytes())
        assert session.upload, file
        assert all("at least 20 rows" in error for error in tour(session).values()), file


@pytest.mark.parametrize(
    "options",
    [
        {"scaler": list(SCALERS), "data": "outlier", "outliers": "clip", "epochs": 1},
        {"solver": SOLVERS, "holdout": 0.2, "batch_size": 7, "scale_target": True, "data": "age_income"},
        {"features": "x2", "intercept": False, "learning_rate": 1e300},
        {"sizes": [1e-30, 1e30], "degree": 3, "learning_rate": 1e-300, "units": "scaled"},
    ],
)
def test_unusual_settings(options):
    assert not tour(Session(Settings().change(**options), []), validate=True)


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_lesson(lesson):
    app = visit(Session(Settings(lesson=lesson), []), "lessons")
    assert (len(app.get("plotly_chart")), len(app.error), len(app.warning)) == (1, 0, 0)


def test_work_past_the_budget_is_refused():
    heavy = Settings().change(rows=50_000, batch_size=1, epochs=limits.EPOCHS.most)
    assert "limit of work" in visit(Session(heavy, []), "descent").error[0].value


def test_an_exact_fit_beside_an_inexact_one_can_be_drawn():
    options = {"rows": 5, "sizes": [1], "noise": 1, "degree": 4, "intercept": False, "holdout": 0.3}
    settings = Settings().change(scaler="normalizer,quantile", **options)
    assert visit(Session(settings, []), "descent").get("plotly_chart")


def test_export_follows_the_recommendation():
    assert "RobustScaler()" in visit(Session(Settings(data="outlier"), []), "export").code[1].value
