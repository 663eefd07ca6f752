"""The Story widgets and charts, in Python and in a real JupyterLab."""

import random
import re

import pytest

from battlebook import Battle, odds
from battlebook.systems.story.edits import Call
from battlebook.systems.story.screen import charts
from battlebook.widgets import EncounterPicker, RewardSlips, RiskSliders, Roster
from tests.helpers.kit import act_at_random, example
from tests.helpers.story_kit import FIGHTER, character, creek, say, take


def text(panel):
    return " ".join(re.sub(r"(?s)<select.*?</select>|<[^>]*>", " ", panel.html).split())


def test_a_fall_that_has_happened_is_not_given_as_a_chance():
    battle = creek(character("Ann"), character("Bo"))
    battle.edit("Ann", status="fallen")
    found = odds(battle, 500, seed=1)
    assert found.risk("Ann falls") == "already"
    assert found.risk("Bo falls").endswith("%")


def press(picker, label, action="pick"):
    question = picker.battle.question
    value = next(each.value for each in question.options if each.label == label)
    assert picker.act(action, question=question.key, value=str(int(value))), picker.error


def test_the_picker_shows_costs_uses_and_locks_and_keeps_titles_back():
    picker = EncounterPicker(creek(character(constitution=8), character("Bob")))
    assert "Problematic Pays 15 + 7, penalty −1 Stamina → −7" in text(picker)
    assert "Blessings" not in picker.html
    press(picker, "Easy")
    assert "Blessings Pays 5 Stamina → 3 1 of 1 left" in text(picker)
    press(picker, "Blessings")
    assert "5 attacks, less its degree" in text(picker)
    press(picker, "Survived")
    press(picker, "Easy")
    assert "Blessings No uses left" in text(picker)


@pytest.mark.parametrize("way", ["Quick combat", "By chance"])
def test_a_phase_takes_three_clicks_however_the_kit_rolls_it(way):
    picker = EncounterPicker(creek(character(**FIGHTER), character("Bob")))
    press(picker, "Average")
    press(picker, "Push!")
    press(picker, way, "roll")
    assert picker.battle.question.who.name == "Bob"
    assert ("risk" in set(picker.battle.rolls["roll"])) == (way == "By chance")


@pytest.mark.parametrize("name", ["tors-creek", "lantern-gate", "harvest-barge"])
def test_the_widgets_follow_a_whole_battle(name):
    battle, luck = Battle(example(name), seed=8), random.Random(8)
    picker, slips, roster = EncounterPicker(battle), RewardSlips(battle), Roster(battle)
    while not battle.over:
        assert "data-do" in picker.html
        act_at_random(battle, luck)
    assert battle.outcome in text(picker)
    assert slips.html.count("<section") == roster.html.count('scope="row"') == len(battle.state.party)


def test_the_grid_shows_the_deadline_and_names_stay_text():
    battle = creek(character("<b>Ann</b>"), character("Bob"))
    picker, roster, slips = EncounterPicker(battle), Roster(battle), RewardSlips(battle)
    take(battle, "Fight!", "Died")
    assert "Fight! −10 Can be saved" in text(roster)
    say(battle, "Rest")
    assert "Fight! −10 Save now" in text(roster)
    assert "&lt;b&gt;Ann" in picker.html
    battle.play()
    assert "<b>Ann" not in picker.html + roster.html + slips.html


def test_slips_and_risks_can_be_changed():
    battle = creek(character())
    risks, slips = RiskSliders(battle), RewardSlips(battle)
    assert risks.act("slide", who="risk/Easy", field="fail", value="0.33")
    assert "Easy 33% 1%" in text(risks)
    assert not risks.act("slide", who="risk/Easy", field="die", value="0.68")
    assert "more than 100%" in risks.error
    battle.do(Call(outcome="Draw"))
    battle.play(dice=[41])
    assert 'value="41"' in slips.html
    assert slips.act("reward", character="party/Ann", field="money", value="500")
    assert not slips.act("reward", character="party/Ann", field="money", value="lots")
    assert "Ann's reward is now: 1 CP + 2 AP; 500 silver crowns" in battle.lines[-1].public
    assert slips.act("withhold", character="party/Ann", value=True)
    assert battle.lines[-1].public == "Ann's reward is now: other rewards withheld; 1 CP + 2 AP."
    assert slips.act("withhold", character="party/Ann", value=False)
    assert "500 silver crowns" in battle.lines[-1].public
    assert "back to what was earned" in text(slips)
    assert slips.act("reward", character="party/Ann", field="money", value="")
    assert "41 silver crowns" in battle.lines[-1].public
    assert "back to what was earned" not in text(slips)


def test_chart_data_has_negatives_thresholds_and_stamina():
    battle = creek(character(), character("Bob", 4), factor=7)
    take(battle, "En Masse!", "Survived")
    take(battle, "Fight!", "Died")
    rows = charts.POINTS.rows(battle)
    shares = {row["name"]: row["points"] for row in rows if row["kind"] == "share" and row["phase"] == 1}
    assert shares == {"Battle Factor": 7, "Ann": 15, "Bob": -10}
    assert [row["points"] for row in rows if row["kind"] == "total"] == [7, 12, 12]
    assert [row["label"] for row in rows if row["kind"] == "threshold"] == ["Draw 90", "Win 130"]
    assert [row["stamina"] for row in charts.STAMINA.rows(battle)] == [20, 4, 5, -1]
