import json
import shlex
import subprocess
import sys

import pytest

from cli import main
from core import fit, load_dataset
from core.answers.settings import Settings
from core.text.command import fit_command
from tests.conftest import hostile_table
from tests.driver import ROOT


@pytest.fixture
def scalelab(capsys):
    def run(*arguments):
        code = main.run(list(map(str, arguments)))
        return code, *capsys.readouterr()

    return run


def strict_json(text):
    return json.loads(text, parse_constant=lambda word: pytest.fail(f"{word} is not JSON"))


@pytest.mark.parametrize("file", ["penguins.csv", "advertising.csv", "concrete_semicolon.csv"])
def test_fit_matches_the_manifest(scalelab, shared, manifest, file):
    entry = manifest[file]
    options = ["--target", entry["target"], "--features", ",".join(entry["features"]), "--json"]
    found = strict_json(scalelab("fit", shared / "tables" / file, *options)[1])
    assert found["coefficients"] == pytest.approx(dict(zip(entry["features"], entry["coefficients"])))
    assert (found["intercept"], found["mse"]) == pytest.approx((entry["intercept"], entry["mse"]))
    assert (found["rows_used"], found["rows_dropped"]) == (entry["n_used"], entry["rows"] - entry["n_used"])


def test_divergence_is_a_result(scalelab):
    arguments = shlex.split("fit scale_gap --solver gd --scaler none --learning-rate 0.001 --no-intercept")
    code, out, _ = scalelab(*arguments, "--json")
    assert (code, strict_json(out)["outcome"], strict_json(out)["coefficients"]) == (0, "diverged", None)
    assert "The cause is scale: “x1”" in scalelab(*arguments)[1]


def test_the_summary_prints_rounding_noise_as_zero(scalelab):
    assert "y = 0·x1 + 10,000·x2" in scalelab("fit", "scale_gap")[1]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (b"", [], "empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), [], "image"),
        (b"a,b\nx,y\nz,w\n", [], "no numeric column"),
        (b"a,b\n1,2\n3,5\n", ["--target", "c"], "no column “c”"),
        (b"a;b\n1,234;5\n2,345;6\n", [], "Set decimal to “point” for 1234"),
        (b"a,b\n1,2\n3,5\n", ["--epochs", "many"], "not a valid epochs"),
        (None, [], "no file"),
    ],
)
def test_bad_input_exits_2_with_its_cause(scalelab, tmp_path, content, options, cause):
    if content is not None:
        (tmp_path / "t.csv").write_bytes(content)
    code, out, error = scalelab("fit", tmp_path / "t.csv", *options)
    assert (code, out) == (2, "")
    assert cause in error


def test_compare(scalelab):
    found = strict_json(scalelab("compare", "wine", "--models", "knn,lda", "--json")[1])
    assert {name: model["verdict"] for name, model in found["models"].items()} == {
        "knn": "scale", "lda": "no_difference",
    }  # fmt: skip
    assert "blew up" in scalelab("compare", "scale_gap", "--models", "sgd")[1]


def test_the_shown_command_repeats_the_fit(scalelab, tmp_path):
    frame = hostile_table()
    frame.to_csv(tmp_path / "my table.csv", index=False)
    options = {"target": "=1+1", "features": list(frame)[:4] + list(frame)[7:9], "intercept": False}
    command = fit_command(Settings().change(**options), str(tmp_path / "my table.csv"))
    found = strict_json(scalelab(*shlex.split(command)[1:], "--json")[1])
    assert found["coefficients"] == fit(frame, **options).coefficients
    generator = {"offsets": [-5, 2], "seed": 3, "noise": 2}
    command = fit_command(Settings().change(**generator), "scale_gap")
    found = strict_json(scalelab(*shlex.split(command)[1:], "--json")[1])
    assert found["mse"] == fit(load_dataset("scale_gap", **generator).frame).mse


def test_export_writes_four_files_and_destroys_none(scalelab, tmp_path):
    assert scalelab("export", "five_rows", "--out", tmp_path)[0] == 0
    assert sorted(p.name for p in tmp_path.iterdir()) == ["data.csv", "model.py", "report.html", "scaled.csv"]
    ran = subprocess.run([sys.executable, tmp_path / "model.py"], capture_output=True, text=True, check=True)
    assert float(ran.stdout.removeprefix("mse = ")) == pytest.approx(0.0534)
    assert "input itself" in scalelab("export", tmp_path / "data.csv", "--out", tmp_path, "--force")[2]
    assert "--force" in scalelab("export", "wine", "--out", tmp_path)[2]
    assert scalelab("export", "wine", "--out", tmp_path, "--force")[0] == 0


@pytest.mark.parametrize(
    ("arguments", "unused"),
    [
        (["--help"], ["numpy", "streamlit"]),
        (["fit", "--help"], ["pandas", "numba", "scipy", "sklearn"]),
        (["fit", "scale_gap"], ["numba"]),
        (["fit", "scale_gap", "--solver", "adam"], ["sklearn", "streamlit", "plotly", "chardet"]),
    ],
)
def test_a_command_imports_only_what_it_uses(arguments, unused):
    program = (
        "import atexit, sys; from cli.main import run; "
        f"atexit.register(lambda: print([m for m in {unused} if m in sys.modules])); run({arguments})"
    )
    ran = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, check=True)
    assert ran.stdout.splitlines()[-1] == b"[]"


def test_an_option_without_effect_is_named(scalelab):
    out = scalelab("fit", "five_rows", "--learning-rate", "0.1", "--rows", "9", "--sheet", "x")[1]
    assert all(f"Ignored --{name}" in out for name in ("learning-rate", "rows", "sheet"))
    assert "Ignored" not in scalelab("fit", "scale_gap", "--solver", "gd", "--epochs", "5", "--rows", "9")[1]
