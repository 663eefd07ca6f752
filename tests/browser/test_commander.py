"""The commander's line under the green button, and the second figure of the odds, in a real JupyterLab."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect

THINKING = 60_000


def test_a_tip_moves_nothing_and_one_click_takes_it(lab):
    page = lab.open("cinematic")
    board = page.locator(".bb-board")
    expect(board).to_be_visible()
    expect(page.locator(".bb-odds-name b").first).to_be_visible(timeout=THINKING)
    top = board.bounding_box()["y"] - page.locator(".bb-screen").bounding_box()["y"]
    expect(page.locator(".bb-tip")).to_contain_text("Better than the ★", timeout=THINKING)
    expect(page.locator(".bb-odds-well b")).to_be_visible(timeout=THINKING)
    assert board.bounding_box()["y"] - page.locator(".bb-screen").bounding_box()["y"] == top
    page.get_by_role("button", name="Choose for Castle").click()
    expect(page.locator(".bb-screen")).to_contain_text("Commander: Sir Edward, where to fight: Shoot.")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".bb-screen")).not_to_contain_text("Commander: Sir Edward")
    assert lab.errors == []
