"""The shared widgets and the Cinematic screen, driven as the browser drives them."""

import gc
import html

import ipywidgets
import pytest

import battlebook
from battlebook import Battle
from battlebook.battle.run import edit_kinds
from battlebook.files.folder import Folder
from battlebook.files.scenarios import loads
from battlebook.systems.cinematic.screen.charts import CASUALTIES, TOTALS
from battlebook.widgets import Charts, DiceRoller, GameTable, Log, ModifierSliders, OddsBar, Roster
from battlebook.widgets.base import discard, within
from tests.helpers.cinematic import PUBLISHED_DICE, counts
from tests.helpers.kit import ROOT, SCENARIOS, example, standing

WAR_CRY = "Dreadaxe/modifiers/War cry"


@pytest.fixture
def screen():
    screen = battlebook.show(Battle(example("dreadaxe-siege"), seed=1))
    yield screen
    discard(screen)


def live_widgets():
    gc.collect()
    return len(ipywidgets.widgets.widget._instances)


@pytest.mark.parametrize("path", SCENARIOS, ids=lambda path: path.stem)
def test_every_screen_plays_to_the_end_and_back_without_making_widgets(path):
    before = live_widgets()
    screen = battlebook.show(Battle(battlebook.load(path), seed=1))
    made = live_widgets()
    for kind in [name for name, kind in edit_kinds(screen.battle.system).items() if kind.has_form]:
        assert screen.tools.act("open", what="kind", value=kind)
    for button in ["next"] * 8 + ["finish", "undo", "redo", "to_end"]:
        screen.controls.act(button)
    for at in range(len(screen.tabs.children)):
        screen.tabs.selected_index = at
    assert screen.battle.over
    assert "data-rolls disabled>Battle over" in screen.controls.html
    assert not any(getattr(each, "error", "") for each in within(screen))
    assert live_widgets() == made
    discard(screen)
    assert live_widgets() == before


def test_dice_left_in_the_box_are_used_by_the_main_button(screen):
    screen.controls.act("next", dice="4")
    assert screen.battle.rolls["total"].tolist() == [15, 18]
    assert screen.controls.reply == []


def test_a_wrong_face_shows_a_message_and_changes_nothing(screen):
    before = standing(screen.battle)
    assert not screen.controls.act("enter", dice="4 12")
    assert screen.controls.error.startswith("A d10 cannot show 12")
    assert standing(screen.battle) == before


def test_a_fault_in_a_callback_shows_a_message_and_changes_nothing(screen, monkeypatch):
    def faulty(state):
        state.sides[0].troops[0].count = 0
        raise RuntimeError("broken rule")

    before = standing(screen.battle)
    monkeypatch.delenv("BATTLEBOOK_RAISE")
    monkeypatch.setattr(screen.battle.system, "step", faulty)
    screen.controls.act("next")
    assert "broken rule" in screen.controls.error
    assert standing(screen.battle) == before


def test_one_drag_is_one_edit_and_the_odds_follow_it(screen):
    sliders, odds = screen.board.modifiers, screen.odds
    with screen.battle.lock:
        for value in "10":
            sliders.act("slide", who=WAR_CRY, field="value", value=value, moving=True)
        sliders.act("slide", who=WAR_CRY, field="value", value="0")
        assert odds.odds is None
        assert "%" not in odds.html
    odds.worker.wait()
    assert screen.battle.log["text"].tolist() == ["War cry: value 2 → 0"]
    expected = battlebook.odds(screen.battle, seed=5).outcomes["Castle"]
    assert odds.odds.outcomes["Castle"] == pytest.approx(expected, abs=odds.odds.margin + 0.01)
    assert expected > 0.5
    screen.lines.act("reason", value="Hoarse")
    assert screen.battle.log["text"].tolist() == ["War cry: value 2 → 0 (Hoarse)"]
    screen.controls.act("undo")
    assert not screen.battle.can_undo


def test_a_slider_that_ends_where_it_began_changes_nothing(screen):
    for value in "3432":
        screen.board.modifiers.act("slide", who=WAR_CRY, field="value", value=value)
        assert screen.battle.log["text"].tolist() == [f"War cry: value 2 → {value}"] * (value != "2")
    assert not screen.battle.can_undo


def test_a_corrected_slip_leaves_no_false_casualties(screen):
    for value in ("4400", "440", "430"):
        screen.board.roster.act("change", who="Orcs", field="count", value=value)
    orcs = screen.battle.state.sides[1].troops[0]
    assert (orcs.starting, orcs.casualties) == (450, 20)
    assert screen.battle.log["text"].tolist() == [
        "Orcs: count 450 → 4400; starting number 450 → 4400",
        "Orcs: count 4400 → 440; starting number 4400 → 450",
        "Orcs: count 440 → 430",
    ]


def test_a_mistyped_number_is_still_explained_after_the_click_that_sent_it(screen):
    screen.board.roster.act("change", who="Orcs", field="count", value="3o0")
    screen.controls.act("next")
    assert "3o0" in screen.board.roster.error


