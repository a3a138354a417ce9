"""Direct solvers against certified values, exact arithmetic, statsmodels and scikit-learn."""

import json
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.preprocessing import StandardScaler

from core import InputError, fit, load_dataset, read_table
from core.compiled import interpreting
from core.linear.inference import infer
from core.scaling.scalers import SCALERS
from tests.conftest import noisy, solve, study_and_fit, weights

AFFINE = [name for name, scaler in SCALERS.items() if scaler.affine]
SEEDS = st.integers(0, 10**6)
NIST = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley", *(f"Wampler{i}" for i in range(1, 6))]


def exact_weights(frame):
    """Gauss-Jordan on the normal equations, in fractions. The last column is the target."""
    rows = np.array([[Fraction(1), *map(Fraction, row)] for row in frame.to_numpy().tolist()])
    system = rows[:, :-1].T @ rows
    for i in range(len(system)):
        system[i] /= system[i, i]
        for k in set(range(len(system))) - {i}:
            system[k] -= system[k, i] * system[i]
    return system[:, -1].astype(float)


@pytest.mark.parametrize("name", NIST)
def test_certified_values(shared, name):
    truth = json.loads((shared / "nist" / "certified.json").read_text())[name]
    frame = read_table(shared / "nist" / f"{name}.csv").frame
    result = solve(frame, degree=truth["degree"] or 1, intercept=truth["intercept"])
    coefficients, errors = (np.array(truth[key], float) for key in ("coefficients", "standard_errors"))
    np.testing.assert_allclose(result.weights, coefficients, rtol=1e-7 if name == "Filip" else 1e-13)
    np.testing.assert_allclose(result.standard_errors, errors, rtol=1e-6, atol=0 if errors.any() else 1e-12)
    assert result.r2 == pytest.approx(float(truth["r_squared"]), rel=1e-9)


def powers_of_ten(low, high, count):
    return st.lists(st.integers(low, high), min_size=count, max_size=count).map(lambda p: 10.0 ** np.array(p))


@given(SEEDS, powers_of_ten(0, 9, 4), powers_of_ten(-25, 25, 4))
def test_matches_exact_arithmetic_at_any_size_and_offset(seed, offsets, sizes):
    frame = (noisy(seed, rows=40) + offsets) * sizes
    np.testing.assert_allclose(weights(fit(frame)), exact_weights(frame), rtol=1e-14)


@pytest.mark.parametrize("scaler", AFFINE)
@settings(max_examples=12)
@given(SEEDS, st.booleans(), powers_of_ten(-25, 25, 3))
def test_predictions_ignore_units_and_affine_scalers(scaler, seed, intercept, units):
    frame = noisy(seed)
    truth = LinearRegression(fit_intercept=intercept).fit(frame.iloc[:, :-1], frame.y)
    moved = frame * [*units, 1.0]
    result = fit(moved, scaler=scaler, intercept=intercept)
    np.testing.assert_allclose(result.predict(moved), truth.predict(frame.iloc[:, :-1]), atol=1e-10)


@pytest.mark.parametrize("intercept", [True, False])
def test_uncertainty_matches_statsmodels(intercept):
    frame = noisy(rows=5000)
    frame["y"] += np.random.default_rng(0).normal(0, 60, len(frame))
    x = frame.drop(columns="y")
    truth = sm.OLS(frame.y, sm.add_constant(x) if intercept else x).fit()
    result = solve(frame, intercept=intercept)
    found = infer(result.problem)
    np.testing.assert_allclose(result.standard_errors, truth.bse, rtol=1e-10)
    np.testing.assert_allclose(found.p, truth.pvalues, rtol=1e-8)
    np.testing.assert_allclose(result.weights + found.margin, truth.conf_int()[1], rtol=1e-9)
    assert result.r2 == pytest.approx(truth.rsquared)


@pytest.mark.parametrize("rows", [100, 30_000])
@pytest.mark.parametrize("solver", ["svd", "normal", "sklearn"])
def test_textbook_solvers_agree_on_easy_columns(solver, rows):
    for intercept in (True, False):
        result = fit(noisy(rows=rows), solver=solver, scaler="minmax", intercept=intercept)
        assert result.outcome == "solved"
        assert result.correct_digits > 10


@pytest.mark.parametrize("rows", [200, 30_000])
def test_scikit_learn_is_graded_with_its_own_defaults(rows):
    frame = load_dataset("scale_gap", rows=rows).frame
    result = fit(frame, solver="sklearn", scaler="none")
    theirs = LinearRegression().fit(frame[["x1", "x2"]], frame.y)
    assert (result.outcome, result.correct_digits, result.standard_errors) == ("inaccurate", 0, None)
    assert result.r2 == pytest.approx(theirs.score(frame[["x1", "x2"]], frame.y), rel=1e-6)


@pytest.mark.filterwarnings("ignore:Objective did not converge")  # to a tolerance of 1e-14
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("penalty", [0.01, 1, 30, 1e4])
@pytest.mark.parametrize("scaler", ["none", "standard"])
def test_ridge_and_lasso_match_scikit_learn(scaler, penalty, intercept):
    frame = load_dataset("diabetes").frame
    x, y = frame.iloc[:, :-1].to_numpy(), frame.progression
    z = StandardScaler(with_mean=intercept).fit_transform(x) if scaler == "standard" else x
    lasso = Lasso(penalty, fit_intercept=intercept, tol=1e-14, max_iter=10**6, precompute=True)
    for solver, model in (("ridge", Ridge(penalty, fit_intercept=intercept)), ("lasso", lasso)):
        result = fit(frame, solver=solver, scaler=scaler, penalty=penalty, intercept=intercept)
        np.testing.assert_allclose(result.predict(frame), model.fit(z, y).predict(z), rtol=1e-7)
        assert [w == 0 for w in result.coefficients.values()] == (model.coef_ == 0).tolist()


