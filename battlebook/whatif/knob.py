"""Everything that can be varied: the numbers and switches of a scenario, or of a battle in play."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any

from battlebook.engine.errors import BattlebookError
from battlebook.engine.events.entries import EventEntry, When
from battlebook.engine.events.rules import shows
from battlebook.engine.events.state import NO_EVENT, Arrival, Condition, Event, Test
from battlebook.engine.house_rules import title_of
from battlebook.engine.model import Place
from battlebook.engine.scenario import MAX_ROUNDS, Scenario
from battlebook.engine.state import MAX_STAT, Actor, OwnRule, State, editables, field_types
from battlebook.engine.system import system_named, system_of
from battlebook.files.shapes import Shape, shape_of_model
from battlebook.files.words import Words, plain, words_for

Value = bool | int | float | str
Owner = tuple[str, ...]
INCLUDED = "included"
SWITCH = (False, True)
AS_IT_IS = 100  # Per cent.


def setting(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return str(value).replace("_", " ")


@dataclass(frozen=True)
class Knob:
    owner: Owner  # Such as ("Castle", "Knights").
    field: str
    value: Value
    place: Place  # In the scenario's data; in a battle, the actor's key and the field.
    label: str
    section: str  # A side, or a list such as the party or the terrain.
    low: float = -MAX_STAT
    high: float = MAX_STAT
    options: tuple[Value, ...] = ()  # Of a switch.
    ranked: bool = True
    geometry: bool = False  # A position, size or shape. It is in no list, but can be turned by its name.
    parts: tuple[Knob, ...] = ()  # The scenario's knobs that this one turns together.
    scales: bool = False  # It is a percentage of each part. Otherwise it is added to each.
    of_side: bool = False  # It is one number, but it bears on the whole side.

    @property
    def whole_side(self) -> bool:
        return bool(self.parts) or self.of_side

    @property
    def noun(self) -> str:
        """Its label, without the units."""
        return self.label.rpartition(" (")[0] or self.label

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

    def spread(self, value: Value) -> list[tuple[Knob, Value]]:
        """What each of its parts becomes, if that is anything new."""
        if type(value) is not int or not self.low <= value <= self.high:
            raise BattlebookError(f"{self.title} should be a whole number from {self.low:,} to {self.high:,}.")
        turned = [(part, part.within(self._moved(int(part.value), value))) for part in self.parts]
        return [(part, new) for part, new in turned if new != part.value]

    def _moved(self, old: int, by: int) -> int:
        return (old * by + AS_IT_IS // 2) // AS_IT_IS if self.scales else old + by

    def change_to(self, value: int) -> str:
        """In words, for a number."""
        by = value - int(self.value)
        if self.parts:
            amount = f"{'up' if by > 0 else 'down'} by {abs(by):,}{'%' if self.scales else ''}"
            return f"{self.heading}: {self.noun} {amount}"
        return f"{self.heading + ': ' if self.owner else ''}{self.label} {value:,} instead of {self.value:,}"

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
    return _distinct(list(_ScenarioKnobs(scenario).within(scenario, (), ())))


def of_state(state: State) -> list[Knob]:
    words = words_for(system_of(state).name)
    names = {actor.key: actor.name for actor in state.every(Actor) if actor is not state}
    # By owner, so that an arrival stands with the rest of the newcomer's knobs.
    found: dict[Owner, list[Knob]] = {}
    for actor in state.every(Actor):
        parts = actor.key.split("/")
        above = tuple(names[key] for at in range(1, len(parts)) if (key := "/".join(parts[:at])) in names)
        # What belongs to no side is kept in the battle's own lists, such as its terrain.
        top = parts[1] if parts[0] == state.key and parts[2:] else parts[0]
        section = names.get(parts[0], plain(top))
        if actor is state:
            knobs = list(_of_actor(actor, (), "The battle", words))
        elif isinstance(actor, OwnRule):
            knobs = [_own_rule(actor.name, actor.value, (actor.key, "value"))]
        elif isinstance(actor, Event):
            knobs = [] if actor.happened else list(_of_event(actor, words))
        elif isinstance(actor, Arrival):
            knobs = list(_of_arrival(state, actor, above, section))
        elif isinstance(actor, Condition):
            knobs = []  # They come with their event.
        else:
            knobs = list(_of_actor(actor, (*above, actor.name), section, words))
        for knob in knobs:
            found.setdefault(knob.owner, []).append(knob)
    return _distinct([knob for knobs in found.values() for knob in knobs])


def full_field(actor: Actor, name: str, words: Words) -> str | None:
    """The field that holds what this one was at full strength, if the actor has one."""
    kind: type = type(actor)
    full: str | None = words["full"].get(name)
    return full if full in editables(kind) else None


def _of_actor(actor: Actor, owner: Owner, section: str, words: Words) -> Iterator[Knob]:
    kind: type = type(actor)
    for name, editable in editables(kind).items():
        value, hint = getattr(actor, name), field_types(kind)[name]
        if hint is str or name in words["full"].values():
            continue
        label = editable.label[0].upper() + editable.label[1:]
        field = words["renamed"].get(name, name)
        knob = _marked(Knob(owner, field, value, (actor.key, name), label, section), [name], words)
        if issubclass(hint, IntEnum):
            yield replace(knob, value=value.name.lower(), options=tuple(member.name.lower() for member in hint))
        elif hint is bool:
            yield replace(knob, options=SWITCH)
        else:
            low = editable.low
            if full := full_field(actor, name, words):
                low = max(low, editables(kind)[full].low + value - getattr(actor, full))
            yield replace(knob, low=min(low, value), high=editable.high)


def _marked(knob: Knob, keys: list[str], words: Words) -> Knob:
    geometry = words.includes("geometry", keys)
    ranked = not geometry and not words.includes("unranked", keys)
    return replace(knob, ranked=ranked, geometry=geometry, of_side=words.includes("whole_side", keys))


def _of_event(event: Event, words: Words) -> Iterator[Knob]:
    """Its conditions go by the scenario's keys."""
    for condition in event.conditions:
        key = "rounds" if condition.test == Test.HOLDS else condition.test.name.lower()
        shape = shape_of_model(When).parts[key]
        label = words.label(["when", key])
        place = condition.key, "value"
        yield Knob((event.name,), f"when/{key}", condition.value, place, label, "Events", shape.low, shape.high)
    yield from _of_actor(event, (event.name,), "Events", words)


