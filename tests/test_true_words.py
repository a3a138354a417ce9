"""What is said of a run must come true: its outcome, its cause and its cures."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import outcomes
from core import InputError, fit, load_dataset, read_table
from core.answers.cures import cures_for, race_cures
from core.answers.descent import race
from core.answers.overview import overview
from core.answers.settings import Settings
from core.answers.steps import steps
from core.descent.cures import Remedy
from core.descent.optimizers import OPTIMIZERS
from core.figures.runs import loss_scale
from core.options.groups import SolverOptions
from core.text import descent, headlines
from core.text.fits import scaled_columns
from core.wording import apart, beside_limit, some_of
from tests.conftest import noisy, study_and_fit, with_classes


def remedies(frame, **options):
    offered = cures_for(*study_and_fit(frame, **options), Settings().change(**options).solver)
    return [cure.remedy for cure in offered]


def said(result):
    return " ".join(result.notes)


def far_diabetes(offset):
    frame = load_dataset("diabetes").frame
    return frame.assign(progression=frame.progression + offset)


@pytest.mark.parametrize("offset", [1e4, 1e6])
@pytest.mark.parametrize("batch", [None, 32])
@pytest.mark.parametrize("solver", ["adagrad", "rmsprop", "adam"])
def test_a_far_target_is_reached_or_named(solver, batch, offset):
    frame, options = far_diabetes(offset), {"solver": solver, "batch_size": batch}
    result, best = fit(frame, **options), fit(frame).r2
    if result.r2 < best - 0.01:
        assert (solver, offset) != ("adagrad", 1e4)
        assert (result.cause, remedies(frame, **options)[0]) == ("offset", Remedy.SCALE_TARGET)
        assert "the target's offset" in said(result)
        assert fit(frame, scale_target=True, **options).r2 > best - 0.01
    assert "correlation" not in said(result)


def test_adam_on_its_way_is_not_told_to_slow_down():
    frame, options = load_dataset("wine").frame, {"solver": "adam", "loss": "squared", "epochs": 50}
    result = fit(frame, **options)
    assert result.outcome == "unfinished"
    assert "lower" not in said(result)
    assert Remedy.LOWER_RATE not in remedies(frame, **options)
    longer = fit(frame, **options | {"epochs": 200, "learning_rate": result.learning_rate})
    assert (longer.outcome, longer.epochs) == ("converged", 128)


@pytest.mark.parametrize("rate", [0.5, 1])
def test_too_high_a_rate_is_not_put_down_to_correlation(shared, rate):
    frame = read_table(shared / "tables" / "concrete_semicolon.csv").frame
    options = {"solver": "gd", "learning_rate": rate}
    result = fit(frame, **options)
    found = overview(study_and_fit(frame)[0], Settings().change(**options).solver)
    for words in (said(result), " ".join(headlines.overview(found))):
        assert "rate is to blame" in words
        assert "correlation" not in words
    assert (result.cause, remedies(frame, **options)) == (None, [Remedy.SAFE_RATE])


def test_correlation_is_not_blamed_where_standardising_is_the_cure(shared):
    frame = read_table(shared / "tables" / "auto-mpg.csv").frame
    options = {"target": frame.columns[0], "solver": "gd", "scaler": "minmax", "learning_rate": 0.01}
    result = fit(frame, **options)
    assert (result.outcome, result.cause) == ("unfinished", "scale")
    assert remedies(frame, **options)[0] == Remedy.STANDARDISE


def test_a_rate_that_is_merely_low_is_to_blame_on_any_columns():
    result = fit(load_dataset("collinear").frame, solver="gd", learning_rate=1e-7)
    assert (result.cause, result.notes[-1]) == (None, "The rate is to blame: it is too low.")


def test_the_rate_and_its_limit_are_told_apart():
    result = fit(load_dataset("scale_gap").frame, solver="gd", learning_rate=0.954)
    assert "diverges at a rate of 0.954. The largest safe rate is 0.95." in said(result)


def test_a_rate_at_the_limit_bounces_for_ever():
    result = fit(noisy(features=1), solver="gd", learning_rate=1)
    assert result.losses[-1] == pytest.approx(result.losses[0])
    assert result.outcome == "hovering"
    assert "exactly the limit" in said(result)


def test_the_penalty_on_separable_classes_can_make_a_run_diverge():
    frame = load_dataset("wine").frame
    below, above = (fit(frame, solver="gd", learning_rate=share * 2 * len(frame)) for share in (0.95, 1.05))
    assert (below.outcome, above.outcome) == ("hovering", "diverged")
    assert below.losses[-1] < 1e6 < 1e30 < above.losses[-1]


@given(st.floats(1e-20, 1e20), st.floats(1e-9, 1), st.booleans())
def test_printed_numbers_keep_their_order(limit, gap, is_above):
    value = limit * (1 + gap) if is_above else limit / (1 + gap)
    shown, shown_limit = (float(text.replace(",", "")) for text in beside_limit(value, limit))
    assert shown != shown_limit
    assert (shown > shown_limit) == is_above
    assert shown_limit <= limit * (1 + 1e-15)
    assert len(set(apart(value, limit))) == 2 or gap < 2e-6


def test_counts_and_scalers_read_as_english():
    assert [some_of(*pair) for pair in ((0, 2), (2, 2), (0, 3), (1, 3), (3, 3))] == [
        "neither of the 2", "both", "none of the 3", "1 of the 3", "all 3",
    ]  # fmt: skip
    assert [scaled_columns(name) for name in ("none", "whiten", "power")] == [
        "raw columns", "whitened columns", "power-transformed columns",
    ]  # fmt: skip
    found = race(study_and_fit(noisy())[0], ["standard", "whiten"], ["gd"], Settings().solver)
    assert headlines.race(found).answer.startswith("Both runs converge")


def test_a_run_is_never_said_to_need_the_epochs_that_it_had():
    needed = fit(noisy(), solver="gd", learning_rate=0.003, epochs=100_000).epochs
    assert f"would need {needed:,} epochs" in said(
        fit(noisy(), solver="gd", learning_rate=0.003, epochs=needed - 1)
    )


def test_trials_keep_within_the_budget():
    study, failed = study_and_fit(load_dataset("scale_gap").frame, solver="gd", scaler="none")
    assert cures_for(study, failed, Settings().solver)

    def refuse(_work, remedy):
        raise InputError(remedy)

    study.budget = refuse
    assert cures_for(study, failed, Settings().solver) == []


@pytest.mark.parametrize("solver", OPTIMIZERS)
@pytest.mark.parametrize("frame", [noisy(rows=30), with_classes(rows=30)], ids=["amounts", "classes"])
def test_extreme_runs_are_judged_and_told(frame, solver):
    for rate, epochs, batch in (
        (1e-300, 1, None),
        (1e-300, 9, 4),
        (1e100, 9, None),
        (1e140, 2, 4),
        (1e300, 3, 1),
    ):
        options = {"solver": solver, "learning_rate": rate, "epochs": epochs, "batch_size": batch}
        study, found = study_and_fit(frame, scaler="none", **options)
        assert found.outcome in (("stalled",) if rate < 1 else ("diverged", "hovering", "stalled"))
        assert not re.search(r"[{}]|None|nan", descent.outcome(found.run) + descent.blame(found))
        cures_for(study, found, Settings().change(**options).solver)


def test_what_is_said_of_random_runs_comes_true():
    """The short runs among the first of the benchmark."""
    runs = [(frame, options) for frame, options in outcomes.random_runs(0, 90) if options["epochs"] <= 50]
    claims = Counter(claim for run in runs for claim in outcomes.claims(*run))
    assert {"unfinished", "stalled", "hovering", outcomes.CURES} <= {name for name, _ in claims}
    assert not claims[outcomes.CURES, False]
    assert sum(times for (_, is_true), times in claims.items() if not is_true) <= 1


def classes_with_a_wild_value():
    frame = with_classes(rows=400)
    wild = 1e4 * frame.x1.std() * np.sign(fit(frame, "y").coefficients["x1"]) * (2 * frame.y[0] - 1)
    return frame.assign(x1=frame.x1.where(frame.index > 0, wild))


def test_a_wild_value_is_named_where_more_epochs_would_not_do():
    study, standard = study_and_fit(classes_with_a_wild_value(), solver="gd")
    assert "a wild value in “x1”" in headlines.overview(overview(study, Settings().solver)).why
    assert cures_for(study, standard, Settings().solver)[0].settings["scaler"] == "squash"
    assert fit(classes_with_a_wild_value(), solver="gd", scaler="squash").outcome == "converged"


def test_centred_columns_are_not_blamed_for_offset():
    assert fit(load_dataset("breast_cancer").frame, solver="gd", scaler="whiten").cause is None


@pytest.mark.parametrize("data", ["scale_gap", "two_classes", "breast_cancer"])
def test_a_race_is_not_offered_a_scaler_that_is_no_better_than_its_best(data):
    study, _ = study_and_fit(load_dataset(data).frame)
    found = race(study, ["none", "minmax", "standard"], ["gd"], Settings().solver)
    offered = race_cures(study, found, Settings().solver)[1]
    assert Remedy.WHITEN not in [cure.remedy for cure in offered]
    for cure in offered:
        if scaler := cure.settings.get("scaler"):
            cured = study.fit(scaler, "gd", Settings().solver)
            assert cured.outcome == "converged" and cured.run.epochs < found.converged[0].run.epochs


def test_a_rate_that_throws_off_every_run_is_blamed():
    study, _ = study_and_fit(load_dataset("two_classes").frame)
    options = Settings().change(learning_rate=10_000).solver
    found = race(study, ["none", "standard"], ["gd"], options)
    assert "The rate is to blame" in headlines.race(found).why
    assert loss_scale(found.curves).top >= found.worst_first[0].run.losses.max()
    assert race_cures(study, found, options)[1][0].settings == {"learning_rate": None}


@pytest.mark.parametrize("solver", ["adagrad", "rmsprop", "adam"])
@pytest.mark.parametrize("data", ["two_classes", "wine"])
def test_the_auto_rate_ends_no_higher_than_it_starts_on_raw_classes(data, solver):
    losses = fit(load_dataset(data).frame, solver=solver, scaler="none").losses
    assert np.median(losses[-100:]) <= losses[0]


def test_a_total_stays_left_out_when_its_parts_are_clipped():
    frame = classes_with_a_wild_value()
    frame.insert(3, "total", frame.x1 + frame.x2)
    found, without = (fit(table, "y", outliers="clip") for table in (frame, frame.drop(columns="total")))
    assert found.coefficients == pytest.approx(without.coefficients)


@pytest.mark.parametrize("epochs", [50, 5000])
def test_a_raced_run_lists_the_steps_of_a_lone_one(epochs):
    study, _ = study_and_fit(with_classes())
    options = Settings().change(epochs=epochs).solver
    (raced,) = race(study, ["standard"], ["adam"], options).fits
    assert raced.run.trace.gradients.size == 0
    assert steps(study, raced).equals(steps(study, study.fit("standard", "adam", options)))


def test_a_solver_that_loses_digits_under_several_scalers_is_named_once():
    study, best = study_and_fit(load_dataset("two_classes").frame, target="buys")
    short = study.fits(["standard", "minmax"], ["sklearn"], SolverOptions())
    said = " ".join(headlines.direct(best, [replace(best, solver="sklearn"), *short]))
    assert "scikit-learn on standardised and min-max scaled columns loses digits." in said
