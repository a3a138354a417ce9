"""What is exported predicts the user's own frame as the fit does, and is written whole or not at all."""

import errno
import io
import re
import runpy
import tracemalloc
import zipfile
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from cli import main
from core import InputError, fit, limits, read_table
from core.answers.models import choose
from core.answers.settings import Settings
from core.api.comparing import compare_frame
from core.export import compared, report, script
from core.export.files import File, fit_files, model_files
from core.export.folder import write_folder
from core.export.report import Origin
from core.markup.coefficients import coefficient_table, unscaling_table
from tests.conftest import as_file, noisy, solve, study_and_fit, with_classes

ROWS = 60
ORIGIN = Origin(Settings(), "t.csv", [])
DAYS = pd.Series(pd.Timestamp("2024-01-01 08:30") + pd.to_timedelta(np.arange(ROWS) ** 2 * 30, "h"))
AMOUNTS = pd.Series(np.arange(ROWS) * 7 % 23 / 4)


def cycle(*values, dtype=None):
    return pd.Series(list(values) * ROWS, dtype=dtype)[:ROWS]


AS_LABELS = {"categories": ["c"]}
COLUMNS = {
    "signs": (cycle("-ve", "+ve", "=0", "'q"), {}),
    "true and false": (cycle(True, False, False), {}),
    "true, false and gaps": (cycle(True, False, None, False), {}),
    "codes": (cycle(1, 2, 10), AS_LABELS),
    "codes with a mark": (cycle(1.0, 2.5, -1, np.nan), AS_LABELS | {"missing": ["-1"]}),
    "categorical floats": (cycle(1.0, 2.0, 3.5, dtype="category"), {}),
    "padded labels": (cycle("007", " a", "NA", "b "), {}),
    "pooled labels": (pd.Series(["a", "b", "c", "d"] * 4 + [f"r{i}" for i in range(44)]), AS_LABELS),
    "a mark in single precision": (
        AMOUNTS.mask(AMOUNTS < 1, -99.99).astype("float32"),
        {"missing": "-99.99"},
    ),
    "numbers as text": (AMOUNTS.astype(str).mask(AMOUNTS < 1, "?"), {}),
    "decimals": (AMOUNTS.map(Decimal), {}),
    "a few gaps": (AMOUNTS.astype("Float64").mask(AMOUNTS.index < 2), {}),
    "a few missing labels": (cycle("a", "b", "c").mask(AMOUNTS.index < 2), {}),
    "dates": (DAYS.dt.tz_localize("Asia/Seoul"), {}),
    "dates as text": (DAYS.dt.strftime("%d/%m/%Y %H:%M"), {}),
    "dates in Korean": (DAYS.dt.strftime("%Y년 %m월 %d일"), {}),
    "durations": (pd.to_timedelta(AMOUNTS, "min"), {}),
}


def run(files, folder):
    for name in ("model.py", "data.csv"):
        (folder / name).write_bytes(files[name].make())
    return runpy.run_path(str(folder / "model.py"))


def chosen_model(frame, name="linear", **options):
    settings = Settings().change(models=name, scaler="standard", **options)
    sample, findings = compare_frame(frame, settings)
    return choose(name, sample, findings[name], settings.picks)


def table_with(column):
    return noisy(rows=ROWS, features=1).assign(c=column)


@pytest.mark.parametrize("kind", COLUMNS)
def test_the_script_predicts_the_original_frame_as_the_fit_does(kind, tmp_path):
    column, options = COLUMNS[kind]
    frame, options = table_with(column), {"target": "y", "features": ["c", "x1"], **options}
    model = run(fit_files(*study_and_fit(frame, **options), ORIGIN), tmp_path)["model"]
    np.testing.assert_allclose(model.predict(frame), fit(frame, **options).predict(frame), rtol=1e-8)


