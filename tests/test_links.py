"""Links are a stored format. Add to the links below, and never change what is there."""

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
# A link without `v` was made when rows with gaps were dropped, classes were fitted by least squares, and
# models were compared under these scalers.
VERSION_1 = {"gaps": "drop", "loss": "squared", "compared": ("minmax", "maxabs", "robust")}
VERSION_2 = {
    "v=2&data=scale_gap&loss=half_squared&ddof=1": {"loss": "half_squared", "ddof": 1},
    "v=2&data=wine&model=knn&compared=robust": {"data": "wine", "model": "knn", "compared": ("robust",)},
    "v=2&data=scale_gap&classes=true&loss=logistic": {"classes": True, "loss": "logistic"},
    "v=2&data=upload&gaps=fill&missing=-200,Insulin%3D0&file=0123abcd-4567ef89": {
        "data": "upload", "gaps": "fill", "missing": ("-200", "Insulin=0"),
    },
}  # fmt: skip


def opened(query):
    return read_link(dict(parse_qsl(query)))


@pytest.mark.parametrize("query", RELEASED)
def test_links_of_version_1_open_with_the_defaults_of_their_day(query):
    link = opened(query)
    assert (link.settings.changed(), link.notices) == (RELEASED[query] | VERSION_1, [])
    added = {"v=2", "gaps=drop", "loss=squared", "compared=minmax,maxabs,robust"}
    assert set(link.query.split("&")) == {*query.split("&"), *added}
    assert opened(link.query) == link


@pytest.mark.parametrize("query", ["", "utm_source=mail"])
def test_an_address_without_settings_has_todays_defaults(query):
    assert opened(query) == Link(Settings())


def test_a_link_of_a_later_version_opens_with_a_notice():
    link = opened("v=3&seed=4")
    assert (link.settings.changed(), len(link.notices)) == ({"seed": 4}, 1)


@pytest.mark.parametrize("query", VERSION_2)
def test_links_of_version_2_open_whole_and_are_written_the_same(query):
    link = opened(query)
    assert (link.settings.changed(), link.notices) == (VERSION_2[query], [])
    assert sorted(link.query.split("&")) == sorted(query.split("&"))


def test_every_setting_is_in_a_released_link():
    assert {name for values in (RELEASED | VERSION_2).values() for name in values} == set(OPTIONS)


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
    link = opened(f"v=2&seed=4&{bad}")
    (notice,) = link.notices
    assert link.settings.changed() == {"seed": 4}
    assert bad.partition("=")[0] in notice
