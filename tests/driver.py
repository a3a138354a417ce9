"""Start the dashboard on loopback, and drive it in Chromium. The benchmarks use this too."""

import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

ROOT = Path(__file__).resolve().parent.parent
STREAMLIT = [sys.executable, "-m", "streamlit", "run"]
SCALELAB = [sys.executable, "-m", "ui.launch"]

READY = """charts => {
  const all = selector => [...document.querySelectorAll(selector)];
  if (!all('[data-test-script-state=notRunning]').length) return false;
  if (all('[data-stale=true], [data-testid=stSkeleton]').length) return false;
  const boxes = all('[data-testid=stPlotlyChart]').filter(box => box.offsetParent);
  return (boxes.length >= charts || all('[data-testid=stException]').length > 0)
    && boxes.every(b => b.querySelector('.js-plotly-plot')?._fullData && b.querySelector('.main-svg'));
}"""
_TRACES = """() => [...document.querySelectorAll('.js-plotly-plot')].map(plot => plot._fullData.map(t => {
  const list = v => Array.isArray(v) || ArrayBuffer.isView(v) ? Array.from(v, list)
    : Number.isNaN(v) ? null : v ?? null;
  return {type: t.type, name: t.name, x: list(t.x), y: list(t.y)};
}))"""


def find_browser():
    """An installed Chromium or Chrome, or None."""
    places = (
        "chromium",
        "chromium-browser",
        "google-chrome",
        "google-chrome-stable",
        "chrome",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    )
    return next(filter(None, map(shutil.which, places)), None)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = ["--enable-unsafe-swiftshader"]  # WebGL without a graphics card
        browser = playwright.chromium.launch(executable_path=find_browser(), args=flags)
        try:
            yield browser
        finally:
            browser.close()


@dataclass
class Server:
    url: str
    pid: int
    log: Path


@contextmanager
def serve(command=(*STREAMLIT, "app.py"), base="", cwd=ROOT, env=None):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    flags = [f"--server.port={port}", "--server.headless=true", f"--server.baseUrlPath={base}"]
    url = f"http://127.0.0.1:{port}/{base}".rstrip("/")
    with tempfile.TemporaryDirectory() as folder, (log := Path(folder, "log")).open("wb") as out:
        process = subprocess.Popen([*command, *flags], cwd=cwd, env=env, stdout=out, stderr=out)
        try:
            _await_health(url, process, log)
            yield Server(url, process.pid, log)
        finally:
            process.terminate()
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()


def _await_health(url, process, log):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        try:
            return direct.open(f"{url}/_stcore/health", timeout=1).close()
        except OSError:
            time.sleep(0.03)
    raise RuntimeError(f"The server did not start:\n{log.read_text()}")


class Visitor:
    """One browser tab. Requests to any other origin are blocked, and listed in `outside`."""

    def __init__(self, browser, url, size=(1440, 1000), scheme="light"):
        viewport = {"width": size[0], "height": size[1]}
        self.context = browser.new_context(viewport=viewport, color_scheme=scheme)
        self.page, self.url = self.context.new_page(), url
        self.outside, self.errors, self.runs = [], [], 0
        self.page.on("websocket", lambda ws: ws.on("framereceived", self._count_runs))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.route(lambda to: urlsplit(to).netloc != urlsplit(url).netloc, self._block)

    def _block(self, route):
        self.outside.append(route.request.url)
        route.abort()

    def _count_runs(self, data):
        """On the wire, because a fast run may never show in the page."""
        if isinstance(data, bytes) and (m := ForwardMsg.FromString(data)).HasField("script_finished"):
            self.runs += m.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN

    @contextmanager
    def rerun(self, charts=0, settle=True):
        """Wrap anything that reruns the script."""
        before, deadline = self.runs, time.monotonic() + 180
        yield
        while self.runs <= before:
            if time.monotonic() > deadline:
                raise TimeoutError("No run of the script finished.")
            self.page.wait_for_timeout(5)
        self.page.wait_for_function(READY, arg=charts)
        if settle:  # some elements load their code late
            self.page.wait_for_timeout(200)
            self.page.wait_for_function(READY, arg=charts)

    def open(self, path="/", charts=0):
        with self.rerun(charts):
            self.page.goto(self.url + path)

    def upload(self, file, charts=0, nth=0):
        """`file` is a path, or a name and its bytes."""
        if isinstance(file, tuple):
            file = {"name": file[0], "mimeType": "text/csv", "buffer": file[1]}
        with self.rerun(charts):
            self.page.locator("[data-testid=stFileUploader] input").nth(nth).set_input_files(file)

    def click(self, name, role="button", charts=0):
        with self.rerun(charts):
            self.page.get_by_role(role, name=name, exact=True).first.click()

    def go(self, title, charts=0):
        with self.rerun(charts):
            self.page.get_by_test_id("stTopNavLink").filter(has_text=title).first.click()

    def unfold(self, title):
        self.page.get_by_text(title).first.click()
        self.page.wait_for_timeout(400)

    def type(self, label, text, charts=0):
        box = self.page.get_by_label(label, exact=True).and_(self.page.locator("input")).first
        box.fill(text)
        with self.rerun(charts):
            box.press("Enter")

    def select(self, label, option, charts=0):
        self.page.get_by_role("combobox", name=label).first.click()
        with self.rerun(charts):
            self.page.get_by_role("option", name=option).first.click()

    def share(self):
        self.page.get_by_role("button", name="Share").click()
        link = self.page.get_by_test_id("stPopoverBody").locator("code").inner_text()
        self.page.keyboard.press("Escape")
        return link.strip()

    def traces(self):
        return self.page.evaluate(_TRACES)

    def text(self):
        return self.page.get_by_test_id("stMain").inner_text()

    def alerts(self):
        return " ".join(self.page.get_by_test_id("stAlert").all_inner_texts())

    def faults(self):
        crashes = self.page.get_by_test_id("stException").all_inner_texts()
        return [*crashes, *self.errors, *self.outside]
