import nbclient
import nbformat
import pytest

from core import fit
from tests.conftest import HOSTILE, hostile_table, noisy, with_classes
from tests.driver import ROOT


@pytest.mark.slow
def test_the_example_runs_and_its_results_show_themselves(tmp_path):
    (tmp_path / "scalelab").symlink_to(ROOT)
    notebook = nbformat.read(ROOT / "examples" / "tour.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=tmp_path, timeout=300)
    shown = [cell.outputs[-1].data for cell in notebook.cells if cell.cell_type == "code"]
    assert "progression = " in shown[0]["text/html"]
    assert "Scaling matters for 3 of these 4 models" in shown[2]["text/html"]
    assert "“proline”" in shown[5]["text/html"]
    assert all("application/vnd.plotly.v1+json" in shown[k] for k in (1, 3))


def test_every_kind_of_result_has_a_plot_and_keeps_names_as_text():
    results = [
        fit(hostile_table()),
        fit(with_classes()),
        fit(noisy(), scaler="squash"),
        fit(noisy(), solver="gd"),
        fit(noisy(), solver="gd", scaler="none", learning_rate=10),
    ]
    for result in results:
        assert result.plot().data and result.outcome.capitalize() in result._repr_html_()
    assert (
        "<img" in " ".join(HOSTILE) and "<img" not in results[0]._repr_html_() + results[0].plot().to_json()
    )
