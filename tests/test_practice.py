"""Messy public tables, with default settings, against the values in their manifest."""

import json

import numpy as np
import pytest

from core import fit, read_table
from tests.conftest import weights

FILES = ["titanic.csv", "ames.csv", "air_quality_uci.csv", "pima.csv", "ex2data1.txt", "co2_mm_mlo.txt"]


@pytest.fixture
def practice(shared):
    """A table and its entry in the manifest, where some columns are given by their place."""

    def find(file):
        entries = json.loads((shared / "practice" / "manifest.json").read_text(encoding="utf-8"))
        return read_table(shared / "practice" / file).frame, next(e for e in entries if e["file"] == file)

    return find


def named(frame, columns):
    return [frame.columns[name] if isinstance(name, int) else name for name in columns]


@pytest.mark.parametrize("file", FILES)
def test_rows_and_columns_by_default(practice, file):
    frame, entry = practice(file)
    result = fit(frame, *named(frame, [entry["target"]]))
    used = {name for name in frame for term in result.coefficients if term.partition("=")[0] == name}
    assert result.rows_used == entry["rows_used"]
    assert set(named(frame, entry["used"])) <= used
    assert not set(entry["left_out"]) & used
    assert (result.loss == "logistic") == (entry["task"] == "classification")
    assert len(result.notes) <= 7


@pytest.mark.parametrize("file", FILES)
def test_the_certified_fit(practice, file):
    frame, entry = practice(file)
    truth = entry["fit"]
    target, *features = named(frame, [entry["target"], *truth["features"]])
    result = fit(frame, target, features=features, gaps="drop")
    assert result.rows_used == truth["rows_used"]
    np.testing.assert_allclose(weights(result), [truth["intercept"], *truth["coefficients"]], rtol=1e-9)
    if "log_loss" in truth:
        assert result.log_loss == pytest.approx(truth["log_loss"], rel=1e-12)
        errors = [result.standard_errors[name] for name in features]
        np.testing.assert_allclose(errors, truth["standard_errors"], rtol=1e-8)
    else:
        assert result.mse == pytest.approx(truth["mse"], rel=1e-10)


def test_air_quality_is_not_fitted_to_its_marks(practice):
    assert fit(practice("air_quality_uci.csv")[0], "CO(GT)").r2 > 0.88


@pytest.mark.parametrize("file", ["titanic.csv", "pima.csv"])
def test_standardised_descent_converges(practice, file):
    assert fit(practice(file)[0], solver="gd").outcome == "converged"


def test_one_odd_label_leaves_the_other_slopes_alone(practice):
    frame = practice("ex2data1.txt")[0].assign(room=["annex"] + ["hall"] * 99)
    slopes = fit(frame, "target").coefficients
    assert [slopes["feature1"], slopes["feature2"]] == pytest.approx([0.206, 0.201], rel=0.05)


def test_the_first_step_on_exam_scores(practice):
    result = fit(practice("ex2data1.txt")[0], solver="gd", scaler="none", learning_rate=1e-6, epochs=1)
    assert result.losses[0] == pytest.approx(0.6931, abs=5e-5)
    assert weights(result) * 1e6 == pytest.approx([0.1, 12.0092, 11.2628], abs=5e-5)


def test_penguins(shared):
    result = fit(read_table(shared / "tables" / "penguins.csv").frame, "body_mass_g")
    assert result.rows_used == 333
    assert not [name for name in result.coefficients if name.endswith("NA")]


def test_ridge_keeps_dependent_columns(shared):
    frame = read_table(shared / "tables" / "ENB2012_data.xlsx").frame
    result = fit(frame, "Y1", features=list(frame)[:8], solver="ridge", penalty=1000)
    assert (len(result.coefficients), result.mse) == (8, pytest.approx(23.030, abs=5e-4))
