"""Finding the table: its separator, its header, and the rows that are not data."""

import numpy as np
import pytest

from core import fit, read_table
from core.errors import InputError
from core.tables.naming import tidy_names

CLEAN = {"x": [1.5, 2.5, 4.0], "y": [10, 20, 35]}
BODY = "1.5,10\n2.5,20\n4,35\n"


def read(text, **options):
    """In `text`, a slash between spaces is a line break."""
    return read_table(text.replace(" / ", "\n").encode(), **options)


@pytest.mark.parametrize(
    "text",
    [
        "x y\n1.5   10\n  2.5 20\n4\t35\n",
        "sep=,\nx,y\n" + BODY,
        "# made by hand\n# on Monday\nx,y\n" + BODY,
        "Source,Lab\nx,y\n" + BODY,
        "Exported,2024-05-01\nRows,3\n\nx,y\n" + BODY,
        "x,y\ncm,kg\n" + BODY,
        "x,y\n-,count\n" + BODY,
        "x,y\n-,-\n" + BODY,
        "| x | y |\n|---|--:|\n| 1.5 | 10 |\n| 2.5 | 20 |\n| 4 | 35 |\n",
        "\rx,y\r" + BODY,
        "# x y\n" + BODY.replace(",", " "),
        "#   x    y\n  1.5   10\n  2.5   20\n  4.0   35\n",
        "x,y\n" + BODY + "\x1a",
        "x,y\n" + BODY + "\nTable 2\np,q\n7,8\n9,9\n",
        'x,y\n1.5D+00,="10"\n2.5,CHF 20\n4,CHF 35\n',
        "x,y\n" + BODY + "Mean,21.7\n",
        "x,y\n" + BODY + "\nChecked by,me\n",
        ",x,,y\n,1.5,,10\n,2.5,,20\n,4,,35\n",
        "x,y\n１.５,10\n2.5,20\n4,35\n",
        "```csv\nx,y\n" + BODY + "```\n",
        "x;y\n1,5;10\n2,5;20\n4;35\n",
        'x,y\n"1,5",10\n"2,5",20\n4,35\n',
        "x,y\n150%,$10\n250 %,$20\n400%,$35\n",
        "x,y\n1.5,10\n2.5,20\n7,7,7\n4,35\n",
    ],
)
def test_quirks_leave_the_clean_table(text):
    assert read(text).frame.to_dict("list") == CLEAN


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("1,2\n3,4\n5,7\n", ["column_1", "column_2"], 3),
        ("2004,3,399900\n1600,3,329900\n2400,4,369000\n", ["column_1", "column_2", "column_3"], 3),
        ("1,?,a\n3,4,b\n5,7,c\n", ["column_1", "column_2", "column_3"], 3),
        ("country,2019,2020\nA,1.5,2\nB,3,4\n", ["country", "2019", "2020"], 2),
        ("2019,2020\n1.5,2\n3,4\n", ["2019", "2020"], 2),
        ("0,1,2\n0.5,1.5,2.5\n3.5,4,1\n", ["0", "1", "2"], 2),
        ("sample,400,410,420\n1,0.5,0.7,0.1\n2,0.4,0.2,0.3\n", ["sample", "400", "410", "420"], 2),
        ('"a" "b"\n"1" 5 6\n"2" 7 9\n', ["row names", "a", "b"], 2),
        ("id,Size,,Price\n,wide,high,\n1,2,3,4\n2,5,6,7\n", ["id", "Size wide", "Size high", "Price"], 2),
        ("2023,,2024,\na,b,a,b\n1,2,3,4\n2,5,6,7\n", ["2023 a", "2023 b", "2024 a", "2024 b"], 2),
        ("sample,400,412,420\na,0.1,0.3,0.1\nb,0.2,0.1,0.8\nc,1,0,0\n", ["sample", "400", "412", "420"], 3),
        ("TOA5,st,CR1000,1234\nt,a,b,c\nTS,Volts,Deg C,%\n,Min,Avg,Smp\nx,1,3,12\ny,2,3,4\n", [*"tabc"], 2),
        ("At 5078E, Lat 51.4\ny   m    t\n      degC\n20  1  3.5\n20  2  1.5\n", ["y", "m", "t"], 2),
        ("Air in   Air out\n   1.5        10\n   2.5        20\n", ["Air in", "Air out"], 2),
        ("city,y\nOslo,pending\nRome,2\nOslo,3\nRome,5\n", ["city", "y"], 4),
        ("a,y\n1,12,ok\n2,8,check\n4,21,ok\n", ["a", "y", "unnamed 3"], 3),
        ("지역,a,y\n전국,7,41\n서울,1,12\n부산,2,8\n대구,4,21\n", ["지역", "a", "y"], 3),
        ("who,x,y\nAl,1,2\nBo,2,3\nMean,1.5,2.5\nSD,0.7,0.7\nMax,2,3\nN,2,2\n", ["who", "x", "y"], 2),
        ("who,x,y\nAl,1,2\nBo,2,3\nMax,2,7\nTotal,5,12\n", ["who", "x", "y"], 3),
        ("x,y\n1,about 3\n2,5\n3,7\n", ["x", "y"], 3),
        ("g,x,y\na,1,2\na,2,3\nSubtotal,3,5\nb,5,5\nb,1,1\nb total,6,6\nTotal,9,11\n", ["g", "x", "y"], 4),
        ("who,x,y,g\nAl,1,2,a\nBo,2,3,b\nCy,4,1,a\nDi,,,a\nSource: Lab\n", ["who", "x", "y", "g"], 4),
        ("firm,x,y\nShell,1,2\nTotal,2,3\nBP,4,1\n", ["firm", "x", "y"], 3),
        ("grade,x,y\nAverage,1,2\nGood,2,3\nAverage,4,1\n", ["grade", "x", "y"], 3),
    ],
)  # fmt: skip
def test_headers_and_totals(text, names, rows):
    frame = read(text).frame
    assert (list(frame), len(frame)) == (names, rows)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("tags,kind,y / a;b,c;d,1 / e;f,g;h,2", ["tags", "kind", "y"]),
        ("name;scores;y / a;1,2,3,4,5;7 / b;5,4,3,2,1;8", ["name", "scores", "y"]),
        ("room,y / Room 101 A,3 / Room 102 B,4", ["room", "y"]),
        ("room name\ty / Room 1\t5 / Room 2\t6", ["room name", "y"]),
        ("a b / 1,5 2,5 / 3,5 4,5", ["a", "b"]),
        ("a, b / 1, 2 / 3, 5", ["a", "b"]),
        ("full name;home town / Al Bo;Oslo / Cy Do;Rome", ["full name", "home town"]),
    ],
)
def test_the_separator_is_the_one_that_types_the_columns(text, names):
    assert list(read(text).frame) == names


