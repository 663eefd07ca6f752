"""What a Story scenario may say, and the commands."""

import json

import pytest

from battlebook import BattlebookError
from battlebook.files.scenarios import loads
from tests.helpers.kit import DATA, command, example, scenario

BASE = """system: story
phases: 2
outcomes: [{name: Win, at: 10}, {name: Lose}]
encounters:
  - {title: Fight!, points: 5}
party:
  - {name: Ann, constitution: 10}
"""


@pytest.mark.parametrize("name", ["tors-creek", "lantern-gate", "harvest-barge", "creek-plans"])
def test_a_dumped_scenario_is_the_same_scenario(name):
    first = example(name)
    assert scenario(**first.model_dump(mode="json", exclude_none=True)) == first
    assert first.warnings() == []


def test_tors_creek_is_complete():
    creek = example("tors-creek")
    assert [each.points for each in creek.encounters] == [1, 3, *[5] * 4, *[10] * 5, *[15] * 3, 20]
    assert {each.title: each.limit for each in creek.encounters if each.limit} == {
        "Blessings": 1,
        "Rally!": 2,
        "Powerful Foe!": 1,
    }
    assert [each.danger for each in creek.missions] == [0, 1, 2, 3, 4]
    assert all(each.description for each in [*creek.encounters, *creek.missions, *creek.outcomes])


def test_outcomes_are_sorted_and_a_partial_risk_keeps_its_other_half():
    read = loads(BASE + "risk: {Easy: {Fail: 12.5%}}")
    assert [each.name for each in read.outcomes] == ["Lose", "Win"]
    assert (read.risk.easy.fail, read.risk.easy.die) == (0.125, 0.01)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("10}\n", "10, plan: [Fight]}\n", "line 7: there is no encounter called 'Fight'. Did you mean 'Fight!'"),
        ("10}\n", "10, missions: [Spy]}\n", "line 7: there is no mission called 'Spy'"),
        ("10}\n", "10, checks: {stelth: 2}}\n", "line 7: .* Did you mean 'stealth'"),
        ("10}\n", "10, damage: 1d8 fire}\n", "line 7: .*not a roll"),
        ("10}\n", "10, damage: 4d6kh3}\n", "line 7: .*keeps several dice"),
        ("10}\n", "10, current_hit_points: 4}\n", "line 7: 'current_hit_points' needs"),
        ("points: 5", "points: 5, foe: Skiled", "line 5: .* Did you mean 'Skilled'"),
        ("points: 5", "points: 5, exposed: [4]", "line 5: 'exposed' names round 4"),
        ("title: Fight!", "title: rest", "line 5: 'rest' is part of every battle"),
        ("Win, at: 10", "Win", "line 3: Lose needs an 'at'"),
        ("phases: 2", "phases: 101", "line 2: 'phases' should be at most 100"),
        ("phases: 2", "phases: 2\nrisk: {easy: {fail: 0.7, die: 0.4}}", "line 3: .*more than 1"),
    ],
)
def test_mistakes_are_named_with_their_line(old, new, message):
    with pytest.raises(BattlebookError, match=message):
        loads(BASE.replace(old, new))


def test_half_a_set_of_combat_statistics_is_pointed_out():
    (warning,) = loads(BASE.replace("10}\n", "10, hit_points: 9, attack: 2, armour class: 12}\n")).warnings()
    assert warning.startswith("Ann has no damage")


def test_play_from_the_command_line():
    done = command("play", DATA / "creek-plans.yaml", "--dice", "42,100,100,100,100,1", "--rounds", 1, "--json")
    summary = json.loads(done.stdout)
    assert (summary["round"], summary["outcome"], summary["battle_factor"]) == (1, None, 42)
    figures = [(each["points"], each["stamina"]) for each in summary["party"].values()]
    assert figures == [(15, 1), (5, 7), (5, 5), (10, 3), (-10, -5)]
