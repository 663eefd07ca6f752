"""The components as ipywidgets: their traits, and screens that a GM arranges."""

import gc
import weakref

import altair as alt
import ipywidgets
import pytest

import battlebook
from battlebook import Battle, BattlebookError
from battlebook import widgets as w
from battlebook.engine.system import Screen
from battlebook.widgets.base import discard, within
from battlebook.widgets.worker import Worker
from tests.helpers.kit import example, scenario

SCENARIOS = ["dreadaxe-siege", "toll-road", "tors-creek"]
SHARED = ["Controls", "Roster", "ModifierSliders", "OddsBar", "OddsDetails", "Header", "Log", "Tools", "Rules"]
SHARED += ["Events", "Charts", "Share", "Secrets", "Exports", "Campaign", "PlayersScreen", "TableScreen"]


@pytest.fixture
def siege():
    return Battle(example("dreadaxe-siege"), seed=1)


@pytest.fixture(autouse=True)
def no_odds(request, monkeypatch):
    if "odds" not in request.node.name:
        monkeypatch.setattr(Worker, "start", lambda worker, job: None)


def heard(widget, name):
    values = []
    widget.observe(lambda change: values.append(change.new), name)
    return values


@pytest.mark.parametrize("name", SCENARIOS)
def test_every_shared_part_takes_any_system_and_a_layout(name):
    battle = Battle(example(name), seed=1)
    parts = [getattr(w, kind)(battle, layout={"width": "300px"}) for kind in SHARED]
    battle.play(1)
    assert {part.layout.width for part in parts} == {"300px"}
    assert battle.system.round_name(battle.round) in parts[SHARED.index("Header")].html


def test_a_part_of_another_system_says_so():
    with pytest.raises(BattlebookError, match="Heroes is for Cinematic battles, and this is a Story one"):
        w.Heroes(example("tors-creek"))


def test_the_rosters_data_follows_play_and_undo(siege):
    roster = w.Roster(siege)
    frames = heard(roster, "data")
    siege.narrate("Nothing changes")
    siege.edit("Archers", count=15)
    siege.undo()
    assert [frame["count"][1] for frame in frames] == [15, 20]
    assert roster.data.equals(siege.forces)


def test_the_rosters_selection(siege):
    roster = w.Roster(siege)
    names = heard(roster, "selected")
    roster.selected = "orcs"
    roster.set_state({"selected_key": "Castle/troops/Archers"})
    with pytest.raises(BattlebookError, match="Did you mean 'Knights'"):
        roster.selected = "Nights"
    assert names == ["Orcs", "Archers"]
    assert not siege.can_undo


def test_a_linked_modifier_is_one_action_and_follows_undo(siege):
    sliders, mine = w.ModifierSliders(siege), ipywidgets.IntSlider()
    ipywidgets.link((sliders["War cry"], "value"), (mine, "value"))
    assert mine.value == 2
    mine.value = 5
    assert (sliders.value["War cry"], siege.log["text"].tolist()) == (5, ["War cry: value 2 → 5"])
    siege.undo()
    assert (mine.value, siege.can_undo, siege.can_redo) == (2, False, True)


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("dreadaxe-siege", {"War cry": 0, "Fortifications": 4}),
        ("toll-road", {"Spears: Morale": -1, "Ogres: Flanking": 1}),
        ("tors-creek", {"Battle Factor": 42, "Easy: chance to fail": 0.5}),
    ],
)
def test_several_modifiers_are_set_as_one_action(name, changes):
    battle = Battle(example(name), seed=1)
    sliders = w.ModifierSliders(battle)
    before, values = sliders.value, heard(sliders, "value")
    sliders.value = before | changes
    battle.undo()
    assert values == [before | changes, before]
    assert not battle.can_undo