@pytest.mark.parametrize("first", ["2000,1950", "1950,2000", "2019,2020"])
def test_amounts_that_could_be_years_stay_data(first):
    frame = read(f"area,price / {first} / 1600,1500 / 2400,2300 / 1416,1232").frame
    assert (list(frame), len(frame)) == (["area", "price"], 4)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("2000,1950 / 1600,1500 / 2400,2300", ["column_1", "column_2"]),
        ("land,2019,2020 / A,1500,1700 / B,2500,2600 / C,900,1000", ["land", "2019", "2020"]),
        (
            "land,Sales,Sales / ,2019,2020 / A,1500,1700 / B,2500,2600 / C,900,1000",
            ["land", "Sales 2019", "Sales 2020"],
        ),
        ("region,<5,>65 / a,1,2 / b,3,4 / c,5,9", ["region", "<5", ">65"]),
        ("x,y / 2000,2010 / 15,20 / 16,21", ["x", "y"]),
        ("k,y / a,<0.5 / b,0.7 / c,0.9", ["k", "y"]),
        ("Lat,51.4 / Lon,0.3 /  / city,y / Oslo,1 / Rome,2 / Bern,4", ["city", "y"]),
        ("a,low,no / b,high,yes / a,low,yes", ["column_1", "column_2", "column_3"]),
        ("kind,size,sold / a,low,no / b,high,yes / a,low,yes", ["kind", "size", "sold"]),
        ("day,kind / 2024-01-01,a / 2024-01-02,b / 2024-01-03,c", ["day", "kind"]),
    ],
)
def test_a_header_types_unlike_its_columns(text, names):
    frame = read(text).frame
    assert (list(frame), len(frame)) == (names, 3)


@pytest.mark.parametrize(
    "above",
    [
        "# Taken by the night crew / # / # end",
        "# Taken by crew",
        "% Logged on Monday",
        "Taken by the night crew",
    ],
)
@pytest.mark.parametrize("separator", [" ", "   "])
def test_no_name_comes_from_a_sentence(above, separator):
    rows = " / ".join(map(separator.join, [("2001", "1", "3.5"), ("2002", "2", "4.1"), ("2003", "4", "5.2")]))
    frame = read(f"{above} / {rows}").frame
    assert (list(frame), len(frame)) == (["column_1", "column_2", "column_3"], 3)


def test_names_in_comments_are_taken_from_over_their_columns():
    text = "# A hill\n#      mean   days\n#      level  seen\n 1958  315.7    11\n 1959  317.4    12"
    assert list(read(text).frame)[1:] == ["mean level", "days seen"]


def test_a_comment_among_the_rows_is_no_lost_row():
    table = read("x,y / 1.5,10 / # restarted, cleaned, checked / 2.5,20 / 4,35")
    assert (table.frame.to_dict("list"), table.frame.attrs) == (CLEAN, {})
    assert "comments in row 3" in table.notes[-1]


