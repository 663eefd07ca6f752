"""Nothing is lost: the battle survives, or the GM is told at once."""

import json
import os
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
from tests.kit import DATA, ROOT, example, standing

posix = pytest.mark.skipif(os.name != "posix", reason="needs fork and POSIX permissions")


@pytest.fixture
def battle(tmp_path):
    battle = Battle(example("siege"), seed=1)
    battle.save(tmp_path / "Żołnierze #1 %.battle")
    return battle.play(2)


def on_disk(battle):
    return standing(Battle.open(battle.path, autosave=False))


def mishap(name, *args):
    line = [sys.executable, "-m", "tests.mishaps", name, *map(str, args)]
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
        screen.to_end.click()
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
    expected = json.loads(stored.with_suffix(".json").read_text(encoding="utf-8"))
    battle = Battle.open(shutil.copyfile(stored, tmp_path / stored.name))
    assert battle.log["text"].tolist() == expected["log"]
    assert json.loads(battle.forces[list(expected["forces"])].to_json()) == expected["forces"]
    assert battle.can_redo
    assert battle.play().over
    while battle.can_undo:
        battle.undo()
    assert battle.steps == []
