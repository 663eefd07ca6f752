"""Events, objectives and arrivals in Story battles."""

import pytest

from battlebook import Battle, BattlebookError, odds, reports
from battlebook.battle.position import Position
from battlebook.engine.events.edits import Arrive, Fire
from battlebook.engine.keyed_dice import salt
from battlebook.files.scenarios import loads
from battlebook.reports.campaign import carry_over
from battlebook.systems.story.edits import Help
from tests.helpers.story_kit import hero, offered, say

FORD = """system: story
title: The ford
phases: 3
house_rules: {menu: open}
outcomes: [{name: Lose, money: 1d4}, {name: Draw, at: 1000, money: 1d4}, {name: Win, at: 2000, money: 1d4}]
encounters: [{title: Duel, points: 5}, {title: Charge, points: 10}]
party:
  - {name: Ann, constitution: 30, hit_points: 20, armor_class: 12, attack: 3, damage: 1d8}
  - {name: Bob, constitution: 30}
  - {name: Cy, constitution: 30, arrives: ARRIVES}
events: [EVENTS]
"""


def text(*events, arrives=3):
    return FORD.replace("EVENTS", ", ".join(events)).replace("ARRIVES", str(arrives))


def ford(*events, arrives=3):
    battle = Battle(loads(text(*events, arrives=arrives)), seed=1)
    battle.next()
    return battle


def duels(battle, *results):
    for result in results:
        say(battle, "Duel", result)
    return battle


def heard(battle):
    return " ".join(line.text for line in reports.players_view(battle).lines)


def test_points_win_at_the_end_of_the_phase_and_the_rewards_are_still_rolled():
    battle = duels(ford("{name: Across, when: {points: 15}, win: Win}"), *["Survived"] * 3)
    assert battle.stage.name == "Bob's turn"
    duels(battle, "Survived")
    assert (battle.round, battle.stage.name) == (2, "Outcome")
    assert battle.play().outcome == "Win"
    assert [character.paid for character in battle.state.party] == [True, True, False]
    assert battle.summary()["party"]["Cy"]["rewards"] == []
    assert any("follows from “Across”" in line.text for line in battle.lines)


def test_the_battle_factor_counts_for_no_objective():
    battle = ford("{name: Across, when: {points: 15}, win: Win}")
    battle.edit("The ford", factor=50)
    assert duels(battle, "Survived", "Survived").stage.name == "Ann's turn"


def test_losses_count_only_those_who_have_taken_the_field():
    rout = "{name: Rout, when: {losses: 50%}, win: Draw}"
    assert duels(ford(rout), "Survived", "Failed").stage.name == "Outcome"
    assert duels(ford(rout, arrives=1), "Survived", "Failed", "Survived").round == 2


def test_an_objective_counts_in_the_last_phase_too():
    battle = duels(ford("{name: Lost, when: {falls: Cy}, win: Draw}"), *["Survived"] * 6, "Died")
    assert battle.play().outcome == "Draw"


def test_the_removed_are_no_casualties_and_the_dead_stay_dead():
    recall = "{name: Recall, when: {round: 1}, remove: [Ann, Bob, Charge]}"
    battle = duels(ford(recall, "{name: Lost, when: {falls: Ann}, win: Draw}", arrives=2), "Survived", "Died")
    assert battle.forces["status"].tolist() == ["withdrawn", "dead", "fighting"]
    assert offered(battle)[:2] == ["Duel", "Rest"]
    assert battle.play().outcome == "Lose"


def test_someone_who_is_removed_before_they_come_never_does():
    battle = ford("{name: Recall, when: {round: 1}, remove: Cy}").play()
    assert "Cy arrives" not in heard(battle)
    assert not hero(battle, "Cy").paid


def test_someone_awaited_does_nothing_until_their_phase():
    battle = ford(arrives=2)
    assert battle.forces["status"].tolist() == ["fighting", "fighting", "to come"]
    say(battle, "Charge")
    with pytest.raises(BattlebookError, match="Cy is out"):
        battle.do(Help(helper="Cy"))
    say(battle, "Survived")
    duels(battle, *["Survived"] * 3)
    assert (battle.round, battle.stage.name) == (2, "Cy's turn")
    assert "Cy arrives." in heard(battle)
    with pytest.raises(BattlebookError, match="already taken the field"):
        battle.edit("Cy", status="to come")


def test_the_gm_can_bring_someone_on_early():
    battle = ford()
    battle.do(Arrive(who="Cy"))
    assert duels(battle, "Survived", "Survived").stage.name == "Cy's turn"
    assert heard(battle.play()).count("Cy arrives.") == 1


