"""Nothing is lost: the battle survives, or the GM is told at once."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import battlebook
from battlebook import Battle, BattlebookError
from battlebook.battle import saves
from battlebook.engine.system import system_names
from battlebook.reports import players_view
from battlebook.widgets import GameTable, PlayersScreen
from tests.helpers.kit import DATA, ROOT, example, standing
from tests.helpers.saves import on_disk, posix


@pytest.fixture
def battle(tmp_path):
    battle = Battle(example("siege"), seed=1)
    battle.save(tmp_path / "Żołnierze #1 %.battle")
    return battle.play(2)


def mishap(name, *args):
    line = [sys.executable, "-m", "tests.helpers.mishaps", name, *map(str, args)]
    return json.loads(subprocess.check_output(line, cwd=ROOT, timeout=300))


@posix
def test_two_hundred_kills_during_saves(tmp_path):
    result = mishap("kills", tmp_path)
    assert result["whole"] == 200
    assert result["mid_save"] >= 10


@posix
def test_a_read_only_folder_is_reported_and_caught_up_with():
    assert mishap("read_only") == {"told": True, "kept": 1, "caught_up": 3}


def test_a_full_disk_is_reported_and_caught_up_with(battle, monkeypatch):
    def cramped(path, connect=saves._connect):
        db = connect(path)
        db.execute("PRAGMA max_page_count = 1")
        return db

    screen, saved = battlebook.show(battle), standing(battle)
    with monkeypatch.context() as patch:
        patch.setattr(saves, "_connect", cramped)
        battle.play()
    assert "is not being saved" in screen.header.html
    assert "disk is full" in screen.header.html
    assert on_disk(battle) == saved
    assert screen.header.act("save")
    assert "is not being saved" not in screen.header.html
    assert on_disk(battle) == standing(battle)
    assert battle.over


def test_a_deleted_save_is_written_again_whole(battle):
    battle.path.unlink()
    battle.next()
    assert on_disk(battle) == standing(battle)


def test_two_kernels_never_overwrite_each_other(battle):
    other = Battle.open(battle.path)
    battle.narrate("First.")
    with pytest.raises(BattlebookError, match="another window"):
        other.narrate("Second.")
    assert standing(other) == standing(battle) == on_disk(battle)
    other.narrate("Second.")
    with pytest.raises(BattlebookError, match="another window"):
        battle.undo()
    assert battle.log["text"].tolist()[-2:] == ["First.", "Second."]


def test_redo_survives_a_restart(battle):
    whole = standing(battle)
    battle.undo()
    opened = Battle.open(battle.path)
    opened.redo()
    assert standing(opened) == whole


def test_history_stands_when_a_rule_changes(battle, monkeypatch):
    monkeypatch.setattr("battlebook.systems.cinematic.rules.TARGET", 99)
    opened = Battle.open(battle.path)
    assert opened.history.equals(battle.history)
    assert (opened.play(1).forces["count"] < battle.forces["count"]).all()


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: data.replace(b"Battle Test 18", b"Battle Test 19"), "damaged"),
        (lambda data: b"system: cinematic", "not a saved battle"),
        (lambda data: b"", "not a saved battle"),
    ],
)
def test_a_damaged_save_is_refused_and_left_untouched(battle, harm, message):
    battle.path.write_bytes(damaged := harm(battle.path.read_bytes()))
    with pytest.raises(BattlebookError, match=message):
        Battle.open(battle.path)
    assert battle.path.read_bytes() == damaged


def test_a_save_damaged_during_play_does_not_take_the_battle_with_it(battle, tmp_path):
    battle.path.write_bytes(b"rubbish" * 100)
    battle.next()
    assert "not being saved" in battle.unsaved
    header = battlebook.show(battle).header
    assert header.act("save_elsewhere")
    assert not battle.unsaved
    assert on_disk(battle) == standing(battle)


def test_a_newer_save_is_refused(battle):
    with closing(sqlite3.connect(battle.path)) as db:
        db.execute(f"PRAGMA user_version = {saves.FORMAT + 1}")
    with pytest.raises(BattlebookError, match="newer battlebook"):
        Battle.open(battle.path)


@pytest.mark.parametrize("system", system_names())
def test_saves_from_version_0_1_0_open_whole_and_play_on(system, tmp_path):
    """Never remake these files: every later release must open them as they are."""
    stored = DATA / "saves-0.1.0" / f"{system}.battle"
    expected = json.loads(stored.with_suffix(".json").read_text())
    battle = Battle.open(shutil.copyfile(stored, tmp_path / stored.name))
    assert battle.log["text"].tolist() == expected["log"]
    assert json.loads(battle.forces[list(expected["forces"])].to_json()) == expected["forces"]
    assert battle.can_redo
    assert battle.play().over
    while battle.can_undo:
        battle.undo()
    assert battle.steps == []


def format_of(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


@pytest.fixture
def mid_step(tmp_path):
    """Never remake it. Version 0.1.0 revealed and hid the Orcs' number, revealed the Goblins', took the dice 4, 5
    and 5, rolled the rest of the Constitution checks, and undid that."""
    (tmp_path / "battles").mkdir()
    return shutil.copyfile(DATA / "saves-mid-step/siege.battle", tmp_path / "battles/siege.battle")


def test_a_format_1_save_left_in_the_middle_of_a_step_opens_whole(mid_step):
    battle = Battle.open(mid_step)
    assert battle.log["text"].tolist()[-2:] == ["Swordsmen: 3 lost (10% of 30).", "Archers: 2 lost (10% of 20)."]
    assert battle.prompt.startswith("Knights, Constitution")
    left = standing(battle)
    battle.redo()
    assert battle.log["text"].tolist()[6:] == [
        "Swordsmen: 3 lost (10% of 30).",
        "Archers: 2 lost (10% of 20).",
        "Knights: no losses.",
        "Orcs: 45 lost (10% of 450).",
        "Sergeants: 5 lost (10% of 50).",
        "Goblins: no losses.",
    ]
    opened = Battle.open(mid_step)
    assert standing(opened) == standing(battle)
    opened.undo()
    assert standing(opened) == left == on_disk(opened)
    assert opened.play(1).forces["count"].tolist() == [27, 18, 10, 405, 45, 25]


def test_format_1_becomes_format_2_at_its_next_write_and_not_before(mid_step, tmp_path):
    stored = mid_step.read_bytes()
    battle, other = GameTable("cinematic", folder=tmp_path).battle, Battle.open(mid_step)
    screen = PlayersScreen(folder=tmp_path)
    assert not battle.refresh()
    assert not battle.at_risk
    assert (mid_step.read_bytes(), format_of(mid_step)) == (stored, 1)
    battle.narrate("Dusk falls.")
    assert format_of(mid_step) == 2
    assert other.refresh()
    assert on_disk(battle) == standing(battle) == standing(other)
    screen.catch_up()
    assert screen.html == PlayersScreen(battle).html
    screen.close()


def test_a_failed_write_leaves_format_1_as_it_was(mid_step, monkeypatch):
    def fail(*_):
        raise OSError("the disk is full")

    stored, battle = mid_step.read_bytes(), Battle.open(mid_step)
    with monkeypatch.context() as patch:
        patch.setattr(saves.Save, "_put", fail)
        battle.next()
    assert mid_step.read_bytes() == stored
    battle.next()
    assert on_disk(battle) == standing(battle)


def test_hiding_works_on_what_a_format_1_save_told(mid_step):
    def told():
        return [line.text for line in players_view(battle).lines if line.text.startswith("Revealed")]

    battle = Battle.open(mid_step)
    assert told() == ["Revealed: Goblins, Number: 25 of 25."]
    battle.hide("Goblins", "number")
    assert told() == []
