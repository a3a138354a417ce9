"""Try an installed ScaleLab from outside the checkout: `python -m tests.try_installed FOLDER`.

FOLDER holds the installation's `scalelab` and `python`. `.ci/run` does this with the wheel.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.driver import serve
from tests.wire import Caller
from ui.state.link import PAGES

PROGRAM = """
import json
from scalelab.core import InputError, fit, load_dataset, read_table
print(json.dumps(fit(load_dataset("scale_gap").frame, solver="gd").to_dict()))
"""


def main(programs):
    command = [programs / "scalelab", "fit", "scale_gap", "--solver", "gd", "--json"]
    program = [programs / "python", "-c", PROGRAM]
    # The two load the same files under different names, and must share Numba's cache in peace.
    for order in ((command, program, command), (program, command, program)):
        with tempfile.TemporaryDirectory() as folder:
            env = os.environ | {"NUMBA_CACHE_DIR": folder, "PYTHONPATH": ""}
            runs = [
                subprocess.run(words, cwd=folder, env=env, capture_output=True, text=True) for words in order
            ]
            for ran in runs:
                assert ran.returncode == 0, ran.stderr
                assert round(json.loads(ran.stdout)["coefficients"]["x2"], 6) == 10_000
            assert sum("Compiling" in ran.stderr for ran in runs) == 1
    with tempfile.TemporaryDirectory() as folder, serve([programs / "scalelab"], cwd=folder) as server:
        for page in PAGES:
            caller = Caller(server.url, page, "models=knn").run()
            assert caller.all("heading") and not caller.all("exception"), server.log.read_text()
            assert caller.session.custom_theme.light.primary_color
            assert not caller.session.config.gather_usage_stats
            caller.leave()
    print(
        f"{subprocess.check_output([programs / 'python', '-V'], text=True).strip()}: the installation works."
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
