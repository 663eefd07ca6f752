"""Screens that a GM has arranged, in JupyterLab."""

import re
import shutil

import nbformat
import pytest

from tests.helpers.kit import DATA

pytestmark = pytest.mark.browser
expect = pytest.importorskip("playwright.sync_api").expect

BEGINNING = "import battlebook\nfrom battlebook import widgets as w\nfrom ipywidgets import HBox, Label, VBox\n"


def opened(lab, code):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(BEGINNING + code)], metadata=kernel)
    nbformat.write(notebook, lab.folder / "notebooks/own.ipynb")
    return lab.open("own")


@pytest.mark.slow
def test_parts_in_plain_boxes_share_the_dice_the_pace_and_the_notice(lab):
    page = opened(
        lab,
        """battle = battlebook.Battle(battlebook.load("../scenarios/dreadaxe-siege.yaml"), seed=1)
roster, label = w.Roster(battle), Label("Nobody")
roster.observe(lambda change: setattr(label, "value", f"Picked {change.new}"), "selected")
VBox([label, HBox([w.Log(battle), roster]), w.Controls(battle), w.Header(battle)])""",
    )
    dice, green, log = page.get_by_label("Your own dice"), page.locator(".bb-next"), page.get_by_role("log")
    page.get_by_role("cell", name="Archers").first.click()
    expect(page.get_by_text("Picked Archers")).to_be_visible()
    page.get_by_label("Teaching pace").check()
    expect(page.locator(".bb-teaching")).to_be_visible()
    dice.fill("4")
    green.click()
    expect(log).to_contain_text("4 on d10")
    expect(green).to_have_text("Roll Constitution")
    green.click()
    expect(page.locator(".bb-ask")).to_contain_text("Archers")

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("not answering"))
    assert log.evaluate("log => Boolean(log.closest('[inert]'))")


@pytest.mark.slow
def test_events_on_the_table_screen(lab):
    shutil.copy(DATA / "relief.yaml", lab.folder / "notebooks")
    page = opened(lab, 'battlebook.show(battlebook.load("relief.yaml"))')
    relief = page.locator(".bb-event", has_text="Relief column")
    expect(relief).to_contain_text("Arrives in round 5")
    relief.click()
    page.get_by_role("button", name="Bring on now").click()
    expect(relief).to_contain_text("No longer awaited")
    page.click(".bb-undo")
    expect(relief).to_contain_text("Arrives in round 5")
