"""The check-up of the columns."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from core import read_table
from core.prepare.checkup import check_up
from core.prepare.columns import inspect
from core.prepare.flags import (
    AddMissing,
    DetectedMark,
    Leak,
    LeaveOut,
    LikelyIdentifier,
    Relation,
    SuspiciousValue,
    SuspiciousZeros,
)
from core.prepare.target import guess_target
from core.text.checkup import button, sentence

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=40)
seeds = st.integers(0, 2**32)


def reports(frame, *missing):
    columns = inspect(pd.DataFrame(frame), missing)
    return {report.name: report for report in check_up(columns, guess_target(columns))}


def flags(frame, *missing):
    return {name: report.flags for name, report in reports(frame, *missing).items() if report.flags}


def honest(seed=0, rows=200):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "height": random.normal(170, 10, rows).round(1),
            "visits": random.poisson(4, rows),
            "rain": (random.exponential(5, rows) * random.binomial(1, 0.7, rows)).round(1),
            "kind": random.choice(["a", "b", "c"], rows),
        }
    )
    return frame.assign(y=frame.height + 3 * frame.visits + random.normal(0, 3, rows))


@pytest.mark.parametrize("size", [1e-150, 1, 1e150])
def test_the_shape_of_amounts(size):
    values = np.random.default_rng(0).lognormal(size=500)
    report = reports({"y": np.append(values * size, np.nan)})["y"]
    assert (report.rows, report.gap_count) == (501, 1)
    assert report.histogram == pytest.approx(np.histogram(values, 16)[0] / 500)
    found = np.array([report.low, report.high, report.spread]) / size
    assert found == pytest.approx([values.min(), values.max(), values.std()])
    assert report.skew == pytest.approx(stats.skew(values))


def test_the_commonest_labels():
    report = reports({"kind": [*"abbcccc", *"defg" * 2, *"c" * 5, None]})["kind"]
    assert (report.distinct, report.labels) == (7, ("c", "b", "d", "e", "f"))
    assert report.histogram == pytest.approx([0.45, 0.1, 0.1, 0.1, 0.1])


@seeded
@given(seeds, st.sampled_from([5, 60, 400]))
def test_honest_tables_raise_no_flag(seed, rows):
    assert flags(honest(seed, rows)) == {}


@pytest.mark.parametrize(
    ("value", "flag"),
    [
        (0, SuspiciousZeros),
        (999, SuspiciousValue),
        (-1, SuspiciousValue),
        (-200, SuspiciousValue),
        (-9999, DetectedMark),
    ],
)
def test_the_fix_for_a_gap_changes_only_its_rows(value, flag):
    frame = honest()
    frame.loc[:3, "height"] = value
    ((name, (found,)),) = flags(frame).items()
    assert (name, type(found), found.count) == ("height", flag, 4)
    before, after = reports(frame), reports(frame, found.fix.item)
    assert {before["height"].gap_count, after["height"].gap_count} == {0, 4}
    assert found not in after["height"].flags
    assert after["visits"] == before["visits"]


def test_zeros_that_another_column_explains():
    frame = honest()
    frame.loc[frame.kind == "a", "height"] = 0
    assert flags(frame) == {}


@pytest.mark.parametrize(
    ("name", "values", "likely"),
    [
        ("column_1", np.arange(200), True),
        ("account", np.random.default_rng(0).integers(10**7, 10**8, 200), True),
        ("store_id", np.arange(200) % 7, True),
        ("year", np.arange(200) + 1820, False),
        ("day", np.arange(200), False),
        ("income", np.random.default_rng(0).integers(10**4, 10**7, 200), False),
    ],
)
def test_likely_identifiers(name, values, likely):
    expected = {name: (LikelyIdentifier(LeaveOut(name)),)} if likely else {}
    assert flags(honest().assign(**{name: values})) == expected


@pytest.mark.parametrize(
    ("derive", "relation"),
    [
        (lambda y: y.round(), Relation.COPY),
        (lambda y: (32 - 1.8 * y).round(2).mask(y > 200), Relation.COPY),
        (lambda y: np.exp(y / 10), Relation.MONOTONE),
        (lambda y: pd.cut(y, 3, labels=["low", "middle", "high"]), Relation.RELABELLING),
        (lambda y: (y > 180).astype(int), Relation.RELABELLING),
    ],
)
def test_a_column_that_gives_an_amount_away(derive, relation):
    frame = honest()
    assert flags(frame.assign(leak=derive(frame.y))) == {"leak": (Leak("y", relation, (), LeaveOut("leak")),)}


def test_columns_that_give_classes_away():
    frame = honest()
    passed = frame.y > 180
    frame = frame.assign(score=frame.y, alive=np.where(passed, "yes", "no"), y=passed.astype(int))
    assert {name: flag.relation for name, (flag,) in flags(frame).items()} == {
        "score": Relation.RELABELLING,
        "alive": Relation.RELABELLING,
    }


@seeded
@given(seeds, st.sampled_from([40, 5000]), st.sampled_from([Relation.SUM, Relation.PRODUCT]))
def test_columns_that_give_the_target_away_together(seed, rows, relation):
    casual, registered = np.random.default_rng(seed).integers(1, 900, (2, rows))
    frame = honest(seed, rows).assign(casual=casual, registered=registered)
    frame["y"] = casual + registered if relation == Relation.SUM else casual * registered
    frame.loc[:2, "casual"] = np.nan
    assert flags(frame) == {
        "casual": (Leak("y", relation, ("registered",), LeaveOut("casual")),),
        "registered": (Leak("y", relation, ("casual",), LeaveOut("registered")),),
    }


@pytest.mark.parametrize("rows", [0, 1, 40])
def test_any_column_can_be_checked_and_be_the_target(rows):
    steps = np.arange(rows)
    frame = pd.DataFrame(
        {
            "constant": np.zeros(rows),
            "empty": np.full(rows, np.nan),
            "huge": np.resize([-1e308, 1e308, 3.0], rows),
            "last digit": np.resize([100.3, 100.30000000000001], rows),
            "half empty": np.where(steps % 2, np.nan, 0),
            "day": pd.to_datetime(steps, unit="D"),
            "wait": pd.to_timedelta(steps**2, "s"),
            "blob": [bytes([255, step]) for step in steps],
            "list": [[step % 2] for step in steps],
            "flag": steps % 3 == 0,
        }
    )
    columns = inspect(frame)
    for target in (guess_target(columns), *columns.values()):
        for report in check_up(columns, target):
            assert not report.histogram or sum(report.histogram) == pytest.approx(1)


def test_the_public_tables_raise_few_flags(shared):
    found = {}
    for path in [*(shared / "tables").iterdir(), *(shared / "practice").iterdir()]:
        if path.suffix != ".json":
            for name, raised in flags(read_table(path).frame).items():
                if not isinstance(raised[0], DetectedMark):
                    found.setdefault(path.stem, []).append(name.split()[0])
    assert found == {
        "pima": ["column_2", "column_3", "column_4", "column_5", "column_6"],
        "titanic": ["Fare"],
        "concrete_semicolon": ["Superplasticizer"],
        "world_data_2023": ["Calling"],
    }


def test_every_flag_has_its_words():
    missing, leave = AddMissing("x=0"), LeaveOut("x")
    zeros = SuspiciousZeros(374, 14.0, missing)
    assert (sentence(zeros), button(zeros)) == (
        "374 zeros may be gaps: the next value is 14.",
        "Read 0 as a gap",
    )
    others = [DetectedMark("?", 1, missing), SuspiciousValue("999", 2, missing), LikelyIdentifier(leave)]
    others += [Leak("{y}", relation, ("z",), leave) for relation in Relation]
    assert len({sentence(flag) for flag in others}) == len(others)
    assert all(len(button(flag)) < 25 for flag in others)
