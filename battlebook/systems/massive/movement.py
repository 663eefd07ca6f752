"""Who is near whom, and where a move ends."""

from math import sqrt

from battlebook.engine.verbs import rule
from battlebook.systems.massive.routes import route
from battlebook.systems.massive.state import NOBODY, START, Going, Massive, Order, Status, Unit
from battlebook.systems.massive.terrain import FAR, SLACK, Ray, distance, survey_line, through_circle, towards, travel
from battlebook.systems.massive.walls import stops_blows

CLEAR = 100  # A retreating unit may leave once every enemy is further away than this.
# The cosine and sine of each way to flee, measured from straight away.
WAYS_OUT = ((1.0, 0.0), (0.8, 0.6), (0.8, -0.6), (0.0, 1.0), (0.0, -1.0))


@rule
def gap(unit: Unit, other: Unit) -> float:
    return distance(unit.x, unit.y, other.x, other.y)


@rule
def is_within(unit: Unit, other: Unit, feet: float) -> bool:
    """Quicker than comparing their `gap`."""
    east, south = other.x - unit.x, other.y - unit.y
    return east * east + south * south <= (feet + SLACK) * (feet + SLACK)


@rule
def enemies(battle: Massive, unit: Unit) -> list[Unit]:
    return battle.sides[1 - unit.side].units


@rule
def nearest(units: list[Unit], x: float, y: float) -> tuple[int, float]:
    """Which of these is in sight and nearest to a point, and how far. Ties go to the one listed first."""
    found = NOBODY
    feet = to_beat = FAR
    for index, unit in enumerate(units):
        if unit.status == Status.ON_THE_FIELD:
            squared = (unit.x - x) * (unit.x - x) + (unit.y - y) * (unit.y - y)
            if squared < to_beat and not unit.hidden:
                found = index
                feet = sqrt(squared)
                to_beat = (feet - SLACK) * abs(feet - SLACK)
    return found, feet


@rule
def allowance(unit: Unit) -> int:
    """How many feet of movement its order gives it."""
    if unit.order == Order.MARCH:
        return 2 * unit.speed
    return unit.speed if unit.order == Order.CHARGE or unit.order == Order.RETREAT else 0


@rule
def is_clear(battle: Massive, unit: Unit, x: float, y: float) -> bool:
    return nearest(enemies(battle, unit), x, y)[1] > CLEAR + SLACK


@rule
def can_run_at(battle: Massive, unit: Unit, foe: Unit) -> bool:
    """Whether one straight move over open ground would bring it into contact."""
    ray = towards(unit.x, unit.y, foe.x, foe.y, float(battle.reach))
    return ray.length == 0 or (ray.length <= unit.speed + SLACK and survey_line(battle, unit, ray) == Going.NORMAL)


@rule
def is_cut_off(battle: Massive, unit: Unit, foe: Unit, short: float) -> bool:
    """Whether the straight way to within `short` of it is blocked."""
    return survey_line(battle, unit, towards(unit.x, unit.y, foe.x, foe.y, short)) == Going.BLOCKED


@rule
def _before_contact(battle: Massive, unit: Unit, ray: Ray) -> float:
    """How much of the ray lies before it meets an enemy that the unit was not already fighting."""
    length = ray.length
    reach = float(battle.reach)
    for enemy in enemies(battle, unit):
        if enemy.status == Status.ON_THE_FIELD:
            enter, _ = through_circle(ray.x - enemy.x, ray.y - enemy.y, ray.east, ray.south, reach)
            if 0 <= enter < length - SLACK and gap(unit, enemy) > reach + SLACK:
                x, y = ray.x + ray.east * enter, ray.y + ray.south * enter
                if not stops_blows(battle, unit, x, y, enemy.x, enemy.y):
                    length = enter
    return length


@rule
def advance(battle: Massive, unit: Unit, x: float, y: float, short: float, spare: float) -> tuple[float, float]:
    """Where its move towards a point ends, leaving `spare` of a long way to go. With no route, it goes straight."""
    way = route(battle, unit, x, y, short)
    here = START
    budget = float(allowance(unit))
    if 0 < spare < way:
        budget = min(budget, way - spare)
    while True:
        at = battle.waypoints[here]
        if at.onward == NOBODY:
            ray = towards(at.x, at.y, x, y, short)
        else:
            ray = towards(at.x, at.y, battle.waypoints[at.onward].x, battle.waypoints[at.onward].y, 0.0)
        feet, cost = travel(battle, unit, ray, _before_contact(battle, unit, ray), budget)
        if at.onward == NOBODY or feet < ray.length:
            return ray.x + ray.east * feet, ray.y + ray.south * feet
        here = at.onward
        budget -= cost


@rule
def flee(battle: Massive, unit: Unit) -> tuple[float, float]:
    """Where a retreat ends: straight away from the nearest enemy, or aside if that does better."""
    foes = enemies(battle, unit)
    index, room = nearest(foes, unit.x, unit.y)
    east, south = 2.0 * unit.side - 1, 0.0
    if index != NOBODY and room > SLACK:
        east, south = (unit.x - foes[index].x) / room, (unit.y - foes[index].y) / room
    best_x, best_y = unit.x, unit.y
    speed = float(unit.speed)
    for cos, sin in WAYS_OUT:
        x, y = unit.x + speed * (east * cos - south * sin), unit.y + speed * (east * sin + south * cos)
        if battle.width:
            x, y = min(max(x, 0.0), float(battle.width)), min(max(y, 0.0), float(battle.height))
        ray = towards(unit.x, unit.y, x, y, 0.0)
        feet, _ = travel(battle, unit, ray, ray.length, speed + SLACK)
        x, y = ray.x + ray.east * feet, ray.y + ray.south * feet
        _, gained = nearest(foes, x, y)
        as_ordered = unit.standing == Order.RETREAT and sin == 0 and feet >= speed - SLACK
        if as_ordered or index == NOBODY or gained > max(room, float(CLEAR)) + SLACK:
            return x, y
        if gained > room + SLACK:
            best_x, best_y = x, y
            room = gained
    return best_x, best_y
