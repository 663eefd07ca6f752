"""What several files of tests share: massive doctrine."""

import pytest

from battlebook import Battle
from tests.helpers.massive import field, get, unit

BOWS = {"melee": 4, "ranged": 12, "range": 600}


def about_to_act(order, ours, foes, **keys):
    """A has that order and the first turn. Its enemies rally."""
    battle = Battle(field([unit("A", **ours)], [foe | {"order": "rally"} for foe in foes], **keys), seed=1)
    battle.choose("A", order)
    battle.next(), battle.next(), battle.next([20, *range(1, len(foes) + 1)])
    return battle


def place(battle):
    return pytest.approx((get(battle, "A").x, get(battle, "A").y))