def test_a_circumstance_can_be_switched_off_and_on_again():
    battle = Battle(example("toll-road"), seed=1)
    flanking = w.ModifierSliders(battle)["Ogres: Flanking"]
    for value in (1, 0, 1):
        flanking.value = value
        assert len(battle.now.units[-1].favoured(2)) == value
    with pytest.raises(BattlebookError, match="is 1 or 0"):
        flanking.value = 2


def test_a_wrong_modifier_is_refused_whole(siege):
    sliders = w.ModifierSliders(siege)
    with pytest.raises(BattlebookError, match="Did you mean 'War cry'"):
        sliders.value = {"Fortifications": 0, "War cri": 1}
    with pytest.raises(BattlebookError):
        sliders.value = {"Fortifications": 0, "War cry": "loud"}
    assert not siege.can_undo


def test_namesakes_among_modifiers_go_by_their_sides(siege):
    sliders = w.ModifierSliders(siege)
    sliders.act("add", side="Castle", values={"name": "War cry", "value": "1", "once": False})
    assert (sliders.value["Castle/War cry"], sliders.value["Dreadaxe/War cry"]) == (1, 2)


def test_the_rollers_traits_and_interactive():
    roller, totals = w.DiceRoller("2d6"), []
    ipywidgets.interactive(lambda total: totals.append(total), total=roller)
    expressions = heard(roller, "expression")
    roller.expression = "d20+1"
    roller.form.act("roll", values={"expression": "d20+1", "faces": "17"})
    with pytest.raises(BattlebookError):
        roller.expression = "2d6+"
    assert (roller.value, totals[-1], expressions) == (18, 18, ["d20+1"])


def test_the_odds_bars_value_is_never_stale():
    battle = Battle(example("skirmish"), seed=1)
    bar = w.OddsBar(battle)
    bar.worker.wait()
    assert next(iter(bar.value.values())) == pytest.approx(0.418, abs=0.02)
    values = heard(bar, "value")
    battle.play()
    bar.worker.wait()
    assert (values[0], values[-1][battle.outcome]) == ({}, 1)
    bar.odds.__dict__["slow"] = "A house rule could not be compiled."
    bar.redraw()
    assert "could not be compiled" in bar.html


def test_any_callable_can_watch_and_a_faulty_one_stops_no_other(siege):
    class Scribe:
        def note(self):
            rounds.append("method")

    def faulty():
        raise ZeroDivisionError

    rounds = []
    siege.watch(faulty)
    siege.watch(lambda: rounds.append(siege.round))
    siege.watch(Scribe().note)
    gc.collect()
    with pytest.raises(ZeroDivisionError):
        siege.play(1)
    siege.unwatch(faulty)
    siege.undo()
    assert rounds == [2, "method", 1, "method"]


def test_a_part_that_has_left_the_page_rests_and_then_catches_up(siege):
    log = w.Log(siege)
    for views in (1, 0):
        log.set_state({"_view_count": views})
    siege.narrate("Drums")
    assert "Drums" not in log.html
    log.set_state({"_view_count": 1})
    assert "Drums" in log.html


def test_teaching_pace_needs_no_table_screen(siege):
    controls, log, header = w.Controls(siege), w.Log(siege), w.Header(siege)
    header.act("teach", value=True)
    assert "bb-teaching" in log.html
    controls.press()
    controls.press()
    # The Battle Test is one roll, since Brains are fixed. The second press rolls for one troop type of six.
    assert siege.rolls["name"].tolist() == ["Castle", "Dreadaxe", "Swordsmen"]


def test_the_bar_offers_the_choices_that_no_other_part_does(siege):
    assert "Sir Jacob" not in battlebook.show(siege).controls.html
    assert "Sir Jacob" in w.TableScreen(siege, board=[w.Roster(siege)]).controls.html


def test_the_table_shows_the_gms_own_screen_for_each_battle(tmp_path):
    mine = ipywidgets.Label("Mine")
    table = w.GameTable("cinematic", "dreadaxe-siege", tmp_path, screen=lambda battle: [w.Controls(battle), mine])
    first = table.battle
    table.screen.children[0].press()
    table.picker.act("start", values={"file": "boarding-action.yaml"})
    assert table.screen.children[0].battle is table.battle is not first
    assert mine.comm
    assert first.path.exists()


