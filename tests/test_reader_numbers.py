"""Numbers as people write them, and the columns that only look like numbers."""

import numpy as np
import pytest

from core import fit, read_table
from core.errors import AmbiguityError


def read(text, **options):
    """In `text`, a slash between spaces is a line break."""
    return read_table(text.replace(" / ", "\n").encode(), **options)


def column(cells, name="a"):
    """A table whose first column holds these cells."""
    return read(f"{name}\tb\n" + "".join(f"{cell}\t1\n" for cell in cells))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["(300)", "−5", "-$1,200.50", "$-3"], [-300, -5, -1200.5, -3]),
        (["83.2-", "$-", "$ 5.50"], [-83.2, 0, 5.5]),
        (["1.5K", "2K", "3K", "300"], [1.5, 2, 3, np.nan]),
        (["5", "10²", "6"], [5, np.nan, 6]),
        (["5", "٣", "6"], [5, np.nan, 6]),
        (["'-2", "'-5", "3", "'+1.5"], [-2, -5, 3, 1.5]),
        (["68 p", "110 e", "70", "7.5*", "9 (r)"], [68, 110, 70, 7.5, 9]),
        (["12 k", "110", "70"], [np.nan, 110, 70]),
        (["12 m", "110", "70"], [np.nan, 110, 70]),
        (["１2.5", "１3.5", "$0.25", "$0.75"], [12.5, 13.5, 0.25, 0.75]),
        (["5 m²", "6 m²"], [5, 6]),
        (["5 l/100km", "6 l/100km"], [5, 6]),
        (["12,- €", "3,50 €"], [12, 3.5]),
        (["12,000원", "8,000원", "500"], [12000, 8000, 500]),
        (["12%", "0.7%", "1e1%"], [0.12, 0.007, 0.1]),
        (["1'234.5", "12,34,567", "1 000"], [1234.5, 1234567, 1000]),
        (["1.234,5", "2.000", "7"], [1234.5, 2000, 7]),
        (["$5", "$6", "€7", "n/a", "-", "#DIV/0!"], [5, 6, *[np.nan] * 4]),
        (["0.1234567890123456789", "$9007199254740993"], [0.1234567890123456789, 9007199254740992.0]),
    ],
)
def test_number_formats(cells, values):
    np.testing.assert_array_equal(column(cells).frame.a, values)


def test_other_columns_settle_the_decimal_mark_however_late():
    assert read("a;b\n1.234;5,5\n2.345;6\n").frame.a.tolist() == [1234, 2345]
    assert read("a;b\n1,234;5.5\n2,345;6\n").frame.a.tolist() == [1234, 2345]
    assert read("a;b\n" + "1;2\n" * 400 + "1.234;5,5\n").frame.iloc[-1].tolist() == [1234, 5.5]
    with pytest.raises(AmbiguityError, match=r"“1\.234”"):
        read("a;b\n1.234;5\n2.345;6\n")


def test_a_bad_cell_deep_in_a_large_file(tmp_path):
    path = tmp_path / "large.csv"
    path.write_text("x,y\n" + "0.1,2\n" * 900_000 + "oops,3\n5,4\nTotal,9\n")
    table = read_table(path)
    assert (len(table.frame), table.frame.x.count(), table.frame.x[0]) == (900_002, 900_001, 0.1)
    assert "“oops” in row 900,002" in table.notes[-1]


def test_an_ambiguous_comma_asks():
    text = "a;b / 1,234;5 / 2,345;6"
    with pytest.raises(AmbiguityError, match=r"“1,234”.*decimal") as asked:
        read(text)
    assert asked.value.answers == {"point": "1234", "comma": "1.234"}
    assert read(text, decimal="comma").frame.a.tolist() == [1.234, 2.345]
    assert read(text, decimal=".").frame.a.tolist() == [1234, 2345]


