"""When a hidden unit is seen."""

from battlebook.engine.verbs import note, rule
from battlebook.systems.massive.state import Massive, Phase, Status, Unit
from battlebook.systems.massive.terrain import SLACK, distance

SIGHT = 100  # In feet.


@rule
def is_seen(unit: Unit) -> bool:
    return unit.status == Status.ON_THE_FIELD and not unit.hidden


@rule
def deploying(battle: Massive) -> bool:
    return battle.round == 1 and battle.phase == Phase.COMMAND


@rule
def is_close(battle: Massive, unit: Unit) -> bool:
    for watcher in battle.sides[0].units:
        if is_seen(watcher) and distance(unit.x, unit.y, watcher.x, watcher.y) <= max(SIGHT, battle.reach) + SLACK:
            return True
    return False


@rule
def is_left_alone(battle: Massive) -> bool:
    """Whether the enemy has shown some units, and all of those have gone."""
    shown = False
    for unit in battle.sides[1].units:
        if is_seen(unit):
            return False
        shown = shown or not (unit.hidden or unit.status == Status.AWAITED or unit.status == Status.CALLED_OFF)
    return shown


@rule
def is_found(battle: Massive, unit: Unit, alone: bool) -> bool:
    """Nobody is found during deployment, or the players could search the field by dragging a unit over it."""
    if not unit.hidden or unit.status != Status.ON_THE_FIELD or deploying(battle):
        return False
    return alone or is_close(battle, unit)


@rule
def look_around(battle: Massive) -> None:
    if battle.has_hidden:
        alone = is_left_alone(battle)
        for unit in battle.sides[1].units:
            if is_found(battle, unit, alone):
                show(battle, unit)


@rule
def show(battle: Massive, unit: Unit) -> None:
    if unit.hidden:
        unit.hidden = False
        note(battle, "sighted", unit)