def test_widgets_work_alone_and_stay_in_step():
    battle = Battle(example("siege"))
    roster, sliders, log, charts = Roster(battle), ModifierSliders(battle), Log(battle), Charts(battle)
    sliders.act("add", side="Castle", values={"name": "major asset", "value": "", "once": False})
    roster.act("change", who="Castle/troops/Archers", field="count", value="15")
    battle.play(1, PUBLISHED_DICE)
    assert "+ 4 major asset = 19" in log.html
    assert 'value="13"' in roster.html
    assert [row["total"] for row in charts.children[1].rows] == [19, 18]


def test_the_charts_show_each_sides_share():
    battle = Battle(example("siege")).play(1, PUBLISHED_DICE)
    shares = {row["troops"]: row["share"] for row in CASUALTIES.rows(battle)}
    assert (shares["Swordsmen"], shares["Orcs"]) == pytest.approx((3 / 60, 45 / 525), abs=1e-4)
    assert TOTALS.chart(battle).to_dict()["datasets"]["rows"] == TOTALS.rows(battle)


def test_the_chart_of_chances_has_every_round_even_after_a_jump():
    bar = OddsBar(Battle(example("skirmish"), seed=1).play())
    chart = bar.chart()
    bar.worker.wait()
    assert {row["round"] for row in chart.rows} == set(range(bar.battle.round + 1))
    assert chart.rows[0]["chance"] == pytest.approx(0.418, abs=0.04)


def test_the_dice_roller():
    roller = DiceRoller("2d6+10")
    assert roller.roll(faces="3 5") == 18
    assert [row["chance"] for row in roller.form.chart.rows if row["rolled"]] == pytest.approx([5 / 36])
    assert "Chance of that or more: 42%" in roller.form.html
    assert not roller.form.act("roll", values={"expression": "2d6+", "faces": ""})


@pytest.mark.parametrize("name", ["<b>Bows</b>", "=1+1", "a.b[0]", "NA", "Żołnierze", '"><i x="', "a/b|c"])
def test_names_stay_text(name):
    text = (ROOT / "scenarios/dreadaxe-siege.yaml").read_text()
    for old in ("Archers", "Castle", "Justin", "War cry", "The Dreadaxe siege"):
        text = text.replace(f": {old}", f": '{name}'")
    screen = battlebook.show(Battle(loads(text), seed=1))
    screen.controls.act("finish")
    screen.battle.narrate(name)
    screen.odds.worker.wait()
    pages = [each.html for each in within(screen) if hasattr(each, "html")]
    pages += [each._repr_html_() for each in (screen.battle, screen.battle.scenario, screen.odds.odds)]
    assert name in html.unescape(screen.board.roster.html)
    assert not any("<b>Bows" in page or "<i x=" in page for page in pages)
    assert name in {row["troops"] for row in screen.charts.children[0].rows}
    discard(screen)


def test_the_table_resumes_and_a_new_battle_keeps_the_old(tmp_path):
    Folder(tmp_path).fill()
    table = GameTable("cinematic", "dreadaxe-siege", tmp_path)
    assert not (tmp_path / "battles").exists()
    table.battle.play(1, PUBLISHED_DICE)
    first = table.battle.path

    again = GameTable("cinematic", "dreadaxe-siege", tmp_path)
    assert counts(again.battle) == [27, 18, 10, 405, 50, 22]
    siege = tmp_path / "scenarios/dreadaxe-siege.yaml"
    siege.write_text(siege.read_text().replace("count: 450", "count: 500"))
    assert again.picker.act("start", values={"file": siege.name})
    assert counts(again.battle)[3] == 500
    siege.write_text(siege.read_text().replace("count: 500", "cuont: 500"))
    assert not again.picker.act("start", values={"file": siege.name})
    assert "Did you mean 'count'" in again.picker.error
    assert counts(again.battle)[3] == 500
    assert again.picker.act("resume", values={"file": first.name})
    assert counts(GameTable("cinematic", folder=tmp_path).battle)[3] == 405


def test_starting_twice_makes_one_save_until_something_is_played(tmp_path):
    table = GameTable("cinematic", "dreadaxe-siege", tmp_path)

    def start():
        assert table.picker.act("start", values={"file": "dreadaxe-siege.yaml"})
        return len(list((tmp_path / "battles").glob("*.battle")))

    assert (start(), start()) == (1, 1)
    table.battle.next()
    table.battle.undo()
    assert (start(), start()) == (2, 2)


def test_a_damaged_save_does_not_stand_in_the_way(tmp_path):
    (tmp_path / "battles").mkdir()
    (tmp_path / "battles/bad.battle").write_text("not a battle")
    table = GameTable("cinematic", "dreadaxe-siege", tmp_path)
    assert "bad.battle is damaged" in table.picker.error
    assert table.battle.round == 1
