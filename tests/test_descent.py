import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

from core import fit, load_dataset
from core.answers.cures import cures_for
from core.answers.settings import Settings
from core.compiled import Compiled
from core.datasets.catalog import DATASETS
from core.descent import loop
from core.descent.landscape import slice_of, sweep
from core.descent.losses import LOSSES
from core.descent.optimizers import OPTIMIZERS
from tests.conftest import noisy, solve, study_and_fit, with_classes

shuffle = Compiled(loop.shuffle)


def squared_slopes(margins, y):
    return 2 * (margins - y)


def logistic_slopes(margins, y):
    return expit(margins) - y


def plain_descent(x, y, solver, rate, epochs, batch, beta, seed, slopes=squared_slopes):
    """PyTorch's documented rules, on the table's own rows."""
    w, m, v = np.zeros((3, x.shape[1]))
    order, path, t = np.arange(len(y)), [w], 0
    for _ in range(epochs):
        if batch < len(y):
            seed = shuffle(order, seed)
        for start in range(0, len(y), batch):
            rows, t = order[start : start + batch], t + 1
            g = x[rows].T @ slopes(x[rows] @ w, y[rows]) / batch
            if solver in ("momentum", "nesterov"):
                m = beta * m + g
                g = m if solver == "momentum" else g + beta * m
            elif solver == "adagrad":
                v = v + g**2
                g = g / (np.sqrt(v) + 1e-10)
            elif solver == "rmsprop":
                v = 0.99 * v + 0.01 * g**2
                g = g / (np.sqrt(v) + 1e-8)
            elif solver == "adam":
                m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
                g = m / (1 - 0.9**t) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)
            else:
                assert solver == "gd", "Add this optimizer's rule here."
            w = w - rate * g
        path.append(w)
    return np.array(path)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("batch", [120, 32, 1])
@pytest.mark.parametrize("solver", OPTIMIZERS)
def test_each_rule_matches_numpy_step_for_step(solver, batch, intercept):
    frame, options = noisy(), {"epochs": 12, "momentum": 0.8, "seed": 7, "learning_rate": 0.004}
    result = solve(frame, solver=solver, batch_size=batch, intercept=intercept, **options)
    x, y = frame.to_numpy()[:, :-1], frame.y.to_numpy()
    z = np.c_[np.ones(120), (x - x.mean(axis=0)) / x.std(axis=0)] if intercept else x / x.std(axis=0)
    path = plain_descent(z, y, solver, 0.004, 12, batch, 0.8, 7)
    np.testing.assert_allclose(result.run.trace.path, path, rtol=1e-8, atol=1e-11)
    np.testing.assert_allclose(result.run.losses, ((path @ z.T - y) ** 2).mean(axis=1), rtol=1e-8)


@pytest.mark.parametrize("batch", [300, 32, 1])
@pytest.mark.parametrize("solver", OPTIMIZERS)
def test_each_rule_matches_numpy_on_the_log_loss(solver, batch):
    frame, options = with_classes(), {"epochs": 12, "momentum": 0.8, "seed": 7, "learning_rate": 0.02}
    result = solve(frame, solver=solver, batch_size=batch, **options)
    x, y = frame.to_numpy()[:, :-1], frame.y.to_numpy()
    z = np.c_[np.ones(300), (x - x.mean(axis=0)) / x.std(axis=0)]
    path = plain_descent(z, y, solver, 0.02, 12, batch, 0.8, 7, logistic_slopes)
    np.testing.assert_allclose(result.run.trace.path, path, rtol=1e-8, atol=1e-11)
    margins = path @ z.T
    np.testing.assert_allclose(result.run.losses, (np.logaddexp(0, margins) - y * margins).mean(axis=1))


@given(seed=st.integers(0, 1000), scaler=st.sampled_from(["none", "standard", "minmax"]))
def test_the_safe_rate_never_raises_the_log_loss(seed, scaler):
    frame = with_classes(seed)
    safe = 0.999 * fit(frame, solver="gd", scaler=scaler, epochs=1).max_learning_rate
    losses = fit(frame, solver="gd", scaler=scaler, learning_rate=safe, epochs=200).losses
    assert np.diff(losses).max() < 1e-14


