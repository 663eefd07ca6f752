"""Movement, terrain, doctrine and the background image."""

import base64
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import battlebook
from battlebook import Battle, BattlebookError
from battlebook.systems.massive import doctrine, movement, terrain
from battlebook.systems.massive.by_hand import IllegalMove
from battlebook.systems.massive.edits import AddTerrain, Move
from battlebook.systems.massive.routes import route
from battlebook.systems.massive.state import Going, Order, Status
from tests.helpers.massive import ARCHER, duel, field, get, unit
from tests.helpers.massive_map import PNG, area, spot


@pytest.mark.parametrize(
    ("ground", "modes", "x"),
    [
        ([area("woods", 150, 0, 100, 9000)], [], 200),
        ([area("woods", 150, 0, 100, 9000), area("marsh", 160, 0, 40, 9000)], [], 200),
        ([area("woods", 150, 0, 9000, 100, angle=90)], [], 200),
        ([area("woods", 150, 0, 100, 9000)], ["fly"], 300),
        ([area("water", 150, 0, 100, 9000)], ["swim"], 300),
        ([area("water", 150, 0, 100, 9000, going="double", open_to=[])], ["swim"], 200),
        ([area("cliff", 0, 0, 100, 9000)], [], 250),
    ],
)
def test_what_terrain_costs(ground, modes, x):
    battle = duel({"order": "charge", "modes": modes}, feet=1000, terrain=ground)
    battle.next()
    assert spot(battle) == (x, 0)


def test_a_route_goes_round_an_obstacle():
    battle = duel({"order": "charge", "speed": 500}, feet=1000, terrain=[area("wall", 410, 100, 200, 980)])
    battle.next()
    # The corner, with 10 ft to spare, is at (300, -400): 500 ft away.
    assert spot(battle) == (300, -400)


def test_a_route_finds_a_narrow_gate():
    walls = [area("wall", 500, 150, 40, 300), area("wall", 500, 665, 40, 700)]
    state = field([unit("A")], [unit("B", 1000)], terrain=walls, map={"width": 1000, "height": 1000}).start()
    through_the_gate = 2 * math.dist((0, 0), (480, 300)) + 40
    assert route(state, state.units[0], 1000.0, 0.0, 0.0) == pytest.approx(through_the_gate, rel=0.02)


def test_with_no_way_round_a_unit_stops_at_the_edge():
    river = area("water", 150, 0, 100, 900)
    battle = duel({"order": "charge"}, feet=1000, terrain=[river], map={"width": 1000, "height": 400})
    battle.next()
    assert spot(battle) == (100, 0)


def test_archers_walk_along_a_bank_until_they_are_in_range():
    river = area("water", 500, 500, 200, 3000)
    sides = [unit("A", 390, 50, **ARCHER | {"range": 300})], [unit("B", 650, 900)]
    state = field(*sides, terrain=[river], map={"width": 1000, "height": 1000}).start()
    # The bank is 250 ft west of B, so the nearest spot in range is 166 ft north of that: 684 ft away.
    assert 684 <= route(state, state.units[0], 650.0, 900.0, 300.0) <= 710


def test_a_route_is_given_up_past_a_limit():
    state = field([unit("A")], [unit("B", 1000)], terrain=[area("wall", 500, 0, 40, 580)]).start()
    round_the_end = 2 * math.hypot(470, 300) + 60
    assert route(state, state.units[0], 1000.0, 0.0, 0.0, round_the_end + 1) == pytest.approx(round_the_end)
    assert route(state, state.units[0], 1000.0, 0.0, 0.0, round_the_end - 1) == terrain.FAR


AREAS = st.builds(
    area,
    st.sampled_from(["woods", "water"]),
    *[st.integers(100, 900)] * 2,
    *[st.integers(30, 500)] * 2,
    shape=st.sampled_from(["box", "oval"]),
    angle=st.integers(0, 180),
)


