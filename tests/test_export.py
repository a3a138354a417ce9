import csv
import io
import runpy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge
from sklearn.pipeline import Pipeline

from core import fit, load_dataset, read_table
from core.answers.new_rows import of_file
from core.answers.predictions import fit_predictor
from core.answers.settings import SOLVERS
from core.export import sheets
from core.export.script import write_script
from core.linear.solvers import DIRECT_SOLVERS, PenalisedSolver
from core.scaling.scalers import SCALERS
from tests.conftest import as_file, hostile_table, noisy, solve, study_and_fit, with_classes, with_gaps

pytestmark = pytest.mark.filterwarnings("ignore:An ill-conditioned")


@pytest.fixture
def reproduces(tmp_path):
    def check(frame, same_as=None, **options):
        study, result = study_and_fit(frame, **options)
        script = write_script(study, result)
        (tmp_path / "model.py").write_text(script, encoding="utf-8")
        (tmp_path / "data.csv").write_bytes(sheets.to_csv(sheets.cleaned(study, result)))
        ran = runpy.run_path(str(tmp_path / "model.py"))
        truth = same_as or result
        assert isinstance(ran["model"], Pipeline)
        assert ran["mse"] == pytest.approx(truth.scores.mse, rel=1e-6, abs=1e-15 * result.problem.variance)
        assert ran.get("log_loss", ran["mse"]) == pytest.approx(truth.loss, rel=1e-6, abs=1e-6)
        if truth.holdout:
            assert ran["holdout_mse"] == pytest.approx(truth.holdout.mse, rel=1e-6)
        assert "import scalelab" not in script
        return script

    return check


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("scaler", SCALERS)
def test_each_scaler(reproduces, scaler, intercept):
    for solver in ("qr", "lasso"):  # only a penalty shows whether the scaling itself is the same
        reproduces(noisy(), scaler=scaler, intercept=intercept, solver=solver, penalty=0.1)


@pytest.mark.parametrize("scaler", SCALERS)
def test_each_scaler_where_scikit_learn_goes_wrong(reproduces, scaler):
    frame = noisy().assign(x1=lambda f: f.x1 * 1e-19, x2=lambda f: 700 + f.x2.abs() ** 3 / 5e3)
    frame.insert(0, "rain", [0] * 119 + [90000])
    frame.insert(0, "twice", frame.x3 * 2)
    reproduces(frame, scaler=scaler, solver="qr" if scaler in ("none", "center", "normalizer") else "ridge")


@pytest.mark.parametrize("solver", SOLVERS)
def test_each_solver(reproduces, solver):
    frame = noisy()
    descends = fit(frame, solver=solver).losses is not None
    script = reproduces(frame, solve(frame) if descends else None, solver=solver)
    assert ("that descent converges to" in script) == descends


@pytest.mark.parametrize("solver", ["qr", "svd", "normal", "sklearn", "ridge", "lasso"])
def test_scale_gap_without_a_scaler(reproduces, solver):
    script = reproduces(load_dataset("scale_gap").frame, solver=solver, scaler="none")
    assert ("WARNING" in script) == (solver == "sklearn")


@pytest.mark.parametrize("outliers", ["clip", "drop"])
def test_every_kind_of_preparation(reproduces, outliers):
    frame = load_dataset("outlier").frame.assign(
        code=np.resize([1, 2, 10], 200), kind=np.resize(["NA", "None", "007", None], 200),
        flag=np.resize([0, 1, 1, 0, 0], 200),
        day=pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(200) ** 1.3, "h"),
    )  # fmt: skip
    features = ["x1", "code", "x2", "kind", "flag", "day"]
    reproduces(frame, features=features, categories=["code"], degree=2, holdout=0.2, outliers=outliers)
    reproduces(load_dataset("wine").frame, outliers=outliers, positive="class_1")


@pytest.mark.parametrize("scaler", SCALERS)
def test_each_scaler_on_classes(reproduces, scaler):
    assert "LogisticRegression" in reproduces(with_classes(), scaler=scaler, holdout=0.2)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("solver", DIRECT_SOLVERS)
