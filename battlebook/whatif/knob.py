"""Everything that can be varied: the numbers and switches of a scenario, or of a battle in play."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from battlebook.engine.model import Place
from battlebook.engine.scenario import Scenario
from battlebook.engine.state import MAX_STAT, Actor, State, editables, field_types, words

Value = bool | int | float | str
INCLUDED = "included"
# Changing these makes a different battle, not a slightly easier or harder one.
UNRANKED = {"once", "withdrawn", "retired", "max_rounds", "angle", "width", "height", "x", "y"}
LABELS = {"at x": "feet east", "at y": "feet south", "size x": "width", "size y": "height"}


def spoken(name: str) -> str:
    """A knob's name, for a reader. Only its keys lose their underscores; the rest is the user's text."""
    *owner, field = name.split("/")
    return titled(tuple(owner), LABELS.get(field, field.replace("_", " ")))


def titled(owner: tuple[str, ...], label: str) -> str:
    return " · ".join([*(["house rules"] if owner == ("house_rules",) else owner), label])


def setting(value: object) -> str:
    return ("off", "on")[value] if isinstance(value, bool) else str(value).replace("_", " ")


@dataclass(frozen=True)
class Knob:
    owner: tuple[str, ...]  # Such as ("Castle", "Knights").
    field: str
    value: Value
    place: Place  # In the scenario's data; in a battle, the actor's key and the field.
    low: float = -MAX_STAT
    high: float = MAX_STAT
    options: tuple[Value, ...] = ()  # Of a switch.
    ranked: bool = True
    label: str = ""

    @property
    def name(self) -> str:
        return "/".join([*self.owner, self.field])

    @property
    def step(self) -> float:
        return 0.01 if self.high <= 1 and isinstance(self.value, float) else 1

    def nudged(self) -> list[Value]:
        """A switch's other settings, or a number a little lower and higher: by 1, or by a tenth if it is large."""
        if self.options:
            return [option for option in self.options if option != self.value]
        assert not isinstance(self.value, str)
        by = 0.05 if self.step < 1 else max(1, round(abs(self.value) / 10))
        return [each for each in (self.within(self.value - by), self.within(self.value + by)) if each != self.value]

    def span(self) -> tuple[float, float]:
        """A range worth exploring."""
        assert not isinstance(self.value, str)
        reach = 0.5 if self.step < 1 else max(10, abs(self.value))
        return self.within(self.value - reach), self.within(self.value + reach)

    def within(self, value: float) -> float:
        return type(self.step)(round(min(max(value, self.low), self.high), 4))


def of_scenario(scenario: Scenario) -> list[Knob]:
    return _distinct(list(_of_model(scenario, (), ())))


def of_state(state: State) -> list[Knob]:
    names = {actor.key: actor.name for actor in state.every(Actor)}
    found = []
    for actor in state.every(Actor):
        kind: type = type(actor)
        parts = actor.key.split("/")
        above = [names[key] for at in range(1, len(parts)) if (key := "/".join(parts[:at])) in names]
        owner = () if actor is state else (*above, actor.name)
        for name, (label, low, high, *_) in editables(kind).items():
            value, hint, place = getattr(actor, name), field_types(kind)[name], (actor.key, name)
            if issubclass(hint, IntEnum):
                found.append(Knob(owner, name, words(value), place, options=tuple(map(words, hint)), label=label))
            elif hint is bool:
                found.append(
                    Knob(owner, name, value, place, options=(False, True), ranked=name not in UNRANKED, label=label)
                )
            elif hint is not str:
                found.append(Knob(owner, name, value, place, low, high, ranked=name not in UNRANKED, label=label))
    return _distinct(found)


def _of_model(model: BaseModel, owner: tuple[str, ...], place: Place) -> Iterator[Knob]:
    for name, field in type(model).model_fields.items():
        value, here = getattr(model, name), (*place, name)
        if isinstance(value, BaseModel):
            yield from _of_model(value, (*owner, name), here)
        elif isinstance(value, list) and all(isinstance(each, BaseModel) for each in value):
            for at, each in enumerate(value):
                title = str(getattr(each, "name", None) or getattr(each, "title", None) or f"{name} {at + 1}")
                yield from _of_model(each, (*owner, title), (*here, at))
                if name != "sides":
                    yield Knob((*owner, title), INCLUDED, True, (*here, at), options=(False, True), ranked=False)
        elif isinstance(value, tuple | dict):
            for key, each in value.items() if isinstance(value, dict) else enumerate(value):
                if isinstance(each, BaseModel):
                    yield from _of_model(each, (*owner, name, str(key)), (*here, key))
                elif isinstance(each, int | float):
                    part = f"{name} {'xy'[key] if isinstance(key, int) else key}"
                    yield Knob(owner, part, each, (*here, key), ranked=isinstance(value, dict))
        elif isinstance(value, bool):
            yield Knob(owner, name, value, here, options=(False, True), ranked=name not in UNRANKED)
        elif isinstance(value, int | float):
            ranked = name not in UNRANKED
            yield Knob(
                owner, name, value, here, _bound(field, "ge", -MAX_STAT), _bound(field, "le", MAX_STAT), (), ranked
            )
        elif isinstance(value, str) and (options := [*_literals(field.annotation)]):
            yield Knob(owner, name, value, here, options=tuple(options))


def _literals(hint: Any) -> Iterator[str]:
    for each in get_args(hint):
        yield from [each] if get_origin(hint) is Literal else _literals(each)


def _bound(field: FieldInfo, name: str, otherwise: float) -> float:
    """A field's `ge` or `le`, wherever in its annotation that is."""
    parts: list[Any] = [field]
    for part in parts:
        if isinstance(bound := getattr(part, name, None), int | float):
            return bound
        parts += [*part.metadata, part.annotation] if isinstance(part, FieldInfo) else get_args(part)
    return otherwise


def _distinct(knobs: list[Knob]) -> list[Knob]:
    """Numbers the namesakes, such as a hero and a troop type that are both called Ogre."""
    seen, distinct = Counter[str](), []
    for knob in knobs:
        seen[knob.name] += 1
        field = knob.field if seen[knob.name] == 1 else f"{knob.field} {seen[knob.name]}"
        distinct.append(replace(knob, field=field, label=knob.label or spoken(knob.field)))
    return distinct
