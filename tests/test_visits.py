"""Nothing that a visitor typed or chose is lost, in a real browser and while the page is still busy."""

import runpy
from urllib.parse import urlsplit

import numpy as np
import pytest

from tests.conftest import HOUSES, as_file, noisy

PASTE_BOX = "Cells copied from a spreadsheet"

pytestmark = pytest.mark.slow


def use(visitor, column, choice):
    group = visitor.page.get_by_role("radiogroup", name=f"Use of {column}", exact=True)
    with visitor.rerun():
        group.get_by_role("radio", name=choice).click()


def test_a_pasted_table_can_be_corrected_later(visitor):
    visitor.open("/data?v=2&data=five_rows")
    visitor.unfold("Type or paste a table")
    visitor.page.get_by_label(PASTE_BOX).fill("x,y\n1,3\n2,5\n3,70\n")
    visitor.click("Use this table")
    visitor.wait_for("3 rows and 2 columns")
    visitor.go("Export")
    visitor.go("Data")
    box = visitor.page.get_by_label(PASTE_BOX)
    box.fill(box.input_value().replace("70", "7"))
    visitor.page.get_by_role("button", name="Use this table").click()
    visitor.page.get_by_test_id("stTopNavLink").filter(has_text="Export").click()
    visitor.wait_for("y = 1 + 2·x")


def test_a_second_file_gets_a_fresh_fit_and_a_text_target_does_not_become_a_feature(visitor):
    visitor.open("/data?v=2&data=upload&degree=2&intercept=false&learning_rate=0.5")
    visitor.upload(as_file(noisy().assign(name=[f"n{i}" for i in range(120)])))
    use(visitor, "x2", "Left out")
    use(visitor, "name", "Target")
    use(visitor, "y", "Target")
    assert (visitor.settings()["features"], visitor.settings()["degree"]) == ("x1,x3", "2")
    visitor.upload(as_file(noisy(features=5), "wider.csv"))
    assert visitor.settings() == {"data": "upload"}
    assert "from 5 features" in visitor.text()


def test_the_way_to_read_one_file_is_not_forced_on_another_after_a_reload(visitor):
    first = ("t.csv", b"a;b\n1,250;5\n2,250;6\n4,250;8\n")
    visitor.open("/export?v=2&data=five_rows")
    visitor.upload(first)
    assert "“1,250”" in visitor.alerts()
    visitor.click("Decimal comma: 1.25")
    address = visitor.page.url.removeprefix(visitor.url)
    for file in (first, ("t.csv", b"a,b\n1.250,5\n2.250,6\n4.250,8\n")):
        visitor.open(address)
        visitor.upload(file)
        assert "b = 3.75 + 1·a" in visitor.text()
        assert not visitor.alerts()


def test_generator_cells_typed_in_quick_succession_stay_and_survive_another_dataset(visitor):
    visitor.open("/data?v=2&rows=300000", 1)
    cells = {"Size of x1": "1e4", "Offset of x1": "-5", "Weight of x2": "7", "Size of x2": "2.50"}
    for label, text in cells.items():
        visitor.box(label).click(click_count=3)
        visitor.page.keyboard.type(text, delay=40)
    visitor.page.keyboard.press("Enter")
    visitor.page.wait_for_url("**sizes=10000%2C2.5*")
    edited = {
        "data": "scale_gap",
        "rows": "300000",
        "sizes": "10000,2.5",
        "offsets": "-5,0",
        "weights": "0,7",
    }
    assert edited.items() <= visitor.settings().items()
    visitor.select("Dataset", "Five rows")
    visitor.page.wait_for_url("**data=five_rows")
    visitor.select("Dataset", "Scale gap", 1)
    assert edited.items() <= visitor.settings().items()
    visitor.click("Reset to the preset", charts=1)
    assert visitor.settings() == {"data": "scale_gap"}


@pytest.mark.parametrize(
    ("address", "busy", "other", "filled"),
    [
        (
            "/models?v=2&data=wine&models=linear,knn&scaler=standard",
            "Verdicts",
            "Why PCA",
            "Nearest neighbours",
        ),
        (
            "/descent?v=2&view=sweep&batch_size=1&rows=4000&epochs=200",
            "Rate sweep",
            "Weights",
            "A dot is the run",
        ),
    ],
    ids=["models", "sweep"],
)
def test_a_tab_left_and_chosen_again_while_it_computes_gets_filled(visitor, address, busy, other, filled):
    visitor.page.goto(visitor.url + address)
    for title in (other, busy, other, busy):
        visitor.page.get_by_role("tab", name=title).click()
        visitor.page.wait_for_timeout(120)
    visitor.wait_for(filled, 1)
    assert visitor.page.get_by_role("tab", selected=True).inner_text().strip() == busy
    assert filled in visitor.page.get_by_role("tabpanel").inner_text()


def test_an_upload_arrives_though_pages_are_clicked_while_it_is_sent_and_while_it_is_read(visitor):
    def click(title):
        visitor.page.get_by_test_id("stTopNavLink").filter(has_text=title).click()

    header, _, rows = noisy(rows=1000).map("{:,.2f} €".format).to_csv(index=False).partition("\n")
    file = {"name": "slow.csv", "mimeType": "text/csv", "buffer": f"{header}\n{rows * 100}".encode()}
    held = []
    visitor.open("/lessons", 1)
    visitor.page.route("**/upload_file/**", lambda route: held.append(route))
    with visitor.page.expect_request("**/upload_file/**"):
        visitor.page.locator("[data-testid=stFileUploader] input").set_input_files(file)
    visitor.go("Data")
    with visitor.page.expect_response("**/upload_file/**"):
        held[0].continue_()
    click("Descent")
    click("Export")
    visitor.wait_for("in 100,000 rows")
    assert visitor.settings() == {"data": "upload"}