def test_the_log_loss_cannot_explode_and_has_no_forecast():
    frame = load_dataset("two_classes").frame
    wild = fit(frame, solver="gd", scaler="none", learning_rate=0.1)
    slow = fit(frame, solver="gd", scaler="none")
    assert (wild.outcome, slow.outcome, slow.epochs_needed) == ("hovering", "stalled", None)


def test_contours_of_the_log_loss_are_level():
    frame = with_classes(features=2)
    result = solve(frame, solver="gd", scaler="none", intercept=False)
    plane = slice_of(result.scaled, list(frame.to_numpy(float).T), [0, 1])
    margins = plane.contours([1.0])[0] @ frame[["x1", "x2"]].to_numpy().T
    on_ring = (np.logaddexp(0, margins) - frame.y.to_numpy() * margins).mean(axis=1)
    np.testing.assert_allclose(on_ring, np.log(2), rtol=2e-3)


def test_shuffles_are_uniform():
    order, state, firsts = np.arange(5), 0, []
    for _ in range(5000):
        state = shuffle(order, state)
        firsts.append(order[0])
    assert sorted(order) == list(range(5))
    np.testing.assert_allclose(np.bincount(firsts), 1000, rtol=0.1)


@pytest.mark.parametrize("solver", [name for name, rule in OPTIMIZERS.items() if rule.stability])
@settings(max_examples=6)
@given(seed=st.integers(0, 1000))
def test_the_limit_is_sharp(solver, seed):
    frame = noisy(seed)
    limit = solve(frame, solver=solver).run.trainer.limit
    assert fit(frame, solver=solver, learning_rate=0.98 * limit, epochs=3000).outcome == "converged"
    beyond = fit(frame, solver=solver, learning_rate=1.001 * limit, epochs=20_000)
    assert beyond.outcome == fit(frame, solver=solver, learning_rate=1.001 * limit).outcome == "diverged"
    assert np.isfinite(beyond.losses).all()
    assert beyond.losses[-1] > 1e6 * beyond.losses[0]


def test_the_hessian_matches_numpy():
    frame = noisy()
    x = np.c_[np.ones(120), frame.to_numpy()[:, :-1]]
    low, *_, high = np.linalg.eigvalsh(2 / 120 * x.T @ x)
    result = fit(frame, scaler="none")
    assert (result.max_learning_rate, result.condition_number) == pytest.approx((2 / high, high / low))


def test_the_condition_number_survives_extreme_scales():
    first, second = (fit(noisy() * [size, 1, 1 / size, 1], scaler="none") for size in (1e10, 1e20))
    assert second.condition_number == pytest.approx(1e40 * first.condition_number, rel=1e-6)


@pytest.mark.parametrize("share", [0.1, 0.5, 0.999])
@pytest.mark.parametrize(
    ("data", "scaler"),
    [("collinear", "standard"), ("five_rows", "minmax"), ("diabetes", "robust"), ("scale_gap", "minmax")],
)
def test_predicted_epochs_match_observed_ones(data, scaler, share):
    frame = load_dataset(data).frame
    rate = share * fit(frame, scaler=scaler).max_learning_rate
    early, whole = (
        fit(frame, solver="gd", scaler=scaler, learning_rate=rate, epochs=n) for n in (5, 100_000)
    )
    assert whole.outcome == "converged"
    assert early.epochs_needed == pytest.approx(whole.epochs, abs=1)
    assert early.outcome == ("stalled" if whole.epochs > 500 else "unfinished")


def test_the_forecast_holds_at_extreme_scales():
    """Once the wide column has settled, the epochs grow with the square of its size."""
    needed = [
        fit(load_dataset("scale_gap", sizes=[size, 1]).frame, solver="gd", scaler="none").epochs_needed
        for size in (1e4, 1e24)
    ]
    assert needed[1] == pytest.approx(1e40 * needed[0], rel=1e-3)


@pytest.mark.parametrize("batch", [None, 1, 32])
def test_a_perfect_r2_does_not_hide_a_weight_that_has_not_moved(batch):
    frame = load_dataset("scale_gap", weights=[1, 1000]).frame
    result = fit(frame, solver="gd", scaler="none", batch_size=batch)
    assert result.r2 > 1 - 1e-7
    assert result.outcome == "stalled"
    assert "the weight of “x2” is the slowest" in " ".join(result.notes)
    assert (result.epochs_needed is None) == (batch is not None)


