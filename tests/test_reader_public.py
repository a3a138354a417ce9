"""Public tables, as their publishers saved them."""

import json

import numpy as np
import pytest

from core import fit, read_table


def _manifest(folder):
    return json.loads((folder / "manifest.json").read_text(encoding="utf-8"))


def _named(frame, columns):
    return [frame.columns[name] if isinstance(name, int) else name for name in columns]


def test_real_tables_give_their_true_fit(shared):
    entries = _manifest(shared / "tables")
    assert len(entries) >= 16
    for entry in entries:
        file = entry["file"]
        frame = read_table(shared / "tables" / file).frame
        target, *features = _named(frame, [entry["target"], *entry["features"]])
        result = fit(frame, target, features=features, gaps="drop", loss="squared")
        assert (len(frame), result.rows_used) == (entry["rows"], entry["n_used"]), file
        found = [result.intercept, *(result.coefficients[name] for name in features), result.mse]
        truth = [entry["intercept"], *entry["coefficients"], entry["mse"]]
        np.testing.assert_allclose(found, truth, rtol=1e-9, err_msg=file)
        assert fit(frame).outcome == "solved", file


@pytest.mark.parametrize(
    ("file", "shape"),
    [
        ("titanic.csv", (891, 12)),
        ("ames.csv", (2930, 82)),
        ("air_quality_uci.csv", (9357, 15)),
        ("pima.csv", (768, 9)),
        ("ex2data1.txt", (100, 3)),
        ("co2_mm_mlo.txt", (752, 8)),
    ],
)
def test_practice_tables_keep_their_rows(shared, file, shape):
    entry = next(entry for entry in _manifest(shared / "practice") if entry["file"] == file)
    table = read_table(shared / "practice" / file, missing=-200)
    used = table.frame[_named(table.frame, [entry["target"], *entry["fit"]["features"]])]
    assert (table.frame.shape, table.frame.attrs.get("rows_unread")) == (shape, None)
    assert len(used.select_dtypes("number").dropna()) == entry["fit"]["rows_used"]
    assert len(table.notes) <= 3


def test_ames(shared):
    frame = read_table(shared / "practice" / "ames.csv").frame
    assert frame.PID[0] == "0526301100"
    assert not frame.isin(["NA"]).any(axis=None)
    assert "None" in set(frame["Mas Vnr Type"])
    assert frame["Bldg Type"].nunique() == 5


def test_titanic_tickets_are_text(shared):
    assert read_table(shared / "practice" / "titanic.csv").frame.Ticket.str.len().count() == 891


def test_penguins_have_two_sexes(shared):
    frame = read_table(shared / "tables" / "penguins.csv").frame.dropna()
    assert (len(frame), set(frame.sex)) == (333, {"female", "male"})


def test_co2_takes_its_names_from_over_its_columns(shared):
    names = list(read_table(shared / "practice" / "co2_mm_mlo.txt").frame)
    assert names[:4] == ["unnamed 1", "unnamed 2", "decimal date", "monthly average"]
