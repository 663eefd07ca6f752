"""Whom a prepared power can reach, and whom it strikes."""

from battlebook.engine.verbs import rule
from battlebook.systems.massive.movement import gap
from battlebook.systems.massive.sight import is_seen
from battlebook.systems.massive.state import NOBODY, Massive, Power, Unit
from battlebook.systems.massive.terrain import FAR, SLACK


@rule
def harms(power: Power) -> bool:
    return power.rating < 0 or (power.rating == 0 and power.morale < 0)


@rule
def meant_for(battle: Massive, unit: Unit, power: Power) -> list[Unit]:
    return battle.sides[1 - unit.side if harms(power) else unit.side].units


@rule
def reaches(battle: Massive, unit: Unit, power: Power, other: Unit) -> bool:
    return (is_seen(other) or other is unit) and gap(unit, other) <= max(power.range, battle.reach) + SLACK


@rule
def is_usable(battle: Massive, unit: Unit, power: Power) -> bool:
    if power.uses > 0:
        for other in meant_for(battle, unit, power):
            if reaches(battle, unit, power, other):
                return True
    return False


@rule
def any_usable(battle: Massive, unit: Unit) -> bool:
    for power in unit.powers:
        if is_usable(battle, unit, power):
            return True
    return False


@rule
def next_struck(battle: Massive, unit: Unit, power: Power, aimed: int, latest: int) -> int:
    """After the one aimed at come the others in range, from the nearest to it outwards. Ties go in listed order."""
    others = meant_for(battle, unit, power)
    passed = (-1.0 if latest == aimed else gap(others[aimed], others[latest]), latest)
    nearest = (FAR, NOBODY)
    for index, other in enumerate(others):
        if index != aimed and reaches(battle, unit, power, other):
            place = (gap(others[aimed], other), index)
            if passed < place < nearest:
                nearest = place
    return nearest[1]
