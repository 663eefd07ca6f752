"""The Massive Battle screen, from Python and in a browser."""

import random
from itertools import combinations

import pytest
import vl_convert

from battlebook import Battle
from battlebook.battle.run import edit_kinds
from battlebook.charts.style import to_spec
from battlebook.reports import players_view
from battlebook.systems.massive.edits import Call
from battlebook.systems.massive.looks import look_of
from battlebook.systems.massive.screen import charts, fragments
from battlebook.systems.massive.screen.tokens import Frame, spread, strength_bars
from battlebook.systems.massive.state import Order
from battlebook.widgets import BattleMap, OrderPicker, Roster, TableScreen
from battlebook.widgets.base import discard
from battlebook.widgets.forms import inputs
from battlebook.widgets.panels import Tools
from tests.helpers.kit import act_at_random, example, standing
from tests.helpers.massive import duel, field, get, unit
from tests.helpers.massive_map import area, spot


def test_sealed_orders_stay_hidden_until_the_unit_acts():
    def screens(order):
        battle = Battle(field([unit("A", ranged=5, range=900)], [unit("B", 900)]), seed=1)
        panels, seen = [BattleMap(battle), OrderPicker(battle)], []
        battle.choose("A", order)
        for dice in ([], [], [1, 20], []):
            battle.next(dice)
            seen.append([battle.lines, *(panel.html.replace(panels[0]._name, "") for panel in panels)])
        return seen

    hold, rally = screens("Hold"), screens("Rally")
    assert hold[:3] == rally[:3]
    assert "A: Hold" in hold[3][2]


def test_last_rounds_orders_are_repeated_in_one_click():
    battle = Battle(field([unit("A")], [unit("B", 3000)]), seed=1)
    picker = OrderPicker(battle)
    battle.choose("A", "Hold")
    battle.finish_round()
    for action, order in [("repeat", Order.HOLD), ("suggest", Order.MARCH)]:
        picker.act(action)
        assert battle.choices[0].suggestion == order


def test_a_circumstance_is_turned_on_and_off():
    battle = duel()
    picker = OrderPicker(battle)
    for names in (["Flanking"], [], ["Flanking"]):
        picker.act("favour", unit="A", name="Flanking")
        assert list(get(battle, "A").favoured(1)) == names


def test_the_map_shows_the_route_and_the_line_for_retreat():
    round_the_wall = duel({"order": "charge", "speed": 600}, feet=1000, terrain=[area("wall", 410, 100, 200, 980)])
    assert 'points="0.0,0.0 300.0,-400.0 400.0,-400.0 "' in BattleMap(round_the_wall).html
    assert 'cx="50.0" cy="0.0" r="100"' in BattleMap(duel({"order": "retreat"})).html


def test_the_line_of_attack_ends_at_the_targets_token():
    board = BattleMap(duel(feet=5))
    assert 'x2="5.0" y2="0.0"' in board.html


def test_the_charts_open_for_the_dead_and_undo_brings_the_map_back():
    board = BattleMap(duel(), with_charts=True)
    assert board.showing == "both"
    board.act("show", what="map")
    board.battle.play()
    assert board.showing == "charts"
    board.battle.undo()
    assert board.showing == "map"


def test_a_refused_move_waits_for_the_gm():
    battle = duel({"order": "charge"}, feet=1000)
    board = BattleMap(battle)
    board.act("move", unit="A", x=0, y=400)
    assert "takes 400 ft" in board.html
    board.act("overrule")
    assert (spot(battle), board.refused) == ((0, 400), None)


def test_the_forms_for_new_units_and_terrain_work():
    battle = duel()
    tools = Tools(battle)
    for kind, typed in [
        ("Reinforce", {"side": "Red", "name": "C", "size": "10", "melee": "4", "at": "30, 40", "order": "hold"}),
        ("AddTerrain", {"name": "Fire", "at": "0 0", "size": "50, 60", "going": "blocked"}),
    ]:
        blank = {each.name: each.value for each in inputs(edit_kinds(battle.system)[kind], battle.state)}
        assert typed.keys() <= blank.keys()
        assert tools.act("edit", kind=kind, values=blank | typed)
    assert (spot(battle, "C"), battle.state.terrain[0].half_height) == ((30, 40), 30)


def test_units_on_one_point_have_their_labels_apart():
    units = field([unit(f"A{at}") for at in range(12)], [unit("B")]).start().units
    corners = [label.box[:2] for label in spread(units, Frame(-350, -220, 700, 440)).values()]
    assert all(abs(x - u) >= 40 or abs(y - v) >= 13 for (x, y), (u, v) in combinations(corners, 2))


