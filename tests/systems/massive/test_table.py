"""Massive's map and cards do what they are told, and say what will happen."""

import re
from itertools import combinations

import pytest

from battlebook import Battle
from battlebook.widgets import BattleMap, OrderPicker
from tests.helpers.kit import example
from tests.helpers.massive import ARCHER, duel, field, get, unit
from tests.helpers.massive_map import area, spot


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


@pytest.mark.parametrize(("first", "chance"), [(20, "95%"), (1, "48%")])
def test_the_chance_to_hit_counts_a_die_of_an_advantage_that_has_been_typed(first, chance):
    # Equal ratings. After a 20 only a 20 defends, and after a 1 it is as if there were one die: 190 in 400.
    battle = duel({"order": "charge"})
    battle.enter([first])
    assert battle.outlook.need.startswith(f"{chance} to hit B")
