import csv
import io
import os
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt

from core import InputError, fit, limits, read_table
from core.errors import AmbiguityError
from core.prepare.columns import guess_target, inspect
from tests.driver import ROOT, SCALELAB

CLEAN = {"x": [1.5, 2.5, 4.0], "y": [10, 20, 35]}
BODY = "1.5,10\n2.5,20\n4,35\n"


def read(text, **options):
    return read_table(text.encode(), **options)


def test_real_tables_give_their_true_fit(shared, manifest):
    assert len(manifest) >= 16
    for file, entry in manifest.items():
        frame = read_table(shared / "tables" / file).frame
        target, *features = (
            frame.columns[name] if isinstance(name, int) else name
            for name in (entry["target"], *entry["features"])
        )
        result = fit(frame, target, features=features)
        assert (len(frame), result.rows_used) == (entry["rows"], entry["n_used"]), file
        truth = [entry["intercept"], *entry["coefficients"], entry["mse"]]
        np.testing.assert_allclose(
            [result.intercept, *result.coefficients.values(), result.mse], truth, rtol=1e-9, err_msg=file
        )
        assert fit(frame).outcome == "solved", file


def _dress(random, values, separator):
    """One of the ways in which a person's software writes a column."""
    european = separator == ";"
    style = random.choice(["{:.2f}", "{:,.2f}", "${:,.2f}", "{:.2f} €", " {:.2f} ", "{:.9e}", "{:.2f} kg"])
    cells = [style.format(value) for value in values]
    group = random.choice([".", "\u00a0"])
    return [cell.translate({ord(","): group, ord("."): ","}) for cell in cells] if european else cells


@pytest.mark.parametrize("seed", range(150))
def test_one_table_in_many_forms_reads_the_same(seed):
    random = np.random.default_rng(seed)
    encoding = random.choice(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
    separator, rows = random.choice([",", ";", "\t", "|"]), random.integers(4, 40)
    truth = pd.DataFrame(random.uniform(-5000, 90_000, (rows, 3)).round(2), columns=["größe", "b", "price"])
    truth.insert(1, "city", np.resize(["Zürich, CH", "Paris", "NA"], rows))
    columns = [c if name == "city" else _dress(random, c, separator) for name, c in truth.items()]
    lines = [list(truth), *map(list, zip(*columns))]
    extras = [
        (3, []), (3, [""] * 4), (4, list(truth)), (1, ["(m)", "", "(kg)", "(EUR)"]), (0, []),
        (0, ["Year", "2024"]), (0, ["Sales report, 2024"]),
    ]  # fmt: skip
    for place, extra in extras:
        if random.random() < 0.25:
            lines.insert(place, extra)
    lines += [["Total", "", "123", "456"]] * int(random.random() < 0.3)
    lines += [[], ["Source: a survey; 2024"]] * int(random.random() < 0.3)
    padding = [""] * int(random.random() < 0.3)
    out, quoting = io.StringIO(), random.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]).item()
    end = random.choice(["\n", "\r\n", "\r"])
    writer = csv.writer(out, delimiter=separator, lineterminator=end, quoting=quoting)
    writer.writerows(line + padding for line in lines)
    pd.testing.assert_frame_equal(read_table(out.getvalue().encode(encoding)).frame, truth, check_exact=True)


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
        ("firm,x,y\nShell,1,2\nTotal,2,3\nBP,4,1\n", ["firm", "x", "y"], 3),
        ("grade,x,y\nAverage,1,2\nGood,2,3\nAverage,4,1\n", ["grade", "x", "y"], 3),
    ],
)  # fmt: skip
def test_headers_and_totals(text, names, rows):
    frame = read(text).frame
    assert (list(frame), len(frame)) == (names, rows)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["(300)", "−5", "-$1,200.50", "$-3"], [-300, -5, -1200.5, -3]),
        (["83.2-", "$-", "$ 5.50"], [-83.2, 0, 5.5]),
        (["1.5K", "2K", "3K", "300"], [1.5, 2, 3, np.nan]),
        (["5", "10²", "6"], [5, np.nan, 6]),
        (["5", "٣", "6"], [5, np.nan, 6]),
        (["5 m²", "6 m²"], [5, 6]),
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
    text = "a\tb\n" + "".join(f"{cell}\t1\n" for cell in cells)
    np.testing.assert_array_equal(read(text).frame.a, values)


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


def test_roles_and_the_target():
    rows = [
        f"{i},{i},{7 * i + 3},2024-01-{i + 10},0{i % 9 + 1}/02/2024,{'ab'[i % 2]},note {i // 2 * 2 or i},"
        f"{5 if i == 1 else ''},{i * i},2020"
        for i in range(1, 14)
    ]
    frame = read("\n".join([",x1,user_id,day,vague,kind,text,rare,mass,year", *rows])).frame
    columns = inspect(frame)
    assert [column.kind for column in columns.values()] == [
        "row number", "number", "identifier", "date", "date", "category", "free text", "mostly empty",
        "number", "number",
    ]  # fmt: skip
    assert guess_target(columns).name == "mass"
    assert list(fit(frame).coefficients) == ["x1", "kind=b"]
    assert fit(frame, "user_id", features=["day"]).coefficients == pytest.approx({"day": 7})
    with pytest.raises(InputError, match="no single reading"):
        fit(frame, features=["vague"])