@pytest.mark.parametrize("solver", ["ridge", "lasso"])
def test_a_penalty_on_raw_columns_is_right_at_extreme_scales(solver):
    """The huge column is free and the tiny one is priced out, which leaves a fit on the huge one."""
    frame = noisy(features=2) * [1e20, 1e-20, 1]
    result = fit(frame, solver=solver, scaler="none")
    np.testing.assert_allclose(result.predict(frame), fit(frame, features=["x1"]).predict(frame), rtol=1e-9)


def test_holdout_rows_are_unseen_by_the_fit_and_by_its_scaler():
    frame = noisy()
    result = fit(frame, holdout=0.25, scaler="minmax", degree=2)
    held = frame.iloc[study_and_fit(frame, holdout=0.25)[0].design.held]
    alone = fit(frame.drop(held.index), scaler="minmax", degree=2)
    assert (result.rows_used, result.rows_held_out, result.rows_dropped) == (90, 30, 0)
    assert list(result.coefficients) == ["x1", "x1^2", "x2", "x2^2", "x3", "x3^2"]
    assert result.scaled_coefficients == pytest.approx(alone.scaled_coefficients)
    assert result.holdout_mse == pytest.approx(np.mean((alone.predict(held) - held.y) ** 2))


@pytest.mark.parametrize("size", [1e-20, 1, 1e20])
@pytest.mark.parametrize("rows", [30, 200_000])
def test_a_dependent_column_is_left_out_in_any_unit(size, rows):
    frame = noisy(rows=rows)
    frame["x1"] += 1e9
    frame.insert(3, "sum", (0.1 * frame.x1 + 3 * frame.x2 - 1e8) * size)
    frame.insert(4, "near", (frame.x2 + 1e-7 * np.sin(np.arange(rows))) * size)
    result = fit(frame)
    assert list(result.coefficients) == ["x1", "x2", "x3", "near"]
    assert "Left out “sum”: it is a combination of earlier columns." in result.notes


def test_a_column_of_ones_is_the_intercept_of_a_fit_without_one():
    frame = noisy().assign(ones=1.0)
    for scaler in AFFINE:
        result = fit(frame, "y", intercept=False, scaler=scaler, solver="svd")
        assert result.coefficients["ones"] == pytest.approx(fit(frame, "y").intercept)


def test_classes_are_an_indicator_and_never_amounts():
    frame = load_dataset("wine").frame
    indicator = frame.assign(cultivar=(frame.cultivar == "class_1") * 1.0)
    result = fit(frame, positive="class_1", loss="squared")
    assert result.coefficients == fit(indicator, "cultivar", loss="squared").coefficients
    assert any("predicts 1 for “class_1”" in note for note in result.notes)


def test_predict_takes_categories_dates_and_gaps():
    days = pd.date_range("2024-01-01", periods=6)
    frame = pd.DataFrame({"day": days, "kind": list("ababab"), "x": [1.0, 5, 2, 7, 3, 1]})
    frame["y"] = 2 * np.arange(6) + 10 * (frame.kind == "b") + frame.x
    result = fit(frame, features=["day", "kind", "x"])
    new = pd.DataFrame({"x": [1.0, np.nan], "kind": ["b", "a"], "day": pd.to_datetime(["2024-01-11"] * 2)})
    np.testing.assert_allclose(result.predict(new), [31, np.nan])
    with pytest.raises(InputError, match="“c”, which the fit has not seen"):
        result.predict(new.assign(kind="c"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"target": "price"}, "no column “price”"),
        ({"features": ["y"], "target": "y"}, "both the target"),
        ({"scaler": "zscore"}, "choose from none, standard"),
        ({"solver": ["gd", "adam"]}, "one solver"),
        ({"epochs": 100_001}, "limit of 100,000"),
        ({"learning_rate": float("nan")}, "learning_rate"),
        ({"learning_rate": -1}, "learning_rate"),
        ({"epoch": 3}, "no option “epoch”"),
    ],
)
def test_bad_options_name_their_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        fit(noisy(), **options)


def test_limits_of_a_model():
    with pytest.raises(InputError, match="limit of 500 features"):
        fit(noisy(features=30), degree=17)
    with pytest.raises(InputError, match="“x1” reaches"):
        fit(noisy() * [1e200, 1, 1, 1])


@pytest.mark.parametrize("size", [1e-140, 1, 1e140])
def test_interpreted_loops_give_the_same_digits_as_compiled_ones(size):
    frame = noisy().add([0, 1e9, 0, 0]) * size
    with interpreting(10**6):
        interpreted = fit(frame).to_dict()
    assert interpreted == fit(frame).to_dict()


@settings(max_examples=10)
@given(SEEDS, st.booleans(), st.lists(st.integers(-60, 60), min_size=6, max_size=6))
def test_a_long_table_gives_the_fit_of_the_short_one_that_it_repeats(seed, intercept, powers):
    """The long one is factored in several blocks."""
    short = noisy(seed, 30, 5).add([0, 1e6, 0, 0, 0, 0]) * 10.0 ** np.array(powers)
    short.insert(2, "twice", 2 * short.x1)
    short.insert(3, "constant", 7.0)
    short.insert(4, "once", np.arange(30) == 29)
    expected = fit(short, intercept=intercept)
    found = fit(short.iloc[np.repeat(range(30), 500)], intercept=intercept)
    assert found.coefficients == pytest.approx(expected.coefficients, rel=1e-11, abs=0)
    assert (found.mse, found.notes) == (pytest.approx(expected.mse, rel=1e-11, abs=0), expected.notes)
