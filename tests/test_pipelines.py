"""A compared model's pipeline: it is what was scored, takes the user's frame, and needs no ScaleLab."""

import pickle
import runpy
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import RepeatedKFold, RepeatedStratifiedKFold, cross_val_score

from cli import main
from core import compare, read_table
from core.models.catalog import MODELS
from core.scaling.scalers import SCALERS
from tests.conftest import hostile_table, missing, noisy, with_gaps

pytestmark = pytest.mark.filterwarnings("ignore")


def messy(classes=False, rows=40):
    """With gaps, a gap mark, labels and a column that is left out."""
    frame = with_gaps(rows=rows, share=0.1)
    frame.insert(0, "id", [f"row {i}" for i in range(rows)])
    frame.insert(1, "kind", np.resize(["-ve", "007", None, "b", "b"], rows))
    frame.insert(2, "flag", np.resize([True, False, False], rows))
    frame.loc[::9, "x2"] = -9999
    return frame.assign(y=np.where(frame.y > frame.y.median(), "high", "low")) if classes else frame


def rescored(found, frame, target="y"):
    kind = RepeatedKFold if found.metric == "R²" else RepeatedStratifiedKFold
    folds = kind(n_splits=5, n_repeats=found.folds // 5, random_state=0)
    return cross_val_score(found.pipeline, frame, frame[target], cv=folds, error_score="raise").mean()


def recommended_score(found):
    return found.scores[found.reshape or found.scaler]


@pytest.mark.parametrize("classes", [False, True])
@pytest.mark.parametrize("name", MODELS)
@pytest.mark.slow
def test_the_script_of_every_model_runs_on_gaps_and_an_unseen_label(name, classes, tmp_path, monkeypatch):
    if not MODELS[name].is_installed:
        missing(f"{name} is an extra.")
    if not MODELS[name].suits(classes):
        return
    found = []
    monkeypatch.setenv("SCALELAB_JOBS", "1")
    monkeypatch.setattr("core.export.report.of_model", lambda chosen, _: found.append(chosen) or "")
    monkeypatch.setattr("core.models.findings.is_settled", lambda *_: True)  # five folds are enough here
    messy(classes).to_csv(tmp_path / "t.csv", index=False)
    arguments = ["export", str(tmp_path / "t.csv"), "--model", name, "--scaler", "standard"]
    assert main.run([*arguments, "--out", str(tmp_path / "out")]) == 0
    ran = runpy.run_path(str(tmp_path / "out" / "model.py"))
    cell = found[0].finding.cells["standard"]
    assert ran["score"] == pytest.approx(cell.score, abs=0.11 if cell.reused else 1e-9)
    assert "scalelab" not in (tmp_path / "out" / "model.py").read_text(encoding="utf-8")
    new = pd.DataFrame(
        {"kind": ["never seen", None], "flag": [True, False], "x1": [np.nan, 1], "x2": -9999, "x3": 2}
    )
    predicted = ran["model"].predict(new)
    assert len(predicted) == 2 and pd.notna(predicted).all()
    assert list(predicted) == pytest.approx(list(ran["model"].predict(new.assign(x2=np.nan))))


@pytest.mark.parametrize(
    "options",
    [{}, {"degree": 2}, {"outliers": "clip"}, {"outliers": "drop"}, {"categories": ["code"]},
     {"features": ["x1", "day", "lap", "kind"]}],
)  # fmt: skip
def test_the_pipeline_is_what_was_scored_and_what_is_printed(options):
    frame = messy(rows=60).assign(
        code=np.resize([1, 2, 10], 60),
        day=(pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(60) * 3, "D")).strftime("%d/%m/%Y"),
        lap=pd.to_timedelta(np.arange(60) % 7, "min"),
    )
    frame.loc[3, "x1"] = 1e3
    found = compare(frame, "y", models="knn", scaler="squash", **options).models["knn"]
    assert rescored(found, frame) == pytest.approx(recommended_score(found), abs=1e-12)
    printed = {}
    exec(found.code, printed)
    copy, own = (model.fit(frame, frame.y).predict(frame) for model in (printed["model"], found.pipeline))
    np.testing.assert_array_equal(copy, own)


