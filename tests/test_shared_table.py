"""A small table inside a link. Links are a stored format: never change the example."""

import base64
import gzip
import io
import zlib
from urllib.parse import parse_qsl

import pandas as pd
import pytest

from tests.conftest import HOUSES, as_file, noisy, session_with, upload_to
from tests.test_pages import visit
from ui.state.link import read_link
from ui.state.session import Session

TABLE = "eNp7vXLLmwWN1gFFqZnFCo-a1nAZ6hiZGlibchmBaTMuEzBtwQUAY7kNIA"
RELEASED = f"v=2&data=upload&decimal=comma&target=%EB%A9%B4%EC%A0%81&epochs=50&table={TABLE}"


def opened(query):
    session = Session(read_link(dict(parse_qsl(query))))
    session.read_arrival()
    return session


def sharing(name, content):
    session = session_with()
    upload_to(session, name, content)
    session.share_table(True)
    return session


def packed(content):
    return base64.urlsafe_b64encode(zlib.compress(content)).decode().rstrip("=")


def workbook():
    with pd.ExcelWriter(file := io.BytesIO()) as writer:
        noisy(rows=9).to_excel(writer, sheet_name="Open", index=False)
        noisy(rows=9).add_prefix("secret ").to_excel(writer, sheet_name="Private", index=False)
    return file.getvalue()


def test_a_released_link_opens_with_its_table_and_is_written_the_same():
    session = opened(RELEASED)
    assert session.workspace.table.frame.to_dict("list") == {"면적": [1.25, 2.25, 4.25], "Preis €": [5, 6, 8]}
    assert (session.settings.design.target, session.settings.solver.epochs) == ("면적", 50)
    assert (session.link.query, session.notices) == (RELEASED, [])


@pytest.mark.parametrize(
    "content",
    [HOUSES[1], gzip.compress(HOUSES[1]), "키;몸무게\n1,5;2\n2,5;4\n3,5;9\n".encode("cp949"), workbook()],
    ids=["text", "gzip", "cp949", "workbook"],
)
def test_the_class_gets_the_teachers_table_and_settings(content):
    teacher = sharing("private name", content)
    teacher.change(degree=2)
    student = opened(teacher.link.query)
    pd.testing.assert_frame_equal(student.workspace.table.frame, teacher.workspace.table.frame)
    assert (student.settings.design, student.link) == (teacher.settings.design, teacher.link)
    assert "private" not in teacher.link.query and b"secret" not in student.workspace.upload.content


def test_only_the_table_that_was_asked_for_is_in_the_link():
    session = session_with()
    upload_to(session, *HOUSES)
    assert session.link.table is None
    session.share_table(True)
    earlier = session.link.parameters
    session.switch("wine")
    assert session.link.table is None
    session.switch("upload")
    session.open_lesson(session.settings, with_own_table=True)
    assert session.link.table
    session.share_table(False)
    session.go_back("data", earlier)
    assert (session.key, session.link.table) == ("upload", None)
    session.share_table(True)
    upload_to(session, HOUSES[0], HOUSES[1] + b"1,2,3\n")
    assert session.link.table is None


def test_another_sheet_is_not_shared_unasked():
    session = sharing("book.xlsx", workbook())
    session.reread(sheet="Private")
    session.read_arrival()
    assert ("secret y" in session.workspace.table.frame, session.link.table) == (True, None)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (as_file(noisy(rows=200))[1], "a link holds 6,000"),
        (gzip.compress(b"a,b\n" + b"1,2\n3,5\n" * 40_000), "far too large"),
        (noisy(rows=9).to_parquet(), "Save the table as CSV"),
    ],
    ids=["long", "long unpacked", "parquet"],
)
def test_a_table_that_does_not_fit_stays_out_and_says_why(content, cause):
    session = sharing("t", content)
    assert session.link.table is None and cause in session.why_unshared


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (TABLE[:-3], "damaged"),
        (TABLE.replace("L", "M"), "damaged"),
        ("키", "damaged"),
        (packed(gzip.compress(HOUSES[1])), "damaged"),
        (packed(b"1,2\n" * 1_000_000), "larger than"),
        (packed(as_file(noisy(rows=200))[1]), "larger than"),
    ],
    ids=["cut", "changed", "not base64", "archive", "large unpacked", "long"],
)
def test_a_bad_table_is_named_and_the_link_asks_for_the_file(table, cause):
    session = opened(f"v=2&data=upload&epochs=50&table={table}")
    assert cause in session.notices[0]
    assert (session.workspace.awaits_file, session.settings.solver.epochs) == (True, 50)


def test_the_links_notices_outlast_the_reading_of_its_table():
    assert "epochs" in opened(f"v=2&decimal=comma&epochs=0&table={TABLE}").notices[0]


def test_back_after_a_reload_brings_the_table_again():
    session = session_with(data="wine")
    session.go_back("data", dict(parse_qsl(RELEASED)))
    session.read_arrival()
    assert session.link.query == RELEASED and len(session.workspace.table.frame) == 3


@pytest.mark.parametrize("own", [False, True])
def test_a_lesson_asks_for_the_file_only_if_it_uses_it(own):
    app = visit(session_with(data="upload", lesson="descent_fails", own=own), "lessons")
    asks = any("needs a file" in title.value for title in app.title)
    assert (asks, bool(app.get("plotly_chart"))) == (own, not own)


@pytest.mark.slow
def test_the_box_puts_the_table_in_the_link_and_in_the_address(visitor):
    def tick():
        visitor.page.get_by_role("button", name="Share").click()
        with visitor.rerun():
            visitor.page.get_by_text("Put my table in the link").click()
        visitor.page.keyboard.press("Escape")

    visitor.open("/export?v=2&data=five_rows")
    visitor.upload(HOUSES)
    assert "table" not in visitor.settings()
    tick()
    with visitor.rerun():
        visitor.page.reload()
    assert "in 5 rows" in visitor.text() and visitor.share() == visitor.page.url
    tick()
    assert "table" not in visitor.settings()
