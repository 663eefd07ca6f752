"""Events, arrivals and a Massive battle's extras, set up in the builder alone."""

from dataclasses import replace

import pytest

import battlebook
from battlebook import Battle
from battlebook.engine import system as registry
from battlebook.engine.events.setup import EventfulScenario
from battlebook.engine.state import Actor
from battlebook.files.scenarios import loads
from battlebook.files.writing import dumps, save_scenario
from battlebook.widgets import Builder
from battlebook.widgets.base import discard
from battlebook.widgets.builder.form import Field
from battlebook.widgets.builder.names import Names
from battlebook.widgets.builder.preview import DraftOdds
from tests.helpers.kit import DATA, SCENARIOS, example

TROOPS = ("sides", 0, "troops")
EVENTFUL = [
    name for name in registry.system_names() if issubclass(registry.system_named(name).scenario, EventfulScenario)
]


class Desk:
    def __init__(self, builder):
        self.builder = builder

    def do(self, action, *place, **data):
        editor = self.builder.editor
        assert editor.act(action, at=Field(self.builder.draft, place).address, **data), editor.error

    def set(self, *place, to):
        self.do("set", *place, value=to)

    def field(self, *place):
        return Field(self.builder.draft, place)

    @property
    def scenario(self):
        assert not self.builder.draft.problems
        return self.builder.draft.scenario

    def saved(self):
        assert self.builder.bar.act("save", values={"file": ""}), self.builder.bar.error
        return self.builder.folder.root / "scenarios" / self.builder.draft.source


@pytest.fixture
def open_desk(tmp_path, monkeypatch):
    monkeypatch.setattr(DraftOdds, "_job", lambda *_: None)
    (tmp_path / "scenarios").mkdir()
    made = []

    def opened(system="cinematic", text=""):
        made.append(builder := Builder(system, tmp_path))
        if text:
            (tmp_path / "scenarios/mine.yaml").write_text(text, "utf-8")
            builder.bar.act("refresh")
            assert builder.bar.act("open", values={"what": "file:mine.yaml"}), builder.bar.error
        return Desk(builder)

    yield opened
    for builder in made:
        discard(builder)


@pytest.fixture
def relief(open_desk):
    return open_desk(text=(DATA / "relief.yaml").read_text("utf-8"))


def test_an_event_and_an_arrival_are_built_saved_and_played(open_desk):
    desk = open_desk()
    players = desk.scenario.sides[0]
    desk.do("add", "events")
    desk.set("events", 0, "name", to="Horns")
    desk.set("events", 0, "when", "round", to="1")
    desk.set("events", 0, "say", to="Horns in the hills.")
    desk.do("enter", "events", 0, "change", values={"key": f"{players.name}/willpower", "value": "+2"})
    assert desk.field(*TROOPS, 1, "arrives").options["Horns"] == "After: Horns"
    desk.set(*TROOPS, 1, "arrives", to="Horns")
    desk.do("add", "events")
    desk.set("events", 1, "when", "round", to="2")
    desk.set("events", 1, "win", to=players.name)
    desk.set("events", 1, "secret", to=True)
    battle = Battle(battlebook.load(desk.saved()), seed=1)
    assert battle.now.sides[0].troops[1].awaited
    battle.play()
    assert (battle.outcome, battle.round) == (players.name, 2)
    assert not battle.now.sides[0].troops[1].awaited
    assert battle.now.sides[0].willpower == players.leader.willpower + 2


@pytest.mark.parametrize("system", EVENTFUL)
def test_every_name_that_is_offered_is_accepted(open_desk, system):
    desk = open_desk(system)
    forces = {"cinematic": ["heroes", "modifiers"]}.get(system, [])
    for key in forces:
        desk.do("add", "sides", 0, key)
    if system == "massive":
        desk.do("add", "terrain")
        for side, unit in [(0, 0), (0, 1), (1, 0)]:
            desk.do("add", "sides", side, "units", unit, "powers")
            desk.do("add", "sides", side, "units", unit, "circumstances")
    desk.do("add", "events")
    draft = desk.builder.draft

    def offered(*place):
        field = desk.field("events", 0, *place)
        return [name for name in field.options if name] if field.is_offered else []

    side = next(iter(offered("when", "side")), None)
    events = [{"win": name} for name in offered("win")]
    events += [{"remove": [name]} for name in offered("remove", 0)]
    events += [{"when": {"falls": name}} for name in offered("when", "falls")]
    events += [{"when": {"losses": 50, "side": name}} for name in offered("when", "side")]
    events += [{"when": {"holds": name, "side": side}} for name in offered("when", "holds")]
    events += [{"change": dict.fromkeys(numbers, 1)} for numbers in desk.field("events", 0, "change").numbers.values()]
    assert {key for event in events for key in event} == {"win", "remove", "when", "change"}
    draft.put({("events",): [{"name": f"Event {number}"} | event for number, event in enumerate(events)]})
    assert draft.problems == {}