def _of_arrival(state: Any, arrival: Arrival, owner: Owner, section: str) -> Iterator[Knob]:
    if arrival.event == NO_EVENT and shows(state, arrival.awaited):
        label = _arrives(system_of(state).name)
        low = editables(Arrival)["round"].low
        yield Knob(owner, "arrives", arrival.round, (arrival.key, "round"), label, section, low, MAX_ROUNDS)


def _arrives(system: str) -> str:
    return f"Arrives in {system_named(system).round_word}"


def _own_rule(name: str, value: bool, place: Place) -> Knob:
    return Knob(("house_rules",), name, value, place, f"{title_of(name)} (your own)", "House rules", options=SWITCH)


class _ScenarioKnobs:
    """A scenario's knobs, in the builder's words."""

    def __init__(self, scenario: Scenario) -> None:
        self.system = scenario.system
        self.words = words_for(scenario.system)
        self.shape = shape_of_model(type(scenario))

    def within(self, group: Any, owner: Owner, place: Place, prefix: str = "") -> Iterator[Knob]:
        for key, shape in self.shape.at(place).parts.items():
            value = getattr(group, key)
            here = (*place, key)
            # Whether the players know of an event makes no difference to the odds.
            if value is None or (isinstance(group, EventEntry) and key == "secret"):
                continue
            if here == ("own_rules",):
                yield from (_own_rule(own.name, own.value, (key, at, "value")) for at, own in enumerate(value))
            elif isinstance(value, When):
                yield from self.within(value, owner, here, f"{key}/")
            elif shape.kind == "group":
                yield from self.within(value, (*owner, key), here)
            elif shape.is_table:
                yield from self._rows(value, shape, owner, here)
            elif shape.kind in ("pair", "mapping"):
                yield from self._parts(value, shape, owner, here)
            elif isinstance(value, bool):
                yield replace(self._knob(owner, prefix + key, value, here), options=SWITCH)
            elif shape.kind == "choice" and isinstance(value, str):
                yield replace(self._knob(owner, prefix + key, value, here), options=shape.options)
            elif isinstance(value, int | float):
                knob = replace(self._knob(owner, prefix + key, value, here), low=shape.low, high=shape.high)
                yield replace(knob, label=_arrives(self.system)) if key == "arrives" else knob

    def _rows(self, rows: list[Any], shape: Shape, owner: Owner, place: Place) -> Iterator[Knob]:
        for at, row in enumerate(rows):
            name = str(getattr(row, shape.item.name_key, None) or f"{place[-1]} {at + 1}")
            yield from self.within(row, (*owner, name), (*place, at))
            if place != ("sides",):
                knob = self._knob((*owner, name), INCLUDED, True, (*place, at))
                yield replace(knob, label="Included", options=SWITCH, ranked=False)

    def _parts(self, parts: Any, shape: Shape, owner: Owner, place: Place) -> Iterator[Knob]:
        """A pair is a position or a size."""
        is_pair = shape.kind == "pair"
        for key, part in enumerate(parts) if is_pair else parts.items():
            if shape.item.kind == "group":
                yield from self.within(part, (*owner, str(place[-1]), str(key)), (*place, key))
            elif isinstance(part, int | float):
                # With a slash in it, the end of its name could be another knob's name.
                ending = "xy"[key] if is_pair else str(key).replace("/", " ")
                knob = self._knob(owner, f"{place[-1]} {ending}", part, (*place, key))
                label = self.words.label([knob.field]) if is_pair else f"{knob.label}: {ending}"
                knob = replace(knob, label=label, low=shape.item.low, high=shape.item.high)
                yield replace(knob, ranked=not is_pair, geometry=is_pair)

    def _knob(self, owner: Owner, field: str, value: Value, place: Place) -> Knob:
        keys = self.shape.keys_to(place)
        section = "The battle"
        if owner:
            section = owner[0] if place[0] == "sides" else plain(keys[0])
        return _marked(Knob(owner, field, value, place, self.words.label(keys), section), keys, self.words)


def _distinct(knobs: list[Knob]) -> list[Knob]:
    """Numbers the namesakes, such as a hero and a troop type that are both called Ogre."""
    seen, distinct = Counter[str](), []
    for knob in knobs:
        seen[knob.name] += 1
        number = seen[knob.name]
        numbered = replace(knob, field=f"{knob.field} {number}", label=f"{knob.label} {number}") if number > 1 else knob
        distinct.append(numbered)
    return distinct
