"""Files that cannot be read get a quick message that names the cause."""

import gzip
import io
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from core import limits, read_table
from core.errors import InputError


def _far_cell(address):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active[address] = 1
    book.save(out := io.BytesIO())
    return out.getvalue()


def _zipped(name, content, *empty):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(name, content)
        for other in empty:
            archive.writestr(other, "")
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
        (lambda: _zipped("a.txt", "hello"), "no rows"),
        (lambda: _zipped("xl/a.txt", "hello"), "cannot be opened as a workbook"),
        (lambda: _zipped("a.csv", "x,y\n1,2")[:-9], "cannot be opened as a workbook or a zip"),
        (lambda: _zipped("a.csv", "x,y\n1,2", "b.csv"), "holds “a.csv” and “b.csv”"),
        (lambda: gzip.compress(b"x,y\n1,2")[:-9], "cannot be opened as gzip"),
        (lambda: b'[{"x": 1, "y": 2}, {"x": 2, "y": 5}]', "JSON"),
        (lambda: b'{"x": 1, "y": 2}\n{"x": 2, "y": 5}', "JSON"),
        (lambda: b"<html><table><tr><td>1,2</td></tr></table>", "HTML"),
        (lambda: b"<?xml version='1.0'?><rows/>", "XML"),
        (lambda: gzip.compress(bytes(1 << 20)) * 5000, "Unpacked.*limit of 200 MB"),
        (lambda: _zipped("a.csv", bytes(201 << 20)), "Unpacked.*limit of 200 MB"),
        (lambda: b"PAR1\x15\x04" + bytes(100), "cannot be opened as Parquet"),
        (lambda: b'x,y\n1,2\n"3,4\n5,6\n', "never closed"),
        (lambda: b"x,y\n" + b"1,2\n" * 300 + b"1,2,3,4,5\n" * 400, "Most rows, from row 302 on"),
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


READ = """import sys
from core import read_table
from core.errors import InputError
for path in sys.argv[1:]:
    try:
        read_table(path)
    except InputError as error:
        print(error)"""


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces a cap on address space.")
def test_refusals_stay_under_a_cap_of_4_gb(tmp_path):
    files = [_far_cell("CA1000000"), _zipped("content.xml", REPEATED), b"1," * 1500 + b"\n1" * 4_000_000]
    for place, content in enumerate(files):
        (tmp_path / str(place)).write_bytes(content)
    capped = ["sh", "-c", 'ulimit -v 4000000; exec "$@"', "sh", sys.executable, "-c", READ]
    env = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # each thread reserves address space
    ran = subprocess.run(
        [*capped, *tmp_path.iterdir()], cwd=Path(__file__).parents[1], env=env, capture_output=True, text=True
    )
    assert ran.stdout.count("over the limit") == len(files), ran.stderr
