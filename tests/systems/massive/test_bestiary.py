"""Creatures by name, wherever a creature can be given."""

import csv
import os
from pathlib import Path

import pytest

import battlebook
from battlebook import BattlebookError
from battlebook.files.rosters import forces, read_roster
from battlebook.files.scenarios import loads
from battlebook.files.writing import dumps, save_scenario
from battlebook.systems.massive import bestiary
from battlebook.systems.massive.bestiary import look_up, plural
from battlebook.systems.massive.edits import Reinforce
from battlebook.widgets.forms import filled_in, inputs
from tests.helpers.rosters import xlsx

SCENARIO = """system: massive
sides:
  - {name: Red, units: [{name: Foot, size: 10, melee: 5}]}
  - name: Blue
    units:
      - %s
"""
OWN = "Monster;Size;Challenge;Speed;Range\nFrost wight;Medium;3;20 ft., fly 60 ft.;30/90\nGoblin;;1;25;\nOdd;;varies;;"


def figures(unit):
    return unit.size, unit.melee, unit.ranged, unit.range, unit.speed, unit.mode_names


def mustered(creature):
    return figures(loads(SCENARIO % f"{{name: Band, creatures: [{creature}]}}").start().units[1])


def roster(data):
    return read_roster(data if isinstance(data, bytes) else data.encode(), "army", *forces("massive"))


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A GM's scenarios, with a monster sheet of their own."""
    (tmp_path / "scenarios/bestiary").mkdir(parents=True)
    (tmp_path / "scenarios/bestiary/mine.csv").write_text(OWN, "utf-8")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "scenarios"


@pytest.mark.parametrize(
    ("creature", "expected"),
    [
        ("{name: Goblin, count: 600}", (600, 60, 60, 320, 300, [])),
        ("{name: GOBLINS, count: 600}", (600, 60, 60, 320, 300, [])),
        ("{name: young red dragon}", (1, 12, 0, 0, 800, ["fly", "climb"])),
        ("{name: Reef sharks, count: 10}", (10, 2, 0, 0, 400, ["swim"])),
        ("{name: Mage}", (1, 5, 5, 60, 300, [])),
        ("{name: Mage (5.2)}", (1, 5, 5, 120, 300, [])),
        ("{name: Goblin Boss, count: 2}", (2, 1, 1, 320, 300, [])),
        ("{name: Ogre, count: 2, speed: 30, range: 0}", (2, 2, 0, 0, 300, [])),
        ("{name: Griffon, modes: [], melee: false, range: 100}", (1, 0, 1, 100, 800, [])),
        ("{name: Goblin, count: 600, cr: 1}", (600, 300, 0, 0, 300, [])),
    ],
)
def test_a_name_is_enough_and_a_typed_figure_wins(creature, expected):
    assert mustered(creature) == expected
    scenario = loads(SCENARIO % f"{{name: Band, creatures: [{creature}]}}")
    assert loads(dumps(scenario)) == scenario and ("cr:" in dumps(scenario)) == ("cr:" in creature)


def test_a_unit_of_one_kind_needs_no_list():
    unit = loads(SCENARIO % "{name: Worgs, Count: 40, morale: 3, speed: 60}").start().units[1]
    assert (figures(unit), unit.morale) == ((40, 8, 0, 0, 600, []), 3)


def test_every_name_is_found_in_the_singular_and_the_plural():
    table = Path(bestiary.__file__).with_name("srd-creatures.csv")
    rows = list(csv.DictReader(table.read_text("utf-8").splitlines()))
    assert len(rows) == 652 and table.with_name("srd-creatures-credit.md").read_text("utf-8").count("legalcode") == 3
    for row in rows:
        assert look_up(f"{plural(row['name']).upper()} ({row['srd']})").figures["cr"] == row["cr"]
        assert look_up(row["name"]).name.replace(" ", "").lower() == row["name"].replace(" ", "").lower()
    typed = ["wolves", "harpies", "zombies", "liches", "swarms of rats", "octopi", "djinn", "war horses", "Orc 2"]
    names = ["Wolf", "Harpy", "Zombie", "Lich", "Swarm of Rats", "Octopus", "Djinni", "Warhorse", "Orc"]
    assert [look_up(name).name for name in typed] == names
    assert (look_up("orca"), look_up("Young Red Dragon").type, look_up("goblin").size) == (None, "Dragon", "Small")


@pytest.mark.parametrize(
    ("typed", "nearest"), [("Gobblin", "'Goblin'"), ("red dragon", "'Young Red Dragon' or"), ("giants", "'.* Giant'")]
)
def test_a_near_miss_names_the_nearest(typed, nearest):
    with pytest.raises(BattlebookError, match=f"line 6: {typed} is not in the bestiary. Did you mean {nearest}"):
        mustered(f"{{name: {typed}}}")


