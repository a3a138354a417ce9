"""What stands between a visitor and a hosted app: nginx, pages that frame it, and two makes of browser."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from urllib.parse import urlsplit

from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests import driver
from tests.conftest import missing

BASE = "class/lab"
_NGINX = """
daemon off; master_process off; pid nginx.pid; events {}
user root root;  # ignored unless root starts it; the default group is not on every system
http {
  access_log off; default_type text/html; root .;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  server { listen 127.0.0.1:PORT default_server; return 403; }
  server {
    listen 127.0.0.1:PORT; server_name 127.0.0.1 localhost;
    location / { try_files $uri /mirror.html; }
    LOCATION
  }
}
"""
_FRAME = "<!doctype html><iframe style='width: 1300px; height: 850px' src='{}'></iframe>"
# As Streamlit Community Cloud does, it keeps its own address in step with the app's.
_MIRROR = f"""{_FRAME.format("")}<script>
document.querySelector("iframe").src = "/{BASE}" + location.pathname + location.search;
addEventListener("message", ({{data}}) => {{
  if (data.type == "SET_QUERY_PARAM") history.replaceState(null, "", location.pathname + data.queryParams);
  if (data.type == "SET_CURRENT_PAGE_NAME")
    history.replaceState(null, "", "/" + data.currentPageName + location.search);
}});
</script>"""


def program(name):
    return shutil.which(name) or missing(f"This test needs {name} to be installed.")


@contextmanager
def proxy(app, folder):
    """nginx, set up as docs/hosting.md says. /course.html frames the app, and any other path mirrors it."""
    port, guide = driver.free_port(), (driver.ROOT / "docs" / "hosting.md").read_text("utf-8")
    location = guide.partition("```nginx")[2].partition("```")[0].replace("8501", str(urlsplit(app).port))
    url = f"http://127.0.0.1:{port}"
    (folder / "nginx.conf").write_text(_NGINX.replace("PORT", str(port)).replace("LOCATION", location))
    (folder / "course.html").write_text(_FRAME.format(f"{url}/{BASE}/export?v=2&data=five_rows"))
    (folder / "mirror.html").write_text(_MIRROR)
    with subprocess.Popen([program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            driver.await_health(f"{url}/{BASE}", nginx, folder / "nginx.conf")
            yield url
        finally:
            nginx.terminate()


def firefox(proxy_url):
    """Whatever it asks of another host goes to nginx, which refuses."""
    options, port = webdriver.FirefoxOptions(), urlsplit(proxy_url).port
    options.binary_location = shutil.which("firefox-esr") or program("firefox")
    options.add_argument("-headless")
    through = {"type": 1, "http": "127.0.0.1", "ssl": "127.0.0.1", "http_port": port, "ssl_port": port}
    for name, value in (through | {"failover_direct": False, "allow_bypass": False}).items():
        options.set_preference(f"network.proxy.{name}", value)
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def chromium(_proxy_url):
    options = webdriver.ChromeOptions()
    options.binary_location = driver.find_browser() or program("chromium")
    options.add_argument("--headless")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    return webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver")))


class Tab:
    """The app in a browser's tab, or in the frame that the tab holds."""

    def __init__(self, browser):
        self.browser = browser

    def until(self, holds):
        def tried(_):
            self.browser.switch_to.default_content()
            if not self.browser.find_elements(By.ID, "root"):
                self.browser.switch_to.frame(0)
            return self.browser.execute_script(f"return ({driver.READY})(0)") and holds()

        return WebDriverWait(self.browser, 40, 0.1, [WebDriverException]).until(tried)

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def shows(self, text):
        self.until(lambda: text in self.find("[data-testid=stMain]").text)

    def click(self, text, within="body"):
        words = f".//*[starts-with(text(), '{text}')]"
        self.until(lambda: self.find(within).find_element(By.XPATH, words).click() or True)

    def address(self, part=""):
        """The app's own, once it holds `part`."""
        return self.until(
            lambda: part in (url := self.browser.execute_script("return location.href")) and url
        )
