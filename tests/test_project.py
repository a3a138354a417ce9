"""The project's packaging, and its safe defaults."""

import platform
import time
import tomllib

import psutil
import pytest

from tests.conftest import noisy
from tests.driver import ROOT, SCALELAB, serve
from tests.wire import Caller


def test_nothing_is_cached_across_visitors():
    sources = (
        file.read_text("utf-8") for folder in ("ui", "pages") for file in (ROOT / folder).rglob("*.py")
    )
    assert not any("st.cache" in source for source in sources)


def test_the_wheel_lists_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    files = (file for folder in ("cli", "core", "ui", "pages") for file in (ROOT / folder).rglob("*.py"))
    assert set(listed[1:]) == {".".join(["scalelab", *f.parent.relative_to(ROOT).parts]) for f in files}


def test_the_server_is_private_by_default(server):
    sockets = psutil.Process(server.pid).net_connections()
    assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
    config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text())
    assert (config["browser"]["gatherUsageStats"], config["client"]["showErrorDetails"]) == (False, "none")


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="Other allocators decide for themselves.")
def test_an_upload_is_its_visitors_alone_and_goes_when_they_do():
    content = noisy(rows=1000, features=19).to_csv(index=False).encode()
    content = b"secret" + content + content.partition(b"\n")[2] * 300
    with serve([*SCALELAB, "--server.disconnectedSessionTTL=1"]) as fresh:
        owner = Caller(fresh.url, "least_squares").run().upload("t.csv", content)
        assert "secretx1" in owner.text()
        assert "needs a file" in str(Caller(fresh.url, "least_squares", "data=upload").run().elements)
        process, deadline = psutil.Process(fresh.pid), time.monotonic() + 60
        goal = process.memory_info().rss - len(content)
        owner.leave()
        while process.memory_info().rss > goal and time.monotonic() < deadline:
            time.sleep(0.2)
        assert process.memory_info().rss <= goal
        assert "secret" not in fresh.log.read_text()
