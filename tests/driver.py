"""Start the dashboard on loopback, and drive it in Chromium. The benchmarks use this too."""

import os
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
from urllib.parse import parse_qsl, urlsplit

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

ROOT = Path(__file__).resolve().parent.parent
STREAMLIT = [sys.executable, "-m", "streamlit", "run"]
SCALELAB = [sys.executable, "-m", "cli.launch"]

_FLAGS = [
    "--enable-unsafe-swiftshader",  # WebGL without a graphics card
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]

READY = """charts => {
  const all = selector => [...document.querySelectorAll(selector)];
  if (!all('[data-test-script-state=notRunning]').length) return false;
  if (all('[data-stale=true], [data-testid=stSkeleton]').length) return false;
  const boxes = all('[data-testid=stPlotlyChart]').filter(box => box.offsetParent);
  const drawn = boxes.length + all('.sl-stage:has(svg)').length;
  return (drawn >= charts || all('[data-testid=stException]').length > 0)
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
        browser = playwright.chromium.launch(executable_path=find_browser(), args=_FLAGS)
        try:
            yield browser.new_context()  # its tabs share a cache, and no session
        finally:
            browser.close()


@dataclass
class Server:
    url: str
    pid: int
    log: Path


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serve(command=(*STREAMLIT, "app.py"), base="", cwd=ROOT, env=None):
    """With the limits of the `scalelab` command, unless `env` is given."""
    env = os.environ | {"SCALELAB_MEMORY_MB": "inf"} if env is None else env
    port = free_port()
    flags = [f"--server.port={port}", "--server.headless=true", f"--server.baseUrlPath={base}"]
    url = f"http://127.0.0.1:{port}/{base}".rstrip("/")
    with tempfile.TemporaryDirectory() as folder, (log := Path(folder, "log")).open("wb") as out:
        process = subprocess.Popen([*command, *flags], cwd=cwd, env=env, stdout=out, stderr=out)
        try:
            await_health(url, process, log)
            yield Server(url, process.pid, log)
        finally:
            process.terminate()
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()


def await_health(url, process, log):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        try:
            return direct.open(f"{url}/_stcore/health", timeout=1).close()
        except OSError:
            time.sleep(0.03)
    raise RuntimeError(f"The server did not start:\n{log.read_text()}")


class Visitor:
    """One browser tab. Requests to any other origin are listed in `outside`; no other host can be reached."""

    def __init__(self, browser, url, size=(1440, 1000), scheme="light"):
        self.page, self.url = browser.new_page(), url
        self.page.set_viewport_size({"width": size[0], "height": size[1]})
        self.page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        self.outside, self.errors, self.runs = [], [], 0
        self.page.on("websocket", lambda ws: ws.on("framereceived", self._count_runs))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("request", self._note_outside)

    def _note_outside(self, request):
        if urlsplit(request.url).netloc not in ("", urlsplit(self.url).netloc):
            self.outside.append(request.url)

    def _count_runs(self, data):
        """On the wire, because a fast run may never show in the page."""
        if isinstance(data, bytes) and (m := ForwardMsg.FromString(data)).HasField("script_finished"):
            self.runs += m.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN

    @contextmanager
    def rerun(self, charts=0, settle=True):
        """Wrap anything that reruns the script."""
        before, deadline = self.runs, time.monotonic() + 90
        yield
        while self.runs <= before:
            if time.monotonic() > deadline:
                raise TimeoutError("No run of the script finished.")
            self.page.wait_for_timeout(5)
        self.page.wait_for_function(READY, arg=charts)
        if settle:  # some elements load their code late
            self.page.wait_for_timeout(100)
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
        """While it grows, a click on what it holds can miss."""
        self.page.get_by_text(title).first.click()
        self.page.wait_for_timeout(400)
        self.page.wait_for_function(
            "[...document.querySelectorAll('details')].every(box => !box.getAnimations().length)"
        )

    def box(self, label):
        return self.page.get_by_label(label, exact=True).and_(self.page.locator("input")).first

    def type(self, label, text, charts=0):
        box = self.box(label)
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

    def settings(self):
        """Those in the address bar, but for the checksums of an upload and the format's version."""
        found = dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).query))
        return {name: value for name, value in found.items() if name not in ("file", "v")}

    def wait_for(self, text, charts=0):
        """For a page that was left busy."""
        self.page.get_by_test_id("stMain").get_by_text(text).filter(visible=True).first.wait_for(
            timeout=60_000
        )
        self.page.wait_for_function(READY, arg=charts, timeout=60_000)

    def sidebar(self):
        return self.page.get_by_test_id("stSidebar").inner_text()

    def traces(self):
        return self.page.evaluate(_TRACES)

    def pictures(self):
        """The charts' traces, and all that the stage has drawn."""
        paths = self.page.locator(".sl-stage path").evaluate_all(
            "paths => paths.map(p => p.getAttribute('d'))"
        )
        assert paths or self.traces()
        return [*self.traces(), *paths]

    def text(self):
        return self.page.get_by_test_id("stMain").inner_text()

    def alerts(self):
        return " ".join(self.page.get_by_test_id("stAlert").all_inner_texts())

    def faults(self):
        crashes = self.page.get_by_test_id("stException").all_inner_texts()
        return [*crashes, *self.errors, *self.outside]
