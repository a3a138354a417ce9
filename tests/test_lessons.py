"""The experiments that the product must reproduce, with their known values."""

import re

import numpy as np
import pytest

from core import fit, load_dataset, read_table
from core.text.lessons import LESSONS
from tests.conftest import PUBLIC_TABLES, noisy, solve, study_and_fit, weights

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


def test_a_badly_chosen_rate_is_not_held_against_standardised_columns():
    frame = noisy()
    study = study_and_fit((frame - frame.mean()) / frame.std(ddof=0))[0]
    lesson = LESSONS["descent_fails"]
    assert {lesson.run(rate, study).verdict for rate in lesson.positions} == {"False"}


def test_a_shift_that_lowers_the_mse_is_no_trap():
    frame = noisy()
    frame -= [-500, 0, 0, frame.y.mean()]
    evidence = LESSONS["intercept"].run("standard", study_and_fit(frame)[0])
    assert evidence.bars.series["standard"][0] < evidence.bars.series["none"][0]
    assert "trap" not in evidence.sentence


def test_three_quarters_are_not_nearly_all():
    frame = noisy(rows=100).assign(x1=np.repeat([-1, 0, 1], [12, 76, 12]))
    evidence = LESSONS["z_range"].run("2", study_and_fit(frame)[0])
    assert (evidence.verdict, evidence.sentence[:3]) == ("False", "76%")


def figure(text):
    return float(text.replace(",", "").rstrip("%"))


def same_mse_follows(evidence, _study, _solver):
    errors = [figure(row[1]) for row in evidence.table[1:]]
    assert (evidence.verdict == "True") == (np.ptp(errors) <= 2e-6 * max(errors))
    if ends := re.search(r"from (\S+) to (\S+)\. ", evidence.sentence):
        assert figure(ends[1]) < figure(ends[2])


def descent_fails_follows(evidence, _study, _rate):
    *raw, _, standard = (row[1] == "converged" for row in evidence.table[1:])
    assert (evidence.verdict == "True") == (standard and not any(raw))
    assert evidence.sentence.count("converges") == sum(raw) + standard
    if evidence.verdict == "Partly true":
        before, _, after = evidence.curves[-3:]
        assert after.training[-1] < before.training[-1] or after.fit.outcome != before.fit.outcome


def intercept_follows(evidence, _study, _scaler):
    (bare, raw), (shifted, scaled) = evidence.bars.series.values()
    assert evidence.verdict == "False"
    assert scaled == pytest.approx(raw)
    assert ("trap" in evidence.sentence) == (shifted > bare)
    assert ("the gain is the intercept's" in evidence.sentence) == (raw < 0.999999 * bare)


def outliers_follows(evidence, _study, _sigmas):
    assert evidence.verdict == "False"
    assert len({row[1] for row in evidence.table[1:]}) == 1
    for row, (squeeze,) in zip(evidence.table[1:], evidence.bars.series.values()):
        assert row[2] in evidence.sentence
        assert ("times narrower" in row[2]) == (squeeze >= 1.005)


def z_range_follows(evidence, study, k):
    columns = [study.feature(j) for j, term in enumerate(study.terms) if term.level is None]
    least = min(np.mean(np.abs(x - x.mean()) <= float(k) * x.std()) for x in columns)
    assert figure(evidence.sentence.split()[0]) == pytest.approx(100 * least, abs=0.01)
    assert (evidence.verdict == "True") == (least >= 0.95)


def distances_follows(evidence, study, _scaler):
    header, *rows = evidence.table
    named = [
        row[-1].removeprefix("Scale: ").partition(",")[0] for row in rows if row[-1].startswith("Scale: ")
    ]
    assert set(named) <= set(evidence.bars.series)
    assert len(header) == len(evidence.bars.series) + 2
    assert (evidence.verdict == "False") == (not named)
    assert (f"of the {study.design.rows:,} rows" in evidence.sentence) >= (study.design.rows > 200)


FOLLOWS = {
    "same_mse": same_mse_follows, "descent_fails": descent_fails_follows, "intercept": intercept_follows,
    "outliers": outliers_follows, "z_range": z_range_follows,
}  # fmt: skip


@pytest.mark.parametrize("file", PUBLIC_TABLES, ids=lambda file: file.name)
def test_each_sentence_follows_from_the_numbers_beside_it(file):
    study = study_and_fit(read_table(file).frame)[0]
    for name, follows in FOLLOWS.items():
        for position in LESSONS[name].positions[: 2 if name == "descent_fails" else None]:
            evidence = LESSONS[name].run(position, study)
            follows(evidence, study, position)
            assert not re.search(r"[{}]|\b(1 times|1 epochs|nan|None)\b(?<![.\d]1 times)", evidence.sentence)


def test_the_models_lesson_shows_each_scaler_that_it_names_and_its_sample(shared):
    study = study_and_fit(read_table(shared / "tables" / "auto-mpg.csv").frame)[0]
    distances_follows(LESSONS["distances"].run("minmax", study), study, "minmax")
