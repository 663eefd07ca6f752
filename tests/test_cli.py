import json

import pytest

from battlebook.files.folder import Folder
from tests.helpers.kit import DATA, ROOT, command

SIEGE = DATA / "siege.yaml"


def answer(*args):
    done = command(*args, "--json")
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


def test_play_gives_the_published_survivors():
    result = answer("play", SIEGE, "--dice", "4,4,6,8,1,5,4", "--rounds", 1)
    assert (result["round"], result["outcome"]) == (1, None)
    assert [troop["count"] for side in result["forces"].values() for troop in side.values()] == [
        27,
        18,
        10,
        405,
        50,
        22,
    ]


def test_play_goes_on_from_a_save_and_writes_only_where_told(tmp_path):
    save = tmp_path / "a.battle"
    assert "Round 2" in command("play", SIEGE, "--seed", 5, "--rounds", 2, "--save", save).stdout
    before = save.read_bytes()
    assert answer("play", save) == answer("play", SIEGE, "--seed", 5)
    assert "already exists" in command("play", SIEGE, "--save", save).stderr
    assert save.read_bytes() == before
    answer("play", save, "--rounds", 1, "--save", save)
    assert answer("play", save, "--rounds", 0)["round"] == 3


def test_odds():
    result = answer("odds", SIEGE, "--battles", 50_000, "--seed", 1)
    assert result["battles"] == 50_000
    assert result["outcomes"]["Castle"] == pytest.approx(0.212, abs=0.01)
    assert result["mean_rounds"] == pytest.approx(14.3, abs=0.1)
    assert "Assumed tactics" in command("odds", SIEGE, "--battles", 10).stdout


def test_roll():
    assert answer("roll", "2d6+10", "--dice", "3,5").items() >= {"total": 18, "min": 12, "max": 22}.items()
    assert answer("roll", "-1+d4", "--dice", "1")["total"] == 0


def test_check():
    assert "is sound" in command("check", SIEGE).stdout


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["check", "nowhere.yaml"], "nowhere.yaml"),
        (["play", DATA], "data"),
        (["play", DATA / "troops.csv"], "a scenario is a set of keys"),
        (["play", SIEGE, "--dice", "11"], "cannot show 11"),
        (["odds", SIEGE, "--battles", 0], "number of battles"),
        (["odds", SIEGE, "--battles", "many"], "--battles"),
        (["roll", "2d6+"], "nothing follows"),
    ],
)
def test_bad_input_gets_one_plain_message(args, cause):
    done = command(*args)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_filling_a_folder_overwrites_nothing(tmp_path):
    mine = tmp_path / "scenarios" / "dreadaxe-siege.yaml"
    mine.parent.mkdir()
    mine.write_text("mine")
    Folder(tmp_path).fill()
    assert mine.read_text() == "mine"
    assert (tmp_path / "notebooks/cinematic.ipynb").read_bytes() == (ROOT / "notebooks/cinematic.ipynb").read_bytes()
