"""What Massive Battle's doctrine makes of a Charge, and when it gives up. Places are worked by hand."""

import pytest

from battlebook import Battle
from battlebook.systems.massive import doctrine
from battlebook.systems.massive.state import Order
from tests.helpers.massive import field, unit
from tests.helpers.massive_doctrine import BOWS, about_to_act, place


@pytest.mark.parametrize(
    ("feet", "terrain", "end"),
    [
        (350, [], (0, 300)),
        (351, [], (50, 0)),
        (350, [{"name": "Brook", "kind": "water", "at": [0, 150], "size": [900, 20]}], (50, 0)),
    ],
)
def test_a_charge_is_aimed_at_the_weakest_enemy_that_it_can_run_at(feet, terrain, end):
    foes = [unit("Strong", 100, melee=15), unit("Weak", 0, feet, melee=5)]
    battle = about_to_act("Charge", {}, foes, terrain=terrain)
    battle.next()
    assert place(battle) == end


@pytest.mark.parametrize(("standing", "x"), [({}, -200), ({"order": "charge"}, 300)])
def test_charging_archers_fall_back_to_their_range_unless_under_a_standing_order(standing, x):
    battle = about_to_act("Charge", BOWS | standing, [unit("B", 400)])
    battle.next()
    assert place(battle) == (x, 0)
    assert any(line.what == "attacked" for line in battle.lines)


@pytest.mark.parametrize(("friend", "order"), [(8, Order.RETREAT), (9, Order.CHARGE)])
def test_a_broken_unit_stays_until_the_enemy_has_half_as_much_again(friend, order):
    battle = Battle(field([unit("A"), unit("Friend", -500, melee=friend)], [unit("B", 50, melee=15)]))
    state = battle.state
    state.units[0].melee = 2
    assert doctrine.order(state, state.units[0]) == order
