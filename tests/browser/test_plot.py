"""Emberwick in JupyterLab: from the builder to the table, and in a part on its own."""

import nbformat
import pytest

import battlebook

pytestmark = pytest.mark.browser
expect = pytest.importorskip("playwright.sync_api").expect


@pytest.mark.slow
def test_an_event_goes_whole_from_the_builder_to_the_table(lab):
    copy = lab.folder / "scenarios/plot.yaml"
    copy.write_text((lab.folder / "scenarios/emberwick.yaml").read_text().replace("Emberwick until dawn", "A plot"))
    try:
        page = lab.open("build")
        listed = page.locator("option", has_text="A plot").get_attribute("value")
        page.get_by_label("What to open").select_option(listed)
        page.get_by_role("button", name="Open", exact=True).click()
        expect(page.get_by_role("heading", name="A plot")).to_be_visible()
        page.locator(".bb-desk button", has_text="Events").click()
        page.get_by_role("button", name="Add event").click()
        page.get_by_label("Adds to numbers: for").select_option("Horde/morale")
        page.get_by_label("Adds to numbers: use").fill("-3")
        page.get_by_role("button", name="Save and play").click()

        expect(page.locator(".bb-screen .bb-footnote", has_text="hidden")).to_be_visible()
        figures = page.locator(".bb-standing > span", has_text="0 of 4 rounds")
        assert figures.evaluate("span => span.scrollWidth <= span.clientWidth")
        assert battlebook.load(copy).events[-1].change == {"Horde/morale": -3}
    finally:
        copy.unlink()


@pytest.mark.slow
def test_long_choices_stay_clear_of_the_dice_box(lab):
    code = 'from battlebook import load, widgets\nwidgets.Controls(load("../scenarios/emberwick.yaml"))'
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)], metadata=kernel)
    nbformat.write(notebook, lab.folder / "notebooks/own.ipynb")
    page = lab.open("own")
    order = page.get_by_label("Scouts: order").bounding_box()
    assert order["x"] + order["width"] <= page.get_by_label("Your own dice").bounding_box()["x"]
