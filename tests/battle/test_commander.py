"""The commander: what it does to a battle, what it may know, and that it plays better than plain tactics."""

import json
import threading

import pytest

import battlebook
from battlebook import Battle, BattlebookError, whatif
from battlebook.battle.commander import open_choices, played_well_from
from battlebook.battle.simulation import margin
from battlebook.cli import app
from battlebook.engine.state import Actor
from battlebook.files.scenarios import validate
from battlebook.widgets import Controls, OddsBar
from tests.helpers.kit import ROOT


def shipped(name):
    return battlebook.load(ROOT / "scenarios" / f"{name}.yaml")


def at_a_choice(name, seed):
    battle = Battle(shipped(name), seed=seed)
    while not open_choices(battle, 0):
        battle.next()
    return battle


def picks(battle):
    return {question.key: question.suggestion for question in battle.choices}


def reasons(battle):
    return [line.text for line in battle.lines if line.text.startswith("Commander:")]


def clash(lurker=None):
    blue = [
        {"name": "Bows", "size": 50, "melee": 4, "ranged": 12, "range": 600, "speed": 300, "at": [100, 100]},
        {"name": "Spears", "size": 80, "melee": 14, "speed": 300, "at": [200, 200]},
    ]
    red = [
        {"name": "Orcs", "size": 80, "melee": 13, "speed": 300, "at": [450, 100]},
        {"name": "Wolves", "size": 30, "melee": 10, "speed": 300, "at": [450, 250]},
    ]
    if lurker:
        red.append({"name": "Trolls", "size": 10, "speed": 300, "hidden": True} | lurker)
    sides = [{"name": "Blue", "units": blue}, {"name": "Red", "units": red}]
    return validate({"system": "massive", "sides": sides}, str)


@pytest.mark.parametrize("name", ["dreadaxe-siege", "toll-road", "tors-creek"])
def test_it_settles_the_open_choices_in_one_action_and_gives_reasons(name):
    battle = at_a_choice(name, seed=1)
    asked, actions = open_choices(battle, 0), len(battle.timeline.actions)
    battle.command()
    assert len(battle.timeline.actions) == actions + 1
    assert not open_choices(battle, 0, picked_too=False)
    for question in asked:
        assert any(question.who.name in reason for reason in reasons(battle))
    assert not any(line.public for line in battle.lines if line.text in reasons(battle))
    battle.undo()
    assert not reasons(battle)


@pytest.mark.parametrize("name", ["dreadaxe-siege", "toll-road", "tors-creek"])
def test_the_dice_to_come_change_nothing(name):
    battles = [at_a_choice(name, seed=1) for _ in range(3)]
    for seed, battle in enumerate(battles):
        battle.seed = seed
        battle.command()
    assert reasons(battles[0]) and reasons(battles[0]) == reasons(battles[1]) == reasons(battles[2])


def test_sealed_orders_change_nothing():
    found = []
    for order in ("Retreat", "Charge", "Rally"):
        battle = Battle(clash(), seed=1)
        battle.choose("Bows", order)
        battle.choose("Spears", order)
        battle.next()
        battle.command("red")
        found.append((picks(battle), reasons(battle)))
    assert found[0] == found[1] == found[2]


def test_an_order_stays_sealed_until_its_unit_acts():
    found = []
    for order in ("Retreat", "Charge", "Rally"):
        battle = Battle(clash(), seed=1)
        battle.choose("Bows", "Hold")
        battle.next()
        battle.choose("Orcs", order)
        battle.choose("Wolves", order)
        battle.next()
        battle.next([20, 15, 10, 5])
        battle.command()
        found.append(reasons(battle))
    assert found[0] and found[0] == found[1] == found[2]


def test_hidden_units_change_nothing():
    found = []
    for lurker in ({"melee": 30, "at": [100, 350]}, {"melee": 1, "at": [2000, 900]}):
        battle = Battle(clash(lurker), seed=1)
        battle.command()
        found.append((picks(battle), reasons(battle)))
    assert found[0] == found[1]


def test_it_leaves_the_other_side_alone_and_can_keep_what_was_picked():
    battle = Battle(shipped("dreadaxe-siege"), seed=1)
    battle.choose("Sir Jacob", "Melee")
    mine = dict(battle.timeline.last.drafts)
    battle.command("Castle", keep_picks=True)
    assert mine.items() <= picks(battle).items()
    assert all(question.who.side == 0 for question in battle.choices if question.drafted)


def test_an_unknown_side_is_named():
    with pytest.raises(BattlebookError, match=r"no side called 'Castel'.*Castle"):
        Battle(shipped("dreadaxe-siege")).command("Castel")


