"""The cheapest way round the terrain: A* over the corners of areas.

Most areas have nothing to do with any one move, and surveying a line is the costly part. So an area's corners join the
search only once some line has run into it, and a line is surveyed only when it is the most promising one left.
"""

from battlebook.engine.verbs import rule
from battlebook.systems.massive.state import COMPASS, FINISH, NOBODY, START, Going, Massive, Search, Unit, Waypoint
from battlebook.systems.massive.terrain import FAR, SLACK, distance, pace_out, survey_line, towards
from battlebook.systems.massive.walls import stops_blows


@rule
def route(battle: Massive, unit: Unit, x: float, y: float, short: float, limit: float = FAR) -> float:
    """The least movement that brings the unit within `short` of a point, or `FAR` if nothing within the limit does.

    It leaves the way in each waypoint's `onward`.
    """
    search, points = battle.search, battle.waypoints
    start, finish = points[START], points[FINISH]
    start.x, start.y = unit.x, unit.y
    start.cost = 0.0
    start.onward = NOBODY
    finish.x, finish.y = x, y
    search.short = short
    search.number += 1
    search.known[0] = START
    search.reached = search.count = 1
    _join(search, points, FINISH)
    cost = _search(battle, unit, limit)
    if cost == FAR and short > 0 and len(battle.terrain):
        _surround(battle)
        cost = _search(battle, unit, limit)
    return cost


@rule
def _search(battle: Massive, unit: Unit, limit: float) -> float:
    search, points = battle.search, battle.waypoints
    while True:
        place = _most_promising(search, points, limit)
        if place == NOBODY:
            return FAR
        index = search.known[place]
        point = points[index]
        if point.hope < point.cost - SLACK:
            _try_the_leg(battle, unit, index)
        elif index == FINISH:
            _mark_the_way(points)
            return point.cost
        else:
            _reach(search, points, place)


@rule
def _surround(battle: Massive) -> None:
    """There may be no way straight at it, and yet a spot that is near enough, such as along a river's bank."""
    search, points = battle.search, battle.waypoints
    finish = points[FINISH]
    for index, (east, south) in enumerate(COMPASS, FINISH + 1):
        point = points[index]
        point.x, point.y = finish.x + east * search.short, finish.y + south * search.short
        if not battle.width or (0 <= point.x <= battle.width and 0 <= point.y <= battle.height):
            _join(search, points, index)


@rule
def _most_promising(search: Search, points: list[Waypoint], limit: float) -> int:
    found = NOBODY
    for place in range(search.reached, search.count):
        point = points[search.known[place]]
        promise = min(point.cost, point.hope) + point.left
        if promise < limit:
            found = place
            limit = promise
    return found


@rule
def _grazes(point: Waypoint, east: float, south: float) -> bool:
    """Whether a line through a corner leaves its area to one side, as each leg of a shortest route does."""
    before, after = point.before_x * south - point.before_y * east, point.after_x * south - point.after_y * east
    return (min(before, after) >= -SLACK) | (max(before, after) <= SLACK)


@rule
def _hope(search: Search, points: list[Waypoint], back: int, index: int) -> float:
    """What it would cost to come to one waypoint from another, if the ground between were open."""
    at, point = points[back], points[index]
    if index == FINISH:
        return at.cost + max(0.0, distance(at.x, at.y, point.x, point.y) - search.short)
    east, south = point.x - at.x, point.y - at.y
    if _grazes(at, east, south) & (_grazes(point, east, south) | (back == START and point.close)):
        return at.cost + distance(at.x, at.y, point.x, point.y)
    return FAR


@rule
def _next_hope(search: Search, points: list[Waypoint], index: int) -> None:
    """Finds the best leg to a waypoint, of those that promise less than the one that was last tried."""
    point = points[index]
    tried = (point.hope, point.via)
    best = (FAR, NOBODY)
    for place in range(search.reached):
        back = search.known[place]
        leg = (_hope(search, points, back, index), back)
        if tried < leg < best:
            best = leg
    point.hope, point.via = best


@rule
def _join(search: Search, points: list[Waypoint], index: int) -> None:
    point, finish = points[index], points[FINISH]
    search.known[search.count] = index
    search.count += 1
    point.left = max(0.0, distance(point.x, point.y, finish.x, finish.y) - search.short)
    point.cost = FAR
    point.hope = -FAR
    _next_hope(search, points, index)


@rule
def _reach(search: Search, points: list[Waypoint], place: int) -> None:
    """Its cost is now certain, so legs may start from it."""
    back = search.known[place]
    search.known[place] = search.known[search.reached]
    search.known[search.reached] = back
    search.reached += 1
    for other in range(search.reached, search.count):
        index = search.known[other]
        hope = _hope(search, points, back, index)
        if hope < points[index].hope:
            points[index].hope = hope
            points[index].via = back


@rule
def _try_the_leg(battle: Massive, unit: Unit, index: int) -> None:
    search, points = battle.search, battle.waypoints
    point = points[index]
    at = points[point.via]
    short = search.short if index == FINISH else 0.0
    # A leg that ends in contact, but with a wall in between, is no use. The whole line shows what is in the way.
    walled = 0 < short <= battle.reach and stops_blows(battle, unit, at.x, at.y, point.x, point.y)
    ray = towards(at.x, at.y, point.x, point.y, 0.0 if walled else short)
    going = survey_line(battle, unit, ray)
    if going != Going.BLOCKED and not walled:
        feet, cost = pace_out(battle, ray, ray.length, FAR)
        if feet >= ray.length and at.cost + cost < point.cost:
            point.cost = at.cost + cost
            point.back = point.via
    if point.hope < point.cost - SLACK:
        _next_hope(search, points, index)
        _learn_of_obstacles(battle)


@rule
def _learn_of_obstacles(battle: Massive) -> None:
    search, points = battle.search, battle.waypoints
    start = points[START]
    for met in range(battle.crossed):
        area = battle.terrain[battle.crossings[met].area]
        if area.searched != search.number:
            area.searched = search.number
            close = area.left <= start.x <= area.right and area.top <= start.y <= area.bottom
            for index in range(area.first_waypoint, area.first_waypoint + area.waypoints):
                points[index].close = close
                _join(search, points, index)


@rule
def _mark_the_way(points: list[Waypoint]) -> None:
    last = points[FINISH].back
    points[last].onward = NOBODY
    while last != START:
        points[points[last].back].onward = last
        last = points[last].back
