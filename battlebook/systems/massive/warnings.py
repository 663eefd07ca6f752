"""What is legal in a scenario, but is unlikely to be what the GM meant."""

from itertools import pairwise

from battlebook.systems.massive import movement
from battlebook.systems.massive.combat import in_range, strength
from battlebook.systems.massive.routes import route
from battlebook.systems.massive.state import NOBODY, Area, Going, Massive, Unit
from battlebook.systems.massive.terrain import FAR, SLACK, crossing, hinders, inside, towards, travel
from battlebook.systems.massive.walls import walled_off

HOPELESS_GAP = 20


def warnings(battle: Massive) -> list[str]:
    found = []
    for side in battle.sides:
        best, worst = max(side.units, key=strength), min(battle.sides[1 - side.side].units, key=strength)
        if strength(best) - strength(worst) >= HOPELESS_GAP:
            found.append(
                f"{best.name} (rating {strength(best):,}) outclasses {worst.name} ({strength(worst):,}) by "
                f"{HOPELESS_GAP} or more, so the dice will hardly matter between them. Try splitting the larger unit."
            )
    for unit in battle.units:
        if 0 < unit.range < battle.reach:
            found.append(
                f"{unit.name} has a range of {unit.range} ft, but a move stops {battle.reach} ft from an enemy."
            )
        if not unit.has_melee and not unit.range and not unit.powers:
            found.append(f"{unit.name} has neither a melee nor a ranged attack.")
        found += [
            f"{unit.name} starts inside {area.name}, which blocks it. It can wade out at half speed."
            for area in battle.terrain
            if area.going == Going.BLOCKED and hinders(area, unit) and inside(area, unit.x, unit.y)
        ]
    found += [f"{area.name} lies off the map, so it has no effect." for area in battle.terrain if _off(battle, area)]
    if not any(event.conditions or event.falls for event in battle.events) and _kept_apart(battle):
        found.insert(
            0,
            "The armies cannot reach each other: no unit has a way to its nearest enemy, so the battle may never end. "
            "Leave a gap in the terrain, or give a unit the speed or movement mode to cross it.",
        )
    return found


def _off(battle: Massive, area: Area) -> bool:
    """Whether no part of the area is on the map."""
    if battle.holds(area.x, area.y):
        return False
    corners = [(0, 0), (battle.width, 0), (battle.width, battle.height), (0, battle.height), (0, 0)]
    for start, end in pairwise(corners):
        edge = towards(*start, *end, 0.0)
        enter, leave = crossing(area, edge, 0.0)
        if max(enter, 0) < min(leave, edge.length):
            return False
    return True


def _kept_apart(battle: Massive) -> bool:
    """Whether nobody can come into contact. That is no matter if everyone can already attack."""
    all_in_range = True
    for unit in (unit for unit in battle.units if not unit.status):
        foes = movement.enemies(battle, unit)
        index, feet = movement.nearest(foes, unit.x, unit.y)
        if index == NOBODY:
            continue
        if _can_meet(battle, unit, foes[index]):
            return False
        all_in_range = all_in_range and bool(in_range(battle, unit, feet))
    return not all_in_range


def _can_meet(battle: Massive, unit: Unit, foe: Unit) -> bool:
    """By some route, or on either side of a barrier that is narrower than their reach."""
    if unit.speed and route(battle, unit, foe.x, foe.y, battle.reach) < FAR:
        return True
    if walled_off(battle, unit, foe):
        return False
    return movement.gap(unit, foe) - _open_way(battle, unit, foe) - _open_way(battle, foe, unit) <= battle.reach + SLACK


def _open_way(battle: Massive, unit: Unit, foe: Unit) -> float:
    """How far the unit can go straight towards the foe."""
    ray = towards(unit.x, unit.y, foe.x, foe.y, 0.0)
    return travel(battle, unit, ray, ray.length, FAR)[0] if unit.speed else 0.0
