"""What other programs and the GM do to the files: older copies, renaming, copying, and awkward names."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest

import battlebook
from battlebook import Battle, BattlebookError
from battlebook.battle import saves
from battlebook.files.folder import Folder, labels, slug
from battlebook.widgets import GameTable, PastBattles, PlayersScreen
from battlebook.widgets.base import discard
from tests.helpers.kit import ROOT, example, standing
from tests.helpers.saves import on_disk, posix


@pytest.fixture
def home(tmp_path):
    (tmp_path / "game/scenarios").mkdir(parents=True)
    shutil.copy(ROOT / "scenarios/dreadaxe-siege.yaml", tmp_path / "game/scenarios")
    return tmp_path / "game"


def saved(home, name, rounds=1):
    battle = Battle(example("siege"), seed=1)
    battle.save(home / "battles" / f"{name}.battle")
    return battle.play(rounds)


def restarted(home):
    return GameTable("cinematic", folder=home)


def on_show(home):
    screen = PlayersScreen(folder=home)
    screen.close()
    return screen.html


def rounds_saved(home):
    return sorted(caption.round for caption in Folder(home).battles().values())


def cannot_write(*_):
    raise OSError("the disk is full")


@pytest.mark.parametrize("played_on", [False, True])
def test_an_older_copy_never_replaces_the_longer_history(home, played_on):
    battle = saved(home, "a")
    path, older = battle.path, battle.path.read_bytes()
    battle.play(2)
    path.write_bytes(older)
    if played_on:
        Battle.open(path).narrate("On the other laptop.")
    theirs = path.read_bytes()
    assert not battle.refresh()
    battle.narrate("At the table.")
    assert (battle.round, battle.lines[-1].text) == (4, "At the table.")
    assert path.read_bytes() == theirs
    assert rounds_saved(home) == [2, 4]
    header = battlebook.show(battle).header
    assert f"Both are kept: this one goes on in {battle.path.name}" in header.html
    assert header.act("noted")
    assert "Both are kept" not in header.html
    assert standing(restarted(home).battle) == standing(battle)
    assert "At the table." in on_show(home)


def test_unsaved_play_and_another_windows_are_both_kept(home, monkeypatch):
    battle = saved(home, "a")
    with monkeypatch.context() as patch:
        patch.setattr(saves.Save, "write", cannot_write)
        battle.play(2)
    Battle.open(battle.path).play(1)
    battle.narrate("Here.")
    assert not battle.unsaved
    assert rounds_saved(home) == [3, 4]


def test_catching_up_drops_the_refused_action_even_after_an_undo(home):
    battle = saved(home, "a")
    battle.narrate("Undone.")
    battle.undo()
    behind = Battle.open(battle.path)
    battle.redo()
    with pytest.raises(BattlebookError, match="another window"):
        behind.narrate("Refused.")
    assert standing(behind) == standing(battle)


@pytest.mark.parametrize(("action", "file"), [("resume", "other.battle"), ("start", "dreadaxe-siege.yaml")])
def test_leaving_a_battle_never_drops_play_that_could_not_be_saved(home, monkeypatch, action, file):
    saved(home, "other")
    saved(home, "a")
    table = restarted(home)
    battle = table.battle
    with monkeypatch.context() as patch:
        patch.setattr(saves.Save, "write", cannot_write)
        battle.play(2)
        assert not table.picker.act(action, values={"file": file})
        assert "stays open" in table.picker.error
        assert not table.picker.act("resume", values={"file": "a.battle"})
        assert table.battle is battle
        assert restarted(home).battle is battle
    assert table.picker.act(action, values={"file": file})
    assert Battle.open(home / "battles/a.battle").round == 4
    assert "a.battle" in table.battle.notice


def test_closing_a_past_battle_keeps_what_an_older_copy_replaced(home):
    path = saved(home, "a").path
    older, past = path.read_bytes(), PastBattles(home)
    past.saves.act("open", file="a.battle")
    past.screen.battle.play(2)
    path.write_bytes(older)
    assert past.saves.act("shut")
    assert rounds_saved(home) == [2, 4]
    assert "It is all saved in" in past.saves.html


@pytest.mark.parametrize(
    ("old", "new", "path"),
    [
        ("game/battles/a.battle", "game/battles/finale.battle", "game/battles/finale.battle"),
        ("game/battles", "game/autumn", "game/autumn/a.battle"),
        ("game", "campaign", "campaign/battles/a.battle"),
    ],
)
def test_a_renamed_save_or_folder_is_followed_and_a_backup_is_not(home, tmp_path, old, new, path):
    battle = saved(home, "a")
    backup = shutil.copytree(home, tmp_path / "backup")
    (tmp_path / old).rename(tmp_path / new)
    battle.play(1)
    assert battle.path == tmp_path / path
    assert on_disk(battle) == standing(battle)
    assert not (tmp_path / old).exists()
    assert rounds_saved(backup) == [2]
    assert "renamed" in battle.notice


@posix
def test_the_table_goes_on_in_its_renamed_folder(home, tmp_path, monkeypatch):
    monkeypatch.chdir(home)
    table = GameTable("cinematic")
    table.battle.play(1)
    renamed = home.rename(tmp_path / "campaign")
    table.battle.play(1)
    assert restarted(renamed).battle.round == 3
    assert table.screen.share.exports.act("briefing")
    assert table.picker.act("start", values={"file": "dreadaxe-siege.yaml"})
    assert rounds_saved(renamed) == [1, 3]
    assert not home.exists()


@posix
def test_a_folder_that_cannot_be_found_is_not_made_again_in_silence(home, tmp_path, monkeypatch):
    monkeypatch.chdir(home)
    battle = saved(home, "a")
    (tmp_path / "far").mkdir()
    home.rename(tmp_path / "far/away")
    battle.play(1)
    assert "moved or deleted" in battle.unsaved
    assert battlebook.show(battle).header.act("save_elsewhere")
    assert restarted(tmp_path / "far/away").battle.round == 3
    assert not home.exists()


def test_the_latest_battle_is_the_same_after_copying_the_folder(home):
    battles = [saved(home, name, rounds) for rounds, name in enumerate("cab", 1)]
    for age, battle in enumerate(battles):
        os.utime(battle.path, (2e9 - age, 2e9 - age))
    assert [path.stem for path in Folder(home).battles()] == ["b", "a", "c"]
    assert restarted(home).battle.round == 4
    assert "<b>Round 4</b>" in on_show(home)


def test_a_battle_put_aside_is_not_the_latest_until_it_is_played(home):
    battle = saved(home, "real")
    other = battle.branch().play(1)
    other.save(home / "battles/what-if.battle", aside=True)
    assert list(Folder(home).battles()) == [battle.path, other.path]
    assert "<b>Round 2</b>" in on_show(home)
    other.play(1)
    assert list(Folder(home).battles()) == [other.path, battle.path]


@pytest.mark.parametrize(("name", "told"), [("._a.battle", ""), ("z.battle", "z.battle is damaged")])
def test_an_unreadable_file_hides_no_good_save(home, name, told):
    battle = saved(home, "a", 2)
    (home / "battles" / name).write_bytes(b"\0\5\26\7Mac OS X")
    table = restarted(home)
    assert table.battle.path == battle.path
    assert table.picker.error.partition(",")[0] == told
    assert "<b>Round 3</b>" in on_show(home)


def test_a_save_damaged_within_gives_way_to_the_one_before(home):
    first, last = saved(home, "a"), saved(home, "b", 2)
    with closing(sqlite3.connect(last.path)) as db, db:
        db.execute("UPDATE actions SET checksum = 0")
    table = restarted(home)
    assert table.battle.path == first.path
    assert "b.battle is damaged" in table.picker.error
    assert "<b>Round 2</b>" in on_show(home)


@posix
@pytest.mark.parametrize("path", [r"\\server\share\a.battle", r"C:\Users\Zoë\100% #1?.battle"])
def test_a_windows_path_reaches_sqlite_as_it_is(home, monkeypatch, path):
    """Here the whole path is one file's name, so only an unaltered path finds it."""
    monkeypatch.chdir(home)
    saved(home, "a").path.rename(Path(path))
    with closing(saves._connect(PureWindowsPath(path))) as db:
        assert db.execute("SELECT cursor FROM head").fetchone() == (1,)


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Émberfall", "émberfall"),
        ("E\u0301mberfall", "émberfall"),
        ("赤壁の戦い", "赤壁の戦い"),
        ("पानीपत", "पानीपत"),
        ("Con", "con-battle"),
        ("LPT1.", "lpt1-battle"),
        ("Conquest", "conquest"),
        ('a<b>:"c/d\\e|f?*\n', "a-b-c-d-e-f"),
        ("???", "battle"),
        ("𠀀" * 200, "𠀀" * 50),
    ],
)
def test_a_title_becomes_a_file_name_that_windows_accepts(home, title, name):
    assert slug(title) == name
    battle = Battle(example("siege"), seed=1)
    battle.save(Folder(home).new_save(title))
    assert on_disk(battle.play(1)) == standing(battle)


