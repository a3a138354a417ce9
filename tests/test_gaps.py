"""Rows with gaps are kept, and their fills are learnt from the training rows alone."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import InputError, compare, fit, read_table
from tests.conftest import noisy, study_and_fit, weights, with_gaps


def said(result, words):
    return [note for note in result.notes if words in note]


def test_a_few_incomplete_rows_are_dropped_and_many_are_filled():
    frame = noisy(rows=200)
    few, many = (frame.assign(x1=frame.x1.mask(frame.index < count)) for count in (10, 11))
    assert (fit(few).rows_used, fit(few).rows_dropped) == (190, 10)
    assert (fit(many).rows_used, fit(many).rows_dropped) == (200, 0)
    assert (fit(few, gaps="fill").rows_used, fit(many, gaps="drop").rows_used) == (200, 189)
    assert fit(many, gaps="drop").coefficients == pytest.approx(fit(many.dropna()).coefficients)


def test_every_row_is_used_though_three_features_are_over_a_third_empty():
    frame, random = noisy(rows=100, features=4), np.random.default_rng(1)
    for name, count in {"x1": 35, "x2": 38, "x3": 40}.items():
        frame.loc[random.choice(100, count, replace=False), name] = np.nan
    result = fit(frame, "y")
    assert result.rows_used == 100
    assert {"x1", "x2", "x3", "x4"} <= set(result.coefficients)
    assert len(said(result, "Filled")) == 1


def test_a_fill_does_not_hand_a_weight_to_a_correlated_column():
    random = np.random.default_rng(0)
    x1 = random.normal(size=5000)
    x2 = 0.9 * x1 + np.sqrt(1 - 0.81) * random.normal(size=5000)
    y = 2 * x1 + random.normal(size=5000) / 2
    result = fit(pd.DataFrame({"x1": np.where(random.random(5000) < 0.1, np.nan, x1), "x2": x2, "y": y}))
    assert result.rows_used == 5000
    assert [result.coefficients["x1"], result.coefficients["x2"]] == pytest.approx([2, 0], abs=0.05)


def test_a_row_without_a_target_is_never_filled():
    frame = with_gaps()
    result = fit(frame.assign(y=frame.y.mask(frame.index < 30)), "y", gaps="fill")
    assert (result.rows_used, result.rows_dropped) == (170, 30)


@given(seed=st.integers(0, 1000), share=st.floats(0.1, 0.4))
def test_predictions_fill_as_the_fit_did(seed, share):
    frame = with_gaps(seed, share=share)
    result = fit(frame, "y")
    predictions = result.predict(frame)
    assert np.mean((predictions - frame.y) ** 2) == pytest.approx(result.mse)
    assert result.predict(frame.iloc[7:9]) == pytest.approx(predictions[7:9])


def test_held_out_rows_teach_the_fills_nothing():
    frame = with_gaps()
    before = fit(frame, "y", holdout=0.25)
    # A row is held out if its target has no say in the fit.
    moved = (fit(frame.assign(y=frame.y + (frame.index == i)), "y", holdout=0.25) for i in range(20))
    held = [i for i, result in enumerate(moved) if result.mse == before.mse]
    frame.loc[held, ["x1", "x2", "x3"]] *= 3
    after = fit(frame, "y", holdout=0.25)
    assert held
    assert weights(after).tolist() == weights(before).tolist()
    assert after.holdout_mse > before.holdout_mse


def test_models_are_scored_on_every_row(monkeypatch):
    monkeypatch.setenv("SCALELAB_JOBS", "1")
    found = compare(with_gaps(), "y", models=["knn"], scaler=["standard"])
    assert found.rows_used == 200


def test_a_mark_is_a_gap_and_is_named():
    table = read_table(b"x,y\n1,3\n2,5\n-9999,8\n4,9\n5,11\n")
    result = fit(table.frame, "y")
    assert weights(result).tolist() == pytest.approx([1, 2])
    assert said(result, "9999")
    assert fit(table.frame, "y", missing="none").rows_used == 5


def test_a_mark_for_one_column():
    frame = noisy().assign(x1=lambda f: f.x1.mask(f.index < 3, 0), x2=lambda f: f.x2.mask(f.index > 115, 0))
    assert fit(frame, missing="x1=0").rows_dropped == 3
    assert fit(frame, missing=0, gaps="drop").rows_dropped == 7
    with pytest.raises(InputError, match="“x9”"):
        fit(frame, missing="x9=0")


def test_the_callers_frame_keeps_its_gaps_and_marks():
    frame = with_gaps().fillna({"x1": -9999})
    before = frame.copy()
    fit(frame).predict(frame)
    pd.testing.assert_frame_equal(frame, before)


def test_a_gap_among_labels_is_a_label():
    kind = np.resize(["a", "b", None], 90)
    frame = pd.DataFrame({"kind": kind, "y": np.resize([1.0, 2, 7], 90) + np.resize([0.1, -0.1], 90)})
    assert fit(frame, "y").predict(frame.head(3)) == pytest.approx([1, 2, 7])


def test_rare_labels_are_pooled():
    random = np.random.default_rng(0)
    countries = ["Home"] * 14000 + [f"Land {i}" for i in range(40) for _ in range(2 + 5 * i // 2)]
    frame = pd.DataFrame({"country": random.permutation(countries)})
    result = fit(frame.assign(y=(frame.country == "Home") * 3 + random.normal(size=len(frame))), "y")
    assert 2 <= len(result.coefficients) < 40
    assert result.predict(pd.DataFrame({"country": ["Home", "Land 0"]})) == pytest.approx([3, 0], abs=0.5)


def test_many_rows_with_many_labels_stay_small():
    random = np.random.default_rng(0)
    shop = random.integers(400, size=100_000)
    frame = pd.DataFrame({"shop": [f"shop {i}" for i in shop], "y": shop % 7 + random.normal(size=len(shop))})
    tracemalloc.start()
    predictions = fit(frame, "y", features=["shop"]).predict(frame)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 250e6
    assert len(predictions) == len(frame)


def test_a_date_alone_is_fitted():
    result = fit(read_table(b"DATE,RATE\n2020-01-01,1.5\n2020-01-02,2.5\n2020-01-04,4.5\n").frame)
    assert list(result.coefficients.values()) == pytest.approx([1])


def test_labels_alone_are_a_classification():
    rows = "a,low,no\nb,high,yes\na,high,no\nb,low,yes\na,low,yes\nb,high,no\n" * 4
    assert fit(read_table(f"kind,level,answer\n{rows}".encode()).frame).loss == "logistic"


def test_an_exact_total_is_remarked_on():
    frame = pd.DataFrame(
        np.random.default_rng(0).integers(900, size=(60, 3)), columns=["heat", "casual", "registered"]
    )
    (note,) = said(fit(frame.assign(count=frame.casual + frame.registered), "count"), "exact")
    assert ("“casual”" in note, "“registered”" in note, "“heat”" in note) == (True, True, False)


def test_a_category_may_be_named_in_another_case():
    frame = noisy().assign(Grade=np.resize([1, 2, 3], 120))
    assert (
        fit(frame, "y", categories=["grade"]).coefficients
        == fit(frame, "y", categories=["Grade"]).coefficients
    )


def test_a_total_in_single_precision_is_dependent():
    frame = noisy().astype("float32").assign(total=lambda f: f.x1 + f.x2)
    assert list(fit(frame, "y").coefficients) == ["x1", "x2", "x3"]


def test_a_guessed_target_is_called_a_guess():
    assert said(fit(noisy()), "guess")
    assert not said(fit(noisy(), "y"), "guess")


def test_a_rare_gap_among_labels_takes_the_commonest_label():
    frame = noisy(rows=400).assign(kind=[None, *np.resize(["a", "b", "b"], 399)])
    result = fit(frame, "y", gaps="fill")
    assert result.coefficients == fit(frame.fillna("b"), "y").coefficients
    assert result.predict(frame.assign(kind=None)) == pytest.approx(result.predict(frame.assign(kind="b")))


def test_a_rare_class_is_not_dropped_with_its_gaps():
    frame = pd.DataFrame({"x": [None, None, *range(198)], "y": [1] * 3 + [0] * 197})
    assert fit(frame, "y", features=["x"]).rows_used == 200


def test_one_mark_does_not_hide_another():
    frame = pd.DataFrame({"x": [350.1, 351, -99.99, -999.9, 352, 353, 354, 355], "y": range(8)})
    assert fit(frame, "y").rows_dropped == 2


def test_readings_under_a_limit_do_not_make_classes():
    frame = pd.DataFrame({"x": np.arange(100) / 7, "y": [5 + i / 100 for i in range(60)] + ["<LOD"] * 40})
    result = fit(read_table(frame.to_csv(index=False).encode()).frame, "y")
    assert (result.loss, result.rows_used) == ("squared", 60)


def test_an_age_is_never_filled_below_zero(shared):
    study = study_and_fit(read_table(shared / "practice" / "titanic.csv").frame)[0]
    assert study.feature(study.problem.names.index("Age")).min() == 0
