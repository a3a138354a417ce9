"""The command on an unkind machine: other encodings, full disks, closed pipes and damaged caches."""

import os
import subprocess
import sys

import pytest

from tests.driver import ROOT, SCALELAB

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="They use /dev/full and ulimit.")
DOUBLE = """
import numpy
from core.compiled import Compiled, on_compile
def double(x):
    return 2 * x[0]
with on_compile(lambda: print("compiled", end=" ")):
    print(Compiled(double)(numpy.ones(1)))
"""


def scalelab(*words, stdout=subprocess.PIPE, **variables):
    env = os.environ | {"PYTHONUNBUFFERED": ""} | variables
    return subprocess.run([*SCALELAB, *words], cwd=ROOT, env=env, stdout=stdout, stderr=subprocess.PIPE)


def test_redirected_output_is_utf_8():
    assert "“키”" in scalelab("fit", "키", PYTHONIOENCODING="cp1252").stderr.decode()


@pytest.mark.parametrize("words", [["--help"], ["fit", "--help"]])
def test_a_full_disk_is_named(words):
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        ran = scalelab(*words, stdout=full)
    assert (ran.returncode, ran.stderr) == (1, b"scalelab: Could not finish: No space left on device.\n")


def test_a_closed_pipe_is_no_error():
    reading, writing = os.pipe()
    os.close(reading)
    ran = scalelab("--help", stdout=writing)
    os.close(writing)
    assert (ran.returncode, ran.stderr) == (0, b"")


def test_a_limit_that_is_no_number_is_named_and_ignored():
    ran = scalelab("fit", "--help", SCALELAB_MAX_EPOCHS="many")
    assert (ran.returncode, b"Ignored SCALELAB_MAX_EPOCHS" in ran.stderr) == (0, True)


@pytest.mark.slow
def test_a_damaged_or_full_cache_only_costs_a_compilation(tmp_path):
    def run(before=""):
        env = os.environ | {"PYTHONPATH": str(ROOT), "NUMBA_CACHE_DIR": str(tmp_path)}
        command = f'{before} "{sys.executable}" double.py 2>&1'
        return subprocess.run(
            command, shell=True, cwd=tmp_path, env=env, capture_output=True, text=True
        ).stdout

    (tmp_path / "double.py").write_text(DOUBLE)
    assert run("ulimit -f 0;") == run() == "compiled 2.0\n"
    for kind, damage in (
        ("nbi", lambda data: data[:40]),
        ("nbc", lambda data: data[:900] + bytes(99) + data[999:]),
    ):
        (file,) = tmp_path.rglob(f"*.{kind}")
        file.write_bytes(damage(file.read_bytes()))
        assert (run(), run()) == ("compiled 2.0\n", "2.0\n")
