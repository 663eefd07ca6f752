"""What a unit's side is fighting for, as the doctrine sees it. The players' side knows nothing of a secret event."""

from enum import IntEnum

from battlebook.engine.events.rules import pending
from battlebook.engine.verbs import rule
from battlebook.systems.massive import walls
from battlebook.systems.massive.movement import enemies, nearest
from battlebook.systems.massive.sight import is_seen
from battlebook.systems.massive.state import NOBODY, Area, Massive, Objective, Unit
from battlebook.systems.massive.terrain import inside


class Stance(IntEnum):
    FIGHT = 0  # It seeks the enemy out.
    GO = 1  # It makes for its post.
    STAY = 2  # It keeps its post.
    WAIT = 3  # It lets the enemy come.


@rule
def matters(battle: Massive, objective: Objective, side: int) -> bool:
    event = battle.events[objective.event]
    return pending(event) and (side == 1 or not event.secret)


@rule
def time_favours(battle: Massive, side: int) -> int:
    """The side that will win by waiting, as far as this one knows."""
    for deadline in battle.deadlines:
        if matters(battle, deadline, side):
            return deadline.side
    return NOBODY


@rule
def is_seen_in(area: Area, units: list[Unit]) -> bool:
    for unit in units:
        if is_seen(unit) and inside(area, unit.x, unit.y):
            return True
    return False


@rule
def _must_guard(battle: Massive, unit: Unit, area: Area) -> bool:
    """Those in it stay, and the nearest goes if it is empty. Once an enemy is in it, they all go."""
    if inside(area, unit.x, unit.y) or is_seen_in(area, enemies(battle, unit)):
        return True
    friends = battle.sides[unit.side].units
    index, _ = nearest(friends, area.x, area.y)
    return index != NOBODY and friends[index] is unit and not is_seen_in(area, friends)


@rule
def post(battle: Massive, unit: Unit) -> int:
    """The area that it should guard, or else the first to take. One that can pass a wall needs no gate opened."""
    found = NOBODY
    for place in battle.places:
        area = battle.terrain[place.area]
        if matters(battle, place, unit.side) and not area.removed:
            wins = battle.events[place.event].win == place.side
            if place.side != unit.side:
                if wins and _must_guard(battle, unit, area):
                    return place.area
            elif found == NOBODY and (wins or not unit.modes & walls.SCALES_WALLS):
                found = place.area
    return found


@rule
def destination(battle: Massive, unit: Unit) -> int:
    """Its post, if it has yet to get there."""
    index = post(battle, unit)
    return NOBODY if index == NOBODY or inside(battle.terrain[index], unit.x, unit.y) else index


@rule
def stance(battle: Massive, unit: Unit, foe: Unit) -> Stance:
    if not battle.has_aims:
        return Stance.FIGHT
    index = post(battle, unit)
    if index != NOBODY:
        area = battle.terrain[index]
        if not inside(area, unit.x, unit.y):
            return Stance.GO
        return Stance.FIGHT if is_seen_in(area, enemies(battle, unit)) else Stance.STAY
    favoured = time_favours(battle, unit.side)
    if favoured != NOBODY:
        return Stance.WAIT if favoured == unit.side else Stance.FIGHT
    return Stance.WAIT if battle.has_walls and walls.is_besieged(battle, unit, foe) else Stance.FIGHT
