"""Whole-side knobs, the offers that make a fight fair, and the sentence on what decides a lopsided one."""

import json
import threading

import pytest

import battlebook
from battlebook import BattlebookError, whatif
from battlebook.files.scenarios import loads
from battlebook.whatif.clock import Clock
from battlebook.whatif.fairness import LEVELS
from battlebook.whatif.trials import Goal
from battlebook.whatif.variants import Subject
from battlebook.widgets import Builder, WhatIfLab
from battlebook.widgets.base import discard
from battlebook.widgets.builder.preview import DraftOdds
from tests.helpers.kit import example

RAID = loads("""
system: massive
terrain: [{name: Wood, kind: woods, at: [700, 100], size: [100, 100]}]
sides:
  - name: Town
    units: [{name: Watch, size: 80, melee: 15, morale: 9}, {name: Party, creatures: [{name: PCs, count: 4, level: 7}]}]
  - name: Horde
    units: [{name: Orcs, count: 75, morale: 2}, {name: Wyvern, count: 1, arrives: 3}]
""")


def chance(source):
    """The players', on other dice than the search used."""
    subject = Subject(source)
    return Goal.of(subject.baseline, None).chance_in(battlebook.odds(source, 4000, seed=99)).chance


def units(source):
    state = source.now if isinstance(source, battlebook.Battle) else source.start()
    return [(unit.size, unit.melee, unit.morale) for unit in state.units]


@pytest.mark.parametrize("source", [RAID, battlebook.Battle(RAID)], ids=["scenario", "battle"])
def test_a_whole_side_is_turned_at_once_but_for_its_characters_and_lone_monsters(source):
    changes = {"Town/numbers": 150, "Horde/numbers": 200, "Town/overall_morale": 3, "Party/morale": -1}
    assert units(whatif.variant(source, changes)) == [(120, 23, 10), (4, 8, -1), (150, 30, 2), (1, 5, 0)]
    names = whatif.knobs(source)["knob"].tolist()
    assert names[:4] == ["Town/numbers", "Horde/numbers", "Town/overall_morale", "Horde/overall_morale"]
    assert not [name for name in names if name.rpartition("/")[2].split()[-1] in ("x", "y", "angle", "shape")]
    with pytest.raises(BattlebookError, match="from 10 to 1,000"):
        whatif.variant(source, {"Horde/numbers": 0})


def test_geometry_can_still_be_turned_by_its_name():
    assert whatif.variant(RAID, {"Wood/angle": 30}).terrain[0].angle == 30


@pytest.mark.parametrize("first", [{"Horde/numbers": 200}, {"Orcs/Orcs/count": 150}])
def test_a_change_on_top_of_another_means_what_it_did_when_it_was_found(first):
    subject = Subject(RAID)
    first = {subject.knob(name).name: value for name, value in first.items()}
    assert units(subject.variant(subject.followed_by(first, {"Horde/numbers": 50})))[2] == (75, 15, 2)


@pytest.mark.parametrize(
    ("name", "level"), [("toll-road", "easy"), ("grain-elevator", "desperate"), ("lantern-gate", "even")]
)
def test_each_offer_reaches_its_level_in_every_system(name, level):
    scenario = example(name)
    offers = whatif.fair_fight(scenario, level)
    fitting = offers[offers["fits"]]
    assert 1 <= len(fitting) <= 4
    for changes in fitting["changes"]:
        assert chance(whatif.variant(scenario, changes)) == pytest.approx(LEVELS[level], abs=0.08)


def test_a_fight_that_is_fair_is_left_alone_and_mistakes_are_named():
    side = {"leader": {"brains": 6, "willpower": 20}, "troops": [{"name": "Foot", "count": 100, "constitution": 3}]}
    mirror = loads(json.dumps({"system": "cinematic", "sides": [side | {"name": name} for name in "AB"]}))
    even = whatif.fair_fight(example("grain-elevator"), "even")
    assert even.empty and "even already" in even.attrs["verdict"]
    assert whatif.what_decides(mirror) == ""
    with pytest.raises(BattlebookError, match="Did you mean 'desperate'"):
        whatif.fair_fight(mirror, "desparate")
    with pytest.raises(BattlebookError, match="is over"):
        whatif.fair_fight(battlebook.Battle(mirror, seed=1).play())


@pytest.mark.parametrize(
    ("name", "changes", "said"),
    [
        ("dreadaxe-siege", {"Fortifications": 12}, "win almost always, and what decides it is “Fortifications”"),
        ("toll-road", {"Brigands/numbers": 200}, "lose almost always, and what decides it is numbers (a strength of"),
        ("tors-creek", {"overall_points": 50}, "points, and Win needs 65."),
    ],
)
def test_a_sentence_says_what_decides_a_lopsided_battle(name, changes, said):
    assert said in whatif.what_decides(whatif.variant(example(name), changes), battles=500)


