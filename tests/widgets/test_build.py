"""The builder, driven as its browser side drives it."""

import base64
import html
import json
import os
import re
import stat
import threading

import pytest

import battlebook
from battlebook.engine.system import system_names
from battlebook.files.folder import Folder
from battlebook.files.writing import write_whole
from battlebook.widgets import Builder
from battlebook.widgets.base import discard
from battlebook.widgets.builder.form import Field, sections
from battlebook.widgets.builder.preview import DraftOdds
from battlebook.widgets.worker import Worker
from tests.helpers.kit import DATA
from tests.helpers.rosters import HEAD, delimited

TROOPS = ("sides", 0, "troops")
MAPPED = "system: massive\ntitle: Mapped\nmap: {width: 900, height: 900, Image: a.gif}\nsides:\n" + "".join(
    f"  - {{name: {side}, units: [{{name: Foot, size: 10, melee: 1}}]}}\n" for side in ("Red", "Blue")
)


@pytest.fixture
def build(tmp_path, monkeypatch, request):
    """Makes a builder, as its notebook does. Only a test about odds waits for them."""
    Folder(tmp_path).fill()
    if "odds" not in request.node.name:
        monkeypatch.setattr(DraftOdds, "_job", lambda *_: None)
    made = []
    yield lambda system="cinematic": made.append(Builder(system, tmp_path)) or made[-1]
    for builder in made:
        discard(builder)


def edit(builder, action, *place, **data):
    assert builder.editor.act(action, at=json.dumps(place), **data), builder.editor.error


def press(builder, action, **values):
    assert builder.bar.act(action, **({"values": values} if values else {})), builder.bar.error


def controls(builder):
    found = re.findall(r'data-(?:do="(?:set|tick|enter|add)"|upload="picture") data-at="(.*?)"', builder.editor.html)
    return {tuple(json.loads(html.unescape(each))) for each in found}


@pytest.mark.parametrize("system", system_names())
def test_every_key_has_a_control(build, system):
    builder = build(system)

    def visit(place):
        field = Field(builder.draft, place)
        edit(builder, "show", *place)
        if field.shape.kind == "group":
            if field.shape.nullable and field.given is None:
                edit(builder, "add", *place)
            for part in Field(builder.draft, place).children:
                visit(part.place)
        elif field.shape.is_table:
            if not field.children:
                assert place in controls(builder)
                edit(builder, "add", *place)
            visit((*place, 0))
            for kind in range(1, len(field.additions)):
                edit(builder, "add", *place, kind=str(kind))
                visit(Field(builder.draft, place).children[-1].place)
        elif not field.replacement:
            assert controls(builder) & {place, (*place, 0)}, place

    for fields in sections(builder.draft).values():
        for field in fields:
            visit(field.place)
    assert builder.draft.problems.keys() <= {("outcomes", 0)}


def test_odds_follow_the_draft(build):
    builder = build()
    builder.odds.worker.wait()
    assert 0.2 < max(builder.odds.odds.outcomes.values()) < 0.8, "a starter is an open contest"
    edit(builder, "set", "max_rounds", value="x")
    assert builder.odds.odds is None and "%" not in builder.odds.html
    edit(builder, "set", "max_rounds", value="1")
    builder.odds.worker.wait()
    assert builder.odds.odds.mean_rounds == 1


def test_rows_are_added_duplicated_moved_removed_and_undone(build):
    builder = build()

    def names():
        return [troop.name for troop in builder.draft.scenario.sides[0].troops]

    edit(builder, "add", *TROOPS)
    edit(builder, "copy", *TROOPS, 0)
    edit(builder, "move", *TROOPS, 2, by="-1")
    edit(builder, "remove", *TROOPS, 0)
    assert names() == ["Archers", "Spearmen 2", "New troop type"]
    for action in ["undo"] * 4 + ["redo"]:
        press(builder, action)
    assert names() == ["Spearmen", "Archers", "New troop type"]
    press(builder, "revert")
    assert not builder.draft.changed


