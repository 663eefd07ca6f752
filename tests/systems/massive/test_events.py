"""Events and arrivals in a Massive Battle, the doctrine that serves them, and the town that has them all."""

import pytest

import battlebook
from battlebook import Battle
from battlebook.engine.events.edits import Arrive, Fire
from battlebook.reports import carry_over
from battlebook.reports.view import players_view
from battlebook.systems.massive import objectives, terrain
from battlebook.systems.massive.edits import Call
from battlebook.systems.massive.state import Order, Status
from tests.helpers.campaign import filed
from tests.helpers.kit import example
from tests.helpers.massive import field, get, numbers, unit

HILL = {"name": "Hill", "at": [0, 1000], "size": [200, 200]}
TAKEN = {"name": "Taken", "when": {"holds": "Hill", "side": "Red", "rounds": 2}, "win": "Red"}
DAWN = {"name": "Dawn", "when": {"round": 5}, "win": "Blue"}


def idle(name, x=0, y=0, **keys):
    return unit(name, x, y, order="hold", **keys)


def quiet(*events, blue=(), red=(), **keys):
    sides = [idle("A"), *blue], [idle("B", 900), *red]
    return Battle(field(*sides, events=list(events), terrain=[HILL], **keys), seed=1)


def test_an_area_must_be_held_alone_for_rounds_running():
    battle = quiet(TAKEN, blue=[idle("Late", 90, 1090, arrives=2)], red=[idle("C", -90, 910)])
    assert not battle.play(3).over
    battle.edit("Late", status="left")
    assert (battle.play().outcome, battle.round) == ("Red", 5)


def test_losses_go_by_the_size_of_the_units_that_have_come():
    broken = {"name": "Broken", "when": {"losses": 75, "side": "Red"}, "win": "Blue"}
    battle = quiet(broken, red=[idle("C", 900, size=300), idle("Late", 900, size=900, arrives=9)])
    battle.edit("C", status="left")
    assert battle.play(1).outcome == "Blue"
    assert (get(battle, "Late").dead, get(battle, "Late").counted) == (0, False)


def test_a_sides_number_means_all_its_units_and_gives_none_a_new_attack():
    change = {"Red/morale": -2, "Red/ranged": 3, "Red/melee": -4}
    battle = quiet({"name": "Plague", "when": {"round": 1}, "change": change}, red=[idle("C", 900, melee=4)]).play(1)
    assert [numbers(battle, name) for name in "ABC"] == [(10, 0, 0), (6, 0, -2), (0, 0, -2)]
    assert get(battle, "C").status == Status.ROUTED


def test_removed_units_are_no_casualties_and_one_that_was_awaited_never_comes():
    red = [idle("C", 900), idle("Late", 900, arrives=2), idle("Fled", 900)]
    battle = quiet({"name": "Recall", "remove": ["C", "Late", "Fled", "Hill"]}, DAWN, red=red)
    battle.edit("Fled", status="routed")
    battle.do(Fire(event="Recall"))
    battle.play()
    assert [get(battle, name).dead > 0 for name in ("B", "C", "Late", "Fled")] == [True, False, False, True]
    assert "Late" not in repr(players_view(battle))
    assert players_view(battle).sketch.ground == []


def test_an_event_that_clears_a_side_ends_the_battle_in_that_round():
    battle = quiet({"name": "Recall", "when": {"round": 2}, "remove": ["B"]}, red=[idle("Late", 900, arrives=3)])
    assert (battle.play().outcome, battle.round) == ("Blue", 2)


def test_an_arrival_comes_in_the_round_after_its_event_or_when_the_gm_says():
    red = [idle("Late", 900, arrives="Horn"), idle("Later", 900, arrives=9)]
    battle = quiet({"name": "Horn", "when": {"round": 2}}, red=red)
    assert [get(battle.play(1), "Late").status for _ in range(2)] == [Status.AWAITED, Status.ON_THE_FIELD]
    battle.do(Arrive(who="Later"))
    assert get(battle.play(1), "Later").readied == 3


def test_turns_with_nothing_to_do_and_the_end_of_the_round_cost_no_click():
    battle = quiet(DAWN, red=[unit("C", 900, order="march")])
    battle.next(), battle.next(), battle.next([20, 1, 10])
    assert battle.stage.name == "C (Red)"
    battle.next()
    assert (battle.round, battle.stage.name) == (2, "Orders: Blue")


def test_the_doctrine_takes_its_objective_and_keeps_it():
    battle = Battle(field([idle("A", 2000, -900)], [unit("B", 1000, 1000)], terrain=[HILL], events=[TAKEN]), seed=1)
    assert (battle.play().outcome, battle.round) == ("Red", 3)


@pytest.mark.parametrize("secret", [False, True])
def test_the_nearest_unit_guards_an_area_that_it_knows_the_enemy_wants(secret):
    blue = [unit("A", 0, 500), unit("Far", 0, -500)]
    battle = Battle(field(blue, [idle("B", 9000)], terrain=[HILL], events=[TAKEN | {"secret": secret}]), seed=1).play(3)
    on_it = [terrain.inside(battle.state.terrain[0], ours.x, ours.y) for ours in battle.state.sides[0].units]
    assert on_it == [not secret, False]


def test_the_doctrine_goes_first_to_where_it_can_break_a_gate_unless_that_is_open():
    gate = {"name": "Gate", "kind": "wall", "at": [500, 0], "size": [20, 80]}
    road = {"name": "Road", "at": [600, 0], "size": [100, 100]}
    breach = {"name": "Breach", "when": {"holds": "Road", "side": "Red"}, "remove": ["Gate"]}
    battle = Battle(field([idle("A")], [unit("B", 1000)], terrain=[HILL, gate, road], events=[breach, TAKEN]))
    assert objectives.post(battle.state, get(battle, "B")) == 2
    battle.edit("Gate", removed=True)
    assert objectives.post(battle.state, get(battle, "B")) == 0


def test_the_side_that_time_favours_lets_the_other_come():
    battle = Battle(field([unit("A")], [unit("B", 2000)], events=[DAWN]), seed=1).play(1)
    assert (get(battle, "A").order, get(battle, "B").order) == (Order.HOLD, Order.MARCH)


def test_a_campaign_keeps_the_next_battles_arrivals_and_each_units_powers(tmp_path):
    battle = quiet(blue=[idle("Mage", powers=[{"name": "Bolt", "morale": -1, "range": 900}])]).play(1)
    battle.do(Call())
    following = field([idle("A"), idle("Mage", arrives=3)], [idle("B", 900, hidden=True)])
    carried = carry_over(battle.play(), filed(following, tmp_path), enemy=True).scenario
    mage = carried.sides[0].units[1]
    assert (mage.arrives, mage.powers[0].uses, carried.sides[1].units[0].hidden) == (3, 1, True)


def test_the_town_is_a_close_thing_and_its_walls_are_worth_15_points():
    town = example("emberwick")
    razed = [area.model_copy(update={"kind": "open"}) if area.kind == "wall" else area for area in town.terrain]
    with_walls, without = (
        battlebook.odds(scenario, 2000, seed=1).outcomes["Town"]
        for scenario in (town, town.model_copy(update={"terrain": razed}))
    )
    assert 0.15 < with_walls < 0.35
    assert with_walls - without >= 0.15
