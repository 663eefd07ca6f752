"""Straight lines over the ground: what they cross, and what they cost."""

from math import sqrt
from typing import NamedTuple

from battlebook.engine.verbs import rule
from battlebook.systems.massive.polygons import FAR as FAR
from battlebook.systems.massive.polygons import encloses, through_outline, to_the_outline
from battlebook.systems.massive.state import Area, Going, Massive, Unit

SLACK = 0.01  # Distances are compared with this many feet to spare.
HALVINGS = 16  # Enough to place a point on a rim to well within the slack.


class Ray(NamedTuple):
    x: float
    y: float
    east: float  # For each foot along it.
    south: float
    length: float
    # The box round it.
    left: float
    top: float
    right: float
    bottom: float


@rule
def distance(x: float, y: float, to_x: float, to_y: float) -> float:
    # Not `hypot`, which differs in the last bit when compiled.
    return sqrt((to_x - x) * (to_x - x) + (to_y - y) * (to_y - y))


@rule
def ordered(one: float, other: float) -> tuple[float, float]:
    return (one, other) if one < other else (other, one)


@rule
def towards(x: float, y: float, to_x: float, to_y: float, short: float) -> Ray:
    """The line to a point, stopping that many feet short of it."""
    length = distance(x, y, to_x, to_y)
    if length <= short + SLACK:
        return Ray(x, y, 1.0, 0.0, 0.0, x, y, x, y)
    east, south = (to_x - x) / length, (to_y - y) / length
    length -= short
    left, right = ordered(x, x + east * length)
    top, bottom = ordered(y, y + south * length)
    return Ray(x, y, east, south, length, left, top, right, bottom)


@rule
def hinders(area: Area, unit: Unit) -> bool:
    return area.going != Going.NORMAL and not area.open_to & unit.modes and not area.removed


@rule
def _scaled(area: Area, east: float, south: float) -> tuple[float, float]:
    """An offset in the area's own frame, where it runs from −1 to 1 each way."""
    across, down = east * area.cos + south * area.sin, south * area.cos - east * area.sin
    return across / area.half_width, down / area.half_height


@rule
def inside(area: Area, x: float, y: float) -> bool:
    if x < area.left or x > area.right or y < area.top or y > area.bottom or area.removed:
        return False
    if len(area.outline):
        return encloses(area.outline, x, y)
    u, v = _scaled(area, x - area.x, y - area.y)
    return u * u + v * v <= 1 if area.oval else abs(u) <= 1 and abs(v) <= 1


@rule
def to_the_edge(area: Area, x: float, y: float) -> float:
    """How far a point is from the area's edge, whether it is inside or out."""
    if len(area.outline):
        return to_the_outline(area.outline, x, y)
    u, v = _scaled(area, x - area.x, y - area.y)
    wide, high = area.half_width, area.half_height
    if area.oval:
        return _to_the_rim(wide, high, abs(u) * wide, abs(v) * high)
    across, down = (1 - abs(u)) * wide, (1 - abs(v)) * high
    if across >= 0 and down >= 0:
        return min(across, down)
    return distance(0.0, 0.0, min(across, 0.0), min(down, 0.0))


@rule
def _to_the_rim(wide: float, high: float, x: float, y: float) -> float:
    """An oval has no formula for this, so the quarter of the rim that holds the nearest point is halved repeatedly."""
    turn = stride = 0.5  # The tangent of half the angle round the rim, which needs no trigonometry.
    cos = sin = 0.0
    for _ in range(HALVINGS):
        scale = 1 / (1 + turn * turn)
        cos, sin = (1 - turn * turn) * scale, 2 * turn * scale
        stride /= 2
        turn += stride if (wide * cos - x) * wide * sin > (high * sin - y) * high * cos else -stride
    return distance(x, y, wide * cos, high * sin)