def test_namesakes_can_be_told_apart_and_a_battle_can_be_named(home):
    shutil.copy(home / "scenarios/dreadaxe-siege.yaml", home / "scenarios/harder.yaml")
    battle = saved(home, "a")
    shutil.copy(battle.path, home / "battles/b.battle")
    for found in (Folder(home).scenarios(), Folder(home).battles()):
        assert len(found) == 2
        assert all(path.name in label for path, label in labels(found).items())
    header = restarted(home).screen.header
    assert header.act("rename")
    assert header.act("name", values={"name": " Tuesday's  <group> "})
    assert "&lt;group&gt;</h2>" in header.html
    table = restarted(home)
    assert table.battle.name == "Tuesday's <group>"
    assert "harder.yaml</option>" in table.picker.html
    assert "&lt;group&gt;: round 2" in table.picker.html
    assert "&lt;group&gt;" in PastBattles(home).saves.html
    assert "Tuesday" not in on_show(home)
    discard(table)


def test_the_players_see_the_briefing_of_a_table_that_is_only_set_up(home):
    table = restarted(home)
    assert table.battle.scenario.players_briefing[:25] in on_show(home)
    assert Folder(home).battles() == {}
    table.battle.play(1)
    assert "<b>Round 2</b>" in on_show(home)
