"""The ready-made moves of a Charge or a March, for the commander and for a GM who would rather not drag."""

from enum import IntEnum

from battlebook.engine.verbs import rule
from battlebook.systems.massive.movement import allowance, enemies, nearest
from battlebook.systems.massive.state import NOBODY, Going, Massive, Order, Unit
from battlebook.systems.massive.terrain import FAR, distance, hinders, through_circle, towards

LEEWAY = 10  # How far outside an enemy's charge a wary unit stops, in feet.


class Way(IntEnum):
    USUAL = 0
    CLOSE = 1
    WARY = 2
    BACK = 3
    GROUND = 4
    LEFT = 5
    RIGHT = 6


@rule
def outside_charge(battle: Massive, foe: Unit) -> float:
    return float(foe.speed + battle.reach + LEEWAY)


@rule
def good_ground(battle: Massive, unit: Unit) -> int:
    """The nearest area that it could stand in for cover or a circumstance."""
    found = NOBODY
    least = FAR
    for index, area in enumerate(battle.terrain):
        barred = area.removed or area.is_wall or (area.going == Going.BLOCKED and hinders(area, unit))
        if (area.cover > 0 or len(area.grants) > 0) and not barred:
            feet = distance(unit.x, unit.y, area.x, area.y)
            if feet < least:
                found = index
                least = feet
    return found


@rule
def spot(battle: Massive, unit: Unit, target: Unit, way: Way) -> tuple[float, float]:
    """Where it makes for, in a move that is not towards its target. One that can shoot stays in range."""
    if way == Way.GROUND:
        index = good_ground(battle, unit)
        return (unit.x, unit.y) if index == NOBODY else (battle.terrain[index].x, battle.terrain[index].y)
    foes = enemies(battle, unit)
    faced = foes[nearest(foes, unit.x, unit.y)[0]] if way == Way.BACK else target
    ahead = towards(unit.x, unit.y, faced.x, faced.y, 0.0)
    east, south = -ahead.east, -ahead.south
    if way == Way.LEFT:
        east, south = ahead.south, -ahead.east
    elif way == Way.RIGHT:
        east, south = -ahead.south, ahead.east
    feet = float(allowance(unit))
    if unit.order == Order.CHARGE and unit.range > 0:
        enter, leave = through_circle(unit.x - target.x, unit.y - target.y, east, south, float(unit.range))
        if enter <= 0 <= leave:
            feet = min(feet, leave)
    x, y = unit.x + east * feet, unit.y + south * feet
    if battle.width:
        return min(max(x, 0.0), float(battle.width)), min(max(y, 0.0), float(battle.height))
    return x, y
