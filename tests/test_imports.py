"""The rules of docs/architecture.md on who may import what."""

import ast
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter
from importlib.metadata import packages_distributions
from importlib.util import resolve_name

import pytest

from tests.driver import ROOT

# Each may import those before it. "core" is the ground: the files at the top of that package.
LAYERS = [
    "core", "core.options", "core.tables", "core.datasets", "core.prepare", "core.scaling", "core.linear",
    "core.descent", "core.models", "core.answers", "core.text", "core.figures", "core.markup", "core.export",
    "core.api", "cli", "ui.state", "ui.server", "ui.widgets", "ui.views", "ui.shell", "pages", "app",
]  # fmt: skip
FILES = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts): file
    for pattern in ("app.py", "cli/*.py", "core/**/*.py", "pages/*.py", "ui/**/*.py")
    for file in ROOT.glob(pattern)
    if file.name != "__init__.py"
}


def statements(module):
    return [
        n
        for n in ast.walk(ast.parse(FILES[module].read_bytes()))
        if isinstance(n, ast.Import | ast.ImportFrom)
    ]


def imported(module):
    """Every module that it imports, even inside a function or only for types."""
    found = set()
    for node in statements(module):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
            continue
        base = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
        found |= {name if (name := f"{base}.{alias.name}") in FILES else base for alias in node.names}
    return found


IMPORTS = {module: imported(module) for module in FILES}


def layer(module):
    return max(place for place, name in enumerate(LAYERS) if f"{module}.".startswith(f"{name}."))


def users_of(*libraries):
    def uses(names):
        return any(f"{name}.".startswith(f"{library}.") for name in names for library in libraries)

    return {module for module, names in IMPORTS.items() if uses(names)}


def test_imports_run_one_way():
    pairs = [(module, name) for module, names in IMPORTS.items() for name in names & FILES.keys()]
    assert len(pairs) > 300
    assert [(module, name) for module, name in pairs if layer(name) > layer(module)] == []
    assert not users_of("cli") - {module for module in FILES if module.startswith("cli.")}
    assert {file.name for file in (ROOT / "core").iterdir() if (file / "__init__.py").exists()} == {
        name.removeprefix("core.") for name in LAYERS if name.startswith("core.")
    }


def test_imports_make_no_circle():
    assert set(TopologicalSorter(IMPORTS).static_order()) >= FILES.keys()


def test_core_loads_under_any_name():
    """It is `core` in the app and `scalelab.core` in a user's program."""
    for module in (name for name in FILES if name.startswith("core.")):
        for node in statements(module):
            absolute = [node.module] if isinstance(node, ast.ImportFrom) else [a.name for a in node.names]
            assert getattr(node, "level", 0) or absolute[0].partition(".")[0] not in ("core", "scalelab"), (
                module
            )


def test_libraries_stay_where_they_belong():
    assert not any(name.startswith(("core.", "ui.state.")) for name in users_of("streamlit"))
    assert users_of("streamlit.runtime", "starlette") == {"ui.server"}
    assert all(name.startswith("core.figures.") for name in users_of("plotly") - {"core.export.report"})
    assert not any(name.startswith(("pages.", "ui.")) for name in users_of("numpy", "scipy", "sklearn"))


def test_what_is_imported_is_declared_and_nothing_else():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared = {line.partition(">")[0] for line in project["dependencies"]}
    tops = {name.partition(".")[0] for names in IMPORTS.values() for name in names}
    libraries, homes = tops - sys.stdlib_module_names - {"cli", "core", "ui"}, packages_distributions()
    assert {homes[library][0].lower().replace("_", "-") for library in libraries} == declared


@pytest.mark.parametrize(
    ("program", "unused"),
    [
        ("from scalelab.core import read_table", ["scalelab.core.linear", "scalelab.core.models", "scipy"]),
        ("from scalelab.core import fit, compare", ["plotly", "streamlit", "sklearn", "numba"]),
        ("import scalelab.core.figures.runs, scalelab.core.export.report", ["streamlit", "core", "ui"]),
    ],
)
def test_a_program_loads_only_what_it_uses(program, unused, tmp_path):
    (tmp_path / "scalelab").symlink_to(ROOT)
    check = f"{program}; import sys; print([name for name in {unused} if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", check], cwd=tmp_path).strip() == b"[]"
