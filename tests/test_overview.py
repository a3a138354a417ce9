"""The overview's Yes or No, on tables built to deserve each answer."""

import pytest

from core import load_dataset
from core.answers.overview import overview
from core.answers.settings import Settings
from core.text import headlines
from tests.conftest import study_and_fit

ALIKE = {"sizes": [1, 1], "shapes": ["normal", "normal"], "weights": [3, 1], "noise": 1}


@pytest.mark.parametrize(
    ("data", "table", "options", "outcomes", "answer"),
    [
        ("scale_gap", {}, {}, "stalled converged", "Yes. Gradient descent needs it"),
        ("timestamps", {}, {}, "stalled converged", "Yes. Gradient descent needs it"),
        ("scale_gap", ALIKE, {}, "converged converged", "No. Descent does fine"),
        ("scale_gap", ALIKE | {"sizes": [6, 1]}, {}, "converged converged", "Somewhat."),
        ("collinear", {}, {}, "unfinished unfinished", "No. Descent falls short here, but not for"),
        ("collinear", {"sizes": [1e5, 1]}, {}, "stalled unfinished", "Yes for descent, though it is not the"),
        ("age_income", {}, {"epochs": 2}, "stalled unfinished", "Yes for descent, though it also needs more"),
        (
            "scale_gap",
            {},
            {"learning_rate": 5},
            "diverged diverged",
            "Yes for descent, though it also needs another",
        ),
        ("scale_gap", ALIKE, {"learning_rate": 5}, "diverged diverged", "No. Descent falls short here"),
        (
            "scale_gap",
            ALIKE | {"sizes": [3, 1]},
            {"learning_rate": 0.3},
            "diverged converged",
            "Somewhat. Raw",
        ),
    ],
)
def test_the_answer_follows_the_runs(data, table, options, outcomes, answer):
    study, _ = study_and_fit(load_dataset(data, **table).frame)
    found = overview(study, Settings().change(**options).solver)
    assert f"{found.raw.outcome} {found.standard.outcome}" == outcomes
    assert headlines.overview(found).answer.startswith(answer)