@pytest.mark.parametrize(
    "sheet",
    [
        "Name,Count,Range\ngoblins,600,\nOgre,12,melee",
        "Creature;Size;CR;Range\ngoblins;600;;\nOgre;12;;0\nTotal;612;;",
        xlsx([["My horde"], ["Qty", "Monster", "Range"], [600, "goblins"], [12, "Ogre", 0]]),
    ],
    ids=["csv", "empty CRs", "xlsx"],
)
def test_a_spreadsheet_needs_only_names_and_counts(sheet):
    found = roster(sheet)
    assert [(row["count"], row["cr"], row["range"]) for row in found.rows] == [(600, "1/4", 320), (12, "2", 0)]
    assert found.entries[0]["creatures"] == [{"name": "goblins", "count": 600}]
    assert "bestiary" in found.notes[-1]


def test_a_spreadsheet_with_ratings_is_of_units_and_a_near_miss_has_its_row():
    assert roster("Name,Headcount,Melee\nGoblins,600,7").entries == [{"name": "Goblins", "size": 600, "melee": 7}]
    with pytest.raises(BattlebookError, match=r"row 3: Orge is not in the bestiary\. Did you mean 'Ogre'"):
        roster("Name,Count\nGoblin,600\nOrge,12")


@pytest.mark.parametrize(
    ("typed", "name", "expected"),
    [
        ({"roll_call": "100 goblins and two ogres"}, "Goblins", (102, 12, 12, 120, 300, [])),
        ({"roll_call": "a wyvern", "name": "Sting", "swim": True}, "Sting", (1, 5, 0, 0, 800, ["fly", "swim"])),
        ({"name": "Worgs", "size": "40"}, "Worgs", (40, 8, 0, 0, 500, [])),
        ({"name": "Worgs", "size": "40", "melee": "3"}, "Worgs", (40, 3, 0, 0, 300, [])),
    ],
)
def test_reinforcements_by_name(typed, name, expected):
    battle = battlebook.Battle(loads(SCENARIO % "{name: Orcs, count: 50}"))
    blank = {box.name: box.value for box in inputs(Reinforce, battle.now)}
    battle.do(filled_in(battle.system, "Reinforce", blank | {"side": "Blue"} | typed))
    assert (battle.now.units[-1].name, figures(battle.now.units[-1])) == (name, expected)


def test_a_sheet_of_ones_own_is_read_whole_and_in_any_spelling(home):
    (home / "bestiary/more.xlsx").write_bytes(xlsx([["Name", "Count", "CR"], ["Orcs", 0, 5], ["Yéti", 1, 2]]))
    (home / "bestiary/~$more.xlsx").write_bytes(b"Excel's lock")
    own = bestiary.bestiary_for(home)
    assert [own.find(name).figures["cr"] for name in ("orc", "YETIS", "Orc (5.1)")] == ["5", "2", "1/2"]


def test_a_sheet_of_ones_own_comes_first_and_a_save_keeps_its_figures(home):
    (path := home / "cold.yaml").write_text(SCENARIO % "{name: Frost wights, count: 5}", "utf-8")
    battle = battlebook.Battle(battlebook.load(path))
    battle.do(Reinforce(side="Blue", roll_call="10 goblins"))
    battle.save(home / "cold.battle")
    began = [(5, 10, 10, 90, 600, ["fly"]), (10, 5, 0, 0, 250, [])]
    assert [figures(unit) for unit in battle.now.units[1:]] == began
    assert roster("Name,Count\nfrost wight,2").rows[0]["cr"] == "3"
    with pytest.raises(BattlebookError, match=r"mine\.csv, row 4.*'varies'"):
        Reinforce(side="Blue", roll_call="2 odds")

    (sheet := home / "bestiary/mine.csv").write_text(OWN.replace(";3;", ";4;"), "utf-8")
    os.utime(sheet, (1, 1))
    assert battlebook.load(path).start().units[1].melee == 15
    save_scenario(battle.scenario, home.parent / "elsewhere.yaml")
    sheet.unlink()
    reopened = battlebook.Battle.open(home / "cold.battle", False)
    assert reopened.scenario == battle.scenario == battlebook.load(home.parent / "elsewhere.yaml")
    assert [figures(unit) for unit in reopened.now.units[1:]] == began
    assert reopened.steps[0].edit[1]["creatures"][0]["cr"] == "1"


@pytest.mark.parametrize(
    ("typed", "usual"), [("Archers", "Scout"), ("town militia", "Guard"), ("spearman", "Guard"), ("orc archers", "")]
)
def test_troops_that_are_known_by_their_trade_fight_as_the_likeliest_creature(typed, usual, tmp_path):
    known = bestiary.bestiary_for(tmp_path)
    assert known.usual_for(typed) == usual
    assert known.nearest(typed)[0] == (usual or "Orc")
