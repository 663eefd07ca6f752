"""The notebooks are tests that can fail, and a GM's copies are upgraded only if unedited."""

import os
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output

from battlebook.files.folder import Folder
from battlebook.lab.upgrading import upgrade_notebooks
from battlebook.lab.waking import kit_code
from tests.helpers.kit import DATA, ROOT

NO_ODDS = "from battlebook.widgets.worker import Worker\nWorker.start = lambda worker, job: None"


@pytest.mark.parametrize(
    ("file", "sound", "broken", "complaint"),
    [
        ("rules.py", "troop.starting * tenths + 5", "troop.starting * tenths", "mismatch 'stdout'"),
        ("screen/roster.html", "troop.name", "troop.nmae", "has no attribute 'nmae'"),
    ],
    ids=["a rule", "a template"],
)
def test_nbval_fails_when_something_is_broken(tmp_path, file, sound, broken, complaint):
    for folder in ("battlebook", "scenarios"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    source = tmp_path / "battlebook/systems/cinematic" / file
    source.write_text(source.read_text().replace(sound, broken))
    notebook = nbformat.read(ROOT / "notebooks/cinematic.ipynb", 4)
    # Without the table's odds, nothing is compiled.
    notebook.cells.insert(0, new_code_cell(NO_ODDS))
    nbformat.write(notebook, tmp_path / "cinematic.ipynb")
    line = [sys.executable, "-m", "pytest", "-x", "--nbval", "--nbval-current-env", "--color=no", "cinematic.ipynb"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "BATTLEBOOK_RAISE": ""}
    done = subprocess.run(line, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 1
    assert complaint in done.stdout


@pytest.fixture
def released(tmp_path):
    """A folder with the first release's Cinematic notebook in it."""
    Folder(tmp_path).fill()
    return shutil.copy(DATA / "cinematic-0.1.0.json", tmp_path / "notebooks/cinematic.ipynb")


def test_a_released_notebook_is_replaced_even_if_it_has_been_run(tmp_path, released):
    notebook = nbformat.read(released, 4)
    notebook.cells[1].update(execution_count=3, outputs=[new_output("stream", text="GameTable()")])
    notebook.cells.append(new_code_cell(""))
    nbformat.write(notebook, released)
    upgrade_notebooks(tmp_path)
    assert released.read_bytes() == (ROOT / "notebooks/cinematic.ipynb").read_bytes()


@pytest.mark.parametrize(
    ("old", "new"), [("dreadaxe-siege", "mine"), ("New to these rules?", "Orcs at dawn."), ('"cells"', "damaged")]
)
def test_an_edited_or_damaged_notebook_is_left_alone(tmp_path, released, old, new):
    edited = released.read_bytes().replace(old.encode(), new.encode())
    released.write_bytes(edited)
    upgrade_notebooks(tmp_path)
    assert released.read_bytes() == edited


@pytest.mark.parametrize("module", ["altair.py", "lessons/pandas/__init__.py", "battlebook.PYC"])
def test_nothing_runs_by_itself_beside_a_module_that_it_might_import(tmp_path, module):
    Folder(tmp_path).fill()
    story = kit_code(tmp_path)["notebooks/story.ipynb"]
    assert "GameTable" in story["cells"][story["wake"] - 1]
    stranger = tmp_path / "notebooks" / module
    stranger.parent.mkdir(exist_ok=True)
    stranger.touch()
    assert kit_code(tmp_path) == {}
