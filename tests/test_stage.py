"""What the stage and the scalers' shared axis draw is what the runs and the scalers did."""

import json

import numpy as np
import pytest
from sklearn.preprocessing import minmax_scale

from core import fit, load_dataset
from core.answers import descent
from core.answers.scene import GRID, View, scene_of
from core.answers.spans import spans
from core.figures import stage
from core.figures.palette import CLASSES
from core.options.groups import SolverOptions
from tests.conftest import noisy, study_and_fit, with_classes


def staged(frame, scalers=("none", "standard"), optimizers=("gd",), rate=None, **options):
    study = study_and_fit(frame, **options)[0]
    race = descent.race(study, scalers, optimizers, SolverOptions(learning_rate=rate))
    planes = descent.planes(study, scalers, descent.telling_weights(study), False)
    scene = scene_of(study)
    return scene, race, stage.race(scene, race.curves, descent.landscapes(race, planes, {}))


@pytest.mark.parametrize(
    ("frame", "view"),
    [(noisy(features=1), View.CURVE), (noisy(), View.PREDICTED), (with_classes(features=1), View.CURVE),
     (with_classes(features=2), View.BOUNDARY), (with_classes(), View.PROBABILITIES)],
)  # fmt: skip
def test_each_frame_is_the_fit_after_that_many_epochs(frame, view):
    scene, race, drawn = staged(frame)
    rows = frame.iloc[:0, :-1].assign(**{source.name: values for source, values in scene.probes.items()})
    rate, frames = race.fits[1].run.rate, drawn["columns"][1]["panels"][0]["marks"][-1]["frames"]
    assert (scene.view, len(frames)) == (view, len(drawn["epochs"]))
    for epoch in (1, 3, 30):
        truth = fit(frame, solver="gd", learning_rate=rate, epochs=epoch).predict(rows)
        low, high = scene.window[1]
        places = np.log(truth / (1 - truth)) if view == View.BOUNDARY else (truth - low) / (high - low)
        np.testing.assert_allclose(frames[epoch], places, atol=1e-3)
    assert view != View.BOUNDARY or len(frames[0]) == GRID**2


def test_a_run_that_overflows_ends_and_stays_plain_json():
    _, race, drawn = staged(load_dataset("scale_gap").frame, rate=0.1, holdout=0.2)
    raw, standard, losses = drawn["columns"]
    assert (raw["outcome"], raw["readings"][-1], standard["outcome"]) == (
        "diverged",
        "MSE overflows",
        "converged",
    )
    assert len(raw["panels"][0]["marks"][-1]["frames"]) == race.fits[0].run.trace.epochs + 1
    assert (np.diff(drawn["clock"]) > 0).all() and losses["title"] == "Loss"
    assert json.loads(stage.encoded(drawn))["epochs"][-1] == "1,000"


def test_raced_optimizers_get_the_colours():
    drawn = staged(noisy(), ["standard"], ["gd", "momentum", "nesterov", "adagrad", "rmsprop", "adam"])[2]
    colours = [colour for _, colour in drawn["legend"]]
    assert len(set(colours) - set(CLASSES[:2])) == 6
    for panel in drawn["columns"][0]["panels"]:
        assert [mark["colour"] for mark in panel["marks"][-6:]] == colours


@pytest.mark.parametrize("rows", [200, 50_000])
def test_all_columns_on_one_axis(rows):
    frame = load_dataset("outlier", rows=rows).frame
    raw, minmax = spans(study_and_fit(frame)[0], ["none", "minmax"])
    x = frame[raw.names].to_numpy()
    assert raw.outliers[raw.names.index("x1")].max() == frame.x1.max()
    truth = np.percentile(minmax_scale(x), [25, 50, 75], axis=0)
    np.testing.assert_allclose(minmax.quartiles, truth, atol=1e-12 if rows == 200 else 0.01)
    np.testing.assert_array_equal(raw.ends[0], x.min(axis=0))
