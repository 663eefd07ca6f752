"""Drawing the field, driven as the browser drives it."""

import base64
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from battlebook import Battle
from battlebook.files.folder import Folder
from battlebook.reports.map import drawn
from battlebook.systems.massive import muster
from battlebook.systems.massive.edits import AddTerrain
from battlebook.systems.massive.players import sketch
from battlebook.systems.massive.routes import route
from battlebook.systems.massive.scenario import Area
from battlebook.systems.massive.screen import pens
from battlebook.systems.massive.screen.draft_map import DraftMap
from battlebook.systems.massive.screen.lines import between, length
from battlebook.systems.massive.terrain import FAR, inside
from battlebook.widgets import BattleMap
from battlebook.widgets.builder.draft import Draft
from tests.helpers.massive import field, unit
from tests.helpers.massive_map import PNG, area

IMAGE = f"data:image/png;base64,{base64.b64encode(PNG).decode()}"
RING = [[100, 200], [500, 200], [500, 700], [100, 700], [100, 200]]


class Easel:
    """A 1,400 by 900 ft field, with A at 300, 450 and B at 1,200, 450."""

    def __init__(self, folder):
        empty = field([unit("A", 300, 450)], [unit("B", 1200, 450)], map={"width": 1400, "height": 900})
        self.draft = Draft(Folder(folder), empty.model_dump(mode="json", exclude_unset=True, exclude_none=True))
        self.map = DraftMap(Battle(self.draft.scenario), self.change)
        self.do("open")

    def change(self, changes):
        before = self.draft.scenario
        self.draft.put(changes(self.draft.data))
        if self.draft.scenario is not before:
            self.map.follow(Battle(self.draft.finished()))

    def do(self, action, **data):
        assert self.map.act(action, **data), self.map.error

    def refusal(self, action, **data):
        before = self.draft.data
        assert not self.map.act(action, **data)
        assert self.draft.data == before
        return self.map.error

    def draw(self, pen, *points, dragged=False):
        self.do("draw", pen=pen, points=points, dragged=dragged)

    def __getitem__(self, name):
        return next(row for row in self.draft.data["terrain"] if row["name"] == name)

    def way_across(self):
        """What it costs B to reach the spot where A stands."""
        state = self.draft.scenario.start()
        return route(state, state.units[1], 300, 450, 0)


@pytest.fixture
def easel(tmp_path):
    return Easel(tmp_path)


def test_a_river_bars_the_field_from_edge_to_edge_until_it_has_a_bridge_or_a_ford(easel):
    easel.draw("River", [700, 12], [700, 888])
    assert (easel["River"]["path"], easel["River"]["width"]) == ([[700, -40], [700, 940]], 80)
    assert easel.way_across() >= FAR
    easel.draw("Bridge", [720, 450])
    assert easel.way_across() == pytest.approx(900)
    easel.do("undo")
    easel.draw("Ford", [700, 450])
    assert easel.way_across() == pytest.approx(900 + easel["Ford"]["width"])


@pytest.mark.parametrize("where", [[500, 450], [500, 200], [100, 200], [110, 200], [100, 215]])
def test_a_gate_anywhere_in_a_ring_is_the_only_way_in(easel, where):
    easel.draw("Wall", *RING)
    easel.draw("Gate", where)
    assert [row["name"] for row in easel.draft.data["terrain"]] == ["Wall", "Gate"]
    assert length(easel["Wall"]["path"]) == pytest.approx(1800 - 70, abs=2)
    assert easel.way_across() >= FAR
    easel.do("remove")
    assert easel.way_across() < FAR


@given(st.floats(0, 1), st.integers(0, 2))
def test_a_gate_leaves_no_part_of_its_wall_open(share, side):
    path = [(100, 100), (600, 150), (640, 500), (300, 800)]
    wall = Area(name="Wall", kind="wall", path=path, width=20)
    click = between(path[side], path[side + 1], share)
    rows, _ = pens.opened(pens.PENS["Gate"], [wall], click, pens.Sheet(1400, 900, True, 1))
    pieces = [muster.new_area(Area(**row)) for row in rows]
    near = [between(path[side], path[side + 1], share + step / 100) for step in range(-20, 21)]
    on_the_wall = [point for step, point in enumerate(near, -20) if 0.02 < share + step / 100 < 0.98]
    assert all(any(inside(piece, *point) for piece in pieces) for point in on_the_wall)


def test_besiegers_break_in_a_gate_from_the_ground_outside_it(easel):
    easel.draw("Wall", *RING)
    easel.draw("Gate", [500, 450])
    assert "Let Red break it in" in easel.map.html
    easel.do("besiege")
    easel.do("set", field="name", value="East gate")
    assert easel["Gate approach"]["at"][0] > 500
    battle = Battle(easel.draft.scenario, seed=1).play(8)
    assert [ground.name for ground in battle.state.terrain if ground.removed] == ["East gate"]
    easel.do("select", index=0)
    assert "the event 'Gate gives way' needs it" in easel.refusal("remove")
    easel.do("select", index=2)
    easel.do("remove")
    assert easel.draft.scenario.events == []