@given(st.lists(AREAS, max_size=5, unique_by=lambda each: each["name"]), st.integers(0, 1000), st.integers(0, 1000))
def test_a_route_costs_what_pacing_it_out_does(ground, start, end):
    state = field([unit("A", -300, start)], [unit("B", 1300, end)], terrain=ground).start()
    cost = route(state, state.units[0], 1300.0, float(end), 0.0)
    path, point = [(-300, start)], state.waypoints[0]
    while point.onward >= 0:
        point = state.waypoints[point.onward]
        path.append((point.x, point.y))
    paced = 0
    for (x, y), (u, v) in zip(path, [*path[1:], (1300, end)], strict=True):
        for share in ((pace + 0.5) / 400 for pace in range(400)):
            under = {
                each.kind for each in state.terrain if terrain.inside(each, x + (u - x) * share, y + (v - y) * share)
            }
            assert "water" not in under
            paced += math.dist((x, y), (u, v)) / 400 * (2 if under else 1)
    assert cost == pytest.approx(paced, rel=0.01)


@given(st.lists(AREAS, max_size=6, unique_by=lambda each: each["name"]), st.integers(0, 1000), st.integers(0, 1000))
def test_a_route_round_obstacles_is_as_short_as_any_between_their_corners(ground, start, end):
    lakes = [each | {"kind": "water"} for each in ground]
    state = field([unit("A", -300, start)], [unit("B", 1300, end)], terrain=lakes).start()
    walker = state.units[0]
    left = {(-300, start): 0.0, (1300, end): math.inf} | {at: math.inf for a in state.terrain for at in a.corners()}
    while (here := min(left, key=left.get)) != (1300, end):
        so_far = left.pop(here)
        for there in left:
            if terrain.survey_line(state, walker, terrain.towards(*here, *there, 0.0)) == Going.NORMAL:
                left[there] = min(left[there], so_far + math.dist(here, there))
    # A route keeps 10 ft clear of a corner, where the plain search may cut closer.
    assert left[here] - 0.1 <= route(state, walker, 1300.0, float(end), 0.0) <= 1.01 * left[here]


def test_equally_near_enemies_tie_to_the_one_listed_first():
    state = field([unit("A")], [unit("B", 0, 300.005), unit("C", 300, 0), unit("D", 299.9, 0)]).start()
    assert movement.nearest(state.sides[1].units[:2], 0, 0)[0] == 0
    assert movement.nearest(state.sides[1].units, 0, 0)[0] == 2


def test_an_enemy_in_the_way_stops_a_charge_and_is_attacked():
    battle = Battle(field([unit("A", order="charge")], [unit("B", 150), unit("C", 300)]), seed=1)
    battle.next(), battle.next(), battle.next([20, 2, 1])
    battle.choose("A", "C")
    battle.next([20, 20, 1])
    assert (spot(battle), get(battle, "B").melee, get(battle, "C").melee) == ((100, 0), 4, 10)


def test_a_move_by_hand_can_be_made_again_from_the_start():
    battle = duel({"order": "charge"}, feet=340)
    battle.do(Move(unit="A", x=0, y=300))
    battle.do(Move(unit="A", x=340, y=0))
    assert spot(battle) == (290, 0)
    battle.do(Move(unit="A", x=-300, y=0))
    battle.next()
    assert (spot(battle), get(battle, "A").melee) == ((-300, 0), 10)


@pytest.mark.parametrize(
    ("order", "who", "x", "y", "why"),
    [
        ("charge", "A", 0, 301, "takes 301 ft of movement; A has 300 ft on Charge"),
        ("charge", "A", -250, 0, "350 ft of movement, counting the terrain"),
        ("charge", "A", 0, -200, "cannot enter water"),
        ("march", "A", 500, 0, "would meet B on the way"),
        ("retreat", "A", 100, 0, "must not end nearer"),
        ("hold", "A", 10, 0, "cannot move on Hold"),
        ("charge", "B", 310, 0, "turn of A"),
    ],
)
def test_an_illegal_move_is_explained_and_can_be_overruled(order, who, x, y, why):
    ground = [area("woods", -150, 0, 100, 9000), area("water", 0, -200, 50, 50)]
    battle = duel({"order": order, "ranged": 5, "range": 300 if order == "hold" else 10}, feet=300, terrain=ground)
    with pytest.raises(IllegalMove, match=why):
        battle.do(Move(unit=who, x=x, y=y))
    assert (spot(battle), spot(battle, "B")) == ((0, 0), (300, 0))
    battle.do(Move(unit=who, x=x, y=y, overrule=True))
    battle.next()
    assert spot(battle, who) == (x, y)


