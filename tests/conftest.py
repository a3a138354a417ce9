import json
import os

import numpy as np
import pandas as pd
import pytest
from hypothesis import settings

from core.answers.settings import Settings
from core.api.fitting import fit_frame
from tests import driver
from ui.state.link import Link
from ui.state.session import Session
from ui.state.uploads import Upload

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=30)
settings.load_profile("seeded")

SHARED = driver.ROOT.parent / "shared" / "data"
PUBLIC_TABLES = sorted(
    file
    for file in SHARED.glob("*/*")
    if file.parent.name in ("tables", "practice") and file.name != "manifest.json"
)
HOSTILE = [
    'say "hi"', "back\\slash", "two\nlines", "**bold** ![x](http://127.0.0.1:9/x.png) :smile:",
    '<img src=x onerror="throw 1"><a href="http://127.0.0.1:9">a</a>', "=1+1", "%{y} $x$, it's",
    '"""+__import__("sys").exit(3)+"""', "키",
]  # fmt: skip


def pytest_configure():
    """The workers already fill the cores, so threads within them would only wait for each other."""
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")


def missing(reason):
    """Skip for want of something optional, except under .ci/run, which provides everything."""
    if os.environ.get("SCALELAB_NO_SKIPS"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("The public tables in ../shared/data are not part of the project.")
    return SHARED


@pytest.fixture(scope="session")
def manifest(shared):
    entries = json.loads((shared / "tables" / "manifest.json").read_text(encoding="utf-8"))
    return {entry["file"]: entry for entry in entries}


@pytest.fixture(scope="session")
def browser():
    if not driver.find_browser():
        missing("Browser tests need Chromium or Chrome to be installed.")
    with driver.chromium() as found:
        yield found


@pytest.fixture(scope="session")
def server(browser):
    with driver.serve() as running:
        yield running


@pytest.fixture
def visitor(browser, server):
    tab = driver.Visitor(browser, server.url)
    yield tab
    faults = tab.faults()
    tab.page.close()
    assert not faults, server.log.read_text()


def noisy(seed=0, rows=120, features=3):
    """Ordinary data: correlated columns of different sizes, and a noisy linear target."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, features)) + 0.5 * random.normal(size=(rows, 1))
    y = x @ random.uniform(1, 3, features) + 4 + random.normal(size=rows)
    x = x * random.uniform(0.5, 20, features) + random.uniform(-10, 30, features)
    return pd.DataFrame(x, columns=[f"x{j + 1}" for j in range(features)]).assign(y=y)


def with_classes(seed=0, rows=300, features=3):
    """The same, with a target of 0 and 1 that the features only partly explain."""
    frame = noisy(seed, rows, features)
    luck = np.random.default_rng(seed + 1).logistic(size=rows)
    return frame.assign(y=(2 * (frame.y - frame.y.mean()) / frame.y.std() + luck > 0.3) * 1)


def with_gaps(seed=0, rows=200, share=0.2):
    """The same, with this share of each feature's cells empty."""
    frame = noisy(seed, rows)
    empty = np.random.default_rng(seed + 1).random(frame.shape) < share
    return frame.mask(empty).assign(y=frame.y)


def study_and_fit(frame, **options):
    """What is behind the result of `fit`."""
    return fit_frame(frame, Settings().change(**options))


def solve(frame, **options):
    return study_and_fit(frame, **options)[1]


def weights(result):
    return np.array([result.intercept, *result.coefficients.values()])


def session_with(**options):
    return Session(Link(Settings().change(**options)))


def upload_to(session, name, content):
    session.receive(Upload(name, content, id=name))
    session.read_arrival()


HOUSES = ("houses.csv", b"area,rooms,price\n50,2,100\n70,3,155\n90,3,190\n120,5,260\n65,1,120\n")


def as_file(frame, name="table.csv"):
    return name, frame.to_csv(index=False).encode()


def hostile_table():
    frame = noisy(rows=60, features=len(HOSTILE) - 1)
    frame.columns = HOSTILE[1:] + HOSTILE[:1]
    return frame.assign(**{"@kind": np.resize(["=cmd", "-2+3", "<b>x</b>", "NA"], 60)})[["@kind", *frame]]