def test_renaming_keeps_events_pointing_at_the_same_things(relief):
    relief.do("enter", "events", 0, "change", values={"key": "Keep/leader/willpower", "value": "1"})
    relief.do("enter", "events", 0, "change", values={"key": "keep/Garrison/count", "value": "-5"})
    relief.do("add", "events")
    relief.do("add", "events", 2, "remove")
    relief.set(*TROOPS, 1, "arrives", to="New event")
    relief.set("max_rounds", to="unfinished")
    relief.set("sides", 0, "name", to="Tower")
    relief.set(*TROOPS, 0, "name", to="Guard")
    relief.set("sides", 1, "troops", 1, "name", to="Sappers")
    relief.set("events", 2, "name", to="Signal")
    relief.set("max_rounds", to="")
    silent, yields, signal = relief.scenario.events
    assert (silent.when.falls, silent.win, yields.when.side, yields.win) == ("Sappers", "Tower", "Tower", "Besiegers")
    assert silent.change == {"Tower/leader/willpower": 1, "Guard/count": -5}
    assert (signal.remove, relief.scenario.sides[0].troops[1].arrives) == (["Guard"], "Signal")


@pytest.mark.parametrize(
    "path", [path for path in SCENARIOS if "\nevents:" in path.read_text("utf-8")], ids=lambda path: path.stem
)
def test_whatever_is_renamed_the_events_mean_the_same(open_desk, path):
    desk = open_desk(text=path.read_text("utf-8"))

    def meaning():
        state = desk.scenario.start()
        seats = {actor.key: seat for seat, actor in enumerate(state.every(Actor))}
        return [arrival.event for arrival in state.arrivals], [
            (
                event.win,
                [(condition.side, condition.area) for condition in event.conditions],
                [(seats[part.cell.key], part.cell.field) for part in event.falls + event.effects],
            )
            for event in state.events
        ]

    before = meaning()
    homes = {"sides", "troops", "heroes", "modifiers", "units", "terrain", "party", "encounters", "outcomes", "events"}
    for number, place in enumerate(Names(desk.builder.draft.shape(), desk.builder.draft.data, homes).entries):
        desk.set(*place, desk.field(*place).name_key, to=f"Renamed {number}")
    assert meaning() == before


def test_each_event_is_summed_up_in_its_row(relief):
    relief.do("show", "events")
    assert "Engineers fallen" in relief.builder.editor.html
    assert "30% lost, by Keep, at a 50% chance" in relief.builder.editor.html


def test_namesakes_are_told_apart(relief):
    relief.set(*TROOPS, 0, "name", to="Engineers")
    assert relief.scenario.events[0].when.falls == "Besiegers/Engineers"
    assert relief.field("events", 0, "when", "falls").options["Keep/Engineers"] == "Engineers (Keep)"
    relief.do("add", "sides", 1, "heroes")
    relief.set("sides", 1, "heroes", 0, "name", to="Engineers")
    assert relief.scenario.start().events[0].falls[0].cell.key == "Besiegers/troops/Engineers"


def test_a_name_that_is_taken_never_hands_an_event_to_another(relief):
    relief.set("sides", 1, "troops", 1, "name", to="Levy")
    relief.set("sides", 1, "troops", 1, "name", to="Engineers")
    assert relief.scenario.events[0].when.falls == "Engineers"


def test_events_follow_the_sides_names_from_a_spreadsheet(relief):
    relief.do("paste", *TROOPS, value="Side,Name,Count,Con\nRed,Guard,10,3\nBlue,Engineers,5,3")
    assert relief.builder.editor.act("accept", how="replace")
    assert [event.win for event in relief.scenario.events] == ["Red", "Blue"]


