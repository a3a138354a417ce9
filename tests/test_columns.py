"""Roles, gap marks and the guessed target."""

import json
from decimal import Decimal
from io import StringIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import InputError, load_dataset, read_table
from core.prepare.columns import find, inspect, read_column
from core.prepare.roles import Role
from core.prepare.target import guess_target

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)
seeds = st.integers(0, 2**32)
PRESETS = ("scale_gap", "age_income", "outlier", "timestamps", "collinear")
BUILT_IN = (*PRESETS, "five_rows", "diabetes", "wine", "breast_cancer")
SHAPES = {
    "normal": lambda random, rows: random.normal(size=rows),
    "offset": lambda random, rows: random.normal(3, size=rows),
    "skewed": lambda random, rows: random.lognormal(size=rows),
    "losses": lambda random, rows: 1 - random.lognormal(size=rows),
    "heavy": lambda random, rows: random.standard_t(2, rows),
    "counts": lambda random, rows: random.poisson(3, rows),
    "from -1": lambda random, rows: random.integers(-1, 10, rows),
    "signs": lambda random, rows: random.choice([-1, 1], rows),
    "votes": lambda random, rows: random.choice([-1, 0, 1], rows),
    "clipped": lambda random, rows: random.normal(size=rows).clip(-1, 1),
    "mostly 0": lambda random, rows: random.exponential(size=rows) * random.binomial(1, 0.1, rows),
}


def csv(text):
    return pd.read_csv(StringIO(text.replace(" / ", "\n")), keep_default_na=False)


def detected(frame, *missing):
    columns = inspect(pd.DataFrame(frame), missing)
    return {name: column.detected for name, column in columns.items() if column.detected}


def spread(low, high, *first, rows=60):
    """Values from `low` to `high`, after the given ones."""
    return np.concatenate([first, np.linspace(low, high, rows - len(first)).round(2)])


@pytest.mark.parametrize(
    ("values", "marks"),
    [
        ([1, 2, -9999, 4, 5], {"-9999": 1}),
        (spread(312, 417, -99.99), {"-99.99": 1}),
        (spread(312, 417, -99.99).astype(np.float32), {"-99.99": 1}),
        (spread(20_000, 90_000, -9999), {"-9999": 1}),
        (spread(-20, 40, -99.9, -99.9), {"-99.9": 2}),
        (spread(0, 500, -99, -99), {"-99": 2}),
        (spread(0, 80, 9999.9, 9999.9), {"9999.9": 2}),
        (spread(0, 80, -9999, -999), {"-9999": 1, "-999": 1}),
        (spread(0, 80, -9999, np.nan, np.inf), {"-9999": 1}),
        (spread(-500, 500, -200), {}),
        (spread(0, 10, -200, -200), {}),
        (spread(0, 10, 999), {}),
        (spread(-999, 999, -999), {}),
        (spread(0, 40_000, 99_999, 99_999), {}),
        ([4.99, 19.99, 9.99, 12.5, 0.49, -99.99, -99.99], {}),
        ([-1, 1] * 20, {}),
        ([0] * 40 + [90_000], {}),
    ],
)
def test_what_one_column_proves(values, marks):
    column = inspect(pd.DataFrame({"x": values}))["x"]
    assert column.detected == marks
    assert column.marks == tuple(marks)
    assert column.gap_count == sum(marks.values()) + np.sum(~np.isfinite(values))
    assert np.isnan(column.numbers).sum() == column.series.isna().sum() == column.gap_count


SENSORS = {
    "a": spread(0, 10, -200, -200),
    "b": spread(600, 2000, -200, -200, -200),
    "once": spread(5, 9, -200),
    "wide": spread(-500, 500, -200),
    "floor": spread(-199, 0, -200, -200),
}


def test_a_mark_that_several_columns_share():
    assert detected(SENSORS) == {"a": {"-200": 2}, "b": {"-200": 3}, "once": {"-200": 1}}


def test_a_step_of_a_scale_is_no_mark():
    steps = np.array([-1, -1, 5, 6, 7, 8, 9])
    assert detected({"a": steps, "b": steps, "c": 100 * steps, "d": 100 * steps}) == {}
    heights = spread(150, 190, -1, -1)
    found = detected({"a": heights, "b": heights, "vote": np.resize([-1, 0, 1], 60)})
    assert found == {"a": {"-1": 2}, "b": {"-1": 2}}


