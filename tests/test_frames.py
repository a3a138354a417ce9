"""Frames that did not come from ScaleLab's reader."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from core import fit
from tests.conftest import noisy, weights

X, Y = [1, 2, 4, 5], [3, 5, 9, 11]
DAYS = pd.Series(pd.Timestamp("2020-01-01") + pd.to_timedelta(X, "D"))


@pytest.mark.parametrize(
    "kind", ["Int64", "float32", "int64[pyarrow]", object, Decimal, pd.ArrowDtype(pa.decimal128(5, 1))]
)
def test_numbers_of_any_type(kind):
    frame = pd.DataFrame({"x": X, "y": Y})
    if kind is Decimal or isinstance(kind, pd.ArrowDtype):
        frame = frame.map(Decimal)
    result = fit(frame if kind is Decimal else frame.astype(kind))
    assert weights(result).tolist() == pytest.approx([1, 2])


@pytest.mark.parametrize(
    "dates",
    [DAYS, DAYS.dt.strftime("%Y-%m-%d"), DAYS.dt.date, DAYS.dt.to_period("D"), DAYS.dt.tz_localize("UTC")],
)
def test_dates_of_any_type(dates):
    result = fit(pd.DataFrame({"day": dates, "y": Y}), features=["day"])
    assert result.predict(pd.DataFrame({"day": ["2020-01-11"]})) == pytest.approx([21])


def test_a_column_of_bytes_is_left_out():
    frame = pd.DataFrame({"x": X, "blob": [bytes([255, i]) for i in X], "y": Y})
    assert list(fit(frame).coefficients) == ["x"]


def test_durations_are_amounts():
    result = fit(pd.DataFrame({"span": DAYS - DAYS[0], "y": Y}), "y")
    assert result.predict(pd.DataFrame({"span": [pd.Timedelta(days=9)]})) == pytest.approx([21])


@pytest.mark.parametrize(
    ("old", "new"), [(["TRUE", "FALSE"], [True, False]), ([True, False], [1, 0]), (["01", "02"], [1, 2])]
)
def test_new_rows_may_spell_a_label_another_way(old, new):
    result = fit(pd.DataFrame({"kind": np.repeat(old, 2), "y": Y}), "y")
    assert result.predict(pd.DataFrame({"kind": new})) == pytest.approx([4, 10])


def test_a_named_date_counts_days_even_if_it_is_mostly_empty():
    frame = pd.DataFrame({"day": DAYS, "y": Y}).reindex(range(10)).fillna({"y": 0})
    assert fit(frame, "y", features=["day"]).coefficients == pytest.approx({"day": 2})


@pytest.mark.filterwarnings("ignore:The 'future.infer_string' option is deprecated")
@pytest.mark.parametrize("option", [("future.infer_string", False), ("mode.string_storage", "python")])
def test_pandas_options_for_text_change_no_fit(option):
    frame = noisy().assign(kind=pd.Series([None, *"ab" * 59, "a"], dtype=object))
    usual = fit(frame, "y")
    with pd.option_context(*option):
        result = fit(frame, "y")
        assert result.coefficients == usual.coefficients
        np.testing.assert_array_equal(result.predict(frame), usual.predict(frame))
