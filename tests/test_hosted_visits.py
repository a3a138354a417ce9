"""Share, reload and Back behind a proxy and in frames, in two browsers; and CSV files in a spreadsheet."""

import subprocess

import openpyxl
import pytest
from selenium.webdriver.common.keys import Keys

from cli import main
from core.export import sheets
from tests import driver, hosts
from tests.conftest import HOUSES, hostile_table

pytestmark = pytest.mark.slow
FRAMED_ELSEWHERE = ["--server.xsrfCookieSameSite=none", "--server.xsrfCookiePartitioned=true"]
START = "export?v=2&data=five_rows"
# Where a visitor starts, and whether the tab's own address follows the app's.
PLACES = {
    "proxy": (f"http://127.0.0.1:{{}}/{hosts.BASE}/{START}", True),
    "mirroring frame": (f"http://127.0.0.1:{{}}/{START}", True),
    "frame": ("http://127.0.0.1:{}/course.html", False),
    "frame on another site": ("http://localhost:{}/course.html", False),
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with (
        driver.serve([*driver.STREAMLIT, "app.py", *FRAMED_ELSEWHERE], hosts.BASE) as server,
        hosts.proxy(server.url, tmp_path_factory.mktemp("site")) as url,
    ):
        yield url
        assert "Traceback" not in server.log.read_text()


@pytest.fixture(scope="module", params=[hosts.firefox, hosts.chromium])
def tab(request, site):
    with request.param(site) as browser:
        browser.set_window_size(1440, 1100)
        yield hosts.Tab(browser)


@pytest.mark.parametrize("place", PLACES)
def test_share_back_and_reload(tab, site, place, tmp_path):
    start, follows = PLACES[place]
    (tmp_path / HOUSES[0]).write_bytes(HOUSES[1])
    tab.browser.get(start.format(site.rpartition(":")[2]))
    tab.shows("Predicting “y”")
    tab.find("input[type=file]").send_keys(str(tmp_path / HOUSES[0]))
    tab.shows("Predicting “price”")
    tab.click("Share")
    tab.click("Put my table")
    link = tab.address("table=")
    assert link.startswith(f"{site}/{hosts.BASE}/export?")
    assert (
        tab.until(lambda: "table=" in (text := tab.find("[data-testid=stPopoverBody] code").text) and text)
        == link
    )
    tab.find("body").send_keys(Keys.ESCAPE)

    tab.click("Descent", "header")
    tab.until(lambda: tab.find(".st-key-stage svg path"))
    tab.browser.execute_script("history.back()")
    tab.shows("How do I use this?")
    assert tab.address("table=") == link

    if follows:
        tab.browser.refresh()
    else:
        tab.browser.execute_script("location.reload()")
    tab.until(lambda: "shared.csv" in tab.find("[data-testid=stSidebar]").text)
    tab.shows("Predicting “price”")
    assert tab.address("table=") == link


def test_an_embedded_app_stays_embedded(tab, site):
    tab.browser.get(f"{site}/{hosts.BASE}/export?embed=true&data=five_rows&v=2&seed=0")
    assert tab.address("v=2&data").endswith("?embed=true&v=2&data=five_rows")


def test_libreoffice_runs_no_formula_and_keeps_every_letter(tmp_path):
    frame = hostile_table().assign(place=["서울", "Zürich €", "=2+2", "\t=3+3", "a,=4+4"] * 12)
    frame.to_csv(tmp_path / "t.csv", index=False)
    assert main.run(["export", str(tmp_path / "t.csv"), "--target", "키", "--out", str(tmp_path)]) == 0
    (tmp_path / "predictions.csv").write_bytes(sheets.to_csv(frame))
    files = ["t.csv", "data.csv", "scaled.csv", "predictions.csv"]
    office = [hosts.program("soffice"), f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"]
    as_utf_8 = "--infilter=CSV:44,34,76"  # without its dialog, version 7.4 ignores the byte-order mark
    subprocess.run(
        [*office, "--headless", as_utf_8, "--convert-to", "xlsx", *files], cwd=tmp_path, check=True
    )
    for name in files:
        sheet = openpyxl.load_workbook((tmp_path / name).with_suffix(".xlsx")).active
        cells = [cell for row in sheet.iter_rows() for cell in row]
        has_formulas = any(cell.data_type == "f" for cell in cells)
        assert has_formulas == (name == "t.csv")  # which shows that an unguarded one would run
        if name != "t.csv":
            text = " ".join(str(cell.value) for cell in cells)
            assert all(word in text for word in ("키", "Zürich €", "=1+1")), name
            assert sheet.max_row == 61 and sheet.cell(2, 2).data_type == "n"
