"""An army as people write it, and the units that the builder makes of it."""

import base64
import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from battlebook import BattlebookError
from battlebook.systems.massive import forming
from battlebook.systems.massive.army_list import read_list
from battlebook.systems.massive.scenario import Creature, Unit
from battlebook.widgets import Builder
from battlebook.widgets.base import discard
from battlebook.widgets.builder.preview import DraftOdds

HORDE = "600 goblins, 200 hobgoblins, 12 ogres and a young red dragon"
ENEMY = ("sides", 1, "units")


def read(typed):
    return [(int(entry.creature.get("count", 1)), entry.name.lower()) for entry in read_list(typed).entries]


@pytest.fixture
def builder(tmp_path, monkeypatch):
    monkeypatch.setattr(DraftOdds, "_job", lambda *_: None)
    made = Builder("massive", tmp_path)
    made.editor.act("show", at=json.dumps(ENEMY))
    yield made
    discard(made)


def aid(builder, action, **data):
    assert builder.editor.act("aid", action=action, **data), builder.editor.error


def paste(builder, text, how="replace"):
    aid(builder, "type", side="1", what="text", value=text)
    if how:
        aid(builder, "accept", side="1", how=how)


def enemies(builder):
    return [(unit.name, unit.size, unit.melee) for unit in builder.draft.scenario.start().sides[1].units]


@pytest.mark.parametrize(
    "typed",
    [
        "1,200 goblins, 24 ogres and a dragon",
        "1200 Goblins; 24 Ogres & 1 Dragon.",
        "The horde:\r\n- 1 200 goblins\r\n• 24x ogres\r\n\r\n* **the dragon**\r\n",
        "1. Goblins: 1,200\n2. Ogres ×24\n3) Dragon (1)",
        "Goblins\t1200\nOgres - 24\nDragon",
        "\ufeffEnemy: about twelve hundred goblins,\xa0two dozen ogres, and one dragon",
        "one thousand two hundred goblins plus twenty-four ogres led by a dragon",
    ],
)
def test_a_list_reads_alike_however_it_is_written(typed):
    assert read(typed) == [(1200, "goblins"), (24, "ogres"), (1, "dragon")]


