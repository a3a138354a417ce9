"""Every view of every page on many tables, without a browser. Plotly validates each chart here."""

import json

import plotly.graph_objects as go
import pytest
from streamlit.testing.v1 import AppTest

from core import limits
from core.answers.settings import SOLVERS
from core.datasets.catalog import DATASETS
from core.scaling.scalers import SCALERS
from core.text.lessons import LESSONS
from tests.conftest import PUBLIC_TABLES, session_with, upload_to
from tests.driver import ROOT

VIEWS = {
    "overview": [None],
    "data": [None],
    "scalers": ["together", "distributions", "scatter", "z_scores"],
    "least_squares": ["equation", "residuals", "penalties"],
    "descent": ["loss", "weights", "surface", "sweep", "steps"],
    "models": ["verdicts", "neighbours", "pca"],
    "lessons": [None],
    "export": ["code", "predict"],
}


@pytest.fixture(autouse=True)
def one_core(monkeypatch):
    monkeypatch.setenv("SCALELAB_JOBS", "1")


def started(session):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=120)
    app.session_state["session"] = session
    return app.run()


def visit(session, page):
    app = started(session).switch_page(f"pages/{page}.py").run()
    assert not app.exception, (page, app.exception[0].stack_trace)
    return app


def tour(session, validate=False):
    """The errors shown, by page."""
    errors, app = {}, started(session)
    for page, views in VIEWS.items():
        app.switch_page(f"pages/{page}.py")
        for view in views:
            session.change(view=view, models="knn", sample=40, own=True)
            assert not app.run().exception, (page, view, app.exception[0].stack_trace)
            if app.error:
                errors[page] = app.error[0].value
            for chart in app.get("plotly_chart") if validate else ():
                go.Figure(json.loads(chart.proto.spec))
    return errors


@pytest.mark.parametrize("data", DATASETS)
def test_every_dataset(data):
    errors = tour(session_with(data=data), validate=data in ("outlier", "wine"))
    assert list(errors) == (["models"] if data == "five_rows" else [])


@pytest.mark.parametrize("file", PUBLIC_TABLES, ids=lambda file: file.name)
@pytest.mark.slow
def test_every_public_table(file):
    session = session_with()
    upload_to(session, file.name, file.read_bytes())
    assert session.workspace.upload
    assert all("at least 20 rows" in error for error in tour(session).values())


@pytest.mark.parametrize(
    "options",
    [
        {"scaler": list(SCALERS), "data": "outlier", "outliers": "clip", "epochs": 1},
        {
            "solver": SOLVERS,
            "holdout": 0.2,
            "batch_size": 7,
            "scale_target": True,
            "data": "age_income",
            "epochs": 99,
        },
        {"features": "x2", "intercept": False, "learning_rate": 1e300},
        {"sizes": [1e-30, 1e30], "degree": 3, "learning_rate": 1e-300, "units": "scaled"},
        {"scaler": "quantile", "data": "five_rows", "seed": 1, "rows": 9},
    ],
)
def test_unusual_settings(options):
    assert not tour(session_with(**options), validate=True).keys() - {"models"}


@pytest.mark.parametrize("lesson", [name for name in LESSONS if name not in ("any_model", "distances")])
def test_every_kind_of_lesson(lesson):
    app = visit(session_with(lesson=lesson), "lessons")
    assert (len(app.get("plotly_chart")), len(app.error), len(app.warning)) == (1, 0, 0)


def test_no_cure_repeats_a_run_of_the_race():
    def cures(**options):
        return [button.label for button in visit(session_with(**options), "descent").button]

    assert "Standardise the columns" in cures(scaler="none")
    assert "Standardise the columns" not in cures(scaler="none,standard")


def test_work_past_the_budget_is_refused():
    heavy = session_with(rows=50_000, batch_size=1, epochs=limits.EPOCHS.most)
    assert "limit of work" in visit(heavy, "descent").error[0].value


def test_an_exact_fit_beside_an_inexact_one_can_be_drawn():
    options = {"rows": 5, "sizes": [1], "noise": 1, "degree": 4, "intercept": False, "holdout": 0.3}
    assert visit(session_with(scaler="normalizer,quantile", **options), "descent").get("bidi_component")


def test_export_follows_the_recommendation_as_far_as_an_equation_can():
    assert "Whiten()" in visit(session_with(data="collinear"), "export").code[1].value
    assert "SoftClip" not in visit(session_with(data="outlier"), "export").code[1].value


@pytest.mark.parametrize(("data", "predicted"), [("wine", "class_0"), ("diabetes", "Predicted progression")])
def test_export_offers_a_compared_model_and_predicts_with_it(data, predicted):
    session = session_with(data=data, model="knn")
    assert "KNeighbors" in visit(session, "export").code[1].value
    session.change(view="predict")
    assert any(predicted in part.proto.body for part in visit(session, "export").get("html"))