@rule
def through_circle(x: float, y: float, east: float, south: float, radius: float) -> tuple[float, float]:
    """Where a line enters and leaves a circle round the origin."""
    pace, along = east * east + south * south, x * east + y * south
    spread = along * along - pace * (x * x + y * y - radius * radius)
    if spread <= 0:
        return FAR, -FAR
    return (-along - sqrt(spread)) / pace, (-along + sqrt(spread)) / pace


@rule
def _through_band(at: float, pace: float) -> tuple[float, float]:
    if pace == 0:
        return (-FAR, FAR) if abs(at) <= 1 else (FAR, -FAR)
    near, far = (-1 - at) / pace, (1 - at) / pace
    return min(near, far), max(near, far)


@rule
def is_near(area: Area, left: float, top: float, right: float, bottom: float) -> bool:
    """The quick test, which most areas fail: whether the box round it overlaps another. `&` spares it a branch."""
    return (left <= area.right) & (right >= area.left) & (top <= area.bottom) & (bottom >= area.top)


@rule
def crossing(area: Area, ray: Ray, after: float) -> tuple[float, float]:
    """How far along the ray it enters the area and leaves it. On a miss, the first is the greater.

    An outline may be crossed many times, so the crossings that end within `after` feet are passed over.
    """
    if len(area.outline):
        return through_outline(area.outline, ray.x, ray.y, ray.east, ray.south, after)
    east, south = ray.x - area.x, ray.y - area.y
    aside = east * ray.south - south * ray.east
    if aside * aside > area.half_width * area.half_width + area.half_height * area.half_height:
        return FAR, -FAR
    u, v = _scaled(area, east, south)
    u_pace, v_pace = _scaled(area, ray.east, ray.south)
    if area.oval:
        return through_circle(u, v, u_pace, v_pace, 1.0)
    u_in, u_out = _through_band(u, u_pace)
    v_in, v_out = _through_band(v, v_pace)
    return max(u_in, v_in), min(u_out, v_out)


@rule
def survey_line(battle: Massive, unit: Unit, ray: Ray) -> Going:
    """The worst going that the unit would meet. What hinders it is left in `battle.crossings`."""
    worst = Going.NORMAL
    battle.crossed = 0
    for index, area in enumerate(battle.terrain):
        if is_near(area, ray.left, ray.top, ray.right, ray.bottom) and hinders(area, unit):
            enter, leave = crossing(area, ray, 0.0)
            if enter < min(leave, ray.length) and leave > 0:
                found = battle.crossings[battle.crossed]
                found.area = index
                found.enter, found.leave = enter, leave
                battle.crossed += 1
                blocks = worst == Going.BLOCKED or (area.going == Going.BLOCKED and enter >= 0)
                worst = Going.BLOCKED if blocks else Going.DOUBLE
    return worst


@rule
def pace_out(battle: Massive, ray: Ray, length: float, budget: float) -> tuple[float, float]:
    """`travel`, along the line that was last surveyed."""
    feet = cost = 0.0
    while feet < length:
        until = length
        rate = 1.0
        for index in range(battle.crossed):
            met = battle.crossings[index]
            area = battle.terrain[met.area]
            if met.enter < met.leave <= feet and len(area.outline):
                met.enter, met.leave = crossing(area, ray, feet)
            if met.enter >= met.leave or met.leave <= feet or met.enter >= length:
                continue
            if area.going == Going.BLOCKED and met.enter >= 0:
                length = max(feet, met.enter - SLACK)
                until = min(until, length)
            elif met.enter <= feet:
                until = min(until, met.leave)
                rate = 2.0
            else:
                until = min(until, met.enter)
        if cost + (until - feet) * rate > budget:
            return feet + (budget - cost) / rate, budget
        cost += (until - feet) * rate
        feet = until
    return feet, cost


@rule
def travel(battle: Massive, unit: Unit, ray: Ray, length: float, budget: float) -> tuple[float, float]:
    """How many of the ray's first `length` feet the unit can cover on that much movement, and what they cost.

    Overlapping areas still cost only double. A unit that starts in an area that blocks it may wade out.
    """
    survey_line(battle, unit, ray)
    return pace_out(battle, ray, length, budget)