@pytest.mark.filterwarnings("ignore")
def test_a_compared_models_script_predicts_the_original_frame(tmp_path):
    frame = noisy(rows=ROWS, features=1).assign(**{kind: column for kind, (column, _) in COLUMNS.items()})
    options = {"categories": ["codes", "codes with a mark"], "missing": ["-1", "-99.99"], "gaps": "fill"}
    chosen = chosen_model(frame, "ridge", target="y", features=["x1", *COLUMNS], **options)
    ran = run(model_files(chosen, ORIGIN), tmp_path)
    np.testing.assert_allclose(ran["model"].predict(frame), ran["model"].predict(ran["X"]), rtol=1e-5)
    assert float(compared.printed(chosen)[0].split()[-1]) == pytest.approx(ran["score"], rel=1e-4)
    with pytest.warns(UserWarning, match="unknown categories"):
        ran["model"].predict(frame.assign(signs="never seen"))
    as_iso = frame.assign(**{"dates as text": DAYS.astype(str)})
    np.testing.assert_allclose(ran["model"].predict(as_iso), ran["model"].predict(frame))


def test_the_script_guesses_no_order_of_dates(tmp_path):
    frame = table_with(DAYS)
    model = run(fit_files(*study_and_fit(frame, target="y", features=["c"]), ORIGIN), tmp_path)["model"]
    with pytest.raises(ValueError, match="2024-01-31"):
        model.predict(frame.assign(c="01/02/2024"))


@pytest.mark.filterwarnings("ignore")
def test_a_compared_models_script_keeps_the_order_of_the_files_dates(tmp_path):
    written = table_with(DAYS.dt.strftime("%d/%m/%Y %H:%M"))
    frame = read_table(as_file(written)[1]).frame
    model = run(model_files(chosen_model(frame, target="y", features=["c"]), ORIGIN), tmp_path)["model"]
    np.testing.assert_allclose(model.predict(written), model.predict(frame))


def test_names_that_are_not_text(tmp_path):
    frame = table_with(cycle("a", "b")).set_axis([2019, 0, ("a", 1)], axis=1)
    model = run(fit_files(*study_and_fit(frame, target="0"), ORIGIN), tmp_path)["model"]
    np.testing.assert_allclose(model.predict(frame), fit(frame, "0").predict(frame))


@pytest.mark.parametrize("labels", [("a", "b"), (True, False)])
def test_the_script_makes_up_no_figure_for_an_unseen_or_a_missing_label(labels, tmp_path):
    frame = table_with(cycle(*labels))
    model = run(fit_files(*study_and_fit(frame, target="y"), ORIGIN), tmp_path)["model"]
    with pytest.raises(ValueError, match="maybe"):
        model.predict(frame.assign(c="maybe"))
    try:
        assert np.isnan(model.predict(frame.assign(c=None))).all()
    except ValueError as error:
        assert "unknown categories" in str(error)


@pytest.mark.parametrize("options", [{"categories": ["Pclass"], "holdout": 0.2}, {"gaps": "drop"}])
def test_quantiles_of_clipped_powers(options, shared, tmp_path):
    frame = read_table(shared / "practice" / "titanic.csv").frame
    study, found = study_and_fit(frame, scaler="quantile", degree=2, outliers="clip", **options)
    model = run(fit_files(study, found, ORIGIN), tmp_path)["model"]
    ours = found.predict(frame)
    np.testing.assert_allclose(model.predict_proba(frame)[:, 1], ours, atol=1e-7)
    alone = [found.predict(frame[row : row + 1])[0] for row in np.flatnonzero(frame.Age.isna())[:15]]
    np.testing.assert_allclose(alone, ours[frame.Age.isna()][:15], atol=1e-9)


@pytest.mark.parametrize(
    ("frame", "options"),
    [(noisy(), {"solver": "gd", "scaler": "none", "epochs": 3}), (with_classes(), {"solver": "ridge"})],
)
def test_the_page_knows_what_the_script_prints(frame, options, tmp_path, capsys):
    study, found = study_and_fit(frame, holdout=0.2, **options)
    run(fit_files(study, found, ORIGIN), tmp_path)
    said, printed = (
        {name: float(value) for name, value in re.findall(r"(\w+) = (.*)", text)}
        for text in ("\n".join(script.printed(study, found)), capsys.readouterr().out)
    )
    assert said == pytest.approx(printed, rel=1e-5)