def test_detection_is_turned_off_for_all_columns_or_for_one():
    assert detected(SENSORS, "none") == {}
    assert list(detected(SENSORS, "a=none")) == ["b", "once"]
    assert list(detected(SENSORS, "A=-200.0")) == ["b", "once"]


def test_given_marks():
    frame = pd.DataFrame({"a=b": [0, 1, 2], "c": np.float32([0, 0.1, 7]), "kind": ["0", "x", "0.0"]})
    columns = inspect(frame, ["a=b=2", "0", "c=0.1", "nowhere=1"])
    gaps = [column.gaps.tolist() for column in columns.values()]
    assert gaps == [[True, False, True], [True, True, False], [True, False, False]]
    assert columns["a=b"].marks == ("2", "0", "nowhere=1")
    assert columns["kind"].levels()[0].tolist() == [-1, 1, 0]
    assert not any(column.detected for column in columns.values())


def test_a_date_can_mark_a_gap():
    frame = pd.DataFrame({"day": pd.to_datetime(["1900-01-01", "2024-01-31", "2024-02-01"])})
    assert inspect(frame, ["1900-01-01"])["day"].dates.isna().tolist() == [True, False, False]


@seeded
@given(seeds, st.sampled_from([4, 10, 40, 500]), st.sampled_from([1, 10, 100]), st.sampled_from([0, 1, 2, 9]))
def test_ordinary_data_has_no_marks(seed, rows, size, decimals):
    random = np.random.default_rng(seed)
    frame = {name: np.round(size * draw(random, rows), decimals) for name, draw in SHAPES.items()}
    for outlier in (-1000, -200, -1, 999, 9999, 1e6):
        frame[f"with {outlier}"] = np.append(random.normal(50, 5, rows - 1), outlier)
    assert detected(frame) == {}


@seeded
@given(seeds, st.sampled_from(["-9999", "-999", "-999.9", "-32768"]), st.sampled_from(list(SHAPES)))
def test_a_planted_mark_is_found_and_the_frame_is_untouched(seed, mark, shape):
    random = np.random.default_rng(seed)
    values = SHAPES[shape](random, 50).clip(-50, 50).astype(float)
    planted = random.permutation(50) < random.integers(1, 20)
    frame = pd.DataFrame({"x": np.where(planted, float(mark), values)})
    column = inspect(frame)["x"]
    np.testing.assert_array_equal(column.numbers, np.where(planted, np.nan, values))
    np.testing.assert_array_equal(read_column("x", frame["x"], column.marks).gaps, planted)
    assert (frame["x"] == float(mark)).sum() == column.detected[mark]


def test_clean_numbers_are_not_copied():
    frame = pd.DataFrame({"a": [1.5, 2.5], "b": [np.nan, 1.0], "c": np.float32([1, 2])})
    a, b, c = inspect(frame, ["-200"]).values()
    assert np.shares_memory(a.numbers, frame["a"].to_numpy()) and a.gaps is None
    assert np.shares_memory(b.numbers, frame["b"].to_numpy())
    assert (a.epsilon, c.epsilon) == (2.0**-52, 2.0**-23)


def test_words_for_gaps_in_numbers_are_gaps_in_labels_too():
    x, sex, garage = inspect(csv("x,sex,garage / 1.5,f,None / ?,?,Single / 3,m,NA / 4,f,None")).values()
    np.testing.assert_array_equal(x.numbers, [1.5, np.nan, 3, 4])
    assert (x.role, x.detected) == (Role.AMOUNT, {"?": 1})
    assert (sex.levels()[1], sex.detected) == (["f", "m"], {"?": 1})
    assert garage.gaps is None


def test_undoing_a_mark_keeps_a_column_numeric():
    frame = csv("x / 1 / 2 / ? / 4 / -9999")
    assert detected(frame) == {"x": {"?": 1, "-9999": 1}}
    np.testing.assert_array_equal(inspect(frame, ["x=none"])["x"].numbers, [1, 2, np.nan, 4, -9999])


