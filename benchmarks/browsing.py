"""The dashboard in Chromium, beside the same job as it is usually written (plain/app.py)."""

import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks.measure import duration, heading, race, row, seconds, table, versus
from tests.driver import ROOT, SCALELAB, STREAMLIT, Visitor, chromium, serve

_PRIVATE = ("--server.address=127.0.0.1", "--browser.gatherUsageStats=false")
PLAIN = partial(serve, (*STREAMLIT, "app.py", *_PRIVATE), cwd=ROOT / "benchmarks" / "plain")
OURS = partial(serve, SCALELAB)
_DRAWN = "document.querySelector('.js-plotly-plot .main-svg, .sl-stage svg')"


def first_chart(browser: Browser, start: Callable) -> float:
    page, began = browser.new_page(), time.perf_counter()
    with start() as server:
        page.goto(server.url)
        page.wait_for_function(_DRAWN, timeout=120_000)
        took = time.perf_counter() - began
        page.close()
    return took


def slider(visitor: Visitor, charts: int) -> Callable[[], None]:
    """Each call moves to a rate not yet tried, so that nothing is remembered."""
    thumb = visitor.page.get_by_role("slider", name="Learning rate")

    def move() -> None:
        with visitor.rerun(charts, settle=False):
            thumb.press("ArrowLeft")

    return move


def tabs(visitor: Visitor, *titles: str) -> Callable[[], None]:
    def switch() -> None:
        for title in titles:
            with visitor.rerun(settle=False):
                visitor.page.get_by_role("tab", name=title).click()

    return switch


def redraws(browser: Browser, ours: str, plain: str) -> None:
    lab, usual = Visitor(browser, ours), Visitor(browser, plain)
    lab.open("/descent?v=2&learning_rate=0.01", 1)
    usual.open("/", 4)
    versus("Slider to redraw, 200 × 2", *race(slider(lab, 1), slider(usual, 4), fewest=9))
    with tempfile.TemporaryDirectory() as folder:
        table(200_000, 8).to_csv(file := Path(folder, "table.csv"), index=False, float_format="%.8g")
        uploads = seconds(partial(lab.upload, file, 1)), seconds(partial(usual.upload, file, 4))
    versus("Upload to charts, 200,000 × 8", *uploads)
    versus("Slider to redraw, 200,000 × 8", *race(slider(lab, 1), slider(usual, 4), fewest=5))
    lab.page.close()
    usual.page.close()


def classes(browser: Browser, url: str) -> None:
    visitor = Visitor(browser, url)
    visitor.open("/descent?v=2&data=two_classes&rows=200000&learning_rate=0.01", 1)
    row("Slider to redraw, 200,000 rows of classes", duration(*race(slider(visitor, 1), fewest=5)), "", "")
    visitor.page.close()


def sizes(browser: Browser, url: str) -> None:
    heading("Browser: redraws once the data is prepared", ("Page", "1,000 rows", "1,000,000 rows"))
    pages = {"scalers": ("Scatter", "All columns"), "least_squares": ("Residuals", "Equation")}
    for page, titles in pages.items():
        times = []
        for rows in (1000, 1_000_000):  # one at a time, since a tab in the background is slowed
            visitor = Visitor(browser, url)
            visitor.open(f"/{page}?v=2&data=outlier&rows={rows}")
            times += race(tabs(visitor, *titles), fewest=5)
            visitor.page.close()
        row(f"/{page}", *(duration(took / len(titles)) for took in times))


def run() -> None:
    heading("Browser")
    with chromium() as browser:
        starts = [[first_chart(browser, start) for start in (OURS, PLAIN)] for _ in range(4)][1:]
        versus("Server start to first chart", *map(statistics.median, zip(*starts)))
        with OURS() as ours, PLAIN() as plain:
            redraws(browser, ours.url, plain.url)
            classes(browser, ours.url)
            sizes(browser, ours.url)
