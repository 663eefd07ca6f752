"""A scenario or a battle with some of its knobs turned."""

from collections.abc import Mapping
from functools import cached_property
from itertools import pairwise
from typing import Any

import pandas as pd

from battlebook.battle import Battle
from battlebook.battle.position import Position
from battlebook.engine.edits import Change
from battlebook.engine.errors import BattlebookError, did_you_mean
from battlebook.engine.events.state import Condition
from battlebook.engine.model import Place, keyword, printable
from battlebook.engine.scenario import Scenario
from battlebook.engine.state import Actor
from battlebook.files.scenarios import validate
from battlebook.files.words import Words, words_for
from battlebook.whatif.knob import INCLUDED, Knob, Value, full_field, of_scenario, of_state
from battlebook.whatif.whole_sides import whole_side_knobs

Changes = Mapping[str, Value]
REASON = "what if"


class Subject:
    """What is being asked about. A battle is copied, so play can go on meanwhile."""

    def __init__(self, source: Scenario | Battle) -> None:
        if not isinstance(source, Scenario | Battle):
            raise BattlebookError("A what-if needs a scenario or a battle. Read a file with battlebook.load first.")
        self.source = source.branch() if isinstance(source, Battle) else source
        self.baseline = Position.of(self.source)
        self.words = words_for(self.baseline.system)

    @staticmethod
    def of(source: Source) -> Subject:
        return source if isinstance(source, Subject) else Subject(source)

    @cached_property
    def knobs(self) -> dict[str, Knob]:
        """Those that bear on a whole side come first."""
        scenario = self.source.scenario if isinstance(self.source, Battle) else self.source
        found = of_scenario(scenario)
        whole = whole_side_knobs(scenario, found)
        if isinstance(self.source, Battle):
            found = of_state(self.source.now)
        return {knob.name: knob for knob in sorted([*whole, *found], key=lambda knob: not knob.whole_side)}

    @cached_property
    def listed(self) -> dict[str, Knob]:
        """The knobs that a GM is offered."""
        return {name: knob for name, knob in self.knobs.items() if not knob.geometry}

    def knob(self, name: str) -> Knob:
        """By its name, or by the end of it. A modifier's own name stands for its value."""
        if name in self.knobs:
            return self.knobs[name]
        endings = f"/{keyword(printable(name))}", f"/{keyword(printable(name))}/value"
        found = [knob for key, knob in self.knobs.items() if f"/{keyword(printable(key))}".endswith(endings)]
        if len(found) > 1:
            raise BattlebookError(f"'{name}' could be {' or '.join(knob.name for knob in found[:6])}. Say which.")
        if found:
            return found[0]
        raise BattlebookError(f"There is nothing called '{name}' to change. {did_you_mean(name, self.knobs)}")

    def singly(self, changes: Changes) -> dict[str, Value]:
        """The changes, with a knob of many parts as those parts. One that is also turned by itself keeps that value."""
        turned = [(self.knob(name), _plain(value)) for name, value in changes.items()]
        parts = [part for knob, value in turned if knob.parts for part in knob.spread(value)]
        if parts and isinstance(self.source, Battle):
            parts = self._in_battle(self.source.scenario, parts)
        return {knob.name: value for knob, value in [*parts, *turned] if not knob.parts}

    def _in_battle(self, scenario: Scenario, parts: list[tuple[Knob, Value]]) -> list[tuple[Knob, Value]]:
        """Each number moves by as much as it would have at the start."""
        before = {knob.name: knob.value for knob in of_state(scenario.start())}
        moved: list[tuple[Knob, Value]] = []
        for after in of_state(_rewritten(scenario, parts).start()):
            if (knob := self.knobs.get(after.name)) and not knob.options and after.value != before[after.name]:
                moved.append((knob, knob.within(float(knob.value) + float(after.value) - float(before[after.name]))))
        # A rating follows a headcount, so it is set after that.
        return sorted(moved, key=lambda turned: turned[0].field in self.words["full"])

    def followed_by(self, changes: Changes, more: Changes) -> dict[str, Value]:
        """The changes that make what `more` makes of the variant with `changes`."""
        if more.keys() & changes.keys() or self.singly(more).keys() & self.singly(changes).keys():
            more = Subject(self.variant(changes)).singly(more)
        return {**changes, **more}

    def variant(self, changes: Changes) -> Scenario | Battle:
        turned = [(self.knobs[name], value) for name, value in self.singly(changes).items()]
        if isinstance(self.source, Battle):
            battle = self.source.branch()
            with battle.as_one_action():
                for knob, value in turned:
                    _turn(battle, knob, value, self.words)
            _keep_ladder(self.source.now, battle.now, self.words)
            return battle
        scenario = _rewritten(self.source, turned)
        _keep_ladder(self.source, scenario, self.words)
        return scenario

    def position(self, changes: Changes) -> Position:
        return Position.of(self.variant(changes)) if changes else self.baseline