def test_spellings_of_a_label_merge_but_short_codes_do_not():
    frame = read("city,gene,y\nParis,Aa,1\nParis,AA,2\nparis ,aa,3\n").frame
    assert (frame.city.nunique(), frame.gene.nunique()) == (1, 3)


def test_gaps_are_counted_by_column():
    notes = fit(read("a,b,y\n1,,1\n2,1,3\n,,2\n4,2,5\n5,7,6\n6,1,1\n").frame).notes
    assert notes == ["Dropped 2 rows of 6 with gaps: 2 in “b” and 1 in “a”."]


def _far_cell(address):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active[address] = 1
    book.save(out := io.BytesIO())
    return out.getvalue()


def _zipped(name, content):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(name, content)
    return out.getvalue()


def _parquet(rows):
    pd.DataFrame({"x": np.zeros(rows, np.int8)}).to_parquet(out := io.BytesIO())
    return out.getvalue()


REPEATED = (
    b'<table:table-row table:number-rows-repeated="90000"><table:table-cell '
    b'table:number-columns-repeated="1000" office:value-type="float" office:value="1"/></table:table-row>'
)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "empty"),
        (lambda: b"\xef\xbb\xbf \n,,\n", "empty"),
        (lambda: b"x,y\n", "no rows"),
        (lambda: b"#", "no rows"),
        (lambda: b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "image"),
        (lambda: b"%PDF-1.4\n" + bytes(range(256)), "pdf"),
        (lambda: _zipped("a.txt", "hello"), "cannot be opened as a workbook"),
        (lambda: b"PAR1\x15\x04" + bytes(100), "cannot be opened as Parquet"),
        (lambda: b'x,y\n1,2\n"3,4\n5,6\n', "never closed"),
        (lambda: b"x,y\n" + b"1,2\n" * 300 + b"1,2,3,4,5\n", "Row 302 has 5 cells"),
        (lambda: b"x,y\n1,2\n2,3\ny,x\n5,4\n", "Row 4 repeats the header"),
        (lambda: b"x,y\n" + b"1,2\n" * 5_000_001, "limit of 5,000,000 rows"),
        (lambda: b"x  y\n" + b"1  2\n" * 6_000_000, "limit of 5,000,000 rows"),
        (lambda: b"1," * 2000 + b"1\n", "limit of 2,000 columns"),
        (lambda: (b"1," * 1500 + b"1\n") * 300 + b"1\n" * 100_000, "limit of 100,000,000 cells"),
        (lambda: bytes(201 << 20), "limit of 200 MB"),
        (lambda: _zipped("xl/worksheets/sheet1.xml", bytes(201 << 20)), "Unpacked.*limit of 200 MB"),
        (lambda: _far_cell("XFD1048576"), "limit of 2,000 columns"),
        (lambda: _far_cell("CA1000000"), "Unpacked.*limit of 200 MB"),
        (lambda: _zipped("content.xml", REPEATED), "Unpacked.*limit of 200 MB"),
        (lambda: _parquet(limits.ROWS.most + 1), "limit of 5,000,000 rows"),
    ],
)
def test_refusals_name_their_cause(make, cause):
    with pytest.raises(InputError, match=cause):
        read_table(make())


@pytest.mark.parametrize("seed", range(300))
def test_any_text_gives_a_fit_or_a_message(seed):
    random = np.random.default_rng(seed)
    cells = ["1", "2.5", "3,5", "", " ", "x", '"', "NA", "2024", "Total", "5%", "True", "1e400", "2024-01-02"]
    cells += ["#", "²", "$-", "3-", "4 kg", "Mean", "SD", "a  b"]
    lines = (random.choice(cells, random.integers(0, 5)) for _ in range(random.integers(1, 8)))
    text = "\n".join(map(random.choice([",", ";", "\t", " ", "  "]).join, lines))
    try:
        assert np.isfinite(fit(read(text).frame).mse)
    except InputError as error:
        assert str(error).endswith(".")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces a cap on address space.")
def test_refusals_stay_under_a_cap_of_4_gb(tmp_path):
    files = [_far_cell("CA1000000"), _zipped("content.xml", REPEATED), b"1," * 1500 + b"\n1" * 4_000_000]
    for place, content in enumerate(files):
        (tmp_path / str(place)).write_bytes(content)
        capped = ["sh", "-c", 'ulimit -v 4000000; exec "$@"', "sh", *SCALELAB, "fit", tmp_path / str(place)]
        env = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # each thread reserves address space
        ran = subprocess.run(capped, cwd=ROOT, env=env, capture_output=True, text=True)
        assert (ran.returncode, "over the limit" in ran.stderr) == (2, True), ran.stderr


@pytest.mark.parametrize("last", ['c, "4",5', ' "c",4,5'])
def test_spaces_before_a_quote_are_skipped_however_late(last):
    assert read("k,x,y\n" + "a,1,2\n" * 200_000 + last).frame.iloc[-1].tolist() == ["c", 4, 5]
