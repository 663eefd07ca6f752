"""A second line makes each of the GM's edits at its own round and stage, or says that it could not."""

from contextlib import suppress

import pytest

from battlebook import Battle, BattlebookError, whatif
from battlebook.systems.cinematic.edits import Call, Reinforce
from battlebook.systems.massive import by_hand
from battlebook.systems.massive.edits import Move
from battlebook.widgets import WhatIfLab
from tests.helpers.kit import example, standing

ROUT = {"Fortifications": 30, "Dreadaxe/willpower": -30}  # The Dreadaxe flee in round 1.


def called_siege():
    battle = Battle(example("siege"), seed=1)
    battle.edit("Dreadaxe", fearless=True)
    battle.play(5)
    battle.do(Call(winner="Dreadaxe"))
    return battle


def edits(battle):
    return [(step.round, step.stage, step.edit[0]) for step in battle.steps if step.edit]


def test_a_call_stays_in_its_own_round():
    line = whatif.rewind(called_siege(), 1, {"Fortifications": 8})
    assert (line.outcome, line.round, line.left_out) == ("Dreadaxe", 6, [])


def test_a_call_is_left_out_and_listed_if_the_battle_ends_first(tmp_path):
    changes = ROUT | {"Dreadaxe/fearless": False}
    line = whatif.rewind(called_siege(), 1, changes)
    assert (line.outcome, line.round) == ("Castle", 1)
    [sentence] = line.left_out
    assert sentence.startswith("Round 6")
    assert "calls the battle" in sentence

    lab = WhatIfLab(called_siege(), folder=tmp_path)
    lab.show(lab.picker.source, 1, changes)
    assert lab.tools["Rewind"].act("ask", values={"outcome": "Castle"})
    lab.tools["Rewind"].worker.wait()
    assert "was left out" in lab.tools["Rewind"].html


def test_reinforcements_do_not_arrive_early():
    battle = Battle(example("siege"), seed=1)
    battle.edit("Dreadaxe", fearless=True)
    battle.play(3).do(Reinforce(side="Castle", name="Riders", count=40, constitution=3))
    battle.play(2)
    history = whatif.rewind(battle, 1, {"Fortifications": 12}).history
    assert history.query("name == 'Riders'")["round"].tolist() == [4, 5]


def test_dragged_units_move_in_their_own_turns_or_are_listed():
    battle = Battle(example("toll-road"), seed=1)
    while battle.round < 4 and not battle.over:
        for unit in battle.now.units:
            if by_hand.may_move(battle.now, unit) and not battle.now.moved:
                with suppress(BattlebookError):  # Its order may forbid that.
                    battle.do(Move(unit=unit.key, x=unit.x + (30, -30)[unit.side], y=unit.y))
        battle.next()
    assert len(edits(battle)) > 3
    assert standing(whatif.rewind(battle, 0))[:2] == standing(battle)[:2]
    line = whatif.rewind(battle, 0, {"Cutthroats/leader": -9, "Spears/speed": 5})
    made = [edit for edit in edits(line) if edit[2] == "Move"]
    assert set(made) <= set(edits(battle))
    assert line.left_out
    assert len(made) + len(line.left_out) == len(edits(battle))


@pytest.mark.parametrize("name", ["siege", "toll-road", "tors-creek"])
@pytest.mark.parametrize("clicks", [0, 2])
def test_a_line_stops_where_the_battle_stands_even_within_a_round(name, clicks):
    battle = Battle(example(name), seed=2).play(2)
    for _ in range(clicks):
        battle.next()
    battle.narrate("Rain.")
    assert standing(whatif.rewind(battle, 0))[:2] == standing(battle)[:2]


def test_a_kept_line_is_undone_a_round_at_a_time_and_its_change_last(tmp_path):
    whatif.rewind(Battle(example("siege"), seed=1).play(), 0, {"Fortifications": 3}).save(tmp_path / "a.battle")
    line = Battle.open(tmp_path / "a.battle")
    assert line.round > 3
    for round_ in range(line.round, 0, -1):
        line.undo()
        assert (line.round, line.now.sides[0].modifiers[0].value) == (round_, 3)
    line.undo()
    assert line.now.sides[0].modifiers[0].value == 2
