"""Massive's map and cards do what they are told, and say what will happen."""

import random
import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

from battlebook import Battle
from battlebook.widgets import BattleMap, OrderPicker
from tests.kit import example
from tests.test_massive import ARCHER, duel, field, get, unit
from tests.test_massive_map import area, spot


def drop(battle, name, onto):
    board = BattleMap(battle)
    board.act("move", unit=get(battle, name).key, x=0, y=0, onto=get(battle, onto).key)
    return board


def test_archers_dropped_on_an_enemy_charge_into_contact():
    battle = Battle(field([unit("A", melee=3, **ARCHER)], [unit("B", 233, order="rally")]), seed=1)
    battle.choose("A", "Charge")
    battle.next(), battle.next(), battle.next([20, 1])
    assert "keeps its distance from B" in OrderPicker(battle).html
    drop(battle, "A", "B")
    assert spot(battle) == (183, 0)
    assert "to hit B in melee" in battle.prompt
    battle.undo()
    assert spot(battle) == (0, 0)


@pytest.mark.parametrize(("feet", "x"), [(500, 450), (650, 600), (900, 600)])
def test_a_march_dropped_on_an_enemy_goes_as_near_as_it_can(feet, x):
    battle = Battle(field([unit("A")], [unit("B", feet, order="rally")]), seed=1)
    battle.choose("A", "March")
    battle.next(), battle.next(), battle.next([20, 1])
    drop(battle, "A", "B")
    battle.next()
    assert spot(battle) == (x, 0)


def in_a_row(order):
    blue = [unit("A", order=order, **ARCHER)]
    battle = Battle(field(blue, [unit("B", 150, order="rally"), unit("C", 300, order="rally")]), seed=1)
    battle.next(), battle.next(), battle.next([20, 2, 1])
    return battle


def test_a_unit_that_cannot_move_aims_at_the_enemy_it_is_dropped_on():
    battle = in_a_row("hold")
    drop(battle, "A", "C")
    assert "to hit C at range" in battle.prompt


def test_a_drop_beyond_another_enemy_is_explained():
    battle = in_a_row("charge")
    assert "would meet B on the way" in drop(battle, "A", "C").html
    assert spot(battle) == (0, 0)


def test_an_intercepted_charge_shows_its_real_target_and_why():
    battle = in_a_row("charge")
    battle.choose("A", "C")
    card = OrderPicker(battle).html
    assert re.findall(r'aria-pressed="true"\s*>([BC])<', card) == ["B"]
    assert "It makes for C, but B is in the way" in card
    battle.enter([1])
    assert "Charge towards C, stopped by B" in battle.lines[-1].text


def test_the_card_keeps_a_sealed_retreat_secret_until_the_attack_is_rolled():
    holding, retreating = (duel({"order": "charge"}, {"order": order}) for order in ("hold", "retreat"))
    cards = [OrderPicker(battle).html.partition("</section>")[0] for battle in (holding, retreating)]
    assert cards[0] == cards[1]
    assert "Melee has advantage, unless the target is retreating" in OrderPicker(holding).html
    retreating.enter([10])
    assert "which cancels the advantage" in OrderPicker(retreating).html


def test_the_card_says_that_a_known_retreat_cancels_advantage():
    battle = Battle(field([unit("A", order="charge")], [unit("B", 50, order="retreat", speed=0)]), seed=1)
    battle.next(), battle.next(), battle.next([1, 20]), battle.next()
    card = OrderPicker(battle).html
    assert "which cancels the advantage" in card
    assert "has advantage" not in card


def test_in_a_great_melee_tokens_stand_on_their_units_and_labels_keep_still():
    battle = Battle(example("field-of-crows"), seed=2).play(1)
    board = BattleMap(battle)
    kept = moved = 0
    while battle.round < 4:
        before = board.view()["spots"]
        battle.next()
        labels = board.view()["spots"]
        drawn = re.findall(r'translate\((\S+) (\S+)\)[^>]*data-unit="([^"]+)"', board.html)
        standing = [unit for unit in battle.state.units if not unit.status]
        assert drawn == [(f"{unit.x:.1f}", f"{unit.y:.1f}", unit.key) for unit in standing]
        assert not any(one.box.overlaps(other.box) for one, other in combinations(labels.values(), 2))
        still = [key for key, label in labels.items() if label.token == before[key].token]
        kept += len(still)
        moved += sum(labels[key] != before[key] for key in still)
    assert moved < kept / 20


def test_a_large_battle_lists_who_touches_whom_and_on_what_ground():
    blue = [unit("A"), *(unit(f"A{at}", -900, 100 * at) for at in range(5))]
    red = [unit("B", 50), unit("C", 0, 50), unit("D", 51)]
    board = BattleMap(field(blue, red, terrain=[area("hill", 0, 0, 120, 60) | {"name": "Tor"}]))
    assert board.view()["key"].lines == ["A (Tor) v B (Tor), C"]
    assert board.html.count('class="bb-contact"') == 2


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
