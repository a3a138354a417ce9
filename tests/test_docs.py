"""The docs' examples run, and their lists are whole."""

import os
import re
import subprocess
import sys
from urllib.parse import parse_qsl, urlsplit

import pytest

from core.answers.settings import OPTIONS
from core.api.result import KEYS
from core.text.lessons import LESSONS
from tests.driver import ROOT
from ui.state import link

PAGES = {path: path.read_text("utf-8") for path in (ROOT / "README.md", *(ROOT / "docs").glob("*.md"))}


def page(name):
    return PAGES[ROOT / "docs" / f"{name}.md"]


@pytest.mark.skipif(os.name == "nt", reason="The examples are for a POSIX shell.")
@pytest.mark.parametrize("path", [p for p in PAGES if "```sh" in PAGES[p]], ids=lambda path: path.name)
def test_examples_run(path, tmp_path):
    (tmp_path / "scalelab").symlink_to(ROOT)
    aliases = (
        f'python() {{ "{sys.executable}" "$@"; }}; scalelab() {{ python -m scalelab.cli.launch "$@"; }}\n'
    )
    for language, code in re.findall(r"```(sh|python)\n(.*?)```", PAGES[path], re.DOTALL):
        command = ["sh", "-ec", aliases + code] if language == "sh" else [sys.executable, "-c", code]
        ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
        assert ran.returncode == 0 and ran.stdout, ran.stderr


def test_example_links_open_without_a_notice():
    examples = [urlsplit(line) for line in page("links").splitlines() if line.startswith("/")]
    assert examples
    for example in examples:
        assert example.path[1:] in link.PAGES
        assert not link.read_link(dict(parse_qsl(example.query))).notices


def test_every_name_is_documented():
    choices = [word for option in OPTIONS.values() for word in option.choices]
    documented = page("settings") + page("dashboard")
    assert [name for name in (*OPTIONS, *choices, *LESSONS) if f"`{name}`" not in documented] == []
    assert [key for key in KEYS if f"`{key}`" not in page("programs")] == []


def test_references_between_pages_lead_somewhere():
    for path, text in PAGES.items():
        for file, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", text):
            assert (target := (path.parent / file).resolve()).exists(), (path.name, file)
            assert not anchor or f"#-{anchor}\n" in PAGES[target].lower().replace(" ", "-"), anchor