def test_back_from_a_lesson_in_the_lab_returns_to_the_visitors_own_settings(visitor):
    visitor.open(
        "/lessons?v=2&data=scale_gap&sizes=1e6,1&noise=3&epochs=77&lesson=descent_fails&dial=1e-8", 1
    )
    before = visitor.settings()
    visitor.click("Open this in the lab", charts=1)
    in_lab = visitor.settings()
    assert (urlsplit(visitor.page.url).path, in_lab["learning_rate"]) == ("/descent", "1e-08")
    with visitor.rerun(1):
        visitor.page.go_back()
    assert (urlsplit(visitor.page.url).path, visitor.settings()) == ("/lessons", before)
    assert "noise of size 3" in visitor.sidebar()
    with visitor.rerun(1):
        visitor.page.go_forward()
    assert (urlsplit(visitor.page.url).path, visitor.settings()) == ("/descent", in_lab)


def test_a_download_clicked_straight_after_typing_holds_what_was_typed(visitor, tmp_path):
    visitor.open("/export?v=2&data=five_rows&solver=ridge")
    for penalty, name in (("3", "model.py"), ("4", "data.csv"), ("7.5", "model.py")):
        visitor.box("Penalty").fill(penalty)
        with visitor.page.expect_download() as download:
            visitor.page.get_by_role("button", name=name).click()
        download.value.save_as(tmp_path / download.value.suggested_filename)
        assert name != "model.py" or f"alpha={float(penalty)}" in (tmp_path / name).read_text()
    assert runpy.run_path(tmp_path / "model.py")["model"][-1].alpha == 7.5


def test_one_choice_leaves_the_others_as_they_were(visitor):
    visitor.open("/scalers?v=2&data=outlier", 4)
    visitor.click("Clip", "radio", 4)
    assert "Squash" in visitor.page.locator(".gtitle").all_text_contents()
    visitor.go("Export")
    visitor.select("Solver", "Ridge")
    visitor.click("Predict", "tab")
    visitor.type("x1", "12.5")
    visitor.go("The fit")
    visitor.unfold("Each solver's correct digits")
    assert all(solver in visitor.text() for solver in ("SVD", "Normal equation", "Ridge"))
    visitor.go("Export")
    assert np.isclose(float(visitor.box("x1").input_value()), 12.5)


def test_back_from_exporting_a_model_takes_one_step_and_keeps_the_verdicts(visitor):
    visitor.open("/models?v=2&data=upload&models=linear,knn")
    visitor.upload(as_file(noisy()), 1)
    with visitor.rerun(1):
        visitor.page.locator("summary").filter(has_text="Nearest neighbours").click()
    with visitor.rerun():
        visitor.page.get_by_role("button", name="Export it").click()
    visitor.wait_for("Nearest neighbours on")
    visitor.page.evaluate("""() => new MutationObserver(() => {
      if (document.body.innerText.includes("Cross-validating: ")) window.validatedAgain = true;
    }).observe(document.body, {subtree: true, childList: true})""")
    with visitor.rerun(1):
        visitor.page.go_back()
    assert (urlsplit(visitor.page.url).path, visitor.page.evaluate("window.validatedAgain")) == (
        "/models",
        None,
    )


def test_the_uploader_names_the_table_in_use(visitor):
    def remove_chip():
        with visitor.rerun():
            visitor.page.get_by_test_id("stFileChipDeleteBtn").get_by_role("button").click()

    visitor.open("/export?v=2&data=five_rows")
    visitor.upload(HOUSES)
    for dismiss in (remove_chip, lambda: visitor.click("Dismiss")):
        visitor.upload(("bad.csv", b""))
        dismiss()
        assert "In use: houses.csv" in visitor.sidebar()
        assert "bad.csv" not in visitor.sidebar() + visitor.text()
    visitor.upload(HOUSES)
    remove_chip()
    assert "In use: houses.csv" in visitor.sidebar()
    visitor.click("Remove")
    assert "houses.csv" not in visitor.sidebar()
    assert visitor.settings() == {"data": "five_rows"}


def test_a_fix_from_the_check_up_can_be_undone(visitor):
    frame = noisy(rows=200).assign(x1=lambda f: (f.x1.abs() + 60).mask(f.index < 40, 0))
    visitor.open("/data")
    visitor.upload(as_file(frame))
    visitor.wait_for("40 zeros may be gaps")
    visitor.click("Read 0 as a gap")
    assert "gaps filled in 40 rows" in visitor.text()
    assert visitor.settings()["missing"] == "x1=0"
    visitor.click("Undo")
    assert "missing" not in visitor.settings()
    visitor.click("Keep it")
    assert (visitor.settings()["target"], "guess" in visitor.text()) == ("y", False)


def test_models_says_why_linear_regression_needs_what_least_squares_does_not(visitor):
    visitor.open("/models?v=2&models=linear,ridge", 1)
    visitor.wait_for("Least squares needs no scaling, but")
    assert "Linear regression · Scale" in visitor.text()
