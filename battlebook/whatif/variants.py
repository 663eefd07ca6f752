"""A scenario or a battle with some of its knobs turned."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import pandas as pd

from battlebook.battle import Battle
from battlebook.battle.simulation import Position
from battlebook.engine.edits import Change
from battlebook.engine.errors import BattlebookError, did_you_mean
from battlebook.engine.model import keyword
from battlebook.engine.scenario import Scenario
from battlebook.files.scenarios import validate
from battlebook.whatif.knob import INCLUDED, Knob, Value, of_scenario, of_state

Changes = Mapping[str, Value]


class Subject:
    """What is being asked about. A battle is copied, so play can go on meanwhile."""

    def __init__(self, source: Scenario | Battle) -> None:
        if not isinstance(source, Scenario | Battle):
            raise BattlebookError("A what-if needs a scenario or a battle. Read a file with battlebook.load first.")
        self.source = source.branch() if isinstance(source, Battle) else source
        self.baseline = Position.of(self.source)

    @staticmethod
    def of(source: "Source") -> "Subject":
        return source if isinstance(source, Subject) else Subject(source)

    @cached_property
    def knobs(self) -> dict[str, Knob]:
        found = of_state(self.source.now) if isinstance(self.source, Battle) else of_scenario(self.source)
        return {knob.name: knob for knob in found}

    def knob(self, name: str) -> Knob:
        """By its name, or by the end of it. A modifier's own name stands for its value."""
        if name in self.knobs:
            return self.knobs[name]
        for ending in (f"/{keyword(name)}", f"/{keyword(name)}/value"):
            found = [knob for key, knob in self.knobs.items() if f"/{keyword(key)}".endswith(ending)]
            if len(found) > 1:
                raise BattlebookError(f"'{name}' could be {' or '.join(each.name for each in found[:6])}. Say which.")
            if found:
                return found[0]
        raise BattlebookError(f"There is nothing called '{name}' to change. {did_you_mean(name, self.knobs)}")

    def variant(self, changes: Changes) -> Scenario | Battle:
        turned = [(self.knob(name), _plain(value)) for name, value in changes.items()]
        if isinstance(self.source, Battle):
            battle = self.source.branch()
            if turned:
                battle.do(*edits(turned))
            return battle
        data = self.source.model_dump(mode="json", exclude_none=True)
        # Removals come last, and from the back, so that the other places stay true.
        left_out = sorted((knob.place for knob, value in turned if knob.field.startswith(INCLUDED) and not value))
        for knob, value in turned:
            if not knob.field.startswith(INCLUDED):
                _holder(data, knob.place)[knob.place[-1]] = value
        for place in reversed(left_out):
            del _holder(data, place)[place[-1]]
        return validate(data, lambda _: "That variant is not allowed")

    def position(self, changes: Changes) -> Position:
        return Position.of(self.variant(changes)) if changes else self.baseline


Source = Scenario | Battle | Subject


def knobs(source: Source) -> pd.DataFrame:
    """Everything that can be changed, by the names that the other tools take."""
    rows = [(knob.name, knob.value, knob.options or None) for knob in Subject.of(source).knobs.values()]
    return pd.DataFrame(rows, columns=["knob", "value", "options"])


def variant(source: Source, changes: Changes) -> Any:
    """A new scenario, or an unsaved copy of a battle, with those changes."""
    return Subject.of(source).variant(changes)


def edits(turned: list[tuple[Knob, Value]]) -> list[Change]:
    return [
        Change(who=str(knob.place[0]), field=str(knob.place[1]), value=value, reason="what if")
        for knob, value in turned
    ]


def _holder(data: Any, place: tuple[str | int, ...]) -> Any:
    for key in place[:-1]:
        data = data[key]
    return data


def _plain(value: Any) -> Value:
    """NumPy's numbers as Python's."""
    plain: Value = value.item() if hasattr(value, "item") else value
    return plain