def test_new_terrain_counts_at_once():
    battle = duel({"order": "charge"}, feet=1000)
    battle.do(AddTerrain(name="Mire", kind="marsh", at="150, 0", size="100 x 9000"))
    battle.next()
    assert spot(battle) == (200, 0)


@pytest.mark.parametrize(
    ("keys", "now", "feet", "order"),
    [
        ({}, {}, 350, Order.CHARGE),
        ({}, {}, 900, Order.MARCH),
        ({"melee": 3} | ARCHER, {}, 600, Order.HOLD),
        ({"melee": 3} | ARCHER, {}, 50, Order.HOLD),
        ({"melee": 3} | ARCHER, {}, 800, Order.CHARGE),
        ({"melee": 14} | ARCHER, {}, 50, Order.ATTACK),
        ({}, {"morale": -1}, 900, Order.RALLY),
        ({}, {"morale": -1}, 50, Order.CHARGE),
        ({}, {"melee": 2}, 50, Order.RETREAT),
        ({}, {"melee": 5, "morale": -2}, 50, Order.RETREAT),
    ],
)
def test_the_suggested_order(keys, now, feet, order):
    battle = Battle(field([unit("A", **keys)], [unit("B", feet)]))
    battle.edit("A", **now)
    assert doctrine.order(battle.state, get(battle, "A")) == order


def test_archers_stop_at_their_range_and_others_short_of_contact():
    blue = [unit("Bows", melee=3, **ARCHER), unit("Foot", 100)]
    battle = Battle(field(blue, [unit("B", 800, order="rally")]), seed=1).play(1)
    assert (spot(battle, "Bows"), spot(battle, "Foot")) == ((200, 0), (600, 0))


def test_a_retreat_turns_aside_from_a_wall():
    battle = duel({"order": "retreat"}, terrain=[area("wall", -60, 0, 100, 9000)])
    battle.next()
    assert (spot(battle), get(battle, "A").status) == ((0, -300), Status.LEFT)


def pictured(folder, image):
    units = "units: [{name: A, size: 1, melee: 1}]"
    sides = f"[{{name: B, {units}}}, {{name: R, {units}}}]"
    text = f"system: massive\nmap: {{width: 900, height: 600, image: '{image}'}}\nsides: {sides}"
    (folder / "a.yaml").write_text(text)
    return battlebook.load(folder / "a.yaml")


def test_a_save_keeps_the_image(tmp_path):
    (tmp_path / "map.png").write_bytes(PNG)
    Battle(pictured(tmp_path, "map.png")).save(tmp_path / "a.battle")
    (tmp_path / "map.png").unlink()
    head, data = Battle.open(tmp_path / "a.battle").scenario.map.image.split(",")
    assert (head, base64.b64decode(data)) == ("data:image/png;base64", PNG)


@pytest.mark.parametrize(
    ("image", "why"),
    [
        ("gone.png", "no file"),
        ("a.yaml", "not a PNG"),
        ("huge.png", "limit of 3 MB"),
        ("../outside.png", "scenario's folder"),
        ("https://maps.invalid/a.png", "never fetched"),
    ],
)
def test_a_bad_image_is_refused(tmp_path, image, why):
    (folder := tmp_path / "scenarios").mkdir()
    (tmp_path / "outside.png").write_bytes(PNG)
    (folder / "huge.png").write_bytes(PNG + bytes(3_000_000))
    with pytest.raises(BattlebookError, match=f"line 2: .*{why}"):
        pictured(folder, image)