@pytest.mark.parametrize(
    ("place", "typed", "marked", "words"),
    [
        (("events", 1, "when", "side"), "", None, "Say whose, with “Whose losses”: Keep or Besiegers."),
        (("events", 1, "when", "chance"), "150", None, "Chance (%) should be at most 100"),
        ((*TROOPS, 1, "arrives"), "The keep yields", None, "Relief column can never arrive"),
        ((*TROOPS, 0, "arrives"), "2", None, "Keep would have nobody on the field"),
        (("events", 0, "change", "Levy/luck"), "1", ("events", 0, "change"), "has no number called"),
    ],
)
def test_a_mistake_shows_beside_its_field(relief, place, typed, marked, words):
    relief.set(*place, to=typed)
    [(field, cause)] = relief.field().problems(below=True)
    assert field.place == (marked or place)
    assert words in cause
    relief.do("show", *field.place)
    assert relief.builder.editor.html.count(words) == 2, "beside it, and at the foot"


def test_removing_what_an_event_names_is_marked_there(relief):
    relief.do("remove", "sides", 1, "troops", 1)
    assert list(relief.builder.draft.problems) == [("events", 0, "when", "falls")]


def test_an_arrival_can_be_in_any_round_of_the_battle(relief):
    while (latest := list(relief.field(*TROOPS, 1, "arrives").options)[-1]) != relief.field(*TROOPS, 1, "arrives").text:
        relief.set(*TROOPS, 1, "arrives", to=latest)
    assert relief.scenario.sides[0].troops[1].arrives == 100


def test_own_rules_come_through_unedited(open_desk, tmp_path):
    @battlebook.house_rule("cinematic", "losses")
    def no_quarter(case, usual):
        """Losses are doubled: # all of them.

        Even the "lucky" ones."""
        return 2 * usual

    scenario = example("relief").with_rules(no_quarter)
    text = dumps(scenario).replace("own_rules:\n", "own_rules:\n  - {name: off_for_now, value: false}\n")
    before = loads(text).own_rules
    assert before[1:] == scenario.own_rules
    desk = open_desk(text=text)
    desk.set(*TROOPS, 0, "count", to="41")
    desk.do("show", "house_rules")
    assert "Off for now, No quarter" in desk.builder.editor.html
    assert "own_rules" not in desk.builder.editor.html
    assert battlebook.load(desk.saved()).own_rules == before
    save_scenario(desk.scenario, tmp_path / "fresh.yaml")
    assert battlebook.load(tmp_path / "fresh.yaml").own_rules == before


def test_walls_outlines_characters_powers_and_hiding(open_desk):
    desk = open_desk("massive")
    first = len(desk.scenario.terrain)
    desk.do("add", "terrain", kind="1")
    desk.do("add", "terrain", first, "path")
    desk.set("terrain", first, "path", 2, 0, to="900")
    desk.set("terrain", first, "cover", to="2")
    desk.do("add", "terrain", kind="2")
    unit = ("sides", 1, "units", 0)
    desk.do("add", *unit, "creatures", kind="1")
    desk.do("add", *unit, "powers")
    desk.set(*unit, "hidden", to=True)
    scenario = battlebook.load(desk.saved())
    wall, wood = scenario.terrain[first:]
    assert (wall.path, wall.width, wall.cover) == ([(700, 200), (700, 700), (900, 700)], 20, 2)
    assert len(wood.points) == 3
    enemy = scenario.sides[1].units[0]
    assert (enemy.hidden, enemy.creatures[-1].level, enemy.powers[0].rating) == (True, 5, -3)


def test_a_system_with_no_folder_can_be_built_from_nothing(open_desk, monkeypatch):
    bare = replace(registry.system_named("cinematic"), name="bare", folder=None)
    monkeypatch.setitem(registry._systems, "bare", bare)
    desk = open_desk("bare")
    for side in (0, 1):
        desk.do("show", "sides")
        desk.do("add", "sides")
        desk.do("add", "sides", side, "troops")
        for place in [
            ("leader", "brains"),
            ("leader", "willpower"),
            ("troops", 0, "count"),
            ("troops", 0, "constitution"),
        ]:
            desk.set("sides", side, *place, to="5")
    assert [side.name for side in desk.scenario.sides] == ["New side", "New side 2"]
    assert battlebook.load(desk.saved()) == desk.scenario