def test_new_rows_get_the_given_marks_and_no_others():
    column = read_column("x", pd.Series(["1", "2", "3", "-9999", "?", "-200.0", "007"]), ["?", "-200"])
    np.testing.assert_array_equal(column.numbers, [1, 2, 3, -9999, np.nan, np.nan, 7])
    assert column.levels()[1] == ["-9999", "007", "1", "2", "3"]


def repeating(prefix, distinct, rows):
    return np.resize([f"{prefix}{chr(0xAC00 + place)}" for place in range(distinct)], rows)


TICKETS = ["113803", "373450", "330877", "17463", "349909", "347742", "237736", "2649", "KB 4471", "Z/7 2210"]
ROLES = [
    ("ticket", TICKETS, "code"),
    ("booking", TICKETS, "code"),
    ("zipcode", [98178, 98125, 98178], "code"),
    ("id", [11, 12, 12, 15, 19], "identifier"),
    ("Order", [1, 2, 3], "identifier"),
    ("Unnamed: 0", np.random.default_rng(0).permutation(100)[:60], "identifier"),
    ("PID", [526301100, 526350040, 907290240], "identifier"),
    ("parcel", [f"0{52630 + 7 * place}" for place in range(9)], "identifier"),
    ("x", [1, 2, 3, 4, 5], "amount"),
    ("year", range(1950, 2020), "amount"),
    ("Unnamed: 0", range(1950, 2020), "amount"),
    ("order", [1, 2, 2, 3, 1], "amount"),
    ("BID", [120, 340, 95], "amount"),
    ("store_id", [1, 2, 3] * 5, "amount"),
    ("size", ["1.5", "2.5", "1.5"], "amount"),
    ("grade", ["1", "2", "1"], "label"),
    ("grade", pd.Categorical([1.5, 2.5, 1.5]), "label"),
    ("flag", [True, False, None], "label"),
    ("country", repeating("c", 41, 16_000), "label"),
    ("shop", repeating("s", 400, 100_000), "label"),
    ("pool", ["good", "fair", "poor"] + [None] * 500, "label"),
    ("cabin", [*repeating("c", 40, 50), *[None] * 200], "mostly empty"),
    ("x", [1.5] * 4 + [None] * 6, "mostly empty"),
    ("x", [1.5] * 6 + [None] * 4, "amount"),
    ("x", [], "mostly empty"),
    ("note", [f"the parcel came {days} days too late" for days in range(40)], "free text"),
    ("day", ["2024-01-31", "2024-02-01"], "date"),
    ("day", pd.date_range("2024-01-31", periods=3, tz="UTC"), "date"),
    ("wait", pd.to_timedelta([1, 2], "min"), "duration"),
]


@pytest.mark.parametrize(("name", "values", "role"), ROLES, ids=[f"{name}-{role}" for name, _, role in ROLES])
def test_roles(name, values, role):
    column = inspect(pd.DataFrame({name: values}))[name]
    assert column.role == role
    assert column.usable == (role in ("amount", "label", "duration"))


@pytest.mark.parametrize(
    "series",
    [
        *(pd.Series([60, None, 90], dtype=kind) for kind in ("Int64", "Float32", "int64[pyarrow]", object)),
        pd.Series([60, None, 90], dtype="Sparse[float32]"),
        pd.Series([Decimal(60), None, Decimal(90)]),
        pd.Series([Decimal(60), None, Decimal(90)], dtype=pd.ArrowDtype(pa.decimal128(5, 1))),
        pd.Series([60, "NA", " 90"]),
        pd.Series(["60", "", "90.0"]),
        pd.Series(pd.to_timedelta([60, None, 90], "s")),
        pd.Series(pd.to_timedelta([60, None, 90], "s")).astype("duration[s][pyarrow]"),
    ],
)
def test_numbers_of_any_type(series):
    column = inspect(series.to_frame("x"))["x"]
    np.testing.assert_array_equal(column.numbers, [60, np.nan, 90])
    assert column.levels()[0].tolist() == [0, -1, 1]


