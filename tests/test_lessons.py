"""The experiments that the product must reproduce, with their known values."""

import numpy as np
import pytest

from core import fit, load_dataset
from core.text.lessons import LESSONS
from tests.conftest import noisy, solve, study_and_fit, weights

VERDICTS = {
    "same_mse": "True", "descent_fails": "True", "any_model": "True", "intercept": "False",
    "outliers": "False", "z_range": "True", "distances": "Partly true",
}  # fmt: skip


def test_descent_fails_on_unscaled_columns():
    frame = load_dataset("scale_gap").frame
    raw = {"scaler": "none", "intercept": False}
    np.testing.assert_allclose(solve(frame, **raw).weights, [0, 10000], rtol=1e-15, atol=1e-18)
    assert fit(frame, solver="gd", learning_rate=0.001, epochs=100, **raw).outcome == "diverged"
    safe = fit(frame, solver="gd", **raw)
    assert safe.outcome == "stalled"
    assert abs(safe.coefficients["x2"]) < 1e-3
    assert (safe.max_learning_rate, safe.condition_number) == pytest.approx((3e-14, 2e14), rel=0.2)
    standard, minmax = (fit(frame, solver="gd", scaler=name) for name in ("standard", "minmax"))
    assert standard.outcome == minmax.outcome == "converged"
    assert standard.epochs < 10
    np.testing.assert_allclose(weights(standard), [0, 0, 10000], atol=1e-9)
    assert (minmax.epochs, minmax.condition_number) == pytest.approx((200, 30), rel=0.2)


@pytest.mark.parametrize("solver", ["qr", "normal"])
@pytest.mark.parametrize("scaler", ["none", "minmax", "standard"])
def test_least_squares_does_not_care_about_scale(scaler, solver):
    frame = load_dataset("five_rows").frame
    result = fit(frame, scaler=scaler, solver=solver)
    np.testing.assert_allclose([*weights(result), result.mse], [-0.24, 15.2, -0.025, 0.0534], rtol=1e-8)
    np.testing.assert_allclose(result.predict(frame), [14.71, 29.76, 44.86, 59.96, 75.01])


def test_the_intercept_did_it():
    bare = solve(load_dataset("five_rows").frame, intercept=False)
    np.testing.assert_allclose([*bare.weights, bare.loss], [15.39130435, -0.06557971, 0.05395652], rtol=1e-7)
    for scaler, trap in (("standard", 2012.473), ("minmax", 61.877)):
        assert LESSONS["intercept"].run(scaler).bars.series[scaler] == pytest.approx([trap, 0.0534], rel=1e-5)


@pytest.mark.parametrize(("ratio", "adam_rescues"), [("1e3", True), ("1e7", False)])
def test_it_fails_whatever_the_loss(ratio, adam_rescues):
    series = LESSONS["any_model"].run(ratio).bars.series
    assert max(series["none"][:-1]) < 0.2
    assert min(series["standard"]) > 0.95
    assert (series["none"][-1] > 0.9) == adam_rescues


def test_scalers_squeeze_but_do_not_tame():
    evidence = LESSONS["outliers"].run("100")
    assert len({row[1] for row in evidence.table[1:]}) == 1
    squeezes = [values[0] for values in evidence.bars.series.values()]
    assert squeezes == pytest.approx([15.5, 7.3, 1.08], rel=0.15)


def test_chebyshev():
    assert "guarantees 93.75%" in LESSONS["z_range"].run("4").sentence


@pytest.mark.parametrize("name", LESSONS)
def test_each_lesson_reaches_its_verdict_and_runs_on_another_table(name):
    lesson = LESSONS[name]
    assert lesson.run(lesson.positions[0]).verdict == VERDICTS[name]
    own = study_and_fit(noisy(rows=40))[0]
    for position in lesson.positions[1:] if lesson.any_table else ():
        assert lesson.run(position, own).sentence
        assert lesson.in_lab(position).picks.data == lesson.setup["data"]


def test_verdicts_follow_the_data():
    assert LESSONS["same_mse"].run("ridge").verdict == "Not with a penalty"
    assert LESSONS["any_model"].run("1").verdict == "False"
