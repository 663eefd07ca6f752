"""Telling secrets, and the screen that follows the GM's battle."""

import base64

import pytest

from battlebook import Battle, BattlebookError, reports
from battlebook.widgets import PlayersScreen, Secrets
from tests.helpers.kit import example
from tests.helpers.players import CINEMATIC, ENEMY_TROOP, ENEMY_UNIT, MASSIVE, STORY, clicks, varied, written


def known(battle, name):
    entries = [entry for sheet in reports.players_view(battle).sheets for entry in sheet.entries if entry.name == name]
    return {figure.label: figure.text for entry in entries for figure in entry.figures}


def test_secrets_are_told_one_at_a_time_saved_and_undone(tmp_path):
    battle = Battle(example(CINEMATIC), seed=1)
    battle.save(tmp_path / "a.battle")
    assert known(battle, "Orcs") == {"Number": "?"}
    battle.reveal("Orcs", "constitution")
    battle.reveal("Orcs", reported="about 300")
    assert known(Battle.open(battle.path), "Orcs") == {"Number": "about 300", "Constitution": "3"}
    assert known(battle, "Goblins") == {"Number": "?", "Constitution": "?"}
    battle.reveal("Orcs", "number")
    assert known(battle, "Orcs")["Number"] == "450 of 450"
    battle.undo()
    assert known(battle, "Orcs")["Number"] == "about 300"
    battle.hide("Orcs")
    assert known(battle, "Orcs")["Number"] == "?"


def test_a_reported_figure_brings_no_meter_chart_or_losses_with_it():
    def told(count):
        battle = Battle(varied(CINEMATIC, (*ENEMY_TROOP, "count", count), (*ENEMY_TROOP, "reported", 300)), 1).play(2)
        return PlayersScreen(battle).html, reports.report(battle, players=True)

    assert told(450) == told(9000)
    assert "300 <em>rumoured</em>" in told(450)[0]


def test_each_system_takes_a_reported_figure_from_its_scenario():
    massive = Battle(varied(MASSIVE, (*ENEMY_UNIT, "reported", "a few")))
    assert known(massive, massive.state.sides[1].units[0].name)["Number"] == "a few"
    assert known(Battle(varied(STORY, ("reported_battle_factor", "high"))), "Battle Factor") == {"": "high"}


def test_a_revealed_order_is_one_rounds_only():
    battle = Battle(varied(MASSIVE, (*ENEMY_UNIT, "order", "hold")), seed=1)
    unit = battle.state.sides[1].units[0]
    with pytest.raises(BattlebookError, match="no secret called 'order'"):
        battle.reveal(unit.key, "order")
    clicks(2)(battle)
    battle.reveal(unit.key, "order")
    assert known(battle, unit.name)["Order"] == "Hold"
    clicks(2)(battle.play(1))
    assert "Order" not in known(battle, unit.name)


def test_a_scout_reveals_what_the_mission_was_for():
    mission = {"name": "Listen", "reveals": "battle_factor"}
    changes = ("missions", [mission]), ("party", 0, "missions", ["Listen"]), ("battle_factor", "37")
    battle = Battle(varied(STORY, *changes, ("party", 0, "checks", {"perception": 20})), seed=1)
    battle.next()
    assert known(battle, "Battle Factor") == {}
    assert known(battle.play(1), "Battle Factor") == {"": "37"}
    assert known(battle, "Win") == {}
    battle.reveal("Win", "points needed")
    assert known(battle, "Win") == {"": "130 points"}


@pytest.mark.parametrize(
    ("who", "what", "cause"),
    [("Orks", "", "Did you mean 'Orcs'"), ("Orcs", "numbr", "Did you mean 'Number'"), ("Archers", "", "no secret")],
)
def test_a_secret_that_is_not_there_is_refused(who, what, cause):
    with pytest.raises(BattlebookError, match=cause):
        Battle(example(CINEMATIC)).reveal(who, what)


def test_the_secrets_widget():
    secrets = Secrets(example(CINEMATIC))
    secrets.act("open", value="Dreadaxe")
    secrets.act("report", who="Dreadaxe", what="Drama Points", values={"reported": "plenty"})
    assert known(secrets.battle, secrets.battle.state.sides[1].leader) == {"Drama Points": "plenty"}
    assert "Dreadaxe, 1 told" in secrets.html