def test_a_chart_of_the_gms_own_follows_the_battle(siege):
    def survivors(battle):
        return alt.Chart(battle.forces).mark_bar().encode(x="count", y="name")

    screen = w.TableScreen(siege, charts=[w.Charts(siege), w.LiveChart(siege, survivors)])
    siege.edit("Swordsmen", count=7)
    (rows,) = screen.charts.children[2].spec["datasets"].values()
    assert rows[0]["count"] == 7
    with pytest.raises(BattlebookError, match="neither"):
        w.TableScreen(siege, board=["Roster"])


def test_a_system_with_no_screen_of_its_own(siege, monkeypatch):
    monkeypatch.setattr(siege.system, "screen", Screen)
    screen = battlebook.show(siege)
    screen.part(w.ModifierSliders).value = {"Orcs: Constitution": 5}
    screen.controls.act("to_end")
    assert siege.lines[0].text == "Orcs: Constitution 3 → 5"
    assert "Swordsmen" in screen.board.html
    assert not any(getattr(part, "error", "") for part in within(screen))


def test_events_take_no_room_in_a_battle_without_them():
    assert {w.Events(example(name)).html.strip() for name in ("siege", "three-a-side", "creek-plans")} == {""}


def test_the_gm_sees_and_steers_what_is_coming():
    battle = Battle(example("relief"), seed=1)
    events = battlebook.show(battle).events
    assert all(text in events.html for text in ("Engineers: must fall", "Victory for Keep", "Arrives in round 5"))
    battle.edit("Garrison", count=30)
    assert "Keep: 25% lost, of 30%" in events.html
    silent, yields = battle.now.events
    events.act("open", card=yields.key)
    events.act("change", who=yields.conditions[0].key, field="value", value="60")
    assert "of 60%" in events.html
    events.act("change", who=yields.key, field="cancelled", value="true")
    assert "Bring it back" in events.html
    events.act("open", card=battle.now.arrivals[0].key)
    assert 'data-kind="Arrive"' in events.html
    events.act("edit", kind="Arrive", who="Relief column")
    assert "Arrives" not in events.html
    events.act("edit", kind="Fire", event=silent.key)
    assert battle.play().outcome == "Keep"


def test_one_button_reveals_a_figure_for_a_whole_side(siege):
    secrets = w.Secrets(siege)
    secrets.act("open", value="Dreadaxe/troops/Orcs")
    assert 'data-do="reveal_side" data-side="1" data-what="Number"' in secrets.html
    secrets.act("reveal_side", side="1", what="Number")
    assert [troop.told for troop in siege.now.sides[1].troops] == [{"Number": ""}] * 3
    assert 'data-side="1" data-what="Number"' not in secrets.html
    siege.undo()
    assert not siege.can_undo


def test_revealing_for_a_whole_side_gives_away_nobody_who_is_yet_to_come():
    def side(name, *troops):
        return {"name": name, "leader": {"brains": 10, "willpower": 3}, "troops": list(troops)}

    def troop(name, **keys):
        return {"name": name, "count": 10, "constitution": 3} | keys

    foes = side("Them", troop("Van"), troop("Rear"), troop("Dragon", arrives=3))
    battle = Battle(scenario(system="cinematic", sides=[side("Us", troop("Guard")), foes]))
    w.Secrets(battle).act("reveal_side", side="1", what="Number")
    assert len(battle.lines) == 2
    assert "Dragon" not in w.PlayersScreen(battle).html


def test_a_discarded_log_and_header_let_go_of_their_battle():
    battle = Battle(example("siege"))
    for kind in (w.Log, w.Header):
        discard(kind(battle))
    held = weakref.ref(battle)
    del battle
    gc.collect()
    assert held() is None
