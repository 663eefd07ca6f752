"""In a real JupyterLab: save files."""

import pytest
from playwright.sync_api import expect

from battlebook.files.folder import Folder


@pytest.mark.browser
@pytest.mark.slow
def test_naming_a_battle_and_hearing_of_an_older_copy_in_a_browser(lab):
    page = lab.open("cinematic")
    page.get_by_label("Name this battle").click(timeout=90_000)
    expect(page.get_by_label("This battle's name")).to_be_focused()
    page.keyboard.type("Tuesday's group\n")
    expect(page.locator(".bb-head h2")).to_have_text("Tuesday's group")
    (path,) = Folder(lab.folder).saves()
    older = path.read_bytes()
    page.locator(".bb-finish").click()
    expect(page.locator(".bb-round")).to_have_text("Round 2")
    path.write_bytes(older)
    page.locator(".bb-next").click()
    expect(page.locator(".bb-head")).to_contain_text("Both are kept")
    expect(page.locator(".bb-round")).to_have_text("Round 2")
