import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Lasso, LogisticRegression
from sklearn.metrics import accuracy_score, log_loss
from sklearn.preprocessing import StandardScaler

from core import InputError, fit, load_dataset, read_table
from core.answers.best_fit import penalty_paths
from core.answers.settings import SOLVERS
from core.descent.losses import _exp
from core.linear import newton, quasi_newton, signed
from core.linear.factor import factorize
from core.linear.log_loss import Objective
from tests.conftest import noisy, study_and_fit, weights, with_classes
from tests.exact_logistic import correct_digits, exact_weights, hard_tables


def objective_of(a, y):
    rows = signed.signed_rows([*a.T, np.array(y)], intercept=False)
    rows = rows.turned(list(range(1, rows.width)), np.eye(a.shape[1]))
    return Objective(rows, np.linalg.qr(a / len(a) ** 0.5, "r"), np.empty((0, a.shape[1])))


@pytest.mark.parametrize("table", hard_tables())
def test_twelve_digits_against_exact_arithmetic(table):
    frame = hard_tables()[table]
    exact = exact_weights(frame)
    for scaler in ("none", "standard"):
        assert correct_digits(weights(fit(frame, "y", scaler=scaler)), exact) >= 12


@given(seed=st.integers(0, 1000), features=st.integers(1, 5), intercept=st.booleans())
def test_against_statsmodels(seed, features, intercept):
    frame = with_classes(seed, features=features)
    x = frame.drop(columns="y")
    truth = sm.Logit(frame.y, sm.add_constant(x) if intercept else x).fit(disp=0, tol=1e-12)
    result = fit(frame, "y", intercept=intercept)
    assert result.coefficients == pytest.approx(dict(truth.params[x.columns]), rel=1e-8)
    assert [result.standard_errors[name] for name in x] == pytest.approx(list(truth.bse[x.columns]), rel=1e-7)
    assert result.odds_ratios == pytest.approx(dict(np.exp(truth.params[x.columns])))
    assert result.predict(frame) == pytest.approx(truth.predict())
    assert result.log_loss == pytest.approx(log_loss(frame.y, truth.predict()))
    assert result.accuracy == accuracy_score(frame.y, truth.predict() > 0.5)


def test_a_long_table_ends_at_the_optimum():
    frame = with_classes(rows=30_000)
    truth = sm.Logit(frame.y, sm.add_constant(frame.drop(columns="y"))).fit(disp=0, tol=1e-12)
    np.testing.assert_allclose(weights(fit(frame)), truth.params, rtol=1e-10)


@pytest.mark.parametrize("copies", [20, 200])
@pytest.mark.parametrize("table", hard_tables())
def test_the_cheap_steps_of_a_long_table_cost_no_digits(table, copies):
    """Copies of the rows leave the weights as they are, and divide the variances by their number."""
    frame = hard_tables()[table]
    long = fit(pd.concat([frame] * copies), "y")
    assert correct_digits(weights(long), exact_weights(frame)) >= 12
    errors = {name: error / copies**0.5 for name, error in fit(frame, "y").standard_errors.items()}
    assert long.standard_errors == pytest.approx(errors, rel=1e-7, abs=0)


def test_a_rare_label_that_the_sample_misses_still_gets_its_weight():
    frame = with_classes(rows=60_000)
    frame.insert(0, "rare", 0.0)
    frame.loc[1:6, ["rare", "y"]] = [[1, 0], [1, 1]] * 3
    truth = sm.Logit(frame.y, sm.add_constant(frame.drop(columns="y"))).fit(disp=0, tol=1e-12)
    np.testing.assert_allclose(weights(fit(frame, "y")), truth.params, rtol=1e-10)


@pytest.mark.parametrize("copies", [1, 100])
@pytest.mark.parametrize("apart", [0.2, 0.04, 0.02, 1e-3])
def test_digits_last_on_either_side_of_the_choice_between_cholesky_and_qr(apart, copies):
    frame = hard_tables()["Ordinary"]
    frame = frame.assign(b=frame.a / 3 + apart * frame.b / 20)
    assert correct_digits(weights(fit(pd.concat([frame] * copies), "y")), exact_weights(frame)) >= 12


@given(seed=st.integers(0, 1000), intercept=st.booleans())
def test_signed_rows_give_the_factor_that_qr_gives(seed, intercept):
    columns = list(with_classes(seed).to_numpy().T)
    found, truth = signed.factor_of(signed.signed_rows(columns, intercept), columns, ()), factorize(columns)
    sizes = np.linalg.norm(truth.r, axis=0)
    np.testing.assert_allclose(abs(found.r) / sizes, abs(truth.r) / sizes, atol=1e-12)


@pytest.mark.parametrize("table", hard_tables())
def test_rows_that_are_too_many_to_keep_give_the_same_fit(table, monkeypatch):
    monkeypatch.setattr(signed, "_MOST_KEPT_CELLS", 0)
    frame = hard_tables()[table]
    assert correct_digits(weights(fit(pd.concat([frame] * 60), "y")), exact_weights(frame)) >= 12


