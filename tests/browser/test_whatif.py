"""In a real JupyterLab: whatif."""

import re

import pytest

from battlebook import Battle
from tests.helpers.kit import example


@pytest.mark.browser
def test_dragging_a_slider_moves_the_odds_the_right_way(lab):
    from playwright.sync_api import expect

    Battle(example("siege"), seed=1).play(1).save(lab.folder / "battles/half.battle")
    page = lab.open("what-if")
    castle = page.locator(".bb-figures:not(.bb-stale) .bb-outcome").first
    castle.wait_for(timeout=90_000)
    lab.settle(page)
    slider = page.get_by_role("slider", name="Castle · leader influence")
    slider.hover()
    box = slider.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + 0.7 * box["width"], box["y"] + box["height"] / 2, steps=6)
    expect(castle.locator("td").nth(3)).to_contain_text("+")
    page.mouse.up()
    expect(castle.locator("td").nth(3)).to_have_text(re.compile(r"\+[1-9]\d\.\d"))  # Ten points or more.
    assert slider.bounding_box() == box
    # One read, which waits: a later move may still be making the table stale.
    baseline, variant = map(float, re.findall(r"([\d.]+)%", castle.inner_text()))
    assert variant > baseline + 10

    # Away and back, let go in motion: the browser fires no `change`.
    number = page.get_by_role("textbox", name="Castle · leader influence")
    began = slider.input_value()
    page.mouse.down()
    for share in (0.2, 0.7):
        page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2, steps=4)
    page.mouse.up()
    page.wait_for_timeout(1000)
    assert slider.input_value() == number.input_value() == began
    # Keys work the control, and are no notebook commands.
    for key in ("x", "ArrowRight"):
        page.keyboard.press(key)
    expect(number).to_have_value(str(int(began) + 1))
    page.get_by_role("tab", name="Sliders").click(position={"x": 5, "y": 5})  # Where the cell's prompt would be.
    page.get_by_role("tab", name="Sweep").click()
    page.get_by_label("What to vary").select_option("Castle/Knights/count")
    page.locator("[name=low0]:visible").wait_for()
    page.get_by_role("button", name="Sweep").click()
    expect(page.locator(".bb-chart:visible .mark-area path")).to_be_visible()
    page.get_by_label("Scenario or battle").select_option("half.battle")
    tabs = ["Sliders", "Fair fight", "What matters", "Sweep", "Balance", "Advice", "Rewind", "Luck"]
    expect(page.locator(".bb-tabs .lm-TabBar-tab")).to_have_text(tabs)
