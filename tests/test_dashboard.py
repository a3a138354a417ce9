"""The dashboard in a real browser, as a visitor uses it."""

import io
import re
from urllib.parse import parse_qsl, urlsplit

import pytest

from cli import main
from core import fit, read_table
from core.wording import number
from tests import driver
from tests.conftest import HOSTILE, HOUSES, hostile_table


def titles(visitor):
    return " | ".join(visitor.page.locator(".gtitle").all_text_contents())


def test_a_visitor_who_clicks_nothing_sees_the_experiment(visitor):
    visitor.open("/", 3)
    text = visitor.text()
    assert all(words in text for words in ("y = 0·x1 + 10,000·x2", "Stalled", "Converged", "cause is scale"))
    ends = {trace["name"]: trace["y"][-1] for trace in visitor.traces()[1]}
    assert ends["Standard"] == pytest.approx(10_000)


def test_an_upload_reaches_every_kind_of_chart(visitor, shared):
    file = "penguins.csv"
    result = fit(read_table(shared / "tables" / file).frame)
    visitor.open("/", 3)
    visitor.upload(shared / "tables" / file, 3)
    assert f"Predicting “{result.target}”" in visitor.text()
    assert re.match("Column ranges.*Weight of", titles(visitor))
    assert f"MSE {number(result.mse, 3)}" in visitor.page.locator(".sl-stage").inner_text()
    visitor.go("Scalers", 3)
    minmax = visitor.traces()[2][0]["x"]
    assert (minmax[0], minmax[1]) == (0, 1)
    visitor.click("One column", "tab", 3)
    assert all(sum(chart[0]["y"]) == pytest.approx(1) for chart in visitor.traces())


def test_bad_files_name_their_cause_and_lose_nothing(visitor):
    visitor.open("/descent?v=2&data=upload&epochs=77")
    visitor.upload(HOUSES, 1)
    charts = visitor.pictures()
    bad = {
        "is empty": b"",
        "image": b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
        "no numeric": b"a,b\nx,y\nz,w\n",
    }
    for cause, content in bad.items():
        visitor.upload(("bad.csv", content), 1)
        assert cause in visitor.alerts()
        assert visitor.pictures() == charts
    assert "epochs=77" in visitor.share()
    visitor.open("/descent?v=2&data=wine&target=colour&epochs=77&solver=newton", 1)
    assert all(word in visitor.alerts() for word in ("“colour”", "“newton”"))
    assert visitor.settings() == {"data": "wine", "epochs": "77"}


def test_an_ambiguous_file_asks_in_place(visitor):
    visitor.open("/least_squares")
    visitor.upload(("t.csv", b"a;b\n1,250;5\n2,250;6\n4,250;8\n"))
    assert "“1,250”" in visitor.alerts()
    visitor.click("Decimal comma: 1.25")
    assert "b = 3.75 + 1·a" in visitor.text()
    assert not visitor.alerts()


def test_the_slider_turns_auto_off_and_one_click_cures(visitor):
    visitor.open("/descent?v=2&scaler=none", 1)
    assert "stalls" in visitor.text()
    with visitor.rerun(1):
        visitor.page.get_by_role("slider", name="Learning rate").press("ArrowLeft")
    assert "It diverges" in visitor.text()
    visitor.type("Exact rate", "1.5e-14", 1)
    assert "stalls at a rate of 1.5e-14" in visitor.text()
    visitor.click("Standardise the columns", charts=1)
    assert "It converges" in visitor.text()
    visitor.click("Undo", charts=1)
    assert "stalls at a rate of 1.5e-14" in visitor.text()


def test_one_clock_moves_every_picture_in_the_browser(visitor):
    def panels():
        return visitor.page.locator(".sl-stage figure").evaluate_all(
            "boxes => boxes.map(box => box.innerHTML)"
        )

    visitor.open("/descent?v=2&view=loss&data=two_classes&scaler=minmax,standard&learning_rate=0.1", 1)
    end, runs, clock = panels(), visitor.runs, visitor.page.locator(".sl-player output")
    scrubber = visitor.page.get_by_role("slider", name="Epoch")
    scrubber.fill("0")
    assert (len(end), clock.inner_text()) == (5, "Epoch 0")
    assert all(first != last for first, last in zip(panels(), end))
    scrubber.fill("0.9")
    visitor.page.get_by_role("button", name="Play").click()
    clock.get_by_text("Epoch 1,000").wait_for()
    assert (panels(), visitor.runs) == (end, runs)


