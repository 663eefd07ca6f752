"""The code in the README and the docs runs, and their links lead somewhere."""

import re
import shlex

import pytest

from battlebook.files.folder import Folder
from battlebook.files.scenarios import loads
from tests.helpers.kit import ROOT, command

PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/**/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_a_page(page, tmp_path, monkeypatch, own_definitions):
    text, names = page.read_text(), {}
    Folder(tmp_path).fill()
    monkeypatch.chdir(tmp_path)
    for language, code in re.findall(r"^```(\w+)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
        elif language == "yaml" and code.startswith("system:"):
            assert loads(code).start().round in (0, 1)
        elif language == "console":
            for line in re.findall(r"^\$ battlebook (.*)", code, re.MULTILINE):
                done = command(*shlex.split(line))
                assert done.returncode == 0, done.stderr
    for link in re.findall(r"\]\((?!\w+:|#)([^)#]+)", text):
        assert (page.parent / link).exists(), link
