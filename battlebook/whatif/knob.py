"""Everything that can be varied: the numbers and switches of a scenario, or of a battle in play."""

import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache
from importlib.resources import files
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from battlebook.engine.model import Place
from battlebook.engine.scenario import Scenario
from battlebook.engine.state import MAX_STAT, Actor, State, editables, field_types

Value = bool | int | float | str
INCLUDED = "included"
# Changing these makes a different battle, not a slightly easier or harder one.
UNRANKED = {"once", "withdrawn", "retired", "max_rounds", "angle", "width", "height", "x", "y"}
# The builder labels a pair of numbers as one.
HALVES = {"at x": "Feet east", "at y": "Feet south", "size x": "Width (ft)", "size y": "Height (ft)"}
# A knob means in a battle what it does in the scenario: a weaker force, not one that has taken losses.
# So each of these moves its figure at full strength by as much, and that figure is no knob of its own.
FULL = {
    "count": "starting",
    "life_points": "full_life",
    "hit_points": "full_hit_points",
    "superiority": "full_superiority",
    "melee": "fresh_rating",
    "ranged": "fresh_rating",
    "morale": "fresh_morale",
}
# A battle's fields that the scenario has under another name, where their own would mean something else.
RENAMED = {"charisma": "checks/charisma", "charisma_score": "charisma", "standing": "order", "order": "sealed_order"}


def setting(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return str(value).replace("_", " ")


@dataclass(frozen=True)
class Knob:
    owner: tuple[str, ...]  # Such as ("Castle", "Knights").
    field: str
    value: Value
    place: Place  # In the scenario's data; in a battle, the actor's key and the field.
    label: str
    section: str  # A side, or a list such as the party or the terrain.
    low: float = -MAX_STAT
    high: float = MAX_STAT
    options: tuple[Value, ...] = ()  # Of a switch.
    ranked: bool = True

    @property
    def name(self) -> str:
        return "/".join([*self.owner, self.field])

    @property
    def heading(self) -> str:
        return self.section if self.owner == ("house_rules",) else " · ".join(self.owner)

    @property
    def title(self) -> str:
        return f"{self.heading} · {self.label}" if self.owner else self.label

    @property
    def step(self) -> float:
        return 0.01 if self.high <= 1 and isinstance(self.value, float) else 1

    def nudged(self) -> list[Value]:
        """A switch's other settings, or a number a little lower and higher: by 1, or by a tenth if it is large."""
        if self.options:
            return [option for option in self.options if option != self.value]
        assert not isinstance(self.value, str)
        by = 0.05 if self.step < 1 else max(1, round(abs(self.value) / 10))
        return [near for near in (self.within(self.value - by), self.within(self.value + by)) if near != self.value]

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
    names = {actor.key: actor.name for actor in state.every(Actor) if actor is not state}
    found: list[Knob] = []
    for actor in state.every(Actor):
        parts = actor.key.split("/")
        above = [names[key] for at in range(1, len(parts)) if (key := "/".join(parts[:at])) in names]
        if actor is state:
            found += _of_actor(actor, (), "The battle")
        else:
            found += _of_actor(actor, (*above, actor.name), names.get(parts[0], _plain(parts[0])))
    return _distinct(found)


def full_field(actor: Actor, name: str) -> str | None:
    """The field that holds what this one was at full strength, if the actor has one."""
    kind: type = type(actor)
    return FULL[name] if FULL.get(name) in editables(kind) else None


def _of_actor(actor: Actor, owner: tuple[str, ...], section: str) -> Iterator[Knob]:
    kind: type = type(actor)
    for name, editable in editables(kind).items():
        value, hint = getattr(actor, name), field_types(kind)[name]
        if hint is str or name in FULL.values():
            continue
        label = editable.label[0].upper() + editable.label[1:]
        knob = Knob(owner, RENAMED.get(name, name), value, (actor.key, name), label, section)
        if issubclass(hint, IntEnum):
            yield replace(knob, value=value.name.lower(), options=tuple(member.name.lower() for member in hint))
        elif hint is bool:
            yield replace(knob, options=(False, True), ranked=name not in UNRANKED)
        else:
            low = editable.low
            if full := full_field(actor, name):
                low = max(low, editables(kind)[full].low + value - getattr(actor, full))
            yield replace(knob, low=min(low, value), high=editable.high, ranked=name not in UNRANKED)


def _of_model(model: BaseModel, owner: tuple[str, ...], place: Place) -> Iterator[Knob]:
    for name, field in type(model).model_fields.items():
        value, here = getattr(model, name), (*place, name)
        if isinstance(value, BaseModel):
            yield from _of_model(value, (*owner, name), here)
        elif isinstance(value, list) and all(isinstance(entry, BaseModel) for entry in value):
            for at, entry in enumerate(value):
                title = str(getattr(entry, "name", None) or getattr(entry, "title", None) or f"{name} {at + 1}")
                yield from _of_model(entry, (*owner, title), (*here, at))
                if name != "sides":
                    yield _knob((*owner, title), INCLUDED, True, (*here, at), options=(False, True), ranked=False)
        elif isinstance(value, tuple | dict):
            for key, entry in value.items() if isinstance(value, dict) else enumerate(value):
                if isinstance(entry, BaseModel):
                    yield from _of_model(entry, (*owner, name, str(key)), (*here, key))
                elif isinstance(entry, int | float):
                    part = f"{name} {'xy'[key] if isinstance(key, int) else key}"
                    yield _knob(owner, part, entry, (*here, key), ranked=isinstance(value, dict))
        elif isinstance(value, bool):
            yield _knob(owner, name, value, here, options=(False, True), ranked=name not in UNRANKED)
        elif isinstance(value, int | float):
            low, high = _bound(field, "ge", -MAX_STAT), _bound(field, "le", MAX_STAT)
            yield _knob(owner, name, value, here, low=low, high=high, ranked=name not in UNRANKED)
        elif isinstance(value, str) and (options := [*_literals(field.annotation)]):
            yield _knob(owner, name, value, here, options=tuple(options))


def _knob(owner: tuple[str, ...], field: str, value: Value, place: Place, **details: Any) -> Knob:
    """One of a scenario's, in the builder's words."""
    holder = next((key for key in reversed(place[:-1]) if isinstance(key, str)), "")
    labels = _builders_labels()
    label = HALVES.get(field) or labels.get(f"{holder}.{field}") or labels.get(field) or _plain(field)
    section = owner[0] if place[0] == "sides" else _plain(str(place[0]))
    return Knob(owner, field, value, place, label, section if owner else "The battle", **details)


@cache
def _builders_labels() -> dict[str, str]:
    text = (files("battlebook") / "widgets/builder/words.toml").read_text(encoding="utf-8")
    return dict(tomllib.loads(text)["labels"])


def _plain(key: str) -> str:
    return key.replace("_", " ").capitalize()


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
        number = seen[knob.name]
        numbered = replace(knob, field=f"{knob.field} {number}", label=f"{knob.label} {number}") if number > 1 else knob
        distinct.append(numbered)
    return distinct
