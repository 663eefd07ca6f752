"""What a GM and the players see of a battle with a plot."""

import math
import re
from itertools import combinations

import pytest

from battlebook import Battle, BattlebookError
from battlebook import widgets as w
from battlebook.engine.events.edits import Arrive
from battlebook.reports.fanning import fanned
from battlebook.reports.map import drawn
from battlebook.reports.view import players_view
from battlebook.systems.massive.edits import ZoomIn
from battlebook.systems.massive.screen.charts import rating_rows
from tests.helpers.kit import example, scenario


def unit(name, x=0, y=0, **keys):
    return {"name": name, "at": [x, y], "size": 100, "melee": 10, "order": "rally"} | keys


def field(blue, red, **keys):
    sides = [{"name": "Blue", "units": blue}, {"name": "Red", "units": red}]
    return Battle(scenario(system="massive", sides=sides, **keys), seed=1)


def nearest(points):
    return min(math.dist(*pair) for pair in combinations(points, 2))


@pytest.mark.parametrize("part", ["BattleMap", "OrderPicker"])
def test_massives_parts_name_their_system_and_take_ipywidgets_keywords(part):
    with pytest.raises(BattlebookError, match=f"{part} is for Massive battles, and this is a Cinematic one"):
        getattr(w, part)(example("siege"))
    assert getattr(w, part)(example("toll-road"), layout={"width": "300px"}).layout.width == "300px"


def test_a_star_import_brings_every_part():
    names = {}
    exec("from battlebook.widgets import *", names)
    assert {"Controls", "GameTable", "Builder", "Chart", "BattleMap", "Heroes", "EncounterPicker"} <= set(names)
    assert "Any" not in names


def test_only_covered_tokens_are_fanned_out_and_never_far():
    points = fanned([(0, 0)] * 12 + [(0, 10), (50, 50)], 10)
    assert [points[0], *points[-2:]] == [(0, 0), (0, 10), (50, 50)]
    assert nearest(points) >= 8
    assert max(math.hypot(*point) for point in fanned([(0, 0)] * 40, 10)) == pytest.approx(20)


def test_units_on_one_spot_can_all_be_seen_on_both_maps():
    battle = field([unit(f"A{at}", 300, 200) for at in range(6)], [unit("B", 600)], map={"width": 700, "height": 440})
    tokens = re.findall(r'bb-fanned" transform="translate\((\S+) (\S+)\)', w.BattleMap(battle).html)
    markers = re.findall(r"translate\((\S+) (\S+)\) scale", drawn(players_view(battle).sketch))
    for found, half_a_token in ((tokens[:6], 8), (markers[:6], 13)):
        assert len(found) == 6
        assert nearest([(float(x), float(y)) for x, y in found]) > half_a_token


@pytest.mark.parametrize(("order", "stage"), [("rally", "End of the round"), ("attack", "Morale")])
def test_a_hidden_units_last_turn_shows_morale_only_if_checks_will_follow(order, stage):
    lurkers = unit("Lurkers", 3000, hidden=True, order="march")
    battle = field([unit("A", order=order)], [unit("B", 20), lurkers])
    battle.next(), battle.next(), battle.next([20, 10, 1])
    battle.next([12, 10] if order == "attack" else [10])
    battle.next()
    assert battle.stage.name == "Lurkers (Red)"
    assert players_view(battle).stage == stage


def test_the_gm_alone_sees_how_much_is_left_of_one_who_must_fall():
    battle = field([unit("A")], [unit("B", 900)], events=[{"name": "Won", "when": {"falls": "B"}, "win": "Blue"}])
    events = w.Events(battle)
    battle.edit("B", melee=4)
    assert "B: must fall, 4 of 10 left" in events.html
    assert "width: 60.0%" in events.html
    assert "4 of 10" not in w.PlayersScreen(battle).html


def test_a_card_says_who_has_arrived():
    battle = field([unit("A")], [unit("B", 900), unit("Late", 950, arrives=3)])
    events = w.Events(battle)
    assert "has arrived" not in events.html
    battle.do(Arrive(who="Late"))
    assert "has arrived" in events.html


def test_a_card_says_when_one_who_must_fall_has_got_away():
    red = [unit("B", 900, order="retreat"), unit("C", 950)]
    battle = field([unit("A")], red, events=[{"name": "Won", "when": {"falls": "B"}, "win": "Blue"}])
    battle.play(1)
    assert "B: left without falling" in w.Events(battle).html


def test_a_troop_type_that_must_fall_is_measured_in_heads():
    battle = Battle(example("relief"), seed=1)
    starting = battle.forces.set_index("name").loc["Engineers", "count"]
    battle.edit("Engineers", count=1)
    assert f"Engineers: must fall, 1 of {starting} left" in w.Events(battle).html


def test_a_large_armys_line_falls_when_its_weakest_unit_routs():
    battle = field([unit("Weak", melee=2), *(unit(f"A{at}", melee=20) for at in range(6))], [unit("B", 900)])
    battle.do(ZoomIn(unit="Weak", what_happened="Panic", fate="routs"))
    battle.play(1)
    line = [row["value"] for row in rating_rows(battle) if row["unit"] == "Blue (total)"]
    assert line == [122, 120]
