"""The GM steps in between any two dice of a Massive Battle."""

import pytest

from battlebook import Battle
from battlebook.systems.massive.edits import Move, Reinforce
from tests.helpers.kit import example
from tests.helpers.massive import duel, field, get, numbers, unit


def sealed(blue="AB", red="CD"):
    """At the first initiative roll. Everyone rallies."""
    sides = ([unit(name, x, order="rally") for name in names] for names, x in ((blue, 0), (red, 900)))
    battle = Battle(field(*sides), seed=1)
    battle.next(), battle.next()
    return battle


def test_each_check_shows_before_the_next_is_rolled():
    battle = Battle(example("toll-road"), seed=1)
    battle.next(), battle.next(), battle.enter([9, 1, 2, 9, 3, 20])
    assert battle.question.what == "roll_off"
    seen = set()
    while not battle.over:
        before = len(battle.lines)
        battle.next(one_roll=True)
        rolls = [roll.what for line in battle.lines[before:] for roll in line.rolls]
        assert len(rolls) <= 1
        seen.update(rolls)
    assert seen >= {"initiative", "roll_off", "attack", "defence", "morale", "deaths"}


def test_an_initiative_that_was_shown_stands():
    battle = sealed()
    battle.enter([10, 5])
    assert get(battle, "A").initiative == 10
    battle.edit("A", leader=9)
    battle.edit("C", leader=9)
    battle.enter([3, 11])
    assert battle.lines[-1].text == "Order of action: C, D, A, B."


def test_units_may_come_and_go_while_initiative_is_rolled():
    battle = sealed()
    battle.enter([10, 5, 7])
    battle.do(Reinforce(side="Blue", name="E", size=10, melee=5, order="rally"))
    battle.edit("A", status="left")
    battle.enter([20, 1])
    assert battle.lines[-1].text == "Order of action: E, C, B, D."


def test_units_that_leave_during_a_roll_off_do_not_roll():
    battle = sealed()
    battle.enter([10, 10, 10, 10, 4])
    battle.edit("B", status="left")
    battle.edit("C", status="left")
    battle.enter([9])
    assert battle.lines[-1].text == "Order of action: D, A."


def test_an_attack_that_was_rolled_stands():
    battle = duel()
    battle.enter([12])
    battle.edit("A", melee=2)
    battle.do(Move(unit="B", x=400, y=0, overrule=True))
    assert "to fend off 22" in battle.prompt
    battle.enter([7])
    assert (numbers(battle, "A"), numbers(battle, "B")) == ((1, 0, 0), (6, 0, -1))


@pytest.mark.parametrize("gone", ["A", "C"])
def test_an_attack_lapses_if_either_unit_goes_before_the_defence(gone):
    blue = [unit("A", order="hold"), unit("B", 0, 900, order="hold")]
    battle = Battle(field(blue, [unit("C", 50, order="rally"), unit("D", 50, 900, order="rally")]), seed=1)
    battle.next(), battle.next(), battle.next([20, 19, 2, 1]), battle.enter([20])
    battle.edit(gone, status="left")
    battle.enter([1, 20])
    assert battle.forces["melee"].tolist() == [10, 9, 10, 10]


def test_each_units_dead_show_as_soon_as_they_are_rolled():
    battle = duel()
    battle.edit("A", status="routed")
    battle.enter([18])
    assert (battle.over, battle.forces["dead"].tolist()) == (False, [28, 0])
    battle.edit("B", size=200)
    battle.enter([5])
    assert (battle.outcome, battle.forces["dead"].tolist()) == ("Red", [28, 20])
