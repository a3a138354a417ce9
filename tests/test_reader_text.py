"""Gap marks, labels, dates and durations."""

import numpy as np
import pandas as pd
import pytest

from core import read_table


def read(text, **options):
    """In `text`, a slash between spaces is a line break."""
    return read_table(text.replace(" / ", "\n").encode(), **options)


def test_na_and_none_are_labels_in_a_text_column():
    frame = read("region,garage,y / NA,None,1 / EU,Single,2").frame
    assert frame.to_numpy().tolist() == [["NA", "None", 1], ["EU", "Single", 2]]


@pytest.mark.parametrize("mark", ["NA", "?", "null", "n.d."])
@pytest.mark.parametrize("rows_before", [1, 400])
def test_text_columns_share_the_gap_marks_of_numbers(mark, rows_before):
    text = "sex,roof,x / " + "f,None,1 / " * rows_before + f"{mark},tile,2 / m,tile,{mark} / m,None,4"
    frame = read(text).frame
    assert (frame.sex.isna().sum(), frame.x.isna().sum(), frame.roof.isna().sum()) == (1, 1, 0)
    undetected = read(text, missing="none").frame
    assert (undetected.sex[rows_before], undetected.x.isna().sum()) == (mark, 1)


def test_empty_cells_among_numbers_leave_na_a_label():
    assert read("region,x,y / NA,1,1 / EU,,2 / NA,3,4").frame.region.tolist() == ["NA", "EU", "NA"]


def test_na_in_many_text_columns_is_a_gap_but_none_is_not():
    frame = read("a,b,c,d,y / NA,NA,NA,NA,1 / None,None,None,None,2 / p,q,r,s,3").frame
    assert frame.isna().sum().tolist() == [1, 1, 1, 1, 0]


def test_a_column_that_turns_into_labels_keeps_its_words():
    frame = read("size,y / " + "1,5 / None,6 / " * 200 + "4+,7 / " * 99 + "2,8").frame
    assert frame["size"].isna().sum() == 0


@pytest.mark.parametrize("missing", [[-200, "k.A."], "-200.0,k.A.", ("-2e2", "k.A.", "y=1")])
def test_given_values_are_gaps_in_every_column(missing):
    table = read(
        "a,b,c,y / -200,k.A.,-200,1 / 2,k.A.,p,2 / 3,$-200.00,k.A.,3 / -200.0,$5,q,4", missing=missing
    )
    assert table.frame.isna().sum().tolist() == [2, 3, 2, 0]
    assert "7 cells" in table.notes[-1]


def test_a_sentinel_is_a_gap_only_when_given():
    text = "x,y / 1,3 / -9999,8 / 4,9"
    assert read(text).frame.x.count() == 3
    assert read(text, missing=-9999).frame.x.count() == 2


def test_spellings_of_a_label_merge_but_short_codes_do_not():
    frame = read("city,gene,y\nParis,Aa,1\nParis,AA,2\nparis ,aa,3\n").frame
    assert (frame.city.nunique(), frame.gene.nunique()) == (1, 3)


@pytest.mark.parametrize(
    ("counts", "labels"),
    [
        ({"AABB": 10, "AaBb": 20, "aabb": 10}, {"AABB", "AaBb", "aabb"}),
        ({"AABB": 10, "aabb": 12}, {"AABB", "aabb"}),
        ({"Paris": 30, "paris": 1, "Paris.": 1}, {"Paris"}),
        ({"McLean": 30, "mclean": 2}, {"McLean"}),
        ({"Male": 12, "male": 10}, {"Male"}),
    ],
)
def test_case_is_a_slip_in_a_word_or_when_rare(counts, labels):
    text = "k,y / " + "".join(f"{label},1 / " * count for label, count in counts.items())
    assert set(read(text).frame.k) == labels


def test_compact_dates():
    frame = read("t,y / 20201231T000000,1 / NA,2 / 20210101T123000,3").frame
    assert frame.t.dropna().tolist() == [pd.Timestamp("2020-12-31"), pd.Timestamp("2021-01-01 12:30")]


def test_a_time_that_never_changes_is_no_unit():
    frame = read("t,y / 20201231T000000,1 / 20210105T000000,2").frame
    assert frame.t.tolist() == [pd.Timestamp("2020-12-31"), pd.Timestamp("2021-01-05")]


def test_an_id_column_shares_the_gap_marks_of_numbers():
    frame = read("id,x / " + "".join(f"C{i},{i} / " for i in range(300)) + "NA,NA / C0,1").frame
    assert frame.isna().sum().tolist() == [1, 1]


def test_dates_with_two_readings_stay_text():
    assert read("t,y / 01/02/2024,1 / 03/02/2024,2").frame.t.tolist() == ["01/02/2024", "03/02/2024"]


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("t,y / 0:25:00,1 / 1:45:00,2", [1500, 6300]),
        ("t,y / 1:23.5,1 / NA,2 / 0 days 00:01:00,3", [83.5, np.nan, 60]),
        ("day,t / 2024-01-01,26:00:00 / 2024-01-02,1:00:00", [93_600, 3600]),
        ("start,t / 20201231T000000,0:25:00 / 20210101T000000,1:45:00", [1500, 6300]),
        ("day,elapsed / 2024-01-01,0:25:00 / 2024-01-02,1:45:00", [1500, 6300]),
    ],
)
def test_durations_are_seconds(text, seconds):
    table = read(text)
    np.testing.assert_array_equal(table.frame.filter(["t", "elapsed"]).squeeze(), seconds)
    assert "durations as seconds" in table.notes[-1]


@pytest.mark.parametrize(
    "text",
    [
        "day,t,y / 2024-01-01,09:30:00,1 / 2024-01-02,18:00:00,2",
        "day,y,time / 10/03/2004,1,09:30:00 / 11/03/2004,2,18:00:00",
    ],
)
def test_a_time_of_day_beside_a_date_is_no_duration(text):
    assert read(text).frame.filter(["t", "time"]).squeeze().tolist() == ["09:30:00", "18:00:00"]


@pytest.mark.filterwarnings("ignore:The 'future.infer_string' option is deprecated")
@pytest.mark.parametrize("option", [("future.infer_string", False), ("mode.string_storage", "python")])
def test_pandas_options_for_text_change_nothing(option):
    content = "Prices\n\nkind,price\nMale,5 €\nmale,7 €\n,8 €\nFemale,9 €\nMale,1 €\nTotal,30 €\n".encode()
    usual = read_table(content)
    with pd.option_context(*option):
        table = read_table(content)
        assert pd.get_option(option[0]) == option[1]
    pd.testing.assert_frame_equal(table.frame, usual.frame)
    assert (table.notes, table.frame.price.sum()) == (usual.notes, 30)
