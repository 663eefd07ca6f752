"""Deadlines, arrivals and a GM's own rules as knobs, and knobs without a system's own words."""

from dataclasses import replace

import pytest

import battlebook
from battlebook import Battle, BattlebookError, whatif
from battlebook.engine import system as registry
from battlebook.files.scenarios import loads
from battlebook.whatif.variants import Subject
from battlebook.widgets import WhatIfLab
from battlebook.widgets.base import discard
from tests.helpers.kit import DATA, example

RELIEF = (DATA / "relief.yaml").read_text("utf-8")
DAWN = "  - {name: Dawn, when: {round: 8}, win: Keep, change: {Keep/Garrison/count: 1}}\n"


@pytest.fixture(params=["scenario", "battle"])
def source(request):
    return Battle if request.param == "battle" else lambda scenario: scenario


def test_they_have_one_name_and_a_plain_label(source):
    @battlebook.house_rule("cinematic", "losses")
    def no_quarter(case, usual):
        return 2 * usual

    subject = Subject(source(loads(RELIEF + DAWN).with_rules(no_quarter)))
    wanted = {
        "Dawn/when/round": ("Dawn · From round", "Events", 8),
        "The keep yields/when/losses": ("The keep yields · Losses (%)", "Events", 30),
        "Keep/Relief column/arrives": ("Keep · Relief column · Arrives in round", "Keep", 5),
        "house_rules/no_quarter": ("House rules · No quarter (your own)", "House rules", True),
    }
    knobs = subject.knobs
    assert {name: (knobs[name].title, knobs[name].section, knobs[name].value) for name in wanted} == wanted
    assert [name for name in knobs if "no_quarter" in name] == ["house_rules/no_quarter"]
    assert subject.knob("Garrison/count").value == 40
    assert not any(knob.ranked for knob in knobs.values() if knob.field in ("secret", "cancelled"))


def test_a_chance_stays_within_certainty(source):
    with pytest.raises(BattlebookError, match="100"):
        whatif.variant(source(example("relief")), {"The keep yields/when/chance": 101})


def test_leaving_out_what_an_event_names_says_which_event():
    with pytest.raises(BattlebookError, match="does not fit the event The engines fall silent"):
        whatif.variant(example("relief"), {"Engineers/included": False})


def test_an_arrival_that_waits_for_an_event_has_no_round_to_move(source):
    waiting = loads(RELIEF.replace("arrives: 5", "arrives: Horns") + "  - {name: Horns, when: {round: 2}}\n")
    assert not [name for name in Subject(source(waiting)).knobs if "arriv" in name]


def test_geometry_is_not_ranked(source):
    text = """
    system: massive
    map: {width: 900, height: 900}
    terrain:
      - {name: Wall, kind: wall, path: [[400, 0], [400, 900]], width: 20}
      - {name: Wood, kind: woods, points: [[0, 0], [100, 0], [0, 100]]}
      - {name: Hill, at: [200, 200], size: [50, 50], angle: 10}
    sides:
      - {name: Red, units: [{name: Foot, size: 10, melee: 1, at: [100, 100]}]}
      - {name: Blue, units: [{name: Horse, size: 10, melee: 1, at: [800, 100]}]}
    """
    knobs = Subject(source(loads(text))).knobs.values()
    assert {knob.section for knob in knobs if knob.owner == ("Hill",)} == {"Terrain"}
    ranked = {knob.field.split()[0] for knob in knobs if knob.ranked}
    assert "morale" in ranked
    assert not ranked & {"x", "y", "at", "width", "height", "shape", "angle", "path", "points"}


def test_a_system_with_no_folder_opens_in_the_lab(source, monkeypatch, tmp_path):
    bare = replace(registry.system_named("cinematic"), folder=None)
    monkeypatch.setitem(registry._systems, "cinematic", bare)
    monkeypatch.setattr("battlebook.widgets.whatif.sliders.Results._compare", lambda *_: None)
    lab = WhatIfLab(source(loads(RELIEF)), folder=tmp_path)
    knobs = lab.tools["Sliders"].knobs
    assert "Arrives in round" in knobs.html
    assert knobs.act("turn", knob="Garrison/constitution", value="5"), knobs.error
    assert lab.changes == {"Keep/Garrison/constitution": 5}
    discard(lab)