Source = Scenario | Battle | Subject


def knobs(source: Source) -> pd.DataFrame:
    """What can be changed, by the names that the other tools take. Positions and shapes are left out."""
    rows = [(knob.name, knob.value, knob.options or None) for knob in Subject.of(source).listed.values()]
    return pd.DataFrame(rows, columns=["knob", "value", "options"])


def variant(source: Source, changes: Changes) -> Any:
    """A new scenario, or an unsaved copy of a battle, with those changes."""
    return Subject.of(source).variant(changes)


def edits(turned: list[tuple[Knob, Value]]) -> list[Change]:
    return [
        Change(who=str(knob.place[0]), field=str(knob.place[1]), value=value, reason=REASON) for knob, value in turned
    ]


def _turn(battle: Battle, knob: Knob, value: Value, words: Words) -> None:
    key, name = map(str, knob.place)
    actor = battle.now.find(key, Actor)
    if isinstance(actor, Condition) and isinstance(value, int) and not knob.low <= value <= knob.high:
        raise BattlebookError(f"{knob.title} should be from {knob.low:,} to {knob.high:,}, not {value:,}.")
    if (full := full_field(actor, name, words)) and isinstance(value, int):
        # Where several fields share one figure at full strength, it follows the best of them.
        parts = {part: getattr(actor, part) for part, figure in words["full"].items() if figure == full}
        if gain := max((parts | {name: value}).values()) - max(parts.values()):
            if value < knob.low:
                raise BattlebookError(f"{knob.title} should be at least {knob.low:,}, not {value:,}.")
            battle.edit(key, reason=REASON, **{full: getattr(actor, full) + gain})
        if getattr(battle.now.find(key, Actor), name) == value:
            return
    battle.do(*edits([(knob, value)]))


def _rewritten(scenario: Scenario, turned: list[tuple[Knob, Value]]) -> Scenario:
    data = scenario.model_dump(mode="json", exclude_none=True)
    # Removals come last, and from the back, so that the other places stay true.
    left_out = sorted(knob.place for knob, value in turned if knob.field.startswith(INCLUDED) and not value)
    for knob, value in turned:
        if not knob.field.startswith(INCLUDED):
            _holder(data, knob.place)[knob.place[-1]] = value
    for place in reversed(left_out):
        del _holder(data, place)[place[-1]]

    def where(place: Place) -> str:
        if place[:1] == ("events",) and place[1:]:
            return f"That variant does not fit the event {data['events'][place[1]]['name']}"
        return "That variant is not allowed"

    return validate(data, where)


def _keep_ladder(before: object, after: object, words: Words) -> None:
    """A threshold moved past another would make a Win worse than a Draw."""
    if not words["ladder"]:
        return

    def thresholds(source: object) -> dict[str, int]:
        found = {rung.name: getattr(rung, words["ladder"]["key"]) for rung in getattr(source, words["ladder"]["list"])}
        return {name: needed for name, needed in found.items() if needed is not None}

    was, now = thresholds(before), thresholds(after)
    for worse, better in pairwise(name for name in was if name in now):
        if now[better] < now[worse] and was[better] >= was[worse]:
            raise BattlebookError(
                f"{better} would need {now[better]:,} points, fewer than the {now[worse]:,} of {worse}. Move both."
            )


def _holder(data: Any, place: Place) -> Any:
    for key in place[:-1]:
        data = data[key]
    return data


def _plain(value: Any) -> Value:
    """NumPy's numbers as Python's, and 3.0 as 3."""
    plain: Value = value.item() if hasattr(value, "item") else value
    return int(plain) if isinstance(plain, float) and plain.is_integer() else plain