def test_details_go_with_their_creature():
    typed = (
        "four level-7 characters, 50 elves (CR ½, range 150/600 ft., climb), 2 flying snakes, a one-eyed seer, CR 3, "
        "3 mages (2024), 40 worgs (hidden); a young red dragon arrives in round 3"
    )
    assert [entry.creature | entry.unit for entry in read_list(typed).entries] == [
        {"name": "characters", "count": "4", "level": "7"},
        {"name": "elves", "count": "50", "cr": "1/2", "range": "600", "modes": ["climb"]},
        {"name": "flying snakes", "count": "2"},
        {"name": "one-eyed seer", "count": 1, "cr": "3"},
        {"name": "mages (2024)", "count": "3"},
        {"name": "worgs", "count": "40", "hidden": True},
        {"name": "young red dragon", "count": 1, "arrives": "3"},
    ]


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("1.200 goblins", "thousands or a fraction"),
        ("2d6 ogres", "one number"),
        ("10-20 orcs", "one number"),
        ("600 goblins 200 orcs", "one number"),
        ("CR 2, ogres", "should come after"),
        ("ogre, CR 2, CR 3", "two values"),
        ("orc, " * 101, "100 kinds"),
        ("x" * 20_001, "20,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_unclear_is_refused(typed, why):
    with pytest.raises(BattlebookError, match=why):
        read_list(typed)


def test_a_pasted_army_is_shown_then_split_and_deployed(builder):
    builder.draft.put({("terrain",): [{"name": "Lake", "kind": "water", "at": [1064, 450], "size": [150, 250]}]})
    paste(builder, HORDE, how="")
    assert "This makes 7 units" in builder.editor.html and "SRD 5.1" in builder.editor.html
    assert len(enemies(builder)) == 2
    aid(builder, "accept", side="1", how="replace")
    assert enemies(builder) == [
        *((f"Goblins {number}", 200, 20) for number in (1, 2, 3)),
        *((f"Hobgoblins {number}", 100, 20) for number in (1, 2)),
        ("Ogres", 12, 12),
        ("Young Red Dragon", 1, 12),
    ]
    units = builder.draft.scenario.sides[1].units
    assert (units[0].morale, units[-1].leader) == (3, 4)
    assert all(unit.at[0] > 900 for unit in units) and not builder.draft.scenario.warnings()
    assert min(math.dist(one.at, other.at) for one in units for other in units if one is not other) > 60
    assert "This makes" not in builder.editor.html and 'class="bb-implied">20<' in builder.editor.html
    paste(builder, "100 goblins, 5 ogres", how="add")
    assert enemies(builder)[7:] == [("Goblins", 100, 10), ("Ogres 2", 5, 5)]
    builder.draft.undo()
    builder.draft.undo()
    assert len(enemies(builder)) == 2


def test_the_weak_join_a_unit_that_they_do_not_hold_back(builder):
    paste(builder, "300 guards, 60 scouts, a mage, Mira (level 7), Tor (level 7), 40 worgs (hidden)")
    assert enemies(builder) == [("Guards", 301, 20), ("Scouts", 60, 12), ("Worgs", 40, 8), ("The party", 2, 4)]
    guards, _, worgs, _ = builder.draft.scenario.sides[1].units
    assert (guards.commander, worgs.hidden) == ("Mage", True)


def test_a_name_that_is_not_known_is_asked_about(builder):
    paste(builder, "100 gobblins, 50 <b>pikes, 10 elves", how="")
    page = builder.editor.html
    assert 'data-value="Goblin"' in page and "Not ready yet" in page and "<b>pikes" not in page
    aid(builder, "accept", side="1", how="replace")
    assert not builder.draft.changed
    aid(builder, "answer", side="1", how="meant", name="gobblins", value="Goblin")
    aid(builder, "answer", side="1", how="like", name="<b>pikes", value="scout")
    aid(builder, "answer", side="1", how="like", name="elves", value="CR 2")
    aid(builder, "type", side="1", what="morale", value="11")
    assert "at most 10" in builder.editor.html
    aid(builder, "type", side="1", what="morale", value="-1")
    aid(builder, "accept", side="1", how="replace")
    assert enemies(builder) == [("Goblins", 100, 10), ("<b>pikes", 50, 10), ("Elves", 10, 10)]


def test_a_unit_is_split_and_merged_in_a_click(builder):
    aid(builder, "split", at=json.dumps([*ENEMY, 1]))
    aid(builder, "split", at=json.dumps([*ENEMY, 0]))
    assert enemies(builder) == [("Warriors", 55, 10), ("Warriors 2", 55, 9), ("Ogres", 7, 7), ("Ogres 2", 7, 7)]
    assert not builder.editor.act("aid", action="merge", at=json.dumps([*ENEMY, 1]))
    assert "one has typed ratings" in builder.editor.error
    aid(builder, "merge", at=json.dumps([*ENEMY, 2]))
    aid(builder, "merge", at=json.dumps([*ENEMY, 0]))
    assert enemies(builder) == [("Warriors", 110, 19), ("Ogres", 14, 14)]


@given(st.dictionaries(st.sampled_from(["Orc", "Ogre", "Mage", "Rat", "Roc"]), st.integers(1, 3000), min_size=1))
def test_forming_splitting_and_merging_lose_nobody(army):
    def headcounts(units):
        kinds = [kind for unit in units for kind in Unit(**unit).creatures]
        return {name: sum(kind.count for kind in kinds if kind.name == name) for name in army}

    creatures = [Creature(name=name, count=count) for name, count in army.items()]
    largest = forming.sensible_rating(creatures, {})
    units = forming.form([(kind, {}) for kind in creatures], {}, largest, [])
    assert headcounts(units) == army and len(units) <= 45
    assert all(forming.worth(Unit(**unit).creatures[:1], {}) <= largest for unit in units)
    if sum(army.values()) > 1:
        halves = forming.split(Unit(name="All", commander="Mage", creatures=creatures), [])
        assert headcounts(halves) == army == headcounts([forming.merge(*(Unit(**half) for half in halves))])


def test_a_creatures_row_suggests_names_and_shows_their_figures(builder):
    row = (*ENEMY, 0, "creatures", 0)

    def type_in(key, value):
        assert builder.editor.act("set", at=json.dumps([*row, key]), value=value)

    builder.editor.act("show", at=json.dumps(row))
    builder.editor.act("add", at=json.dumps(row[:-1]))
    type_in("name", "wyvren")
    assert "Did you mean &#39;Wyvern&#39;" in builder.editor.html and '<option value="Wyvern">' in builder.editor.html
    type_in("name", "Wyvern")
    assert 'placeholder="80"' in builder.editor.html and enemies(builder)[0] == ("Warriors", 20, 100)
    type_in("cr", "2")
    unit = builder.draft.scenario.start().sides[1].units[0]
    assert (unit.melee, unit.speed, unit.mode_names) == (20, 800, ["fly"])


def test_a_monster_sheet_of_ones_own_is_kept_and_used(builder, tmp_path):
    def upload(text):
        data = base64.b64encode(text.encode()).decode()
        return builder.editor.act("aid", action="keep_sheet", name="../My monsters.csv", data=data)

    for unfit in ("Name,Count\nYeti,3", "CR,Speed\n3,40", "Name,CR,Speed\n,3,40", "Beasts\nYeti"):
        assert not upload(unfit) and "a Name column and a CR column" in builder.editor.error
    assert upload("Name,CR\nYeti,3") and upload("Name,CR\nYeti,4")
    paste(builder, "5 yetis")
    assert enemies(builder) == [("Yetis", 5, 15)]
    home = tmp_path / "scenarios/bestiary"
    assert [path.read_text()[-1] for path in sorted(home.rglob("*.csv"))] == ["3", "4"]


def test_a_typed_cr_keeps_the_other_figures_and_everyday_troops_keep_their_name(builder):
    paste(builder, "6 ogres (CR 3), 50 archers, Ogre (level 7)", how="")
    assert "The party is rated only 2, and is likely to be routed" in builder.editor.html
    paste(builder, "6 ogres (CR 3), 50 archers, Ogre (level 7)")
    units = builder.draft.scenario.start().sides[1].units
    assert [(unit.melee, unit.range, unit.speed) for unit in units] == [(12, 120, 400), (10, 600, 300), (2, 0, 300)]
    assert units[1].name == "Archers"