@pytest.mark.parametrize("separator", ["\t", ";", "|"])
def test_an_ambiguous_point_asks(separator):
    text = "a,b / 1.200,5 / 950,6 / 13.700,7".replace(",", separator)
    with pytest.raises(AmbiguityError, match=r"“1\.200”") as asked:
        read(text)
    assert asked.value.answers == {"point": "1.2", "comma": "1200"}
    assert read(text, decimal="comma").frame.a.tolist() == [1200, 950, 13700]
    assert read(f"{text} / 0.125{separator}8").frame.a.tolist() == [1.2, 950, 13.7, 0.125]


def test_an_ambiguous_point_asks_however_late():
    with pytest.raises(AmbiguityError, match="row 402"):
        column(["950"] * 400 + ["1.200"])


def test_between_commas_a_point_is_decimal():
    assert read("a,b / 1.200,5 / oops,6 / 13.700,7").frame.a.dropna().tolist() == [1.2, 13.7]


def test_flags_are_named():
    assert "flagged “e” and “p”" in column(["68 p", "110 e", "70", "80"]).notes[-1]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        (
            "a",
            [
                *["17599", "3101", "113803", "373450", "330877", "17463", "349909", "2651"],
                "KB 4471",
                "Z/7 2210",
            ],
        ),
        ("ticket", ["17599", "3101", "113803", "373450", "KB 4471"]),
        ("PID", ["0526301100", "0526350040", "1007100110"]),
        ("id", ["12345678901234567890123", "12345678901234567890124"]),
        ("a", [*map(str, range(10_000, 10_400)), "02134", "10500"]),
        ("a", ["02134", "10001", "02134"]),
        ("a", ["007", "012", "345"]),
        ("a", ["1", "2", "3", "4+"] * 5),
        ("a", ["1Fam", "1Fam", "1Fam", "Duplex"] * 5),
    ],
)
def test_codes_and_levels_stay_text(name, cells):
    assert column(cells, name).frame[name].tolist() == cells


def test_padded_amounts_are_numbers():
    assert column(["01", "02", "11"]).frame.a.tolist() == [1, 2, 11]
    assert column(["090", "270", "090"]).frame.a.tolist() == [90, 270, 90]


@pytest.mark.parametrize("distinct", [4, 40])
def test_stray_words_among_years_are_named(distinct):
    years = [str(1980 + i % distinct) for i in range(400)]
    table = column(years[:100] + [f"word{letter}" for letter in "abcde" * 5] + years[100:])
    assert (table.frame.a.dtype, table.frame.a.count()) == (float, 400)
    assert "25 cells" in table.notes[-1]
    assert "“worda”" in table.notes[-1]


@pytest.mark.parametrize("bounds", [4, 12])
def test_readings_under_a_limit_leave_amounts(bounds):
    amounts = [0.7, 1.2, 3.4, 0.9, 2.2, 5.1, 1.8, 0.6]
    table = column(["<0.5"] * bounds + amounts)
    assert (len(table.frame), table.frame.a.dropna().tolist()) == (8 + bounds, amounts)
    assert f"{bounds} cells with no number in it, read as a gap: “<0.5”" in table.notes[-1]


def test_infinity_costs_its_row():
    table = read("x,y / 1,3 / 2,5 / inf,6 / 4,9")
    result = fit(table.frame)
    assert [result.intercept, result.coefficients["x"]] == pytest.approx([1, 2])
    assert result.rows_dropped == 1
    assert "“inf” in row 4" in table.notes[-1]


def test_a_stray_cell_costs_its_row_and_not_its_column():
    table = read("x,y / 1,3 / 12..5,4 / 2,5 / 4,9")
    assert fit(table.frame).coefficients == pytest.approx({"x": 2})
    assert "“12..5” in row 3" in table.notes[-1]


def test_notes_of_one_kind_are_one_sentence():
    rows = [["1.5"] * 8, ["2.5"] * 8, ["oops", "4"] * 4, ["4", "oops"] * 4, ["3.5"] * 8]
    notes = read(" / ".join(map(",".join, ["abcdefgh", *rows]))).notes
    assert len(notes) == 2
    assert notes[1].endswith("5 more columns.")