def test_a_mistake_is_marked_and_survives_a_restart_and_another_scenario(build):
    builder = build()
    edit(builder, "show", "sides", 0)
    edit(builder, "set", *TROOPS, 1, "count", value="lots")
    assert builder.editor.html.count('aria-invalid="true"') == 1
    assert "Archers: Count should be a whole number" in builder.editor.html
    assert not builder.bar.act("save", values={"file": "x"}) and not builder.bar.act("play")
    builder = build()
    assert builder.draft.get((*TROOPS, 1, "count")) == "lots"
    press(builder, "open", what="file:toll-road.yaml")
    builder = build()
    assert builder.draft.source == "toll-road.yaml"
    (kept,) = builder.bar.unsaved
    press(builder, "open", what=f"draft:{kept.name}")
    assert builder.draft.get((*TROOPS, 1, "count")) == "lots"


def test_two_windows_do_not_overwrite_each_other(build):
    edit(first := build(), "set", "title", value="One")
    edit(build(), "set", "title", value="Two")
    edit(first, "set", "briefing", value="Mine")
    assert {draft.data["title"] for draft in first.unfinished().values()} == {"One", "Two"}


def test_saving_keeps_comments_and_asks_before_replacing(build, tmp_path):
    builder, road, ford = build(), tmp_path / "scenarios/toll-road.yaml", tmp_path / "scenarios/heron-ford.yaml"
    comment, before = road.read_text("utf-8").splitlines()[0], ford.read_bytes()
    press(builder, "open", what="file:toll-road.yaml")
    edit(builder, "set", "reach", value="75")
    press(builder, "save", file="toll-road.yaml")
    assert battlebook.load(road).reach == 75 and road.read_text("utf-8").startswith(comment) and "#" in comment
    press(builder, "save", file="heron-ford")
    assert "already a scenario" in builder.bar.html and ford.read_bytes() == before
    road.write_text(road.read_text("utf-8").replace("reach: 75", "reach: 80  # by hand"), "utf-8")
    assert build().draft.scenario.reach == 80
    press(builder, "save", file="toll-road.yaml")
    assert "changed since" in builder.bar.html and battlebook.load(road).reach == 80
    builder.bar.act("name", value="another")
    assert not builder.bar.act("replace", file="toll-road.yaml")
    builder.bar.act("name", value="toll-road.yaml")
    assert builder.bar.act("replace", file="toll-road.yaml")
    assert "reach: 75  # by hand" in road.read_text("utf-8")
    assert not builder.bar.act("save", values={"file": "../elsewhere"})


def test_playing_saves_the_scenario_and_replaces_no_other(build, tmp_path, monkeypatch):
    monkeypatch.setattr(Builder, "play", lambda builder: None)
    builder, home = build(), tmp_path / "scenarios"
    before = {path.name: path.read_bytes() for path in home.iterdir()}
    press(builder, "play")
    edit(builder, "set", "title", value="Heron Ford")
    press(builder, "play")
    assert builder.bar.act("name", value="mine")
    press(builder, "play")
    after = {path.name: path.read_bytes() for path in home.iterdir()}
    assert {name for name, _ in after.items() ^ before.items()} == {"heron-ford-2.yaml", "mine.yaml"}
    assert battlebook.load(home / "heron-ford-2.yaml") == builder.draft.scenario


def test_plans_follow_a_renamed_encounter_and_defaults_can_be_edited(build):
    builder = build("story")
    edit(builder, "add", "party", 0, "plan")
    edit(builder, "set", "encounters", 0, "title", value="Hold the gate")
    edit(builder, "set", "encounters", 0, "exposed", value="1, 3")
    edit(builder, "set", "foes", 1, "attack", value="7")
    edit(builder, "set", "risk", "easy", "die", value="3%")
    story = builder.draft.finished()
    assert (story.party[0].plan, story.encounters[0].exposed) == (["Hold the gate"], [1, 3])
    assert ([foe.attack for foe in story.foes], story.risk.easy.die, story.risk.easy.fail) == ([2, 7], 0.03, 0.04)