def test_a_bridge_goes_in_a_river_that_was_typed_as_a_box(easel):
    easel.map.change(lambda _: {("terrain",): [area("water", 700, 450, 1000, 60, angle=90, name="Mill race")]})
    easel.draw("Bridge", [700, 450])
    assert [easel[name]["path"] for name in ("Mill race", "Mill race 2")] == [
        [[700, -50], [700, 415]],
        [[700, 485], [700, 950]],
    ]


def test_a_traced_line_keeps_only_its_corners(easel):
    shaky = [[200 + 5 * step, 300 + (step % 2)] for step in range(80)] + [[600, 300 + 5 * step] for step in range(61)]
    easel.draw("Road", *shaky, dragged=True)
    assert easel["Road"]["path"] == [[200, 300], [600, 300], [600, 600]]
    easel.draw("Wall", *([100 + step, 450 + 300 * math.sin(step / 9)] for step in range(1000)), dragged=True)
    assert len(easel["Wall"]["path"]) <= 40


def test_a_wood_is_dragged_out_resized_turned_and_moved(easel):
    easel.draw("Wood", [800, 300], [600, 200], dragged=True)
    assert easel["Wood"] == {"name": "Wood", "kind": "woods", "shape": "oval", "at": [700, 250], "size": [200, 100]}
    easel.do("pull", does="turn", number=0, x=900, y=251)
    # Its far corner is now at 750, 150, and stays there.
    easel.do("pull", does="corner", number=2, x=600, y=450)
    easel.do("shift", index=0, east=25.2, south=-10)
    assert [easel["Wood"][key] for key in ("at", "size", "angle")] == [[700, 290], [300, 150], 90]


def test_the_corners_of_a_ring_are_moved_added_and_removed(easel):
    easel.draw("Wall", *RING)
    easel.do("pull", does="corner", number=0, x=80, y=150)
    easel.do("pull", does="add", number=4, x=40, y=450)
    easel.do("straighten", number=2)
    assert easel["Wall"]["path"] == [[80, 150], [500, 200], [100, 700], [40, 450], [80, 150]]
    easel.draw("Wall", [900, 100], [900, 800])
    easel.do("pull", does="widen", number=0, x=930, y=300)
    assert easel["Wall 2"]["width"] == 60
    assert "needs all of its corners" in easel.refusal("straighten", number=0)


def test_the_scale_keeps_everything_in_its_place_on_the_picture(easel):
    easel.do("picture", image=IMAGE, wide=2000, high=1000)
    assert (easel.draft.scenario.map.width, easel.draft.scenario.map.height) == (1800, 900)
    easel.draw("Wall", [600, 100], [600, 800])
    easel.draw("Hill", [100, 100], [300, 200], dragged=True)
    easel.do("mark", points=[[0, 0], [180, 240]])
    for typed, why in [("far", "as a number"), ("0", "as a number"), ("2", "12 ft across"), ("900,000", "at most")]:
        assert why in easel.refusal("scale", values={"distance": typed, "measure": "feet"})
    easel.do("scale", values={"distance": "200", "measure": "yards"})
    scenario = easel.draft.scenario
    assert (scenario.map.width, scenario.map.height, scenario.map.image) == (3600, 1800, IMAGE)
    assert (easel["Wall"]["path"], easel["Wall"]["width"]) == ([[1200, 200], [1200, 1600]], 50)
    assert (easel["Hill"]["at"], easel["Hill"]["size"]) == ([400, 300], [400, 200])
    assert scenario.sides[1].units[0].at == (2400, 900)


def test_each_stroke_is_one_undo_and_a_slip_changes_nothing(easel):
    versions = [easel.draft.data]
    for pen, points in [("Wall", RING), ("Gate", [[500, 450]]), ("Marsh", [[700, 100], [900, 100], [800, 300]])]:
        easel.draw(pen, *points)
        versions.append(easel.draft.data)
    easel.do("shift", index=0, east=0.2, south=0)
    assert "goes in a river" in easel.refusal("draw", pen="Bridge", points=[[500, 300]])
    assert "enclose nothing" in easel.refusal("draw", pen="Wood", points=[[10, 10], [50, 50], [90, 90]])
    assert "used twice" in easel.refusal("set", field="name", value="wall")
    assert "not a picture" in easel.refusal("picture")
    for action, expected in [("undo", [2, 1, 0, 0]), ("redo", [1, 2, 3, 3])]:
        for version in expected:
            easel.do(action)
            assert easel.draft.data == versions[version]


def test_over_a_picture_only_objectives_and_new_terrain_are_named():
    terrain = [area("woods", 100, 100, 50, 50, name=name) for name in ("Copse", "Square", "Vault")]
    events = [
        {"name": name, "when": {"holds": name, "side": "Red"}, "win": "Red", "secret": name == "Vault"}
        for name in ("Square", "Vault")
    ]
    edges = {"width": 900, "height": 900, "image": IMAGE}
    battle = Battle(field([unit("A")], [unit("B", 900)], terrain=terrain, events=events, map=edges))
    battle.do(AddTerrain(name="Fire", at=(400, 400), size=(50, 50)))
    for picture in (BattleMap(battle).html, drawn(sketch(battle.scenario, battle.now))):
        assert [name for name in ("Copse", "Square", "Vault", "Fire") if f">{name}<" in picture] == ["Square", "Fire"]
