"""Whose choices are whose, without a browser."""

from urllib.parse import parse_qsl

from tests.conftest import HOUSES, as_file, noisy, session_with, upload_to
from ui.state.link import read_link
from ui.state.session import PASTED, Session
from ui.state.uploads import PASTED_NAME, Upload


def reloaded(session):
    return Session(read_link(dict(parse_qsl(session.link.query))))


def chosen(session):
    return session.settings.changed()


def paste(session, text):
    session.receive(Upload(PASTED_NAME, text.encode()))
    session.read_arrival()


def test_each_table_keeps_its_own_choices_and_the_view_goes_along():
    session = session_with(data="wine", degree=2, view="path")
    upload_to(session, *HOUSES)
    assert chosen(session) == {"data": "upload", "view": "path"}
    session.change(epochs=5)
    session.switch("wine")
    assert chosen(session) == {"data": "wine", "degree": 2, "view": "path"}
    session.switch("upload")
    assert chosen(session)["epochs"] == 5


def test_a_corrected_file_keeps_its_choices_and_another_does_not():
    session = session_with()
    upload_to(session, *as_file(noisy()))
    session.change(degree=2)
    upload_to(session, *as_file(noisy(seed=1)))
    assert chosen(session)["degree"] == 2
    upload_to(session, *as_file(noisy(seed=2), "another.csv"))
    assert "degree" not in chosen(session)


def test_a_link_applies_to_a_copy_of_its_table_and_not_to_another():
    session = session_with()
    upload_to(session, *as_file(noisy()))
    session.change(features="x1", degree=2)
    copy, other = reloaded(session), reloaded(session)
    upload_to(copy, "saved again.csv", noisy().to_csv(index=False, sep=";").encode())
    assert (chosen(copy), copy.notices) == (chosen(session), [])
    upload_to(other, *as_file(noisy(features=4)))
    assert chosen(other) == {"data": "upload"}
    assert "starts afresh" in other.notices[0]


def test_a_link_without_checksums_applies_to_whatever_file_comes():
    session = session_with(data="upload", decimal="comma", target="a")
    upload_to(session, "t.csv", b"a;b\n1,250;5\n2,250;6\n")
    assert (session.workspace.table.frame.a[0], chosen(session)["target"]) == (1.25, "a")


def test_a_failed_reading_changes_nothing():
    session = session_with()
    upload_to(session, *HOUSES)
    session.change(target="area")
    table = session.workspace.table
    session.reread(separator="pipe")
    session.read_arrival()
    assert session.is_rereading and session.arrival.error
    assert (session.workspace.table, chosen(session)) == (table, {"data": "upload", "target": "area"})


def test_a_pasted_table_and_a_file_are_both_kept():
    session = session_with(data="upload", header_row=1)
    paste(session, "7,8\n1,3\n2,5\n")
    paste(session, "7,8\n1,3\n2,6\n")
    assert list(session.workspace.table.frame) == ["7", "8"]
    upload_to(session, *HOUSES)
    assert list(session.workspace.table.frame) == ["area", "rooms", "price"]
    session.switch(PASTED)
    assert session.workspace.table.frame["8"].tolist() == [3, 6]


def test_back_returns_to_a_table_with_its_latest_choices():
    session = session_with(data="wine", view="pca")
    session.remember_address("models")
    earlier = session.link.parameters
    session.change(epochs=9, view="path")
    session.switch("five_rows")
    session.go_back("models", earlier)
    assert chosen(session) == {"data": "wine", "epochs": 9, "view": "pca"}


def test_a_removed_file_is_forgotten_by_a_lesson_too():
    session = session_with(data="wine")
    upload_to(session, *HOUSES)
    session.open_lesson(session.settings, with_own_table=True)
    session.remove(session.workspace.upload)
    assert list(session.workspaces) == ["wine"] == [session.key]