def test_the_map_and_units_of_a_massive_battle(build):
    builder, unit = build("massive"), ("sides", 0, "units", 1)
    builder.draft.put({("terrain",): [{"name": "Wood", "kind": "woods", "at": [700, 160], "size": [320, 200]}]})
    builder.follow()
    builder.map.act("move", unit=builder.map.battle.state.units[1].key, x=-20, y=300)
    builder.map.act("shift", index=0, east=50, south=-10)
    edit(builder, "add", *unit, "creatures")
    edit(builder, "tick", *unit, "creatures", 0, "modes", option="fly", value=True)
    edit(builder, "enter", "rating_table", values={"key": "1/2", "value": "1"})
    edit(builder, "picture", "map", "image", name="map.gif", data=base64.b64encode(b"GIF89a").decode())
    bows = builder.map.battle.state.units[1]
    assert (bows.x, bows.y, bows.melee, bows.mode_names) == (0, 300, 20, ["fly"])
    assert builder.draft.scenario.terrain[0].at == (750, 150)
    assert builder.map.picture["href"].startswith("data:image/gif")


def test_the_chances_can_be_drawn_while_the_map_is_in_use(build):
    """A drag holds the battle's lock while it waits for the odds' own."""
    builder = build("massive")
    with builder.map.battle.lock:
        (drawing := threading.Thread(target=builder.odds.redraw)).start()
        drawing.join(20)
        assert not drawing.is_alive() and builder.map.battle.lock is builder.editor.lock


def test_pasted_cells_are_previewed_before_they_are_added(build):
    builder = build()
    edit(builder, "show", "sides", 0)
    edit(builder, "paste", *TROOPS, value="name\tcount\tcon\nPikes\tmany\t3")
    assert "row 2 (cell B2)" in builder.editor.html
    edit(builder, "paste", *TROOPS, value=delimited([[*HEAD, "Banner"], ["<b>Bows</b>", 5, 2, "Red"]], delimiter="\t"))
    assert "Banner" in builder.editor.html and "<b>Bows" not in builder.editor.html and not builder.draft.changed
    builder.editor.act("accept", how="add")
    assert [troop.name for troop in builder.draft.scenario.sides[0].troops] == ["Spearmen", "Archers", "<b>Bows</b>"]


def upload(builder, place, name):
    data = base64.b64encode((DATA / "sheets" / name).read_bytes()).decode()
    edit(builder, "show", *place)
    edit(builder, "upload", *place, name=name, data=data)


def troops(builder):
    return [(side.name, [troop.count for troop in side.troops]) for side in builder.draft.scenario.sides]


@pytest.mark.parametrize(("title", "file"), [("My raid", "my-raid.yaml"), ("Toll road", "toll-road-2.yaml")])
def test_a_retitled_sample_is_left_alone(build, tmp_path, monkeypatch, title, file):
    monkeypatch.setattr(Builder, "play", lambda builder: None)
    builder = build()
    sample = tmp_path / "scenarios/toll-road.yaml"
    before = sample.read_bytes()
    press(builder, "open", what="file:toll-road.yaml")
    edit(builder, "set", "title", value=title)
    press(builder, "save", file="toll-road.yaml")
    assert "old title" in builder.bar.html
    press(builder, "play")
    assert sample.read_bytes() == before
    assert battlebook.load(sample.with_name(file)).title == title
    edit(builder, "set", "reach", value="75")
    press(builder, "play")
    assert battlebook.load(sample.with_name(file)).reach == 75


@pytest.mark.parametrize("restart", [False, True])
def test_a_redrawn_picture_is_the_one_that_is_kept(build, tmp_path, restart):
    path = tmp_path / "scenarios/mapped.yaml"
    path.write_text(MAPPED, "utf-8")
    path.with_name("a.gif").write_bytes(b"GIF89a old")
    builder = build()
    press(builder, "open", what="file:mapped.yaml")
    edit(builder, "set", "reach", value="75")
    path.with_name("a.gif").write_bytes(b"GIF89a new")
    builder = build() if restart else builder
    press(builder, "save", file="mapped.yaml")
    assert "Image: a.gif" in path.read_text("utf-8")
    assert builder.draft.scenario == battlebook.load(path)
    assert builder.draft.scenario.map.image.endswith(base64.b64encode(b"GIF89a new").decode())


