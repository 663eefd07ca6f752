"""The ready-made moves. A stands at the origin with a speed of 300, and B due east. Places are worked by hand."""

import pytest

import battlebook
from battlebook.systems.massive.edits import Move
from tests.helpers.massive import unit
from tests.helpers.massive_doctrine import BOWS, about_to_act, place

HILL = {"name": "Hill", "kind": "hill", "at": [0, 200], "size": [100, 100]}


@pytest.mark.parametrize(
    ("order", "ours", "move", "end", "attacks"),
    [
        ("March", {}, "Advance", (160, 0), False),
        ("March", {}, "Close in", (310, 0), False),
        ("Charge", BOWS, "Close in", (300, 0), True),
        ("Charge", {}, "Stop short", (200, 0), False),
        ("March", BOWS, "Fall back", (-600, 0), False),
        ("Charge", BOWS, "Fall back", (-240, 0), True),
        ("Charge", {}, "Go left", (0, -300), False),
        ("Charge", BOWS | {"range": 450}, "Go right", (0, 270), True),
        ("Charge", BOWS, "Take ground", (0, 200), True),
    ],
)
def test_where_each_move_ends(order, ours, move, end, attacks):
    battle = about_to_act(order, ours, [unit("B", 360, speed=100)], terrain=[HILL])
    battle.choose("A", move)
    battle.next()
    assert place(battle) == end
    assert any(line.what == "attacked" for line in battle.lines) == attacks


def test_a_move_stops_at_the_edge_of_the_map():
    battle = about_to_act("March", {"x": 100}, [unit("B", 500)], map={"width": 900, "height": 400})
    battle.choose("A", "Fall back")
    battle.next()
    assert place(battle) == (0, 0)


def test_a_dragged_unit_stays_where_it_was_put():
    battle = about_to_act("March", {}, [unit("B", 900)])
    battle.choose("A", "Fall back")
    battle.do(Move(unit="A", x=40, y=30))
    battle.next()
    assert place(battle) == (40, 30)


def test_the_commander_draws_archers_back_from_a_slow_enemy_and_the_odds_follow():
    battle = about_to_act("Charge", BOWS | {"order": "charge"}, [unit("B", 200, melee=25, speed=150)])
    battle.edit("B", standing="charge")
    battle.choose("A", "Advance")
    before = battlebook.odds(battle, 4000, seed=1).outcomes["Blue"]
    battle.command()
    assert battlebook.odds(battle, 4000, seed=1).outcomes["Blue"] > before
    battle.next()
    assert battle.now.units[0].x <= 0
