"""What a student checks against: half the MSE, the sample standard deviation, and every step."""

import pickle
import runpy

import numpy as np
import pytest

from core import InputError, fit, load_dataset, read_table
from core.answers.steps import steps
from core.descent.optimizers import OPTIMIZERS
from core.export import sheets
from core.export.loop import write_loop
from core.export.script import write_script
from core.scaling.scalers import SCALERS
from core.text.fits import figures
from tests.conftest import hostile_table, noisy, solve, study_and_fit, weights, with_classes, with_gaps


def part(table, kind):
    return table.filter(regex=f"^{kind}: ").to_numpy()


def test_the_houses_of_ngs_course(shared):
    frame = read_table(shared / "tables" / "ex1data2.txt").frame
    options = {"loss": "half_squared", "solver": "gd", "learning_rate": 0.01, "epochs": 400}
    sample, population = (part(fit(frame, ddof=ddof, **options).steps, "weight") for ddof in (1, 0))
    np.testing.assert_allclose(sample[1], [3404.1266, 1046.3293, 541.2368], atol=5e-5, rtol=0)
    np.testing.assert_allclose(sample[400], [334302.0640, 100087.1160, 3673.5485], atol=5e-5, rtol=0)
    np.testing.assert_allclose(population[400], [334302.0640, 99411.4495, 3267.0129], atol=5e-5, rtol=0)


def test_the_admissions_of_ngs_course(shared):
    frame = read_table(shared / "practice" / "ex2data1.txt").frame
    start = fit(frame, scaler="none", solver="gd", epochs=1).steps.iloc[0]
    np.testing.assert_allclose(start, [0, 0.6931, 0, 0, 0, -0.1, -12.0092, -11.2628], atol=5e-5)
    best = fit(frame)
    np.testing.assert_allclose(weights(best), [-25.16133, 0.206232, 0.201472], rtol=3e-6)
    assert (best.log_loss, best.accuracy) == pytest.approx((0.203498, 0.89), abs=5e-7)
    student = frame.iloc[:1, :2] * 0 + [45, 85]
    assert best.predict(student)[0] == pytest.approx(0.7763, abs=5e-5)


@pytest.mark.parametrize("options", [{}, {"batch_size": 16}, {"solver": "momentum"}, {"scaler": "quantile"}])
def test_half_the_mse_doubles_every_rate_and_changes_no_fit(options):
    options = {"solver": "gd", "holdout": 0.2, "epochs": 20} | options
    whole, half = (fit(noisy(), loss=loss, **options) for loss in ("squared", "half_squared"))
    assert (half.loss, half.outcome) == ("half_squared", whole.outcome)
    np.testing.assert_allclose(half.losses, whole.losses / 2)
    for name in ("learning_rate", "max_learning_rate"):
        assert getattr(half, name) == pytest.approx(2 * getattr(whole, name))
    for name in ("mse", "r2", "holdout_mse", "scaled_coefficients", "condition_number"):
        assert getattr(half, name) == pytest.approx(getattr(whole, name))


@pytest.mark.parametrize("solver", ["qr", "sklearn", "ridge", "lasso"])
def test_half_the_mse_is_named_so_and_leaves_direct_solvers_alone(solver):
    whole, half = (solve(noisy(), loss=loss, solver=solver) for loss in ("squared", "half_squared"))
    np.testing.assert_allclose(half.weights, whole.weights)
    np.testing.assert_allclose(half.problem.standard_errors, whole.problem.standard_errors)
    assert float(figures(half, 12)["Half MSE"]) == pytest.approx(whole.loss / 2)


def test_the_exported_model_keeps_the_sample_deviation_and_the_true_mse(tmp_path):
    frame = noisy(rows=20)
    study, found = study_and_fit(frame, ddof=1, loss="half_squared", solver="ridge")
    np.testing.assert_allclose(found.preprocessing.fitted.spread, frame.std()[:-1])
    (tmp_path / "data.csv").write_bytes(sheets.to_csv(sheets.cleaned(study, found)))
    (tmp_path / "model.py").write_text(write_script(study, found), encoding="utf-8")
    assert runpy.run_path(str(tmp_path / "model.py"))["mse"] == pytest.approx(found.scores.mse)


def test_a_direct_solver_has_no_steps():
    study, found = study_and_fit(noisy())
    assert fit(noisy()).steps is steps(study, found) is None
    with pytest.raises(InputError, match="takes no steps"):
        write_loop(study, found)


@pytest.mark.parametrize(
    ("frame", "options", "is_whole"),
    [(noisy(), {}, True), (noisy(), {"batch_size": 60}, False), (with_classes(), {}, False)],
)
def test_the_steps_of_a_long_run(frame, options, is_whole):
    options = {"solver": "gd", "epochs": 3000, "learning_rate": 0.001} | options
    every, kept = (
        steps(*study_and_fit(frame, **options)),
        pickle.loads(pickle.dumps(fit(frame, **options))).steps,
    )
    assert every.epoch.tolist() == list(range(3001))
    assert (len(kept) == 3001) == is_whole
    np.testing.assert_allclose(kept, every.loc[kept.epoch], atol=1e-11)


LOOPS = [
    *((noisy(), {"solver": solver, "batch_size": batch}) for solver in OPTIMIZERS for batch in (None, 50)),
    *((with_gaps(), {"scaler": scaler, "holdout": 0.2, "outliers": "clip"}) for scaler in SCALERS),
    (noisy(), {"loss": "half_squared", "ddof": 1, "batch_size": 1, "seed": 5}),
    (noisy(), {"scale_target": True, "solver": "momentum"}),
    (noisy(), {"scale_target": True, "intercept": False, "degree": 2}),
    (noisy(), {"learning_rate": 1e30}),
    (noisy().assign(twin=np.exp(noisy().x1 / 10)), {"scaler": "quantile", "target": "y"}),
    (with_classes(), {}),
    (with_classes(), {"solver": "adam", "batch_size": 64}),
    (with_classes(), {"loss": "half_squared"}),
    (load_dataset("wine").frame, {"scaler": "minmax", "batch_size": 50}),
    (load_dataset("wine").frame, {"scaler": "whiten"}),
    (hostile_table(), {"target": "@kind", "positive": "=cmd"}),
]


@pytest.mark.parametrize(("frame", "options"), LOOPS)
def test_the_exported_loop_takes_the_same_steps(frame, options, tmp_path):
    options = {"solver": "gd", "epochs": 15} | options
    study, found = study_and_fit(frame, **options)
    (tmp_path / "scaled.csv").write_bytes(sheets.to_csv(sheets.scaled(study, found)))
    (tmp_path / "loop.py").write_text(write_loop(study, found), encoding="utf-8")
    theirs = runpy.run_path(str(tmp_path / "loop.py"))["steps"]
    for ours in (steps(study, found), fit(frame, **options).steps):
        np.testing.assert_allclose(ours, theirs, rtol=1e-7, atol=1e-9)