def test_two_pictures_of_the_largest_size_can_be_kept(tmp_path):
    (path := tmp_path / "mapped.yaml").write_text(MAPPED + "sketch_map: b.gif\n", "utf-8")
    path.with_name("a.gif").write_bytes(b"GIF89a".ljust(3_000_000, b"a"))
    path.with_name("b.gif").write_bytes(b"GIF89a".ljust(3_000_000, b"b"))
    scenario = battlebook.load(path)
    assert battlebook.load(Folder(tmp_path).keep(scenario)) == scenario


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_saving_keeps_permissions(tmp_path, mode):
    (path := tmp_path / "keep.yaml").write_text("old")
    path.chmod(mode)
    write_whole(path, b"new")
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == ("new", mode)


def test_one_import_fills_both_sides_and_is_one_undo(build):
    builder = build()
    before = troops(builder)
    upload(builder, TROOPS, "total-per-side.csv")
    assert builder.editor.act("accept", how="replace")
    assert troops(builder) == [("Red", [100, 300]), ("Blue", [50])]
    press(builder, "undo")
    assert troops(builder) == before
    upload(builder, TROOPS, "total-per-side.csv")
    assert builder.editor.act("swap") and builder.editor.act("accept", how="replace")
    assert troops(builder) == [("Blue", [50]), ("Red", [100, 300])]


def test_sides_are_matched_by_name_or_one_is_chosen(build):
    builder = build()
    edit(builder, "set", "sides", 1, "name", value="red")
    upload(builder, TROOPS, "total-per-side.csv")
    assert builder.editor.act("accept", how="replace")
    assert troops(builder) == [("Blue", [50]), ("Red", [100, 300])]
    upload(builder, TROOPS, "total-per-side.csv")
    assert builder.editor.act("choose", kind="side", value="Red") and builder.editor.act("accept", how="add")
    assert troops(builder) == [("Blue", [50, 100, 300]), ("Red", [100, 300])]


def test_a_bestiary_asks_how_many_of_which(build):
    builder = build("massive")
    editor = builder.editor
    upload(builder, ("sides", 1, "units"), "row-numbers-gap.csv")
    assert "How many of which?" in editor.html and "Use these" not in editor.html
    editor.act("count", row="2", value="lots")
    assert "whole number" in editor.html
    editor.act("count", row="2", value="100")
    editor.act("find", value="tro")
    assert "How many: Troll" in editor.html and "How many: Ogre" not in editor.html
    editor.act("count", row="4", value="3")
    assert editor.act("accept", how="replace")
    units = builder.draft.scenario.sides[1].units
    assert [(unit.name, unit.creatures[0].count) for unit in units] == [("Orc", 100), ("Troll", 3)]


def test_a_fresh_builder_changes_system_in_one_click(build):
    builder = build()
    status = builder.desk.children[0]
    status.act("start", system="massive")
    assert builder.draft.data["system"] == "massive"
    assert not builder.draft.scenario.terrain, "Over the GM's own picture, it would hinder units unseen."
    edit(builder, "set", "title", value="Mine")
    assert 'data-do="start"' not in status.html


def test_the_table_and_the_phones_come_back_after_a_restart_and_follow_a_new_battle(build, monkeypatch):
    monkeypatch.setattr(Worker, "start", lambda *_: None)
    builder = build()
    press(builder, "play")
    battle = builder.screen.battle
    battle.next()  # A whole round might end it.
    with battlebook.invite(battle, host="127.0.0.1") as invitation:
        again = build()
        assert again.playing and again.screen.battle.lines == battle.lines
        assert invitation.battle is again.screen.battle
        press(again, "play")
        assert invitation.battle is again.screen.battle and invitation.battle.path != battle.path
    os.utime(invitation.battle.path, (0, 0))
    assert not build().screen
