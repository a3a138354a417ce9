"""Links are a stored format. Add to `RELEASED`, and never change what is there."""

import shlex
from urllib.parse import parse_qsl

import pytest

from core.answers.settings import OPTIONS, Settings
from core.text.command import fit_command
from tests.conftest import HOSTILE
from ui.state.link import Link, read_link

RELEASED = {
    "data=scale_gap&scaler=none,standard&solver=gd&learning_rate=0.001&epochs=100": {
        "scaler": ("none", "standard"), "solver": ("gd",), "learning_rate": 0.001, "epochs": 100,
    },
    "data=collinear&seed=3&rows=50&sizes=1e7,1&offsets=0,-5&shapes=normal,skewed&weights=1,0.5"
    "&ratio=1000&bias=2&noise=0.1&correlation=0.5&spikes=2": {
        "data": "collinear", "seed": 3, "rows": 50, "sizes": (1e7, 1), "offsets": (0, -5),
        "shapes": ("normal", "skewed"), "weights": (1, 0.5), "ratio": 1000, "bias": 2, "noise": 0.1,
        "correlation": 0.5, "spikes": 2,
    },
    "data=upload&encoding=cp949&separator=semicolon&header_row=2&decimal=comma&sheet=Q1"
    "&target=%ED%82%A4&features=%22a,%20b%22,c&categories=c&task=classification&positive=yes": {
        "data": "upload", "encoding": "cp949", "separator": "semicolon", "header_row": 2,
        "decimal": "comma", "sheet": "Q1", "target": "키", "features": ("a, b", "c"),
        "categories": ("c",), "task": "classification", "positive": "yes",
    },
    "data=wine&degree=2&outliers=clip&intercept=false&holdout=0.2&solver=lasso,adam&penalty=0.5"
    "&batch_size=32&momentum=0.5&scale_target=true&models=knn,svm&sample=100": {
        "data": "wine", "degree": 2, "outliers": "clip", "intercept": False, "holdout": 0.2,
        "solver": ("lasso", "adam"), "penalty": 0.5, "batch_size": 32, "momentum": 0.5,
        "scale_target": True, "models": ("knn", "svm"), "sample": 100,
    },
    "data=scale_gap&view=path&columns=x1&watch=x2&axes=x1,%28intercept%29&units=scaled&within=2"
    "&lesson=z_range&dial=4&own=true": {
        "view": "path", "columns": ("x1",), "watch": ("x2",), "axes": ("x1", "(intercept)"),
        "units": "scaled", "within": 2, "lesson": "z_range", "dial": "4", "own": True,
    },
}  # fmt: skip


def opened(query):
    return read_link(dict(parse_qsl(query)))


@pytest.mark.parametrize("query", RELEASED)
def test_released_links_open_whole_and_are_written_the_same(query):
    link = opened(query)
    assert (link.settings.changed(), link.notices) == (RELEASED[query], [])
    assert sorted(link.query.split("&")) == sorted(query.split("&"))


def test_every_setting_is_in_a_released_link():
    assert {name for values in RELEASED.values() for name in values} == set(OPTIONS)


@pytest.mark.parametrize("name", [*HOSTILE, "a&b=c#d", "a+b 100%", " padded ", "a\rb"])
def test_any_column_name_survives_a_link_and_a_command(name):
    settings = Settings().change(target=name, features=[name, "x"], learning_rate=0.1 + 0.2)
    assert opened(Link(settings).query) == Link(settings)
    assert name in shlex.split(fit_command(settings, "my file.csv"))


@pytest.mark.parametrize(
    "bad",
    ["epochs=1e9", "epochs=2.5", "learning_rate=nan", "scaler=zscore", "data=../x", "rows=-1", "colour=red",
     "encoding=rot13", "sizes=0", "intercept=maybe", "file=x"],
)  # fmt: skip
def test_a_bad_value_falls_back_and_is_named(bad):
    link = opened(f"seed=4&{bad}")
    (notice,) = link.notices
    assert link.settings.changed() == {"seed": 4}
    assert bad.partition("=")[0] in notice
