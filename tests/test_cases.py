"""Small inputs that trip other tools, with their right answers."""

import numpy as np
import pandas as pd
import pytest

from core import InputError, fit
from core.answers.scalers import fit_scaler
from core.linear.inference import infer
from core.scaling.scalers import SCALERS
from tests.conftest import solve, weights

AFFINE = [name for name, scaler in SCALERS.items() if scaler.affine]


def scaled(name, values):
    column = np.array(values, float)[:, None]
    return fit_scaler(name, column).transform(column).ravel()


@pytest.mark.parametrize("scaler", AFFINE)
def test_a_huge_column_beside_a_small_one(scaler):
    g, r = 1e7 * np.array([1, 4, 2, 8, 5, 7]), np.array([3, 1, 4, 1, 5, 2])
    result = fit(pd.DataFrame({"g": g, "r": r, "y": 5 + 1e-7 * g + 2 * r}), scaler=scaler)
    np.testing.assert_allclose(weights(result), [5, 1e-7, 2], rtol=1e-14)


def test_timestamps():
    i = np.arange(8)
    frame = pd.DataFrame({"t": 1.8e12 + 1000 * i, "y": 3 + 0.5 * i})
    np.testing.assert_allclose(weights(fit(frame)), [-899999997, 0.0005], rtol=1e-15)
    raw = fit(frame, solver="gd", scaler="none")
    assert raw.cause == "offset"
    assert "offset: “t”" in raw.notes[-1]


@pytest.mark.parametrize("scaler", SCALERS)
def test_last_digit_noise_is_constant(scaler):
    a = [100.3, 100.30000000000001, 100.3, 100.30000000000001]
    result = fit(pd.DataFrame({"a": a, "x": [-1, 2, 3, 5], "y": [2, 4, 7, 9]}), scaler=scaler)
    assert list(result.scaled_coefficients) == ["x"]
    assert "Left out “a”: it is constant." in result.notes
    if scaler in AFFINE:
        assert np.ptp(scaled(scaler, a)) < 1e-13


@pytest.mark.parametrize(
    "scaler", ["standard", "minmax", "maxabs", "robust", "whiten", "quantile", "normalizer"]
)
def test_a_tiny_column_scales_like_any_other(scaler):
    np.testing.assert_allclose(scaled(scaler, [1e-19, 2e-19, 3e-19]), scaled(scaler, [1, 2, 3]), atol=1e-15)


def test_robust_names_its_other_spread():
    values = [0] * 7 + [90000]
    assert scaled("robust", values)[-1] == pytest.approx(90000 / np.std(values))
    notes = fit(pd.DataFrame({"rain": values, "y": range(8)}), scaler="robust").notes
    assert any("“rain”" in note and "standard deviation" in note for note in notes)


def test_power_keeps_a_narrow_column_apart():
    values = [700, 705, 710, 800, 702]
    bent = scaled("power", values)
    assert len(set(bent)) == 5
    assert (bent.argsort() == np.argsort(values)).all()
    assert bent.std() == pytest.approx(1)


def test_an_explosion_is_not_shown_as_a_fit():
    x = np.array([800, 1200, 1500, 2100, 2600])
    frame, sgd = (
        pd.DataFrame({"x": x, "y": 50 + 0.1 * x}),
        {"solver": "gd", "scaler": "none", "batch_size": 1},
    )
    result = fit(frame, learning_rate=0.01, **sgd)
    assert (result.outcome, result.coefficients, result.mse) == ("diverged", None, None)
    (advice,) = (note for note in result.notes if "A safe rate is " in note)
    safe = float(advice.rpartition("A safe rate is ")[2].rstrip("."))
    assert fit(frame, learning_rate=safe, **sgd).outcome != "diverged"


def test_the_dummy_trap():
    frame = pd.DataFrame(np.eye(3).repeat(2, axis=0), columns=list("abc")).assign(y=[1, 3, 5, 7, 10, 12])
    result = fit(frame, "y")
    np.testing.assert_allclose(result.predict(frame), [2, 2, 6, 6, 11, 11])
    assert result.notes == ["Left out “c”: it is a combination of earlier columns."]


def test_more_features_than_rows():
    result = fit(pd.DataFrame(np.random.default_rng(0).normal(size=(3, 5)), columns=list("abcdy")))
    assert (result.r2, result.standard_errors) == (None, None)
    assert "Too few rows remain to judge the fit" in result.notes[-1]


def test_one_row_and_a_constant_target_are_refused():
    with pytest.raises(InputError, match="1 row"):
        fit(pd.DataFrame({"x": [1], "y": [2]}))
    with pytest.raises(InputError, match="“y” is constant"):
        fit(pd.DataFrame({"x": [1, 2, 3], "y": [2, 2, 2]}))


@pytest.mark.parametrize("unit", [1, 1e-9])
def test_significance_has_no_unit(unit):
    found = infer(solve(pd.DataFrame({"x": np.arange(1, 7) * unit, "y": [4, 1, 5, 2, 6, 3]})).problem)
    assert (round(found.t[1], 3), round(found.p[1], 3)) == (0.408, 0.704)
