"""In a real JupyterLab: massive table."""

import random

import pytest
from playwright.sync_api import expect

from battlebook import Battle
from tests.helpers.kit import example
from tests.helpers.massive import ARCHER, field, get, unit


def saved(lab):
    return Battle.open(next(lab.folder.glob("battles/*.battle")), autosave=False)


def open_on(lab, scenario):
    """The Massive notebook, on a new battle of that scenario."""
    (lab.folder / "battles").mkdir(exist_ok=True)
    Battle(scenario, seed=1).save(lab.folder / "battles/test.battle")
    page = lab.open("massive")
    page.locator(".bb-token").first.wait_for(timeout=90_000)
    lab.settle(page)
    return page


@pytest.mark.browser
@pytest.mark.slow
def test_the_track_and_the_roster_show_24_units_whole(lab):
    page = open_on(lab, example("field-of-crows"))
    for action in ("Seal the orders", "Seal the orders", "Roll initiative"):
        expect(page.locator(".bb-next")).to_have_text(action)
        before = page.get_by_role("log").inner_text()
        page.locator(".bb-next").press("Enter")
        expect(page.get_by_role("log")).not_to_have_text(before, use_inner_text=True)
    expect(page.locator(".bb-track li")).to_have_count(24)
    overflowing = "all => all.filter(e => e.scrollWidth > e.clientWidth + 1 || e.scrollHeight > e.clientHeight + 1)"
    assert page.locator(".bb-track, .bb-unit-name").evaluate_all(f"{overflowing}.map(e => e.textContent)") == []


@pytest.mark.browser
@pytest.mark.slow
def test_a_battle_of_typed_dice_with_a_correction_in_every_round(lab):
    blue = [unit("Foot", 0, 0, melee=12, morale=4), unit("Bows", -200, 100, melee=3, morale=4, **ARCHER)]
    scenario = field(blue, [unit("Orcs", 300, 0, melee=16, morale=4)])
    page = open_on(lab, scenario)
    box, log = page.get_by_label("Your own dice"), page.get_by_role("log")
    twin, luck = Battle(scenario, seed=1), random.Random(3)
    typed, corrected = [], []
    while not twin.over:
        if twin.question and twin.question.what == "defence" and twin.round not in corrected:
            corrected.append(twin.round)
            morale = get(twin, "Orcs").morale + 1
            twin.edit("Orcs", morale=morale)
            page.get_by_label("Orcs: Morale").fill(str(morale))
            page.get_by_label("Orcs: Morale").press("Enter")
        elif twin.question:
            typed.append(luck.randint(1, twin.question.roll.dice.sides))
            twin.enter(typed[-1:], one_stage=True)
            box.fill(str(typed[-1]))
            box.press("Enter")
            expect(box).to_have_value("")
        else:
            twin.next()
            page.locator(".bb-next").press("Enter")
        expect(log).to_contain_text(twin.lines[-1].text)
        expect(page.locator(".bb-ask")).to_have_text(twin.prompt)
    battle = saved(lab)
    assert corrected == list(range(1, battle.round + 1))
    assert battle.round > 1
    assert [face for line in battle.lines for roll in line.rolls for face in roll.faces] == typed
    expect(page.locator(".bb-dead")).to_have_text([str(dead) for dead in twin.forces["dead"]])
    expect(page.locator(".bb-error")).to_have_count(0)
    assert lab.errors == []