def test_a_crowded_map_has_markers_until_it_is_zoomed():
    sides = ([unit(f"{name}{at}", x) | {"at": [x, 100 * at]} for at in range(30)] for name, x in (("A", 0), ("B", 20)))
    battle = Battle(field(*sides), seed=1)
    board = BattleMap(battle)
    assert board.html.count("bb-marker") == 60
    for _ in range(3):
        battle.next()
    view = board.view()
    assert view["spots"].keys() == {view["acting"].key, view["plan"].target.key}
    assert board.html.count("bb-marker") == 58
    board.act("zoom", by="2")
    assert "bb-marker" not in board.html
    for south, name in [(-9999, "A0"), (9999, "A29")]:
        board.act("pan", east=0, south=south)
        assert get(battle, name).key in board.view()["spots"]


def test_showing_a_battle_never_changes_it():
    shown, unseen = (Battle(example("heron-ford"), seed=2) for _ in range(2))
    panels = [BattleMap(shown), OrderPicker(shown), Roster(shown)]
    panels[0].act("zoom", by="1")
    for battle in (shown, unseen):
        luck = random.Random(1)
        for _ in range(60):
            act_at_random(battle, luck)
        battle.play()
    assert standing(shown) == standing(unseen)
    assert f"Wardens: {sum(each.dead for each in shown.state.sides[0].units)} dead" in panels[2].html


def test_names_stay_text_and_the_charts_add_up():
    creatures = [{"name": "<b>Rat</b>", "count": 4, "cr": 0}, {"name": "a.b[0]", "count": 96, "cr": "1/2"}]
    battle = Battle(field([unit("<b>A</b>", creatures=creatures)], [unit("=1+1", 900)]), seed=1).play(1)
    panels = [BattleMap(battle), OrderPicker(battle)]
    assert all("<b>A</b>" not in panel.html and "&lt;b&gt;A" in panel.html for panel in panels)
    assert [row["value"] for row in charts.rating_rows(battle) if row["round"] == 0] == [19, 10]
    battle.do(Call())
    battle.next([5, 1])
    assert [(row["creature"], row["dead"]) for row in charts.dead_rows(battle)] == [
        ("<b>Rat</b>", 4),
        ("a.b[0]", 6),
        ("=1+1", 6),
    ]
    for plot in charts.PLOTS:
        assert "&lt;b&gt;A&lt;/b&gt;" in vl_convert.vegalite_to_svg(to_spec(plot.chart(battle)))


@pytest.mark.parametrize("name", ["emberwick", "heron-ford"])
def test_panels_that_keep_their_fragments_match_fresh_ones(name):
    battle, luck = Battle(example(name), seed=2), random.Random(1)
    panels = [BattleMap(battle), OrderPicker(battle)]
    for _ in range(40):
        act_at_random(battle, luck)
        for panel in panels:
            shown = panel.html
            fragments._kept.pop(panel)
            panel.redraw()
            assert panel.html == shown


def test_charts_that_were_out_of_sight_catch_up():
    screen = TableScreen(example("field-of-crows"), top=[], tabs={})
    chart = screen.charts.children[0]
    screen.battle.play(1)
    assert {row["round"] for row in chart.rows} == {0}
    screen.board.map.act("show", what="charts")
    assert chart.rows == charts.rating_rows(screen.battle)
    discard(screen)


def test_a_token_shows_what_its_unit_is_and_how_strong():
    battle = Battle(example("emberwick"))
    battle.edit("Ogres", melee=6)
    units = {each.name: each for each in battle.now.units}
    emblems = {"Red dragon": "dragon", "Redcaps": "ears", "Ogres": "club", "Worgs": "claws", "Reserve": "sword"}
    assert {name: look_of(units[name]).emblem for name in emblems} == emblems
    assert look_of(units["Red dragon"]).bulk > look_of(units["Reserve"]).bulk > look_of(units["Redcaps"]).bulk
    bars, strongest = strength_bars(battle.now.units), max(each.fresh_rating for each in units.values())
    assert bars[units["Ogres"].key] == pytest.approx((26 * 18 / strongest, 26 * 6 / strongest), abs=0.1)


def test_the_players_see_an_enemys_strength_only_once_it_is_told():
    vampires = unit("Strangers", 900, creatures=[{"name": "Vampire", "count": 2}])
    smaug = unit("Smaug", 900, creatures=[{"name": "Young red dragon"}])
    battle = Battle(field([unit("Longbows")], [vampires, smaug]))
    battle.edit("Longbows", melee=4)
    battle.reveal("Smaug", "Melee/Ranged")
    markers = players_view(battle).sketch.markers
    assert [(marker.emblem, marker.left) for marker in markers] == [("bow", 0.4), ("sword", None), ("dragon", 1)]
