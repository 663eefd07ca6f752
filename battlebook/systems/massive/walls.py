"""What a wall does to a blow or a shot across it, and whose wall it is."""

from battlebook.engine.verbs import rule
from battlebook.systems.massive.state import MODES, NOBODY, Area, Massive, Unit
from battlebook.systems.massive.terrain import crossing, is_near, ordered, to_the_edge, towards

FLY = MODES["fly"]
SCALES_WALLS = FLY | MODES["climb"]


@rule
def parts(area: Area, x: float, y: float, to_x: float, to_y: float) -> bool:
    """Whether it is a wall that stands between two points. Those on top of it are on both sides."""
    if not area.is_wall or area.removed:
        return False
    left, right = ordered(x, to_x)
    top, bottom = ordered(y, to_y)
    if not is_near(area, left, top, right, bottom):
        return False
    ray = towards(x, y, to_x, to_y, 0.0)
    enter, leave = crossing(area, ray, 0.0)
    return 0 < enter < leave < ray.length


@rule
def stops_blows(battle: Massive, unit: Unit, x: float, y: float, to_x: float, to_y: float) -> bool:
    """Whether a wall would keep the unit, standing at one point, from striking a foe at another."""
    if battle.has_walls and not unit.modes & SCALES_WALLS:
        for area in battle.terrain:
            if parts(area, x, y, to_x, to_y):
                return True
    return False


@rule
def walled_off(battle: Massive, unit: Unit, foe: Unit) -> bool:
    return stops_blows(battle, unit, unit.x, unit.y, foe.x, foe.y)


@rule
def screens(area: Area, defender: Unit, shooter: Unit) -> bool:
    """Whether a shot must cross it. A flier shoots over."""
    return not shooter.modes & FLY and parts(area, shooter.x, shooter.y, defender.x, defender.y)


@rule
def is_besieged(battle: Massive, unit: Unit, foe: Unit) -> bool:
    """Whether walls stand between them, all of which are the unit's own."""
    besieged = False
    for area in battle.terrain:
        if parts(area, unit.x, unit.y, foe.x, foe.y):
            if area.manned_by != unit.side:
                return False
            besieged = True
    return besieged


def man(area: Area, units: list[Unit]) -> None:
    """A wall belongs to the side of whichever of these is nearest to it."""
    nearest = min(units, key=lambda unit: to_the_edge(area, unit.x, unit.y), default=None)
    area.manned_by = nearest.side if nearest and area.is_wall else NOBODY