def test_the_siege_played_well_is_won_more_often_than_with_one_fixed_plan():
    good = whatif.played_well(shipped("dreadaxe-siege"), battles=40)
    # Plain tactics win 21%, and shooting heroes with Heroic Feats win 75%.
    assert good.outcomes["Castle"] > 0.75
    assert any("of battles" in line for line in good.tactics)


def test_played_well_can_be_asked_of_the_enemy():
    plain = battlebook.odds(clash(), 2000, seed=1).outcomes["Red"]
    assert whatif.played_well(clash(), "Red", battles=500).outcomes["Red"] > plain + margin(0.5, 500)


def test_played_well_agrees_with_battles_that_the_commander_really_plays():
    scenario, games, wins = shipped("boarding-action"), 30, 0
    players = scenario.sides[0].name
    for seed in range(games):
        battle = Battle(scenario, seed=seed)
        while not battle.over:
            battle.command()
            battle.next()
        wins += battle.outcome == players
    good = whatif.played_well(scenario, battles=100)
    assert abs(good.outcomes[players] - wins / games) < good.margin + margin(wins / games, games)


def test_one_seed_gives_one_figure_and_one_plan_on_any_number_of_threads():
    one, two = (battlebook.odds(played_well_from(clash()), 24, seed=3, threads=threads) for threads in (1, 2))
    assert one == two


def test_a_search_can_be_stopped_from_another_thread():
    position = played_well_from(shipped("dreadaxe-siege"))
    threading.Timer(0.2, position.stop).start()
    with pytest.raises(InterruptedError):
        battlebook.odds(position, 1_000_000)


def on_the_page(panel):
    panel._view_count = 1
    return panel


def test_a_poor_suggestion_is_pointed_out_unasked_and_one_click_mends_it():
    battle = Battle(shipped("dreadaxe-siege"), seed=1)
    controls = on_the_page(Controls(battle))
    controls.aide.worker.wait()
    assert "Better than the ★" in controls.html
    assert not battle.can_undo
    controls.act("command", side=str(controls.aide.tip.side))
    assert reasons(battle)
    assert "Better than the ★" not in controls.html
    controls.close()


def test_a_click_before_it_has_thought_is_carried_out_when_it_has():
    battle = Battle(clash(), seed=1)
    controls = Controls(battle)
    controls.act("command", side="0")
    controls.aide.worker.wait()
    assert len(reasons(battle)) == 2


def test_it_can_run_the_enemy_throughout_with_one_undo_for_each_click():
    battle = Battle(clash(), seed=1)
    controls = Controls(battle)
    controls.act("run_the_enemy", value=True)
    controls.press()
    assert [reason.split(",")[0] for reason in reasons(battle)] == ["Commander: Orcs", "Commander: Wolves"]
    battle.choose("Orcs", "Rally")
    controls.press()
    assert battle.now.find("Orcs", Actor).order.name == "RALLY"
    controls.act("to_end")
    assert battle.over
    assert len(reasons(battle)) > 2
    assert not any("Bows," in reason or "Spears," in reason for reason in reasons(battle))
    assert len(battle.timeline.actions) == 4


def test_the_odds_show_the_second_figure_and_never_a_stale_one(monkeypatch):
    monkeypatch.setattr("battlebook.widgets.well_played.MOST_BATTLES", 20)
    battle = Battle(clash(), seed=1)
    bar = on_the_page(OddsBar(battle))
    details = bar.details()
    bar.worker.wait()
    bar.well_played.worker.wait()
    assert bar.well_played.odds == whatif.played_well(battle, battles=20)
    assert f"<b>{bar.well_played.shown}</b> for Blue" in bar.html.replace("&lt;", "<").replace("&gt;", ">")
    assert "not the best possible" in details.html
    with battle.lock:
        battle.next()
        assert "Played well: thinking" in bar.html
    bar.close()


def test_the_command_line_gives_both_figures(capsys):
    line = ["odds", str(ROOT / "scenarios/boarding-action.yaml"), "--seed", "1", "--played-well", "20"]
    good = whatif.played_well(shipped("boarding-action"), battles=20, seed=1)
    app(line, standalone_mode=False)
    plain, well = capsys.readouterr().out.split("played well")
    assert "100,000 battles" in plain
    assert "20 battles" in well and good.tactics[0] in well
    app([*line, "--json"], standalone_mode=False)
    assert json.loads(capsys.readouterr().out)["played_well"]["outcomes"] == good.outcomes