def test_on_a_phone_a_picture_is_on_the_first_screen(browser, server):
    phone = driver.Visitor(browser, server.url, (390, 844))
    for path in ("/", "/descent"):
        phone.open(path, 1)
        box = phone.page.locator(".sl-stage figure").first.bounding_box()
        assert box["y"] + box["height"] < 844 and box["x"] + box["width"] < 390
    phone.page.close()


@pytest.mark.slow
def test_a_shared_link_shows_the_same_charts_on_a_new_server(visitor, browser):
    visitor.open("/data?v=2&data=age_income", 1)
    visitor.type("Noise", "50", 1)
    visitor.go("Scalers", 3)
    visitor.click("Clip", "radio", 3)
    visitor.go("Descent", 1)
    visitor.type("Epochs", "321", 1)
    visitor.click("Weights", "tab", 3)
    charts, link = visitor.pictures(), urlsplit(visitor.share())
    chosen = {"noise": "50", "outliers": "clip", "epochs": "321", "view": "weights"}
    assert link.path == "/descent" and chosen.items() <= dict(parse_qsl(link.query)).items()
    with visitor.rerun(3):
        visitor.page.reload()
    assert visitor.pictures() == charts
    with driver.serve(base="class/lab") as fresh:
        student = driver.Visitor(browser, fresh.url)
        student.open(f"{link.path}?{link.query}", 3)
        assert student.pictures() == charts
        assert student.share() == f"{fresh.url}{link.path}?{link.query}"
        assert not student.faults()
        student.page.close()


def test_a_link_to_an_upload_holds_no_rows_and_waits_for_the_file(visitor):
    visitor.open("/descent", 1)
    visitor.upload(HOUSES, 1)
    visitor.type("Epochs", "50", 1)
    visitor.select("Target", "area", 1)
    charts, link = visitor.pictures(), visitor.share().removeprefix(visitor.url)
    assert re.fullmatch(r"/descent\?(v=2&)?data=upload&target=area&epochs=50&file=\w{8}-\w{8}", link)
    visitor.open(link)
    assert "needs a file" in visitor.text()
    visitor.upload(HOUSES, 1)
    assert visitor.pictures() == charts


@pytest.mark.slow
def test_hostile_names_stay_text_on_every_page(visitor):
    hostile_table().to_csv(file := io.BytesIO(), index=False)
    visitor.open("/data?v=2&data=upload&models=knn&scaler=standard&epochs=50")
    visitor.upload(("<b>[a](b).csv", file.getvalue()))
    live = "a[href*=':9'], img[src='x'], img[src*=':9'], .katex, strong:text-is('bold'), b:text-is('x')"
    seen = ""
    for page in ("Overview", "Data", "Scalers", "The fit", "Descent", "Models", "Export"):
        visitor.go(page)
        for tab in [None, *visitor.page.get_by_role("tab").all_inner_texts()[1:]]:
            if tab:
                visitor.click(tab.strip(), "tab")
            assert not visitor.page.locator(live).count(), (page, tab)
            assert not visitor.alerts(), (page, tab)
            seen += visitor.text()
    assert all(name[:30] in seen for name in HOSTILE if "\n" not in name)


def test_export_predicts_and_downloads(visitor):
    visitor.open("/export?v=2&data=five_rows&view=predict")
    visitor.type("x1", "10")
    assert "151.51" in visitor.text()  # −0.24 + 15.2·10 − 0.025·10
    visitor.upload(("new.csv", b"x2,x1\n10,10\n,3\n"), nth=1)
    with visitor.page.expect_download() as download:
        visitor.page.get_by_role("button", name="predictions.csv").click()
    assert read_table(download.value.path()).frame.iloc[0, 0] == pytest.approx(151.51)
    assert "No prediction for 1 row" in visitor.text()


def test_the_report_works_offline(browser, tmp_path):
    hostile_table().to_csv(tmp_path / "t.csv", index=False)
    assert main.run(["export", str(tmp_path / "t.csv"), "--out", str(tmp_path / "out")]) == 0
    page, seen = browser.new_page(), []
    page.on("request", lambda request: seen.append(request.url))
    page.on("pageerror", lambda error: seen.append(str(error)))
    page.goto(address := (tmp_path / "out" / "report.html").as_uri())
    assert page.locator(".js-plotly-plot .scatterlayer .trace").count() >= 4
    assert not page.locator("img, a[href]").count()
    assert seen == [address]
    page.close()
