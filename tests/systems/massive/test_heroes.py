"""Characters, powers, and reinforcements that are typed in at the table."""

import pytest

import battlebook
from battlebook import Battle, BattlebookError
from battlebook.reports.map import drawn
from battlebook.reports.view import players_view
from battlebook.systems.massive.edits import Reinforce, ZoomIn
from battlebook.systems.massive.state import Status
from battlebook.widgets import BattleMap, OrderPicker
from battlebook.widgets.forms import filled_in, inputs
from tests.helpers.massive import duel, field, get, numbers, unit

PARTY = unit("Party", creatures=[{"name": "Mira", "level": 7}, {"name": "Tor", "level": 9}])
FIREBALL = {"name": "Fireball", "rating": -4, "morale": -1, "range": 300, "targets": 2}


def caster(*powers):
    """A is about to act. Of the enemies in range, C is the strongest, and D is the nearest to C."""
    spots = {"B": (0, 200, 10), "C": (250, 0, 12), "D": (250, 90, 10), "E": (301, 0, 20)}
    red = [unit(name, x, y, melee=melee, order="rally") for name, (x, y, melee) in spots.items()]
    battle = Battle(field([unit("A", order="hold", powers=list(powers))], red), seed=1)
    battle.next(), battle.next(), battle.next([20, 4, 3, 2, 1])
    return battle


def melees(battle):
    return [get(battle, name).melee for name in "BCDE"]


@pytest.mark.parametrize(("level", "rating"), [(1, 2), (2, 5), (3, 5), (7, 20), (20, 120)])
def test_a_character_counts_as_half_their_level(level, rating):
    ten = unit("A", creatures=[{"name": "Hero", "level": level, "count": 10}])
    assert field([ten], [unit("B")]).start().units[0].melee == rating


@pytest.mark.parametrize("keys", [{}, {"cr": 1, "level": 1}])
def test_a_creature_has_a_cr_or_a_level(keys):
    with pytest.raises(BattlebookError, match="either a 'cr'"):
        field([unit("A", creatures=[{"name": "Hero"} | keys])], [unit("B")])


def test_characters_are_named_on_both_maps_and_in_the_players_roster():
    battle = Battle(field([PARTY], [unit("B", 900)]))
    view = players_view(battle)
    assert all(
        "Mira, Tor" in text for text in (BattleMap(battle).html, drawn(view.sketch), view.sheets[0].entries[0].note)
    )


def test_the_odds_follow_a_characters_unit_in_a_battle_of_any_size():
    large = field([PARTY], [unit(f"B{number}", 900) for number in range(20)])
    assert [measure.name for measure in large.rule_system.measures(large.start()) if measure.chance] == [
        "Party (Blue) routs"
    ]


def test_a_power_takes_one_click_and_strikes_its_target_and_the_nearest_in_range():
    battle = caster(FIREBALL)
    assert "for C, D" in OrderPicker(battle).html
    battle.next()
    assert (melees(battle), numbers(battle, "D"), numbers(battle, "A")) == ([10, 8, 6, 20], (6, 0, -1), (10, 0, 0))
    assert get(battle, "C").worn
    battle.finish_round(), battle.finish_round()
    assert sum(line.what == "power_struck" for line in battle.lines) == 2


@pytest.mark.parametrize(
    ("pick", "what", "left"), [("B", "power_target", [6, 12, 6, 20]), ("No power", "power", [10, 12, 10, 20])]
)
def test_the_gm_aims_a_power_or_keeps_it(pick, what, left):
    battle = caster(FIREBALL)
    battle.choose("A", pick, what)
    battle.next()
    assert melees(battle) == left


def test_a_song_waits_until_a_friend_has_lost_morale():
    battle = caster({"name": "Song", "morale": 2})
    assert battle.choices[-1].suggestion == -1
    battle.edit("A", morale=-1)
    battle.next()
    assert numbers(battle, "A") == (10, 0, 1)


@pytest.mark.parametrize("order", ["hold", "retreat", "rally"])
def test_a_power_that_routs_the_last_enemy_wins(order):
    battle = duel({"order": order, "powers": [FIREBALL | {"rating": -10, "range": 900}]})
    assert battle.play().outcome == "Blue"
    assert not any(line.what == "attacked" for line in battle.lines)


def test_a_zoom_can_strike_several_units():
    battle = caster(FIREBALL)
    battle.do(ZoomIn(unit="C", what_happened="A storm", rating_change=-10, within=90))
    assert (melees(battle), get(battle, "D").status) == ([10, 2, 0, 10], Status.ROUTED)


def test_reinforcements_take_creatures_and_movement_modes_from_their_form():
    battle = duel()
    blank = {box.name: box.value for box in inputs(Reinforce, battle.now)} | {"side": "Red", "fly": True}
    riders = {"name": "Riders", "roll_call": "1,000 Goblin, CR 1/8, speed 60, swim; Grub, level 8, range 120 ft, swim"}
    battle.do(filled_in(battle.system, "Reinforce", blank | riders))
    battle.do(filled_in(battle.system, "Reinforce", blank | {"name": "Bats", "size": "5", "melee": "2"}))
    found = get(battle, "Riders")
    # The goblins keep their bows, so they add 1,000 / 20 to both ratings. Grub adds 3, and has the shorter range.
    assert (found.size, found.melee, found.ranged, found.range) == (1001, 53, 53, 120)
    assert found.mode_names == ["fly", "swim"]
    assert get(battle, "Bats").mode_names == ["fly"]


@pytest.mark.parametrize(("typed", "why"), [("3 Orc, big", "'big' was not understood"), ("3 Pikemen", "either a 'cr'")])
def test_creatures_that_cannot_be_read_are_refused(typed, why):
    with pytest.raises(BattlebookError, match=why):
        Reinforce(side="Red", name="New", roll_call=typed)


def test_a_hit_that_a_house_rule_makes_harmless_is_still_a_hit():
    @battlebook.house_rule("massive", "damage")
    def padded(case, usual):
        return 0

    battle = Battle(duel().scenario.with_rules(padded), seed=1)
    battle.next(), battle.next(), battle.next([20, 1]), battle.next([12, 10])
    line = next(line for line in battle.lines if line.what == "attacked")
    assert "a hit by 2. B: no rating lost" in line.text
    assert line.public.endswith("a hit.")
    assert not get(battle, "B").worn
