"""Cover, walls, gates and outlines. Expected values are worked by hand from the rulebook."""

import math
import random

import pytest

from battlebook import Battle, BattlebookError
from battlebook.reports.view import players_view
from battlebook.systems.massive import terrain, wording
from battlebook.systems.massive.combat import RANGED
from battlebook.systems.massive.edits import RemoveTerrain
from battlebook.systems.massive.routes import route
from battlebook.systems.massive.state import Order
from tests.helpers.massive import ARCHER, duel, field, get, numbers, unit

HOOK = [[0, 0], [300, 0], [300, 300], [200, 300], [200, 100], [0, 100]]


def wall(x, **keys):
    return {"name": "Wall", "kind": "wall", "path": [[x, -400], [x, 400]], "width": 10} | keys


def patch(x, cover):
    return {"name": f"Cover {cover}", "at": [x, 0], "size": [60, 60], "cover": cover}


def ground(*areas):
    return field([unit("A", -100, 200)], [unit("B", 900, 900)], terrain=list(areas)).start()


def cover_in(battle):
    battle.next([10, 10, 10])
    return dict(next(roll for line in battle.lines for roll in line.rolls if roll.what == "defence").terms).get("cover")


def test_only_the_best_cover_counts_and_only_for_the_unit_that_holds_it():
    assert cover_in(duel(ARCHER, feet=300, terrain=[patch(300, 2), patch(310, 5), patch(0, 9)])) == 5
    assert (
        cover_in(duel(ARCHER, feet=300, terrain=[{"name": "Wood", "kind": "woods", "at": [300, 0], "size": [60, 60]}]))
        is None
    )


def test_the_chance_to_hit_counts_cover():
    state = duel(ARCHER | {"order": "attack"}, ARCHER, feet=300, terrain=[patch(300, 5)]).state
    hits = sum(ours > theirs + 5 for ours in range(1, 21) for theirs in range(1, 21))
    assert wording.hit_chance(state, *state.units, RANGED) == pytest.approx(hits / 400)


@pytest.mark.parametrize(("x", "modes", "cover"), [(250, [], 5), (50, [], None), (150, [], None), (250, ["fly"], None)])
def test_a_wall_covers_whoever_is_nearer_to_it_but_not_from_fliers(x, modes, cover):
    assert cover_in(duel(ARCHER | {"modes": modes}, feet=300, terrain=[wall(x)])) == cover


@pytest.mark.parametrize(("modes", "struck"), [([], False), (["burrow"], False), (["climb"], True), (["fly"], True)])
def test_no_blow_is_struck_across_a_wall(modes, struck):
    battle = duel({"modes": modes}, feet=40, terrain=[wall(20)])
    battle.finish_round()
    assert any(line.what == "attacked" for line in battle.lines) == struck


def test_a_charge_goes_round_a_wall_to_strike():
    battle = duel({"order": "charge"}, feet=40, terrain=[wall(20, path=[[20, -60], [20, 400]])])
    battle.next([20, 20, 1])
    assert get(battle, "A").y < 0
    assert numbers(battle, "B")[0] < 10


def test_a_gate_bars_the_way_until_it_is_removed():
    ring = {"name": "Ring", "kind": "wall", "width": 20}
    ring["path"] = [[200, -40], [200, -200], [600, -200], [600, 200], [200, 200], [200, 40]]
    gate = {"name": "Gate", "kind": "wall", "at": [200, 0], "size": [20, 80]}
    battle = Battle(field([unit("A")], [unit("B", 400)], terrain=[ring, gate]))
    assert route(battle.state, get(battle, "A"), 400.0, 0.0, 50.0) == terrain.FAR
    battle.do(RemoveTerrain(area="Gate"))
    assert route(battle.state, get(battle, "A"), 400.0, 0.0, 50.0) == pytest.approx(350)
    assert [area.name for area in players_view(battle).sketch.ground] == ["Ring"]


def test_a_path_that_ends_where_it_began_has_no_gap_and_is_hollow():
    state = ground(wall(0, path=[[0, 0], [400, 0], [400, 400], [0, 400], [0, 0]]))
    walker, ring = state.units[0], state.terrain[0]
    assert [terrain.inside(ring, *point) for point in [(200, 200), (-4, -3), (200, 404), (200, 406)]] == [0, 1, 1, 0]
    walker.x, walker.y = -100.0, -100.0
    assert route(state, walker, 200.0, 200.0, 0.0) == terrain.FAR


@pytest.mark.parametrize("points", [HOOK, HOOK[::-1]])
def test_a_route_goes_round_an_outline_drawn_either_way(points):
    state = ground({"name": "Lake", "kind": "water", "points": points})
    by_the_tip = [(-100, 200), (190, 310), (310, 310), (400, 200)]
    expected = sum(map(math.dist, by_the_tip[:-1], by_the_tip[1:], strict=True))
    assert route(state, state.units[0], 400.0, 200.0, 0.0) == pytest.approx(expected)


def test_a_line_across_an_outline_costs_double_for_just_the_feet_inside():
    state, luck = ground({"name": "Wood", "kind": "woods", "points": HOOK}), random.Random(1)
    for _ in range(40):
        ray = terrain.towards(*(luck.uniform(-50, 350) for _ in range(4)), 0.0)
        steps = [(step + 0.5) * ray.length / 1000 for step in range(1000)]
        spots = [(ray.x + ray.east * feet, ray.y + ray.south * feet) for feet in steps]
        wooded = sum((0 < x < 300 and 0 < y < 100) or (200 < x < 300 and 0 < y < 300) for x, y in spots) / 1000
        cost = terrain.travel(state, state.units[0], ray, ray.length, terrain.FAR)[1]
        assert cost == pytest.approx(ray.length * (1 + wooded), abs=1.5)


def test_a_side_stays_behind_its_own_wall_and_the_other_comes_on():
    battle = Battle(field([unit("A")], [unit("B", 900)], terrain=[wall(100)]), seed=1)
    battle.finish_round()
    assert (get(battle, "A").order, get(battle, "B").order) == (Order.HOLD, Order.MARCH)


@pytest.mark.parametrize(
    ("keys", "why"),
    [
        ({}, "just one of these"),
        ({"at": [0, 0]}, "just one of these"),
        ({"points": HOOK, "path": HOOK, "width": 5}, "just one of these"),
        ({"path": HOOK}, "both 'path' and 'width'"),
        ({"path": [[1, 1], [1, 1]], "width": 5}, "two different points"),
        ({"points": [[0, 0], [5, 5], [9, 9]]}, "enclose nothing"),
        ({"points": HOOK, "angle": 5}, "leave out 'shape' and 'angle'"),
    ],
)
def test_a_shape_that_makes_no_sense_is_refused(keys, why):
    with pytest.raises(BattlebookError, match=why):
        ground({"name": "Thing"} | keys)