@pytest.mark.parametrize("rows", [128, 1024, 30_000])
@pytest.mark.parametrize("rare", [1, 2, 4])
def test_a_label_that_all_but_decides_a_rare_class_is_penalised_alone(rows, rare):
    """The discriminant starts so far out along that label that the loss is flat there."""
    frame = with_classes(rows=rows).assign(y=0, label=0)
    frame.loc[: rare - 1, ["y", "label"]] = 1
    frame.loc[frame.iloc[:, :-2].rank(pct=True).sub(0.5).abs().sum(axis=1).idxmin(), "y"] = 1
    result = fit(frame, "y")
    assert any("separable by “label”, whose" in note for note in result.notes)


@pytest.mark.parametrize("size", [1e-149, 1e-60, 1e60, 1e149])
def test_a_column_of_any_size_gets_the_same_weight_in_its_unit(size):
    frame = with_classes(rows=9000)
    frame["x1"] /= frame.x1.abs().max()
    found, truth = fit(frame.assign(x1=frame.x1 * size), "y"), fit(frame, "y")
    assert found.coefficients["x1"] * size == pytest.approx(truth.coefficients["x1"], rel=1e-12)
    assert found.standard_errors["x1"] * size == pytest.approx(truth.standard_errors["x1"], rel=1e-7)


@pytest.mark.parametrize("wild", [1e6, 999_999_999_999, 1e20, 1e37])
@pytest.mark.parametrize("rows", [300, 9000])
def test_one_wild_value_does_not_pass_for_separation(wild, rows):
    """On its own class's side the row is certain, and counts for nothing. On the other it rules x1 out."""
    frame = with_classes(rows=rows).assign(twin=lambda frame: frame.x2)
    rest = sm.Logit(frame.y[1:], sm.add_constant(frame[["x1", "x2", "x3"]][1:])).fit(disp=0, tol=1e-12)
    frame.loc[0, "x1"] = wild * np.sign(rest.params.x1) * (2 * frame.y[0] - 1)
    np.testing.assert_allclose(weights(fit(frame, "y", missing="none")), rest.params, rtol=1e-10)
    frame.loc[0, "x1"] *= -1
    assert not any("separable" in note for note in fit(frame, "y", missing="none").notes)


def test_newton_halves_a_step_that_overshoots():
    found = newton.minimise(objective_of(np.ones((3, 1)), [1, 1, 0]), False, np.array([8.0]))
    assert found.v == pytest.approx([np.log(2)], rel=1e-14)


def test_the_exponential_of_the_training_loop_is_right_to_rounding():
    x = -np.geomspace(1e-20, 600, 2000)
    assert (np.abs(np.vectorize(_exp)(x) / np.exp(x) - 1) <= 3e-16 * (1 - x)).all()
    assert 0 <= _exp(-np.inf) < 1e-250


def test_a_hold_out_is_scored_on_its_own_rows():
    frame = with_classes()
    result = fit(frame, holdout=0.25)
    whole = result.predict(frame)
    assert 0.75 * result.log_loss + 0.25 * result.holdout_log_loss == pytest.approx(log_loss(frame.y, whole))
    assert 0.75 * result.accuracy + 0.25 * result.holdout_accuracy == pytest.approx(
        np.mean(frame.y == (whole > 0.5))
    )


def standardised(frame):
    return StandardScaler().fit_transform(frame.iloc[:, :-1])


@pytest.mark.parametrize("name", ["wine", "breast_cancer"])
def test_separable_classes_get_scikit_learns_penalty(name):
    frame = load_dataset(name).frame
    positive = frame.iloc[0, -1]
    result = fit(frame, positive=positive)
    truth = LogisticRegression(solver="newton-cholesky", tol=1e-12)
    truth.fit(standardised(frame), frame.iloc[:, -1] == positive)
    assert result.predict(frame) == pytest.approx(truth.predict_proba(standardised(frame))[:, 1], abs=1e-9)
    assert result.standard_errors is None
    assert any("separable" in note for note in result.notes)
    assert fit(frame, solver="gd").outcome == "converged"


@pytest.mark.parametrize("decimals", [4, 7, 10])
def test_separable_classes_get_their_penalty_beside_a_rounded_total(decimals):
    frame = with_classes()
    x = (frame.iloc[:, :-1] / frame.iloc[:, :-1].std()).assign(total=lambda x: x.sum(axis=1).round(decimals))
    frame = x.assign(y=1 * (x.x1 > x.x1.median()))
    truth = LogisticRegression(solver="newton-cholesky", tol=1e-14).fit(standardised(frame), frame.y)
    assert list(fit(frame, "y").scaled_coefficients.values()) == pytest.approx(truth.coef_[0], rel=1e-9)


def test_classes_that_overlap_by_one_row_are_not_penalised():
    frame = pd.DataFrame({"x": np.arange(40.0), "y": [0] * 19 + [1, 0] + [1] * 19})
    truth = sm.Logit(frame.y, sm.add_constant(frame.x)).fit(disp=0, tol=1e-12)
    np.testing.assert_allclose(weights(fit(frame, "y", features=["x"])), truth.params, rtol=1e-9)


