"""Encodings, archives, workbooks and Parquet."""

import datetime
import gzip
import io
import re
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlwt

from core import read_table
from core.errors import InputError

CLEAN = {"x": [1.5, 2.5, 4.0], "y": [10, 20, 35]}
CSV = b"x,y\n1.5,10\n2.5,20\n4,35\n"


def test_korean_names_survive_a_second_read():
    upload = io.BytesIO("키,값\n1,2\n3,5".encode("cp949"))
    assert [list(read_table(upload).frame) for _ in range(2)] == [["키", "값"]] * 2


def _zipped(files):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


@pytest.mark.parametrize(
    "packed",
    [
        gzip.compress(CSV),
        _zipped({"t.csv": CSV}),
        _zipped({"d/": "", "d/t.csv": CSV, "__MACOSX/._t.csv": "x"}),
        _zipped({"t.csv.gz": gzip.compress(CSV)}),
    ],
    ids=["gzip", "zip", "zip from a Mac", "gzip in a zip"],
)
def test_a_packed_table_is_read(packed):
    table = read_table(packed)
    assert table.frame.to_dict("list") == CLEAN
    assert table.notes[0].startswith("Unpacked")


@pytest.mark.parametrize("cell", ["<meta charset=utf-8>", "<?xml version='1.0' encoding='utf-8'?>", "{}"])
def test_markup_in_a_cell_leaves_a_csv(cell):
    assert read_table(f"page,y\n{cell},1\né,2\n".encode()).frame.page.tolist() == [cell, "é"]


def _xls(rows, out):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for i, row in enumerate(rows):
        for j, cell in enumerate(row):
            sheet.write(i, j, cell)
    book.save(out)


@pytest.mark.parametrize("kind", ["openpyxl", "odf", "xls", "parquet"])
def test_binary_files_are_judged_by_content(kind, tmp_path):
    truth = pd.DataFrame({"키": [1.234, 2.5, 1e-19], "kind": ["NA", "b", "b"], "y": [1, 2, 3]})
    out = io.BytesIO()
    if kind == "parquet":
        truth.to_parquet(out)
    elif kind == "xls":
        _xls([["A title"], [], list(truth), *truth.to_numpy().tolist()], out)
    else:
        truth.to_excel(out, engine=kind, index=False, startrow=2, startcol=1)
    (path := tmp_path / "misnamed.csv").write_bytes(out.getvalue())
    assert read_table(path).frame.to_dict("list") == truth.to_dict("list")


def test_the_sheet_with_the_table_is_found_or_chosen():
    with pd.ExcelWriter(out := io.BytesIO()) as book:
        pd.DataFrame({"Read me": ["hello"]}).to_excel(book, sheet_name="cover", index=False)
        pd.DataFrame(CLEAN).to_excel(book, sheet_name="first", index=False)
        pd.DataFrame(CLEAN).mul(2).to_excel(book, sheet_name="second", index=False, startrow=3)
    assert read_table(out).frame.to_dict("list") == CLEAN
    second = read_table(out, sheet="second")
    assert (second.frame.y.tolist(), second.choices["header_row"]) == ([20, 40, 70], "4")
    with pytest.raises(InputError, match="no sheet “third”"):
        read_table(out, sheet="third")


def test_merged_cells_fill_their_rows_and_empty_formulas_are_named():
    book = openpyxl.Workbook()
    for row in (["site", "x", "y"], ["a", 1, 2], [None, 2, 3], ["b", 3, 5], [None, 4, 6], [None, 5, "=1+1"]):
        book.active.append([None, *row])
    book.active.merge_cells("B2:B3")
    book.active.merge_cells("B4:B5")
    book.save(out := io.BytesIO())
    table = read_table(out)
    assert table.frame.site.fillna("").tolist() == ["a", "a", "b", "b", ""]
    assert "never calculated" in table.notes[0]


def _workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def _saved(book, formula_result=None):
    """The workbook's bytes, with this result stored for each formula."""
    book.save(out := io.BytesIO())
    archive = zipfile.ZipFile(out)
    stored = b"</f><v>%s</v>" % formula_result if formula_result else b"</f>"
    return _zipped(
        {name: re.sub(rb"</f><v ?/?>(</v>)?", stored, archive.read(name)) for name in archive.namelist()}
    )