@pytest.mark.parametrize("label", ["", "Yhteensä"])
def test_a_last_row_that_sums_every_column_is_a_total(label):
    values = np.random.default_rng(0).integers(1, 50, (30, 2))
    rows = "k,x,y / " + "".join(f"{'ab'[x % 2]},{x},{y} / " for x, y in values)
    x, y = values.sum(axis=0)
    table = read(f"{rows}{label},{x},{y}")
    assert (len(table.frame), table.frame.attrs) == (30, {})
    assert "totals in row 32" in table.notes[-1]
    assert len(read(f"{rows}{label},{x},{y + 9}").frame) == 31


def test_few_small_numbers_add_up_by_chance():
    assert len(read("a,b / 1,1 / 2,2 / 3,3 / 6,6").frame) == 4


def test_rows_that_are_lost_are_counted():
    table = read("Flats / area,price / 50,950 / 60,1,150 /  / 40,800 / 70,1,300 / 45,870 / Total,2620")
    assert table.frame.price.tolist() == [950, 800, 870]
    assert table.frame.attrs == {"rows_unread": [2, 3]}
    assert "rows 4 and 7, with more cells" in table.notes[-1]


@pytest.mark.parametrize("long", ["1,150,2,300", "1,150,,300", "1," * 40 + "1"])
def test_a_few_overlong_rows_are_counted_however_late(long):
    table = read("x,y / " + "1,2 / " * 300 + f"{long} / 3,5,,,, / {long},7,7 / 4,9")
    assert (table.frame.y.tolist()[-3:], table.frame.attrs) == ([2, 5, 9], {"rows_unread": [2, 302]})
    assert "rows 302 and 304, with more cells" in table.notes[-1]


def test_a_long_table_loses_its_subtotals():
    group = "".join(f"k{i},{i},2 / " for i in range(1, 900)) + "Subtotal,404550,1798 / "
    assert len(read("id,x,y / " + group * 4).frame) == 4 * 899


def test_many_overlong_rows_do_not_shift_the_columns():
    frame = read("a,y / 7,12,5 / 2,8,1 / 4,21 / 5,3").frame
    assert (frame.to_dict("list"), frame.attrs) == ({"a": [4, 5], "y": [21, 3]}, {"rows_unread": [2, 2]})


@pytest.mark.parametrize("last", ["40,950", "40,1,050"])
def test_unquoted_thousands_in_most_rows_are_refused(last):
    with pytest.raises(InputError, match="“1,150” is one number"):
        read(f"area,price / 50.5,1,150 / 60,1,300 / {last}")


@pytest.mark.parametrize("quoted", ["a", '"a\nb"'])
def test_a_row_of_gap_marks_is_data_and_a_blank_row_is_not(quoted):
    frame = read(f"k,x,y / {quoted},1,2 / ,NA,NA / ,, /  / b,3,4 / c,NA,NA").frame
    assert frame.x.fillna(0).tolist() == [1, 0, 3, 0]


def test_a_gap_in_aligned_text_stays_in_its_column():
    frame = read(
        "city      a   b\nOslo      1   3\nNew York  2   8\nRome         21\nBern      5   1\n"
    ).frame
    assert frame.fillna(0).to_numpy().tolist() == [
        ["Oslo", 1, 3],
        ["New York", 2, 8],
        ["Rome", 0, 21],
        ["Bern", 5, 1],
    ]


def test_row_names_of_filtered_rows_are_no_feature():
    assert list(fit(read('"a" "y"\n"3" 1 12\n"4" 2 8\n"7" 4 21\n"12" 5 14\n').frame).coefficients) == ["a"]


def test_overrides():
    assert list(read("x,y\n" + BODY, header_row=0).frame) == ["column_1", "column_2"]
    assert list(read("7,8\n1,2\n3,4\n", header_row=1).frame) == ["7", "8"]
    assert list(read("a,b\nx,y\n" + BODY, header_row=2).frame) == ["x", "y"]
    assert read("a;b\n1;2\n", separator="comma").frame.shape == (1, 1)
    assert list(read_table("цена,y\n1,2\n".encode("cp1251"), encoding="cp1251").frame) == ["цена", "y"]
    with pytest.raises(InputError, match="not utf-8 text"):
        read_table("größe,y\n1,2\n".encode("cp1252"), encoding="utf-8")


def test_a_trailing_separator_shifts_nothing():
    frame = read("area,rooms,price / 50,2,100, / 70,3,150,").frame
    assert frame.to_dict("list") == {"area": [50, 70], "rooms": [2, 3], "price": [100, 150]}


def test_repeated_names_become_distinct():
    assert list(read("x,x ,y / 1,2,3 / 4,5,6").frame) == ["x", "x (2)", "y"]


def test_a_fresh_name_differs_from_all_others():
    assert tidy_names(["y", "y (2)", "", "y"]) == ["y", "y (2)", "unnamed 3", "y (3)"]


@pytest.mark.parametrize("last", ['c, "4",5', ' "c",4,5'])
def test_spaces_before_a_quote_are_skipped_however_late(last):
    assert read("k,x,y\n" + "a,1,2\n" * 200_000 + last).frame.iloc[-1].tolist() == ["c", 4, 5]