def test_a_chance_waits_for_the_gms_die_and_calls_an_arrival():
    battle = duels(ford("{name: Horns, when: {chance: 40%}}", arrives="Horns"), "Survived", "Survived")
    assert battle.prompt == "Horns, its chance: it happens on 40 or less"
    battle.enter([40])
    assert (battle.round, hero(battle, "Cy").down) == (2, False)


def test_adding_a_phase_at_the_end_does_not_test_the_last_ones_events_again():
    battle = ford("{name: Horns, when: {chance: 1%}}").play()
    battle.edit("The ford", phases=4)
    assert battle.play().rolls.query("roll == 'event_chance'")["round"].tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize("by_hand", [False, True])
def test_whatever_depends_on_a_changed_number_follows(by_hand):
    when = "" if by_hand else "when: {round: 1}, "
    changes = "{Ann/hit_points: -25, Bob/constitution: -4, Bob/points: 7}"
    battle = duels(ford(f"{{name: Volley, {when}change: {changes}}}"), "Survived", "Survived")
    if by_hand:
        battle.do(Fire(event="Volley"))
    ann, bob, _ = battle.state.party
    assert (ann.down, ann.points) == (True, 5 - 5)
    assert (bob.stamina, bob.points, sum(deed.points for deed in bob.deeds)) == (30 - 5 - 4, 12, 12)


def test_an_ending_by_hand_breaks_off_the_encounter_under_way():
    battle = ford("{name: Truce, win: Draw}")
    say(battle, "Duel")
    battle.do(Fire(event="Truce"))
    assert (battle.play().outcome, hero(battle).points) == ("Draw", 0)


def test_the_players_see_public_objectives_only():
    secret = "{name: Treachery, when: {falls: Bob}, win: Lose, secret: true}"
    battle = duels(ford("{name: Across, when: {points: 40}, win: Win}", secret), "Survived")
    shown = repr(reports.players_view(battle).sheets)
    assert "5 of 40 points" in shown
    assert "Treachery" not in shown


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("arrives: 3", "arrives: 4", "line 10: Cy can never arrive"),
        ("arrives: 3", "arrives: 3, missions: [Spy]", "line 10: Cy arrives after the scouting"),
        ("arrives: 3", "arrives: 3, plan: [Dual]", "line 10: there is no encounter called 'Dual'"),
        ("events: []", "events: [{name: A, win: Wim}]", "line 11: .*Did you mean 'Win'"),
        ("events: []", "events: [{name: A, change: {phases: 1}}]", "line 11: an event cannot add to 'phases'"),
    ],
)
def test_mistakes_are_named_with_their_line(old, new, message):
    with pytest.raises(BattlebookError, match=message):
        loads(text().replace(old, new))


def test_a_campaign_takes_the_dead_out_of_events_and_gives_the_absent_nothing(tmp_path):
    events = "{name: Lost, when: {falls: Bob}, win: Lose}", "{name: Tired, change: {Bob/stamina: -1}, remove: Bob}"
    (tmp_path / "next.yaml").write_text(text(*events, arrives=2))
    battle = duels(ford(*events), "Survived", "Died").play()
    ann, cy = carry_over(battle, tmp_path / "next.yaml").scenario.party
    assert (ann.superiority_points, len(ann.rewards)) == (1, 1)
    assert (cy.superiority_points, cy.rewards, cy.arrives) == (0, [], 2)


def test_compiled_odds_equal_python_with_events():
    scenario = loads(
        text(
            "{name: Horns, when: {chance: 50%}, change: {Normal/attack: 6, party/points: 2}}",
            "{name: Volley, when: {round: 2, chance: 30%}, change: {Ann/hit_points: -12}, remove: Charge}",
            "{name: Salve, when: {falls: Ann, chance: 50%}, change: {Ann/hit_points: 9}}",
            "{name: Rout, when: {losses: 50%}, win: Draw}",
            "{name: Across, when: {points: 70}, win: Win}",
            arrives="Horns",
        )
    )
    position = Position.of(scenario)
    assert not position.why_slow
    compiled = position.fight(7, 0, 150)
    plain = 0 * compiled
    position._fight_in_python(plain, salt("7"), 0)
    assert (compiled == plain).all()
    assert set(compiled[0]) == {0, 1, 2}


def test_odds_give_the_chance_of_each_way_to_end():
    found = odds(loads(text("{name: Flood, when: {chance: 50%}, win: Draw}")), 40_000, seed=1)
    assert found.ways["Draw"]["Flood"] == pytest.approx(1 - 0.5**3, abs=0.01)
