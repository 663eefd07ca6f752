"""Dice, edits, pace and history, which work the same in every system."""

import subprocess
import sys
from collections import Counter
from itertools import product

import pytest

import battlebook
from battlebook import Battle, BattlebookError
from battlebook.battle.simulation import estimate
from battlebook.engine.keyed_dice import face, salt, serial, stream, ticket
from tests.helpers.kit import example, scenario, standing


@pytest.fixture
def battle():
    return Battle(example("siege"), seed=1)


def die(battle=0, who="a", what="x", round_=1, nth=0):
    return face(stream(salt("1"), battle), ticket(salt(who), salt(what), serial(0, round_) + nth), 6)


@pytest.mark.parametrize("other", [{"who": "b"}, {"what": "y"}, {"round_": 2}, {"nth": 1}, None])
def test_dice_are_fair_and_independent(other):
    pairs = Counter((die(at), die(at, **other) if other else die(at + 10**6)) for at in range(18_000))
    # Chi-squared on 35 degrees of freedom is between 14 and 67 in 998 cases of 1,000.
    assert 14 < sum((pairs[pair] - 500) ** 2 / 500 for pair in product(range(1, 7), repeat=2)) < 67


@pytest.mark.parametrize(
    ("dice", "message"), [("11", "A d10 cannot show 11"), ("4 4 12", "Archers"), ("4 x", "'x' is not"), ("-1", "'-1'")]
)
def test_a_wrong_face_changes_nothing(battle, dice, message):
    before = standing(battle)
    with pytest.raises(BattlebookError, match=message):
        battle.enter(dice)
    assert standing(battle) == before
    assert not battle.can_undo


def test_typed_and_rolled_dice_mix_and_zero_is_ten(battle):
    own = Battle(battle.scenario, seed=1).play(1).rolls["faces"].tolist()
    battle.enter("0, 3")
    battle.next()
    assert battle.rolls["faces"].tolist() == [(10,), (), (3,), *own[3:8]]


def test_the_teaching_pace_is_one_roll_a_click(battle):
    battle.next()
    for rolls in (3, 4, 5):
        battle.next(one_roll=True)
        assert len(battle.rolls) == rolls


def test_an_edit_is_logged_with_its_reason_and_leaves_the_past_alone(battle):
    past = battle.play(1).rolls
    battle.edit("war cry", value=5, reason="Drums")
    assert battle.lines[-1].text == "War cry: value 2 → 5 (Drums)"
    assert battle.rolls.equals(past)
    assert battle.play(1).rolls.query("name == 'Dreadaxe' and roll == 'battle_test'")["total"].tolist() == [18, 21]


@pytest.mark.parametrize(
    ("who", "values", "message"),
    [
        ("Archer", {"count": 1}, "Did you mean 'Archers'"),
        ("Archers", {"cont": 1}, "Did you mean 'count'"),
        ("Archers", {"count": 5, "constitution": "tough"}, "whole number"),
        ("Archers", {"count": -1}, "at least 0"),
        ("Castle", {"drama": "all in"}, "Choose from: save"),
    ],
)
def test_a_wrong_edit_changes_nothing(battle, who, values, message):
    before = standing(battle)
    with pytest.raises(BattlebookError, match=message):
        battle.edit(who, **values)
    assert standing(battle) == before


def test_a_new_action_ends_redo(battle):
    battle.next()
    battle.undo()
    assert battle.can_redo
    battle.narrate("Rain.")
    assert not battle.can_redo
    assert battle.log["text"].tolist() == ["Rain."]


def test_history_has_the_start_and_each_round(battle):
    history = battle.play(1, [4, 4, 6, 8, 1, 5, 4]).history
    assert history.query("name == 'Orcs'")[["round", "count"]].values.tolist() == [[0, 450], [1, 405]]


def test_odds_know_the_dice_that_have_been_typed():
    def militia(die):
        battle = Battle(example("skirmish"))
        battle.enter([die])
        return battlebook.odds(battle, 40_000, seed=die).outcomes["Militia"]

    chances = [militia(die) for die in range(1, 11)]
    assert chances[0] + 0.05 < chances[-1]
    assert sum(chances) / 10 == pytest.approx(0.4181, abs=0.004)


def test_a_battle_that_cannot_end_is_undecided():
    endless = battlebook.Battle(example("skirmish"))
    for troop in ("Levy", "Reavers"):
        endless.edit(troop, constitution=20)
    for side in ("Militia", "Raiders"):
        endless.edit(side, fearless=True)
    odds = battlebook.odds(endless, 100)
    assert (odds.outcomes["undecided"], odds.mean_rounds) == (1, 100)
    assert (endless.play().outcome, endless.state.rounds_played) == (None, 100)


@pytest.mark.parametrize(
    ("chance", "battles", "text"), [(0, 10**5, "<0.1%"), (1, 10**5, ">99.9%"), (0, 100, "<3.7%"), (0.25, 8, "25.0%")]
)
def test_what_did_not_turn_up_is_not_called_impossible(chance, battles, text):
    assert estimate(chance, battles) == text


def test_scenarios_battles_and_odds_display_themselves(battle):
    for each in (battle.scenario, battle, battlebook.odds(battle, 10)):
        assert "<td" in each._repr_html_()
        assert "Castle" in each._repr_html_()


def test_importing_loads_nothing_heavy():
    code = "import sys, battlebook; print([name for name in ('numba', 'altair', 'pandas') if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_a_huge_battle_is_stored_less_often_but_is_the_same_battle(monkeypatch):
    keys = example("siege").model_dump(mode="json")
    keys["sides"][0]["heroes"] = [
        {"name": f"H{n}", "melee": 1, "life_points": 9, "stance": "melee"} for n in range(250)
    ]
    battle = Battle(scenario(**keys), seed=1).play(2, [10] * 30)
    again = battle.branch(0)
    assert again.replay(battle.steps, 2) == []
    monkeypatch.setattr("battlebook.battle.run.HUGE", 10**6)
    slowly = Battle(battle.scenario, seed=1).play(2, [10] * 30)
    assert standing(battle) == standing(slowly) == standing(again)
    assert (len(battle.steps), len(slowly.steps)) == (2, 6)
