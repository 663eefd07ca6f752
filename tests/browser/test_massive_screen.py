"""In a real JupyterLab: massive screen."""

import base64

import pytest
from playwright.sync_api import expect

from battlebook import Battle
from battlebook.systems.massive.state import Unit
from tests.helpers.massive_map import PNG


@pytest.mark.browser
def test_a_battle_in_the_browser(lab):
    path = lab.folder / "scenarios" / "toll-road.yaml"
    image = f"image: 'data:image/png;base64,{base64.b64encode(PNG).decode()}', width"
    path.write_text(path.read_text().replace("{width", "{" + image))
    page = lab.open("massive")
    main, log = page.locator(".bb-next"), page.get_by_role("log")

    def token(name):
        return page.locator(f".bb-token[data-unit$='/{name}']")

    def drag(name, pixels):
        token(name).locator(".bb-counter").hover()
        box = token(name).locator(".bb-counter").bounding_box()
        page.mouse.down()
        page.mouse.move(box["x"] + pixels, box["y"], steps=3)
        page.mouse.up()

    def saved():
        return Battle.open(next(lab.folder.glob("battles/*.battle")), autosave=False)

    def press():
        before = log.inner_text()
        main.click()
        expect(log).not_to_have_text(before, use_inner_text=True)

    token("Riders").wait_for(timeout=90_000)
    lab.settle(page)
    expect(page.locator(".bb-map image")).to_have_attribute("width", "1200")
    token("Longbows").press("ArrowUp")
    token("Longbows").press("Enter")
    expect(log).to_contain_text("Longbows: deployed at 290, 360")
    drag("Riders", 80)
    expect(log).to_contain_text("Riders: deployed at")
    assert saved().state.find("Riders", Unit).x > 360

    # Each unit is given an order by hand, which is the most that a round's orders can take.
    clicks = 0
    for side in (["Spears", "Longbows", "Riders"], ["Cutthroats", "Poachers", "Ogres"]):
        for name in side:
            page.get_by_role("group", name=f"{name}: order").get_by_role("button", name="Charge").click()
        press()
        clicks += len(side) + 1
    page.get_by_label("Your own dice").fill("2 3 20 4 7 9")
    press()
    expect(page.locator(".bb-track li", has_text="sealed")).to_have_count(5)
    token("Cutthroats").locator(".bb-counter").click()
    expect(page.get_by_role("group", name="Riders: target").locator("[aria-pressed=true]")).to_have_text("Cutthroats")
    clicks += 2
    dice_line = page.locator(".bb-prompt small", has_text="best of two")
    expect(dice_line).to_have_css("font-size", "0px")  # The Cutthroats' order is still sealed.
    page.get_by_label("Your own dice").focus()
    expect(dice_line).to_have_css("font-size", "12px")
    cut_off = "all => all.filter(e => e.scrollWidth > e.clientWidth + 1 || e.scrollHeight > e.clientHeight + 1).length"
    assert page.locator(".bb-track, .bb-track li").evaluate_all(cut_off) == 0
    page.get_by_role("button", name="Both").click()
    expect(page.locator(".bb-chart", has_text="Ratings by round")).to_be_visible()
    drag("Spears", 40)
    expect(page.locator(".bb-refusal")).to_contain_text("It is the turn of Riders")
    page.get_by_role("button", name="Move it anyway").click()
    expect(log).to_contain_text("Spears: placed by the GM")
    while (battle := saved()).round == 1 and not battle.over:
        press()
        clicks += 1
    assert clicks <= 20

    page.locator(".bb-to-end").click()
    expect(main).to_have_text("Battle over")
    expect(page.locator(".bb-dead")).to_have_text([str(dead) for dead in saved().forces["dead"]])
    expect(page.locator(".bb-chart", has_text="The dead")).to_be_visible()
    expect(page.locator(".bb-error")).to_have_count(0)
    assert lab.errors == []