def test_each_solver_on_classes(reproduces, solver, intercept):
    reproduces(with_classes(), solver=solver, intercept=intercept, penalty=3)


def test_classes_that_can_be_separated(reproduces):
    reproduces(load_dataset("wine").frame)
    reproduces(load_dataset("wine").frame, scaler="minmax")
    reproduces(load_dataset("wine").frame, ddof=1)
    reproduces(with_classes().assign(kind=["rare"] + ["usual"] * 299), target="y")


@pytest.mark.parametrize("options", [{}, {"degree": 2, "holdout": 0.25}, {"outliers": "clip"}])
def test_gaps_are_filled_as_in_the_fit(reproduces, options):
    frame = with_gaps().assign(kind=np.resize(["a", "b", None, "b", "a"], 200))
    assert "fill" in reproduces(frame, target="y", **options)


@pytest.mark.parametrize("file", ["titanic.csv", "ames.csv", "air_quality_uci.csv"])
def test_practice_tables(reproduces, shared, file):
    reproduces(read_table(shared / "practice" / file).frame, holdout=0.2)


def test_hostile_names_stay_text(reproduces):
    frame = hostile_table()
    reproduces(frame, degree=2)
    reproduces(frame, target="@kind", positive="=cmd")
    study, result = study_and_fit(frame)
    for table in (
        sheets.cleaned(study, result),
        sheets.scaled(study, result),
        sheets.with_predictions(of_file(fit_predictor(study, result), as_file(frame)[1])),
    ):
        content = sheets.to_csv(table)
        assert content.startswith(b"\xef\xbb\xbf")
        cells = [cell for row in csv.reader(io.StringIO(content.decode("utf-8-sig"))) for cell in row]
        assert "키" in cells
        assert np.isfinite([float(cell) for cell in cells if cell.startswith(("=", "+", "-", "@"))]).all()


def test_scaled_csv_holds_the_scaled_columns():
    frame = noisy()
    written = pd.read_csv(io.BytesIO(sheets.to_csv(sheets.scaled(*study_and_fit(frame, scaler="minmax")))))
    pd.testing.assert_frame_equal(written, ((frame - frame.min()) / np.ptp(frame, axis=0)).assign(y=frame.y))


@pytest.mark.filterwarnings("ignore:Objective did not converge")  # to a tolerance of 1e-14
def test_hard_cases_for_scikit_learn(reproduces):
    reproduces(noisy().assign(x2=lambda f: 1.7e9 + f.x2), scaler="normalizer")
    reproduces(load_dataset("diabetes").frame, solver="lasso", penalty=0.001, degree=3)


def test_a_column_of_bytes_is_written_as_text():
    content = sheets.to_csv(pd.DataFrame({"x": [1, 2], "blob": [b"\xff", None]})).decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(content)))[1:] == [["1", r"b'\xff'"], ["2", ""]]


def test_a_penalised_solver_is_exported_as_its_entry_says(reproduces, monkeypatch):
    ridge = DIRECT_SOLVERS["ridge"]
    doubled = replace(
        ridge,
        slopes=lambda system, penalty, rows: ridge.slopes(system, 2 * penalty, rows),
        exported=lambda _, penalty: Ridge(2 * penalty),
    )
    assert isinstance(doubled, PenalisedSolver)
    monkeypatch.setitem(DIRECT_SOLVERS, "svd", doubled)
    assert "Ridge(alpha=60.0)" in reproduces(noisy(), solver="svd", penalty=30)


def test_a_script_reads_a_missing_label_as_the_fit_does(tmp_path):
    frame = with_gaps().assign(
        kind=np.resize(["a", "b", "b"], 200), side=np.resize(["l", "l", "r"], 200)[::-1]
    )
    study, result = study_and_fit(frame, target="y")
    (tmp_path / "model.py").write_text(write_script(study, result), encoding="utf-8")
    (tmp_path / "data.csv").write_bytes(sheets.to_csv(sheets.cleaned(study, result)))
    new = frame.drop(columns="y").assign(kind=None, side=None)
    model = runpy.run_path(str(tmp_path / "model.py"))["model"]
    assert model.predict(new) == pytest.approx(fit(frame, "y").predict(new))
