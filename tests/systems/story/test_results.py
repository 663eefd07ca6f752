"""Changing a result, under a GM's own rule and after a fight with guards."""

import pytest

import battlebook
from battlebook import Battle
from battlebook.systems.story.edits import ChangeResult
from tests.helpers.story_kit import character, creek, hero, say, take

pytestmark = pytest.mark.usefixtures("own_definitions")


def double_pay(case, usual):
    return 2 * usual


def doubled(result):
    rule = battlebook.house_rule("story", "award")(double_pay)
    battle = Battle(creek(character(), character("Bob")).scenario.with_rules(rule), seed=1)
    battle.next()
    take(battle, "En Masse!", result)
    return battle


def points_after(battle, *results, phase=None):
    points = []
    for result in results:
        battle.do(ChangeResult(character="Ann", result=result, phase=phase))
        points.append(hero(battle).points)
    return points


def test_a_fall_turned_into_a_survival_pays_by_the_gms_rule_once():
    battle = doubled("Failed")
    assert points_after(battle, "survived") == [30]
    assert "House rule, Double pay: 30 in place of 15." in battle.lines[-1].text
    assert points_after(battle, "died", "survived") == [-10, 30]


def test_a_survival_turned_into_a_fall_gives_back_all_that_the_rule_paid():
    assert points_after(doubled("Survived"), "failed", "survived") == [-5, 30]


def guards(result):
    missions = [{"name": "Camp", "danger": 1}]
    battle = creek(character(), character("Bob"), scouting=True, missions=missions, kill_points=2)
    say(battle, "Camp", "Roll it")
    battle.enter([9])
    battle.edit("fight", kills=1)
    say(battle, result)
    return battle


def test_a_scout_who_fell_to_the_guards_can_have_got_away():
    battle = guards("Died")
    assert points_after(battle, "failed", "survived") == [-5, 0]
    assert not hero(battle).down
    assert battle.state.encounters_won == 0


def test_a_scout_who_got_away_can_have_fallen():
    battle = guards("Survived")
    assert points_after(battle, "failed", phase=0) == [-5]
    assert battle.play(1).state.party[0].down
