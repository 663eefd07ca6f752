"""From an idea to a balanced battle: a walled town from two pasted lists and a picture, with no coordinate typed."""

import pytest
import vl_convert
from playwright.sync_api import expect

import battlebook
from tests.helpers import drawing

TOWN = "300 guards, 60 scouts, 20 knights, a mage and four level-7 characters"
HORDE = "600 goblins, 200 hobgoblins, 12 ogres and 40 worgs; a young red dragon arrives in round 3"
PICTURE = """<svg xmlns="http://www.w3.org/2000/svg" width="1100" height="650" fill="none">
<rect width="1100" height="650" fill="#d9cfa8"/><path d="M210 325H1100" stroke="#b39b6a" stroke-width="22"/>
<path d="M660 0 620 260 660 650" stroke="#7fa9c4" stroke-width="50"/>
<path d="M33 65H385V585H33Z" fill="#c4b48c" stroke="#6b6256" stroke-width="12"/></svg>"""
COUNT_CLICKS = "() => { window.clicks = 0; addEventListener('pointerdown', () => window.clicks++, true) }"


@pytest.mark.browser
def test_the_town_is_built_balanced_and_started_in_60_clicks(lab, tmp_path):
    (picture := tmp_path / "town.png").write_bytes(vl_convert.svg_to_png(PICTURE))
    page = lab.open("build")
    expect(page.get_by_label("What to open")).to_be_visible(timeout=90_000)
    page.evaluate(COUNT_CLICKS)
    unseen = pick(page, "What to open", "new:massive")
    page.get_by_role("button", name="Open", exact=True).click()
    expect(page.locator(".bb-status")).to_contain_text("New Massive battle")
    type_in(page, "Title", "The town")

    for side, name, army in [("Defenders", "Town", TOWN), ("Raiders", "Horde", HORDE)]:
        page.get_by_role("button", name=side, exact=True).click()
        type_in(page, f"{side}: Name", name)
        expect(page.get_by_role("button", name=name, exact=True)).to_be_visible()
        type_in(page, "Type or paste an army", army)
        expect(page.locator(".bb-formed > .bb-card").first).to_be_visible()
        page.get_by_role("button", name="Use these instead").click()
        expect(page.locator(".bb-formed")).to_have_count(0)
    expect(page.get_by_label("Horde: Goblins 3: Headcount")).to_have_value("200")

    drawing.open_drawing(page)
    unseen += drawing.use_picture(page, picture)
    drawing.set_scale(page, (0.03, 0.95), (0.35, 0.95), 700)
    drawing.draw_wall(page, [(0.03, 0.1), (0.35, 0.1), (0.35, 0.9), (0.03, 0.9)], closed=True)
    drawing.put_gate(page, (0.35, 0.5))
    drawing.let_it_be_broken_in(page)
    drawing.draw_river(page, [(0.6, 0.001), (0.565, 0.4), (0.6, 0.999)])
    drawing.put_bridge(page, (0.571, 0.5))
    drawing.close_drawing(page)

    page.get_by_role("button", name="Events", exact=True).click()
    page.get_by_role("button", name="Add event").click()
    expect(page.get_by_label("New event: Name")).to_be_focused()
    page.keyboard.type("Dawn\n")
    type_in(page, "Dawn: When: From round", "8")
    unseen += pick(page, "Dawn: Won by", "Town")
    expect(page.locator(".bb-open .bb-summary")).to_contain_text("from round 8")

    page.get_by_role("button", name="Even", exact=True).click()
    offer = page.locator(".bb-offers .bb-main").first
    expect(offer).to_be_visible(timeout=90_000)
    offer.click()
    expect(page.locator(".bb-decides")).to_contain_text("Applied.")
    page.get_by_role("button", name="Save and play").click()
    expect(page.locator(".bb-next")).to_be_visible()
    assert page.evaluate("clicks") + unseen <= 60

    (save,) = lab.folder.glob("battles/*.battle")
    (lab.folder / "scenarios/the-town.yaml").unlink()
    town = battlebook.Battle.open(save, False).scenario
    assert town.map.image and {area.kind for area in town.terrain} >= {"wall", "water"}
    assert [len(side.units) for side in town.sides] == [5, 8] and town.sides[1].units[-1].arrives == 3
    assert battlebook.odds(town, 1000, seed=7).outcomes["Town"] == pytest.approx(0.5, abs=0.15)


def type_in(page, label, text):
    page.get_by_label(label, exact=True).click()
    page.keyboard.press("ControlOrMeta+A")
    page.keyboard.insert_text(text)
    page.keyboard.press("Tab")


def pick(page, label, value):
    """Two clicks, which the page does not see: the list, and the entry."""
    page.get_by_label(label, exact=True).select_option(value)
    return 2
