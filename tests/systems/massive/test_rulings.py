"""Routing at rating 0, who holds the ground, and the warnings about a scenario."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import battlebook
from battlebook import Battle
from battlebook.systems.massive import terrain
from battlebook.systems.massive.edits import AddCircumstance
from tests.helpers.kit import DATA, example
from tests.helpers.massive import ARCHER, duel, field, get, unit
from tests.helpers.massive_map import area


def test_an_army_that_only_rallies_loses():
    battle = Battle(example("field-of-crows"))
    for idler in battle.state.sides[0].units:
        battle.edit(idler.key, standing="rally")
    assert battlebook.odds(battle, 200, seed=1).outcomes["Crown"] < 0.5


def test_a_save_keeps_the_rule_that_it_began_with(tmp_path):
    (tmp_path / "old.battle").write_bytes((DATA / "saves-0.1.0/massive.battle").read_bytes())
    battle = Battle.open(tmp_path / "old.battle", autosave=False)
    assert (battle.state.rout_at_zero, battle.scenario.house_rules.at_zero_rating) == (False, "fight_on")


@pytest.mark.parametrize("shape", ["box", "oval"])
@pytest.mark.parametrize(("centre", "cost"), [(0, 4), (24, 4), (25, 3), (50, 3), (-100, 4), (-300, 3)])
def test_ground_counts_for_whoever_is_deeper_inside(shape, centre, cost):
    battle = duel(terrain=[area("hill", centre, 0, 240, 400, shape=shape)])
    battle.next([6, 5])
    assert get(battle, "B").melee == 10 - cost


@given(st.integers(20, 900), st.integers(20, 900), st.floats(0, 1), st.floats(0, 7))
def test_depth_in_an_oval_is_the_distance_to_its_rim(wide, high, out, turn):
    ground = [area("hill", 0, 0, 2 * wide, 2 * high, shape="oval")]
    oval = field([unit("A")], [unit("B")], terrain=ground).start().terrain[0]
    point = out * wide * math.cos(turn), out * high * math.sin(turn)
    rim = ((wide * math.cos(at / 1000), high * math.sin(at / 1000)) for at in range(6284))
    assert terrain.to_the_edge(oval, *point) == pytest.approx(min(math.dist(point, spot) for spot in rim), abs=0.5)


def test_higher_ground_never_counts_twice():
    battle = duel(terrain=[area("hill", 0, 0, 60, 60), area("hill", 5, 0, 60, 60)])
    battle.do(AddCircumstance(unit="A", name="higher ground"))
    battle.next([6, 5])
    assert get(battle, "B").melee == 10 - 4
    assert "−4 (3 for the hit, 1 for Higher ground)" in battle.lines[-1].text


def test_heron_fords_barricade_and_bank_count():
    lines = [line.text for seed in range(4) for line in Battle(example("heron-ford"), seed).play().lines]
    assert any(text.startswith("Pikes in melee") and "1 for Barricade" in text for text in lines)
    assert any(text.startswith("Ford guard in melee") and "1 for Higher ground" in text for text in lines)


@pytest.mark.parametrize(
    ("ground", "warned"),
    [
        (area("woods", 1200, 200, 300, 300), True),
        (area("woods", 1100, 200, 300, 300), False),
        (area("woods", 1200, 200, 20, 900, angle=90), False),
        (area("woods", 500, 200, 9000, 9000), False),
    ],
)
def test_terrain_off_the_map_draws_a_warning(ground, warned):
    found = field([unit("A")], [unit("B", 900)], terrain=[ground], map={"width": 1000, "height": 400}).warnings()
    assert found == ([f"{ground['name']} lies off the map, so it has no effect."] if warned else [])


@pytest.mark.parametrize(
    ("size", "keys", "warned"),
    [
        ((100, 900), {}, True),
        ((100, 900), ARCHER, True),
        ((100, 900), {"modes": ["swim"]}, False),
        ((100, 300), {}, False),
        ((30, 900), {}, False),
    ],
)
def test_armies_that_cannot_meet_draw_a_warning(size, keys, warned):
    edges, river = {"width": 1000, "height": 400}, area("water", 450, 0, *size)
    found = field([unit("A", **keys)], [unit("B", 900)], terrain=[river], map=edges).warnings()
    assert any("cannot reach each other" in text for text in found) == warned


def test_a_river_with_no_crossing_draws_a_warning():
    assert "cannot reach each other" in battlebook.load(DATA / "massive-river.yml").warnings()[0]