@pytest.mark.parametrize("scaler", SCALERS)
def test_each_scaler_has_steps_that_equal_it(scaler):
    from core.answers.scalers import fit_scaler
    from core.models.blueprint import chain

    x = noisy(rows=1000).to_numpy()
    x[:, 0], x[3:, 1] = np.exp(x[:, 0] / x[:, 0].std()), 0  # skewed, and with no interquartile range
    steps = SCALERS[scaler].pipeline_steps()
    theirs = chain(steps).fit_transform(x) if steps else x
    np.testing.assert_allclose(theirs, fit_scaler(scaler, x).transform(x), atol=1e-9)


def test_labels_stay_unscaled():
    frame = messy()
    pipeline = compare(frame, "y", models="knn").models["knn"].pipeline.fit(frame, frame.y)
    columns = pd.DataFrame(pipeline[:-1].transform(frame), columns=pipeline[:-1].get_feature_names_out())
    assert set(columns["kind_b"]) == {0, 1}
    assert columns.x2.abs().max() < 4


def test_a_label_may_be_spelt_another_way():
    frame = messy()
    pipeline = compare(frame, "y", models="linear").models["linear"].pipeline.fit(frame, frame.y)
    np.testing.assert_array_equal(
        pipeline.predict(frame.assign(kind=frame.kind.str.upper())), pipeline.predict(frame)
    )


def test_rows_without_a_target_teach_nothing():
    frame = noisy()
    marked = frame.assign(y=frame.y.mask(frame.index < 10, -9999).mask(frame.index > 115))
    pipeline = compare(marked, "y", models="linear").models["linear"].pipeline
    clean = compare(frame, "y", models="linear").models["linear"].pipeline.fit(frame[10:116], frame.y[10:116])
    np.testing.assert_allclose(pipeline.fit(marked, marked.y).predict(frame), clean.predict(frame))


def test_a_frame_with_numbers_for_names():
    frame = noisy().set_axis([5, 3, 1, 0], axis=1)
    found = compare(frame, "0", models="knn").models["knn"]
    assert rescored(found, frame, 0) == pytest.approx(recommended_score(found))


def test_a_saved_pipeline_loads_without_scalelab(tmp_path):
    frame = messy()
    frame.loc[0, "y"] = np.nan
    pipeline = compare(frame, "y", models="knn", outliers="drop").models["knn"].pipeline.fit(frame, frame.y)
    (tmp_path / "saved").write_bytes(pickle.dumps((pipeline, frame)))
    program = (
        "import pickle; model, frame = pickle.load(open('saved', 'rb')); print(model.predict(frame).sum())"
    )
    printed = subprocess.check_output([sys.executable, "-I", "-c", program], cwd=tmp_path)
    assert float(printed) == pytest.approx(pipeline.predict(frame).sum())


def test_the_script_of_a_sample_with_hostile_names(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("SCALELAB_JOBS", "1")
    frame = hostile_table()
    frame.to_csv(tmp_path / "t.csv", index=False)
    options = {"target": frame.columns[-1], "sample": 40}
    flags = [f"--{name}={value}" for name, value in options.items()]
    assert main.run(["export", str(tmp_path / "t.csv"), "--model=svm", *flags, f"--out={tmp_path}"]) == 0
    found = compare(read_table(tmp_path / "t.csv").frame, models="svm", **options).models["svm"]
    ran = runpy.run_path(str(tmp_path / "model.py"))
    assert (ran["score"], len(ran["X"])) == (pytest.approx(recommended_score(found)), 60)
    assert "Support vector machine" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_titanic_as_the_docs_have_it(shared):
    frame = read_table(shared / "practice" / "titanic.csv").frame
    found = compare(frame, "Survived", models="knn").models["knn"]
    assert (found.verdict, rescored(found, frame, "Survived")) == (
        "scale",
        pytest.approx(recommended_score(found)),
    )
    theirs = pd.read_csv(shared / "practice" / "titanic.csv")
    assert found.pipeline.fit(theirs, theirs.Survived).score(theirs, theirs.Survived) > 0.8