def test_names():
    assert find(inspect(csv("Grade,y / 1,2")), " grade").name == "Grade"
    with pytest.raises(InputError, match="no column “z”"):
        find(inspect(csv("x,y / 1,2")), "z")
    with pytest.raises(InputError, match="names two columns"):
        inspect(pd.DataFrame([[1, 2]], columns=[1, "1"]))


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("year,selling_price,km,seats / 2014,450,1400,5 / 2010,370,1200,7", "selling_price"),
        ("size,Asking Price ($),rooms / 50,450,2 / 70,370,3", "Asking Price ($)"),
        ("id,diagnosis,radius,texture / 84,M,17.9,10.3 / 91,B,12.5,17.7", "diagnosis"),
        ("id,tumour,radius,texture / 84,M,17.9,10.3 / 91,B,12.5,17.7", "tumour"),
        ("id,sex,height,weight / 84,M,179,80 / 91,F,165,57", "weight"),
        ("age,EstimatedSalary,clicked / 19,1900,0 / 35,2000,1", "clicked"),
        ("DATE,RATE / 2024-01-01,3.5 / 2024-02-01,3.7", "RATE"),
        ("a,b,c / a,low,no / b,high,yes", "c"),
        ("length,width,species / 5.1,3.5,setosa / 7,3.2,virginica", "species"),
        ("dose,growth,batch,year / 1,3.5,7,2020 / 2,3.9,7,2021", "growth"),
        ("x,y,depth,yield / 1,2,3,4 / 5,6,7,8", "yield"),
        ("y,x / 1,2 / ,3 / ,4 / ,5 / 3,6", "y"),
    ],
)
def test_the_guessed_target(text, target):
    assert guess_target(inspect(csv(text))).name == target


def test_the_built_in_tables_are_all_data():
    for name in BUILT_IN:
        columns = inspect(load_dataset(name).frame)
        assert all(column.usable and column.gaps is None for column in columns.values())
        assert guess_target(columns).name == list(columns)[-1]


def entries(folder):
    for entry in json.loads((folder / "manifest.json").read_text(encoding="utf-8")):
        yield entry, read_table(folder / entry["file"]).frame


def name_of(frame, column):
    return frame.columns[column] if isinstance(column, int) else column


# Neither a name nor a place sets these tables' targets apart.
UNGUESSABLE = ("air_quality", "co2", "ozone", "korea", "seoul", "imf", "auto-mpg", "worldbank")


def test_the_practice_tables(shared):
    marks = {}
    for entry, frame in entries(shared / "practice"):
        columns = inspect(frame)
        target = columns[name_of(frame, entry["target"])]
        assert not any(columns[name].usable for name in entry["left_out"])
        assert all(columns[name_of(frame, name)].usable for name in entry["used"])
        assert target.rows - target.gap_count == entry["rows_used"]
        assert entry["file"].startswith(UNGUESSABLE) or guess_target(columns) is target
        marks[entry["file"]] = [mark for column in columns.values() for mark in column.detected]
    assert marks.pop("air_quality_uci.csv") == ["-200"] * 13
    assert marks.pop("co2_mm_mlo.txt") == ["-1", "-9.99", "-0.99"]
    assert not any(marks.values())


def test_the_other_public_tables_have_no_marks(shared):
    for path in (shared / "nist").glob("*.csv"):
        assert all(column.usable and column.gaps is None for column in inspect(pd.read_csv(path)).values())
    for entry, frame in entries(shared / "tables"):
        columns = inspect(frame)
        guess = guess_target(columns)
        assert not any(column.detected for column in columns.values())
        assert all(columns[name_of(frame, name)].usable for name in entry["features"])
        assert guess.role == Role.AMOUNT
        assert entry["file"].startswith(UNGUESSABLE) or guess.name == name_of(frame, entry["target"])


def test_frames_from_plain_pandas(shared):
    ames = inspect(pd.read_csv(shared / "practice" / "ames.csv"))
    assert [name for name, column in ames.items() if not column.usable] == ["Order", "PID"]
    penguins = inspect(pd.read_csv(shared / "tables" / "penguins.csv", keep_default_na=False))
    assert penguins["sex"].levels()[1] == ["female", "male"]
    assert penguins["body_mass_g"].detected == {"NA": 2}