def test_the_equation_shows_its_fences():
    frame = pd.DataFrame({"x": [1, 2, 3, 4, 5, 6, 7, 8, 900], "y": [1, 3, 2, 5, 4, 7, 6, 9, 8]})
    assert "“x” from -9 to 19" in coefficient_table(solve(frame, outliers="clip"))  # 3 − 3·4 and 7 + 3·4
    assert "fences" not in coefficient_table(solve(frame))


def test_the_way_back_from_whitening_adds_up():
    frame = noisy(features=2)
    sizes, axes = np.linalg.eigh(frame[["x1", "x2"]].corr())
    shown = str(unscaling_table(solve(frame, scaler="whiten"))).replace("(", "").replace(")", "")
    sums = np.array(re.findall(r">(\S+)·(\S+) \+ (\S+)·(\S+) = (\S+)<", shown), float)
    np.testing.assert_allclose(sums[:, [0, 2]], axes / np.sqrt(sizes) @ axes.T, rtol=1e-5)
    np.testing.assert_allclose(sums[:, 0] * sums[:, 1] + sums[:, 2] * sums[:, 3], sums[:, 4], rtol=1e-4)


def test_scaled_csv_is_made_in_blocks_and_refused_by_a_page_that_could_not_hold_it(monkeypatch):
    monkeypatch.setattr("core.arrays._BLOCK_CELLS", 10_000)
    frame = noisy(rows=4000, features=1).assign(shop=np.resize([f"s{i}" for i in range(40)], 4000))
    file = fit_files(*study_and_fit(frame, target="y", holdout=0.1), ORIGIN)["scaled.csv"]
    tracemalloc.start()
    size = sum(map(len, file.blocks()))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < size / 3
    assert file.megabytes() == pytest.approx(size / 2**20, rel=0.1)
    written = pd.read_csv(io.BytesIO(file.make()))
    np.testing.assert_allclose(written.y, frame.y)
    assert written.x1[written.held_out == 0].std(ddof=0) == pytest.approx(1)
    monkeypatch.setitem(vars(limits.MEGABYTES), "most", 1)
    with pytest.raises(InputError, match="scalelab export"):
        file.make()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_full_disk_changes_nothing(tmp_path, monkeypatch, capsys):
    def fill_the_disk(*_):
        yield b"half a file"
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("core.export.sheets.csv_blocks", fill_the_disk)
    (tmp_path / "model.py").write_bytes(b"old")
    for out in (tmp_path, tmp_path / "new" / "deep"):
        assert main.run(["export", "five_rows", "--force", "--out", str(out)]) == 2
        assert "No space left on device" in capsys.readouterr().err
        assert contents(tmp_path) == {"model.py": b"old"}


def test_a_file_that_cannot_be_replaced_brings_the_others_back(tmp_path, monkeypatch):
    def replace(path, target, original=Path.replace):
        if path == tmp_path / "c":
            raise PermissionError(errno.EACCES, "Permission denied")
        return original(path, target)

    (tmp_path / "a").write_bytes(b"old")
    (tmp_path / "c").write_bytes(b"open elsewhere")
    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises(InputError, match="Permission denied"):
        write_folder(tmp_path, dict.fromkeys("abc", File("", lambda: [b"new"])), Path("wine"), force=True)
    assert contents(tmp_path) == {"a": b"old", "c": b"open elsewhere"}


@pytest.mark.parametrize("source", [r"C:\Users\secret\t.zip", "/home/secret/t.zip"])
def test_a_report_names_no_folder(source, monkeypatch):
    monkeypatch.setattr(report, "get_plotlyjs", str)
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("secret/t.csv", as_file(noisy())[1])
    table = read_table(packed)
    origin = Origin(Settings(), source, table.notes)
    for page in (
        report.of_fit(*study_and_fit(table.frame), origin),
        report.of_model(chosen_model(table.frame), origin),
    ):
        assert "t.zip" in page and "t.csv" in page and "secret" not in page
