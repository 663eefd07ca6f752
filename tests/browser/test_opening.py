"""In a real JupyterLab: the start page, and which notebooks run by themselves."""

import nbformat
import pytest
from playwright.sync_api import expect

import battlebook
from battlebook import Battle
from tests.helpers.kit import ROOT

pytestmark = pytest.mark.browser


def test_the_start_page_lists_the_saves_and_an_edited_notebook_waits_to_be_run(lab):
    Battle(battlebook.load(ROOT / "scenarios/tors-creek.yaml")).save(lab.folder / "battles/creek.battle")
    path = lab.folder / "notebooks/massive.ipynb"
    ours = path.read_bytes()
    notebook = nbformat.read(path, 4)
    notebook.cells.append(nbformat.v4.new_code_cell("open('ran', 'w').close()"))
    nbformat.write(notebook, path)
    try:
        page = lab.open("start")
        expect(page.get_by_role("button", name="Reopen Tors Creek")).to_be_in_viewport()
        page.get_by_role("link", name="Play Massive").click()
        page.wait_for_function("jupyterapp.shell.currentWidget.context.path === 'notebooks/massive.ipynb'")
        page.wait_for_function("jupyterapp.shell.currentWidget.sessionContext.session?.kernel?.status === 'idle'")
        page.wait_for_timeout(500)
        cells = "[...jupyterapp.shell.currentWidget.model.cells]"
        assert not page.evaluate(f"{cells}.some((cell) => cell.executionState === 'running')")
        assert page.locator(".bb-screen").count() == 0
        assert not (lab.folder / "notebooks/ran").exists()
    finally:
        path.write_bytes(ours)