def test_a_label_of_one_class_is_the_only_weight_held_back():
    frame = with_classes()
    rare = frame.index.isin(frame.index[frame.y == 1][:3])
    slopes = fit(frame.assign(kind=np.where(rare, "rare", "common")), "y").coefficients
    assert 0 < slopes.pop("kind=rare") < 10
    assert slopes == pytest.approx(fit(frame[~rare]).coefficients, rel=0.02)


@pytest.mark.parametrize("penalty", [0.5, 20])
@pytest.mark.parametrize(("solver", "l1_ratio"), [("ridge", 0), ("lasso", 1)])
def test_penalties_are_scikit_learns(solver, l1_ratio, penalty):
    frame = with_classes(features=5)
    truth = LogisticRegression(alpha=penalty, l1_ratio=l1_ratio, solver="saga", tol=1e-12, max_iter=10**5)
    truth.fit(standardised(frame), frame.y)
    result = fit(frame, solver=solver, penalty=penalty)
    np.testing.assert_allclose(weights(result)[1:] * frame.std(ddof=0)[:-1], truth.coef_[0], atol=1e-7)


def test_the_lasso_finds_two_of_more_features_than_rows():
    x = np.random.default_rng(0).normal(size=(40, 50))
    frame = pd.DataFrame(x).add_prefix("x").assign(y=3 * x[:, 2] - 2 * x[:, 44])
    slopes = fit(frame, "y", solver="lasso", penalty=0.2).coefficients
    truth = Lasso(0.2, tol=1e-13).fit(standardised(frame), frame.y).coef_ / x.std(axis=0)
    assert [name for name, slope in slopes.items() if slope] == ["x2", "x44"]
    np.testing.assert_allclose(list(slopes.values()), truth, atol=1e-9)


@pytest.mark.parametrize("solver", SOLVERS)
def test_every_solver_runs_on_classes(solver):
    frame = with_classes()
    assert fit(frame, solver=solver).log_loss == pytest.approx(fit(frame).log_loss, rel=0.01)


def test_scikit_learn_is_graded_by_its_own_coefficients():
    frame = hard_tables()["Ordinary"]
    own = LogisticRegression(alpha=0).fit(frame.to_numpy()[:, :-1], frame.y)
    result = fit(frame, solver="sklearn", scaler="none")
    digits = correct_digits(np.append(own.intercept_, own.coef_), weights(fit(frame)))
    assert result.correct_digits == pytest.approx(digits, abs=0.05)


def test_the_squared_loss_gives_least_squares_on_0_and_1():
    frame = with_classes()
    truth = np.linalg.lstsq(sm.add_constant(frame.drop(columns="y")), frame.y)[0]
    result = fit(frame, loss="squared")
    np.testing.assert_allclose(weights(result), truth)
    assert (result.log_loss, result.odds_ratios) == (None, None)


def test_the_log_loss_needs_classes():
    with pytest.raises(InputError, match="classes"):
        fit(noisy(), loss="logistic")


def test_the_generator_makes_classes():
    assert fit(load_dataset("age_income", classes=True).frame).loss == "logistic"


def test_spellings_of_yes_and_no_are_two_classes():
    frame = pd.DataFrame({"x": np.arange(100) % 7 / 2, "y": ["no"] * 35 + ["No"] * 25 + ["Yes"] * 40})
    result = fit(read_table(frame.to_csv(index=False).encode()).frame, "y")
    assert result.predict(frame).mean() == pytest.approx(0.4)


def test_a_few_rows_of_0_and_1_are_classes():
    assert fit(pd.DataFrame({"x": [0.5, 1, 2, 3, 4, 6], "y": [0, 0, 1, 0, 1, 1]})).loss == "logistic"


def test_a_chosen_penalty_is_not_called_the_default():
    notes = fit(load_dataset("wine").frame, solver="ridge", penalty=100).notes
    assert not any("alpha = 1" in note for note in notes)


def test_a_class_that_is_all_held_out_is_named():
    frame = pd.DataFrame({"x": np.arange(20) / 3, "y": [1] + [0] * 19})
    with pytest.raises(InputError, match="After the hold-out, none of the training rows have “y=1”"):
        for seed in range(10):
            fit(frame, "y", holdout=0.5, seed=seed)


def test_scale_is_not_blamed_on_standardised_columns():
    frame = with_classes().assign(kind=["rare"] + ["usual"] * 299)
    assert "as wide as" not in " ".join(fit(frame, "y", solver="gd", epochs=5).notes)


def test_steps_without_a_hessian_reach_the_minimum():
    frame = with_classes(features=6)
    z = sm.add_constant(standardised(frame))
    near = quasi_newton.approach(objective_of(z, frame.y), np.zeros(7))
    np.testing.assert_allclose(near, sm.Logit(frame.y, z).fit(disp=0).params, atol=1e-6)


def test_a_feature_keeps_its_place_and_so_its_colour_in_every_penalty_path():
    study, _ = study_and_fit(load_dataset("wine").frame)
    paths = penalty_paths(study, ["none", "standard"])
    assert len({tuple(path.names) for path in paths}) == 1
    assert (np.diff(np.abs(paths[-1].effects[0])) <= 0).all()