def test_the_screen_follows_the_latest_save_and_never_writes(tmp_path):
    screen = PlayersScreen(folder=tmp_path)
    assert "Waiting" in screen.html
    first = Battle(example(CINEMATIC), seed=1)
    first.save(tmp_path / "battles" / "first.battle")
    first.play(2)
    saved = first.path.read_bytes(), first.path.stat().st_mtime_ns
    screen.catch_up()
    assert screen.html == PlayersScreen(first).html
    assert (first.path.read_bytes(), first.path.stat().st_mtime_ns) == saved
    first.undo()
    screen.catch_up()
    assert "<b>Round 1</b>" in screen.html

    (tmp_path / "battles" / "the-traitor.battle").write_text("damaged")
    screen.catch_up()
    assert (screen.html, screen.error) == (PlayersScreen(first).html, "")

    second = Battle(example(MASSIVE), seed=1)
    second.save(tmp_path / "battles" / "second.battle")
    screen.catch_up()
    assert screen.html == PlayersScreen(second).html
    assert not any(control in screen.html for control in ("<button", "<input", "<select", "data-do"))
    screen.close()


def test_a_maps_image_is_on_the_briefing_and_is_sent_to_the_screen_once():
    image = "data:image/png;base64," + base64.b64encode(b"\x89PNG\r\n" + bytes(50)).decode()
    pictured = varied(MASSIVE, ("map", {"width": 3000, "height": 2000, "image": image}))
    screen = PlayersScreen(pictured)
    assert image in screen.picture
    assert image not in screen.html
    assert image in reports.briefing(pictured)
    assert image in reports.briefing(varied(CINEMATIC, ("sketch_map", image)))


def test_the_briefing_is_the_players_own():
    changes = ("briefing", "The steward is a spy."), ("players_briefing", "Hold until dawn.")
    page = reports.briefing(varied(CINEMATIC, *changes, (*ENEMY_TROOP, "reported", "about 300")))
    assert all(text in page for text in ("Hold until dawn.", "Archers", "20 of 20", "about 300"))
    assert "steward" not in page
    assert "450" not in page


@pytest.mark.parametrize("reported", [None, "a great host"])
def test_a_hidden_secret_is_gone_from_the_screen_the_reports_and_the_tables(reported):
    told, untold = (Battle(example(CINEMATIC), seed=1) for _ in range(2))
    told.reveal("Orcs", "number", reported)
    for battle in (told, untold):
        battle.reveal("Goblins", "number")
        battle.play(2)
    assert written(told) != written(untold)
    told.hide("Orcs", "number")
    assert written(told) == written(untold)
    assert PlayersScreen(told).html == PlayersScreen(untold).html
    assert "Orcs, Number" in told.lines[0].text
    for battle in (told, untold):
        battle.reveal("Orcs", "number")
    assert written(told) == written(untold)
    assert reports.players_view(told).lines[-1].text.startswith("Revealed: Orcs, Number")


@pytest.mark.parametrize("name", [CINEMATIC, MASSIVE, STORY])
def test_the_briefing_stays_until_something_happens(name):
    battle = Battle(varied(name, ("players_briefing", "Hold until dawn.")), seed=1)
    screen = PlayersScreen(battle)
    assert "Hold until dawn." in screen.html
    battle.narrate("Drums.")
    assert all(text in screen.html for text in ("Hold until dawn.", "Drums.", "data-pulse"))
    battle.play(1)
    assert "Hold until dawn." not in screen.html


def test_every_reward_is_shown_at_the_end():
    battle = Battle(example("lantern-gate"), seed=1).play()
    (rewards,) = reports.players_view(battle).rewards
    assert [entry.name for entry in rewards.entries] == [hero.name for hero in battle.state.party]
    battle.undo()
    assert reports.players_view(battle).rewards == []


def test_a_long_name_on_the_map_is_shortened_by_whole_words():
    name = "Imperial Genoese Heavy Crossbowmen of the North"
    assert ">Imperial Genoese Heavy …</text>" in PlayersScreen(varied(MASSIVE, (*ENEMY_UNIT, "name", name))).html
