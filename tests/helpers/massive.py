"""What several files of tests share: massive."""

from battlebook import Battle
from battlebook.systems.massive.state import Unit
from tests.helpers.kit import scenario


def unit(name, x=0, y=0, **keys):
    return {"name": name, "at": [x, y]} | ({} if "creatures" in keys else {"size": 100, "melee": 10}) | keys


def field(blue, red, **keys):
    sides = [{"name": "Blue", "units": blue}, {"name": "Red", "units": red}]
    return scenario(system="massive", sides=sides, **keys)


def duel(ours=(), theirs=(), feet=50, **keys):
    """A against B, with A about to act. Unless told otherwise, A holds and B rallies."""
    blue, red = unit("A", **{"order": "hold"} | dict(ours)), unit("B", feet, **{"order": "rally"} | dict(theirs))
    battle = Battle(field([blue], [red], **keys), seed=1)
    battle.next(), battle.next(), battle.next([20, 1])
    return battle


def get(battle, name):
    return battle.state.find(name, Unit)


def numbers(battle, name):
    found = get(battle, name)
    return found.melee, found.ranged, found.morale


ARCHER = {"ranged": 10, "range": 600}