@pytest.mark.parametrize("data", DATASETS)
def test_auto_never_diverges_and_ends_near_the_best(data):
    frame = load_dataset(data).frame
    best = fit(frame).r2
    for solver in OPTIMIZERS:
        for batch in (None, 1, 32, len(frame) - 1):
            assert fit(frame, solver=solver, batch_size=batch).r2 > best - 0.01, (solver, batch)
            assert fit(frame, solver=solver, batch_size=batch, scaler="none").outcome != "diverged"


@pytest.mark.parametrize("size", [1e-4, 1e12])
@pytest.mark.parametrize("solver", OPTIMIZERS)
def test_auto_and_target_scaling_follow_the_size_of_the_target(solver, size):
    frame = noisy() * [1, 1, 1, size]
    best = fit(frame)
    for scale_target in (False, True):
        result = fit(frame, solver=solver, scale_target=scale_target)
        assert result.mse == pytest.approx(best.mse, rel=0.01)
        np.testing.assert_allclose(result.predict(frame), best.predict(frame), atol=0.3 * size)


def test_batch_noise_and_fixed_steps_hover():
    assert fit(noisy(), solver="gd", batch_size=1, learning_rate=0.02).outcome == "hovering"
    assert fit(noisy(), solver="rmsprop", learning_rate=0.3).outcome == "hovering"
    assert fit(noisy(), solver="adam", learning_rate=0.001).outcome == "unfinished"
    assert fit(noisy(), solver="adam", learning_rate=1e-6).outcome == "stalled"


@pytest.mark.parametrize(
    ("data", "cause"), [("scale_gap", "scale"), ("timestamps", "offset"), ("collinear", "correlation")]
)
def test_the_diagnosis_names_the_cause_and_its_cure_works(data, cause):
    frame, options = load_dataset(data).frame, {"solver": "gd", "scaler": "none"}
    result = fit(frame, **options)
    assert result.cause == cause
    assert ("no per-column scaler will help" in result.notes[-1]) == (cause == "correlation")
    offered = cures_for(*study_and_fit(frame, **options), Settings().solver)
    assert offered
    for cure in offered:
        assert fit(frame, **options | cure.settings).outcome == "converged", cure.remedy


def test_contours_and_the_sweep_show_the_real_loss():
    frame = noisy(features=2)
    result = solve(frame, solver="gd", scaler="none", intercept=False)
    plane = slice_of(result.scaled, [], [0, 1])
    on_ring = ((plane.contours([1.0])[0] @ frame[["x1", "x2"]].to_numpy().T - frame.y.to_numpy()) ** 2).mean(
        axis=1
    )
    np.testing.assert_allclose(on_ring, (frame.y**2).mean())
    rates, finals = sweep(result.run.trainer, result.scaled.system, 21)
    assert ((finals > result.run.losses[0]) == (rates > result.scaled.max_learning_rate)).all()


def test_a_canyon_is_stretched_only_as_far_as_it_must_be():
    frame = load_dataset("scale_gap").frame
    raw, standard = (slice_of(solve(frame, scaler=name).scaled, [], [1, 2]) for name in ("none", "standard"))
    assert (raw.stretch, standard.stretch) == (1e-6, 1)


def test_the_loop_is_compiled_for_one_signature():
    for options in ({}, {"batch_size": 3}, {"intercept": False}, {"scaler": "whiten", "epochs": 5000}):
        fit(noisy(features=1), solver="adam", **options)
    assert len(loop.training_loop(LOSSES["squared"], OPTIMIZERS["adam"].update).native.signatures) == 1


@pytest.mark.parametrize("solver", ["gd", "momentum"])
def test_batch_noise_does_not_pass_for_progress(solver):
    frame = load_dataset(
        "scale_gap", sizes=[1e4, 1, 1], offsets=[0, 50], weights=[0.003, 1e4], noise=20
    ).frame
    assert fit(frame, solver=solver, scaler="none", batch_size=16).outcome == "stalled"


@pytest.mark.parametrize("loss", LOSSES.values(), ids=LOSSES)
def test_a_loss_knows_how_much_it_can_bend(loss):
    margins = np.linspace(-8, 8, 1601)
    bends = np.gradient([loss.slope(margin, 1.0) for margin in margins], margins)
    assert bends.max() == pytest.approx(loss.most_bend, rel=1e-4)