ROWS = [["x", "y"], [1.5, 10], [2.5, 20], [4, 35]]


def test_formulas_that_hold_zero_for_want_of_a_result_are_refused():
    book = _workbook(data=[["x", "y"], [1, "=A2*2"], [2, "=A3*2"], [3, 6]])
    with pytest.raises(InputError, match="never calculated, and hold 0, as in row 2"):
        read_table(_saved(book, b"0"))
    assert read_table(_saved(book, b"4")).frame.y.tolist() == [4, 4, 6]
    book.calculation.fullCalcOnLoad = False
    assert read_table(_saved(book, b"0")).frame.y.tolist() == [0, 0, 6]


def test_an_uncalculated_total_does_no_harm():
    book = _workbook(data=[*ROWS, ["Total", "=SUM(B2:B4)"]])
    assert read_table(_saved(book, b"0")).frame.to_dict("list") == CLEAN


def test_a_visible_sheet_comes_before_a_hidden_one():
    book = _workbook(old=ROWS, new=[["a", "b"], [1, 2], [3, 5]])
    book["old"].sheet_state = "hidden"
    book.active = 1
    assert list(read_table(_saved(book)).frame) == ["a", "b"]
    assert list(read_table(_saved(book), sheet="old").frame) == ["x", "y"]


@pytest.mark.parametrize("other", ["cover", "scratch"])
def test_a_far_cell_on_another_sheet_does_no_harm(other):
    book = _workbook(cover=[["Read me"]], data=ROWS, scratch=ROWS)
    book[other]["XFD1048576"] = 1
    assert read_table(_saved(book)).frame.to_dict("list") == CLEAN
    with pytest.raises(InputError, match="over the limit"):
        read_table(_saved(book), sheet=other)


def test_a_workbooks_durations_are_seconds():
    book = _workbook(data=[["t", "y"], *([datetime.timedelta(hours=hours), 1] for hours in (0.5, 26))])
    assert read_table(_saved(book)).frame.t.tolist() == [1800, 93_600]


def _parquet(columns, names=None, **options):
    pq.write_table(pa.table(columns, names=names), out := io.BytesIO(), **options)
    return out.getvalue()


def test_parquet_keeps_single_precision():
    content = _parquet({"a": np.float32([0.1, -99.9, 2]), "y": [1.0, 2, 3]})
    assert read_table(content).frame.dtypes.tolist() == [np.float32, np.float64]
    masked = read_table(content, missing=-99.9).frame.a
    assert (masked.dtype, masked.count()) == (np.float32, 2)


def test_parquet_text_is_typed_and_its_names_made_distinct():
    columns = [
        ["1.125", " 2.500", "NA"],
        [[1], [], [2]],
        [1, 2, 3],
        [{"p": 1}] * 3,
        ["007", "008", "009"],
        [4, 5, 6],
    ]
    table = read_table(_parquet(columns, ["x", "list", "y", "record", "id", "x"]))
    expected = {"x": [1.125, 2.5, 0], "y": [1, 2, 3], "id": ["007", "008", "009"], "x (2)": [4, 5, 6]}
    assert table.frame.fillna({"x": 0}).to_dict("list") == expected
    assert "Skipped 2 columns of lists or records: “list” and “record”." in table.notes


def test_a_nested_column_is_never_loaded():
    content = bytearray(_parquet({"x": [1, 2], "lists": [[1.5], [2.5]]}))
    start = pq.read_metadata(io.BytesIO(content)).row_group(0).column(1).dictionary_page_offset
    content[start : start + 20] = b"\xff" * 20
    assert list(read_table(bytes(content)).frame) == ["x"]


def test_a_long_label_in_every_row_is_not_spelt_out():
    labels = pa.DictionaryArray.from_arrays(np.zeros(100_000, np.int32), ["x" * 10_000])
    frame = read_table(_parquet({"k": labels}, store_schema=False)).frame
    assert frame.memory_usage(deep=True).sum() < 1 << 20


def test_parquet_dates_reach_the_year_9999():
    end = datetime.datetime(9999, 12, 31)
    content = _parquet({"until": [end], "y": [1]}, use_deprecated_int96_timestamps=True)
    assert read_table(content).frame.until[0] == end
