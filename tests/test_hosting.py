"""The server as hosts start it."""

import json
import os
import shlex
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import psutil
import pytest
import requests
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.driver import ROOT, STREAMLIT, serve
from tests.test_limits import UNSET
from tests.wire import Caller

# Points Streamlit's lookups at the stand-in, and then runs a module.
REDIRECTED = """
import runpy, sys
from streamlit import net_util
net_util._AWS_CHECK_IP = net_util._AWS_CHECK_IP_HTTPS = sys.argv.pop(1)
net_util._internal_ip = "127.0.0.1"
runpy.run_module(sys.argv.pop(1), run_name="__main__")
"""
PUBLIC = "--server.address=0.0.0.0"


@pytest.fixture
def lookups():
    """Start a module's server beside a stand-in for the outside host, and count the calls to that."""
    calls = []

    class StandIn(BaseHTTPRequestHandler):
        def do_GET(self):
            calls.append(self.path)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"127.0.0.1")

    def count(*words, cwd=ROOT):
        command = [sys.executable, "-c", REDIRECTED, f"http://127.0.0.1:{stand_in.server_port}", *words]
        with serve(command, cwd=cwd, env=os.environ | {"no_proxy": "127.0.0.1"}) as server:
            with pytest.raises(InvalidStatus):
                connect(
                    f"ws{server.url[4:]}/_stcore/stream", origin="http://other.test", proxy=None, legacy=True
                )
            assert server.url.rpartition(":")[2] in server.log.read_text()
        return len(calls)

    with HTTPServer(("127.0.0.1", 0), StandIn) as stand_in:
        threading.Thread(target=stand_in.serve_forever, args=(0.05,)).start()
        yield count
        stand_in.shutdown()


def test_streamlit_run_looks_up_no_address(lookups):
    assert lookups("streamlit", "run", "app.py", PUBLIC) == 0


@pytest.mark.slow
def test_the_docker_command_looks_up_no_address(lookups):
    command = json.loads((ROOT / "Dockerfile").read_text().rpartition("\nCMD ")[2])[-1]
    words = [word for word in shlex.split(command.partition(" -m ")[2]) if "$PORT" not in word]
    assert PUBLIC in words and lookups(*words) == 0


@pytest.mark.slow
def test_the_stand_in_does_hear_a_plain_app(lookups, tmp_path):
    (tmp_path / "plain.py").touch()
    assert lookups("streamlit", "run", "plain.py", PUBLIC, "--browser.gatherUsageStats=false", cwd=tmp_path)


@pytest.mark.slow
def test_a_hosts_secrets_set_the_limits(tmp_path):
    (secrets := tmp_path / "secrets.toml").write_text(
        'SCALELAB_MEMORY_MB = 500\nSCALELAB_MAX_EPOCHS = "2000"'
    )
    with serve([*STREAMLIT, "app.py", f"--secrets.files={secrets}"], env=UNSET) as server:
        caller = Caller(server.url, "descent").run()
        assert caller.all("file_uploader")[0].max_upload_size_mb == 2
        assert any("up to 2,000." in box.help for box in caller.all("text_input") if box.label == "Epochs")
        with pytest.raises(requests.HTTPError, match="413"):
            caller.upload("large.csv", bytes((2 << 20) + 1))
        caller.leave()


@pytest.mark.slow
def test_the_scalelab_command_takes_large_files():
    with serve([sys.executable, "-m", "cli.launch"], env=UNSET) as server:
        caller = Caller(server.url, "data").run()
        assert caller.all("file_uploader")[0].max_upload_size_mb == 200
        caller.leave()


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="Windows ends a process without telling it.")
def test_a_stopped_server_leaves_no_worker_behind():
    with serve(env=UNSET | {"SCALELAB_JOBS": "2"}) as server:
        Caller(server.url, "models", "data=wine&models=knn").run().leave()
        workers = psutil.Process(server.pid).children()
    _, left = psutil.wait_procs(workers, 10)
    assert workers and all(worker.status() == psutil.STATUS_ZOMBIE for worker in left)