def test_played_well_a_search_gives_what_it_has_when_time_runs_out(monkeypatch):
    siege = example("dreadaxe-siege")
    with pytest.raises(BattlebookError, match="Time ran out before any"):
        whatif.balance(siege, "War cry", 0.5, played_well=True, seconds=0)
    fought = []
    monkeypatch.setattr(Goal, "chance_in", lambda *given, usual=Goal.chance_in: fought.append(1) or usual(*given))
    monkeypatch.setattr(Clock, "share", property(lambda _: min(1, len(fought) / 2)))
    found = whatif.balance(siege, "War cry", 0.5, played_well=True)
    assert len(found) == 2 and "only 20 battles" in found.attrs["note"]
    fought.clear()
    assert "Time ran out" in whatif.fair_fight(siege, "desperate", battles=20, played_well=True).attrs["verdict"]


def test_played_well_an_offer_is_aimed_at_the_commanders_figure(monkeypatch):
    monkeypatch.setattr("battlebook.whatif.fairness.MOST_OFFERS", 1)
    monkeypatch.setattr("battlebook.whatif.fairness.FEW_OFFERS", 1)
    barge = example("harvest-barge")
    (offer,) = whatif.fair_fight(barge, "desperate", battles=40, played_well=True, seconds=None).itertuples()
    well = whatif.played_well(whatif.variant(barge, offer.changes), battles=40)
    assert offer.fits and offer.chance == pytest.approx(well.outcomes["Barge saved"])


@pytest.fixture
def builder(tmp_path, monkeypatch):
    monkeypatch.setattr(DraftOdds, "_job", lambda *_: None)
    monkeypatch.setattr("battlebook.widgets.whatif.background.PATIENCE", 0.5)
    yield (made := Builder("story", tmp_path))
    discard(made)


def test_the_builder_applies_an_offer_as_one_undo_whatever_the_order_of_its_rows(builder):
    outcomes = [{"name": "Win", "at": 400}, {"name": "Draw", "at": 200}, {"name": "Lose"}]
    builder._change(lambda _: {("outcomes",): outcomes})
    fair = builder.fair
    fair.act("ask", level="even")
    fair.worker.wait()
    assert "Points needed down by" in fair.html and "and Win needs 400" in fair.html
    assert fair.act("use", offer="0", how="Apply") and "Applied." in fair.html and "needs 400" not in fair.html
    win, draw, _ = builder.draft.data["outcomes"]
    assert abs(win["at"] - 2 * draw["at"]) <= 1 and chance(builder.draft.scenario) == pytest.approx(0.5, abs=0.1)
    fair.act("use", offer="0", how="Apply")
    builder.bar.act("undo")
    assert builder.draft.data["outcomes"] == outcomes


@pytest.mark.parametrize("stop", ["cancel", "edit"])
def test_the_search_stops_at_its_next_step_when_it_is_cancelled_or_out_of_date(builder, monkeypatch, stop):
    begun, go_on, variants = threading.Event(), threading.Event(), []

    def variant(subject, changes, usual=Subject.variant):
        variants.append(changes)
        begun.set()
        assert go_on.wait(60)
        return usual(subject, changes)

    monkeypatch.setattr(Subject, "variant", variant)
    builder.fair.act("ask", level="easy")
    assert begun.wait(60) and "<progress" in builder.fair.html
    if stop == "cancel":
        builder.fair.act("cancel")
    else:
        builder.editor.act("set", at='["phases"]', value="4")
    go_on.set()
    builder.fair.worker.wait()
    assert len(variants) == 1 and "<progress" not in builder.fair.html and "Apply" not in builder.fair.html


def test_the_lab_balances_what_the_sliders_show(tmp_path, monkeypatch):
    monkeypatch.setattr("battlebook.widgets.whatif.background.PATIENCE", 2)
    monkeypatch.setattr("battlebook.widgets.worker.SHARP_SECONDS", 0)
    lab = WhatIfLab(example("toll-road"), folder=tmp_path)
    sliders, fair = lab.tools["Sliders"], lab.tools["Fair fight"]
    assert sliders.knobs.html.index("Numbers (%") < sliders.knobs.html.index("Included")
    assert "Angle" not in lab.tools["Balance"].html and "Feet east" not in lab.tools["Sweep"].html
    assert sliders.knobs.act("turn", knob="Brigands/numbers", value="200")
    fair.act("ask", level="easy")
    fair.worker.wait()
    assert fair.act("use", offer="0", how="Set the sliders"), fair.error
    assert chance(sliders.results.subject.variant(lab.changes)) == pytest.approx(0.8, abs=0.1)
    discard(lab)


def test_a_search_can_be_cancelled_while_the_rules_are_being_compiled(monkeypatch):
    def cancel(*_):
        raise InterruptedError

    (compiling := threading.Timer(20, lambda: None)).start()
    monkeypatch.setattr("battlebook.whatif.clock.warming", lambda *_: compiling)
    with pytest.raises(InterruptedError):
        whatif.fair_fight(example("dreadaxe-siege"), progress=cancel)
    assert compiling.is_alive()
    compiling.cancel()
