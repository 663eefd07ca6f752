"""Turns a scenario's events and arrivals into a battle's. A mistake is raised with its place in the scenario."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Annotated, Any, Self, cast

from pydantic import BaseModel, Field, model_validator

from battlebook.engine.errors import BattlebookError, did_you_mean
from battlebook.engine.events.entries import Arriving, EventEntry, When
from battlebook.engine.events.rules import rules_for
from battlebook.engine.events.state import NO_EVENT, Arrival, Condition, Effect, Event, Eventful, Mark, Test
from battlebook.engine.log import signed
from battlebook.engine.model import MAX_LIST, Place, Unique, keyword, problem
from battlebook.engine.scenario import MAX_ROUNDS, Scenario
from battlebook.engine.state import Actor, Cell, editables, field_types, key_of
from battlebook.engine.system import system_of

NAMES = {
    Test.ROUND: "First round",
    Test.LOSSES: "Losses",
    Test.HOLDS: "Rounds held",
    Test.POINTS: "Points",
    Test.CHANCE: "Chance",
}


class EventfulScenario(Scenario):
    events: Annotated[list[EventEntry], Field(max_length=MAX_LIST), Unique] = []

    @model_validator(mode="after")
    def _events_fit(self) -> Self:
        if self.events or any(entry.arrives for _, entry in _arriving(self, ())):
            self.start()
        return self

    def start(self) -> Eventful:
        state = cast(Eventful, super().start())
        events = [_event(state, entry, ("events", at)) for at, entry in enumerate(self.events)]
        state.arrivals = _arrivals(state, self)
        state.events = events
        return state

    def warnings(self) -> list[str]:
        last = rules_for(self.start()).last_round(self) if self.events else 0
        return super().warnings() + [
            f"{entry.name} waits for {self.rule_system.round_word} {entry.when.round}, but the battle ends before that."
            for entry in self.events
            if (entry.when.round or 0) > last
        ]


@contextmanager
def _at(*place: str | int) -> Iterator[None]:
    try:
        yield
    except BattlebookError as error:
        text = str(error)
        raise problem(text[0].lower() + text[1:] if text.startswith("Nothing") else text, *place) from None


def _event(state: Eventful, entry: EventEntry, place: Place) -> Event:
    key = key_of("battle", "events", entry.name)
    event = Event(key=key, name=entry.name, conditions=[], falls=[], effects=[], does=[], say=entry.say.strip())
    event.secret = entry.secret
    event.conditions = _conditions(state, key, entry.when, (*place, "when"))
    if entry.when.falls:
        with _at(*place, "when", "falls"):
            event.falls = [_marked(state, entry.when.falls, "fallen")]
    if entry.win:
        with _at(*place, "win"):
            event.win = _index(entry.win, system_of(state).outcomes(state), "outcome or side")
    for name, by in entry.change.items():
        with _at(*place, "change", name):
            whose, effects, label = _changes(state, name, by)
        event.effects += effects
        event.does.append(f"{whose}: {label} {signed(by)}")
    for at, name in enumerate(entry.remove):
        with _at(*place, "remove", at):
            mark = _marked(state, name, "removed")
        event.effects.append(Effect(mark.cell, 0, mark.value, mark.value))
        event.does.append(f"{state.find(mark.cell.key, Actor).name} removed")
    return event


def _conditions(state: Eventful, key: str, when: When, place: Place) -> list[Condition]:
    system, rules = system_of(state), rules_for(state)
    side = area = 0
    with _at(*place, "side"):
        if when.side:
            side = _index(when.side, system.sides(state), "side", "party")
        elif (when.losses or when.holds) and system.two_sided:
            raise BattlebookError(f"say whose, with 'side': {' or '.join(system.sides(state))}")
    if when.holds:
        with _at(*place, "holds"):
            if not rules.areas:
                raise BattlebookError(f"{system.rulebook.title} has no map, so there is no area to hold")
            area = _index(when.holds, [ground.name for ground in rules.areas(state)], "area")
    if when.points is not None and not rules.has_points:
        raise problem(f"{system.rulebook.title} has no points to count", *place, "points")
    wanted = {
        Test.ROUND: when.round,
        Test.LOSSES: when.losses,
        Test.HOLDS: (when.rounds or 1) if when.holds else None,
        Test.POINTS: when.points,
        Test.CHANCE: when.chance,
    }
    return [
        Condition(key=f"{key}/{test.name.lower()}", name=NAMES[test], side=side, test=test, value=value, area=area)
        for test, value in wanted.items()
        if value is not None
    ]


def _index(name: str, names: list[str], kind: str, short: str = "") -> int:
    for index, known in enumerate(names):
        if known.casefold() == name.casefold() or (name.casefold() == short and known.casefold() == f"the {short}"):
            return index
    raise BattlebookError(f"there is no {kind} called '{name}'. {did_you_mean(name, names)}")


def _marked(state: Eventful, name: str, fate: str) -> Mark:
    settings = {kind: getattr(marks, fate) for kind, marks in rules_for(state).marks.items() if getattr(marks, fate)}
    actor: Actor = state.find(name, cast(Any, tuple(settings)))
    field, value = settings[type(actor)]
    return Mark(Cell(actor.key, field), int(value))


def _changes(state: Eventful, name: str, by: int) -> tuple[str, list[Effect], str]:
    """Whose number it is, an effect for each of them, and what the number is called."""
    actors, field = _owners(state, name)
    kind: type = type(actors[0])
    label = editables(kind)[field].label
    if field_types(kind)[field] is not int or field in rules_for(state).fixed:
        raise BattlebookError(f"an event cannot add to '{label}'")
    effects = [Effect(Cell(actor.key, field), by, *editables(kind)[field][1:3]) for actor in actors]
    return name.rpartition("/")[0] if len(actors) > 1 else actors[0].name, effects, label


def _owners(state: Eventful, name: str) -> tuple[list[Actor], str]:
    def has(actor: Actor, field: str) -> bool:
        kind: type = type(actor)
        return field in editables(kind)

    # A modifier's own name stands for its value.
    with suppress(BattlebookError):
        if has(modifier := state.find(name, Actor), "value"):
            return [modifier], "value"
    owner, _, field = name.rpartition("/")
    field = keyword(field)
    actors: list[Actor] = [state]
    if owner:
        # A scenario keeps some numbers in a group, such as a side's `leader`, where a battle has them on the side.
        whose = owner.removesuffix("/leader").removesuffix("/checks")
        sides = [side.casefold() for side in system_of(state).sides(state)]
        if side := [at for at, known in enumerate(sides) if whose.casefold() in (known, known.removeprefix("the "))]:
            members = [actor for actor in state.every(Actor) if actor.side == side[0] and actor is not state]
            itself = [actor for actor in members if actor.name.casefold() == sides[side[0]]]
            marked = [actor for actor in members if (marks := rules_for(state).marks.get(type(actor))) and marks.fallen]
            actors = [actor for actor in itself if has(actor, field)] or [*itself, *marked]
        else:
            actors = [state.find(whose, Actor)]
    if found := [actor for actor in actors if has(actor, field)]:
        return found, field
    known = [field for actor in actors for field in editables(cast(type, type(actor)))]
    raise BattlebookError(f"{owner or 'the battle'} has no number called '{field}'. {did_you_mean(field, known)}")


def _arriving(model: BaseModel, place: Place) -> Iterator[tuple[Place, Any]]:
    if isinstance(model, Arriving):
        yield place, model
        return
    for key, value in model:
        if isinstance(value, list):
            for at, entry in enumerate(value):
                if isinstance(entry, BaseModel):
                    yield from _arriving(entry, (*place, key, at))


def _arrivals(state: Eventful, scenario: EventfulScenario) -> list[Arrival]:
    marks = rules_for(state).marks
    entries = list(_arriving(scenario, ()))
    if not any(entry.arrives for _, entry in entries):
        return []
    actors = [actor for actor in state.every(Actor) if type(actor) in marks and marks[type(actor)].awaited]
    arrivals = []
    for (place, entry), actor in zip(entries, actors, strict=True):
        if entry.arrives not in (None, 1):
            with _at(*place, "arrives"):
                arrivals.append(_arrival(state, scenario, actor, entry.arrives))
    rules_for(state).follow(state)
    for side, name in enumerate(system_of(state).sides(state)):
        if not rules_for(state).lost(state, side)[1]:
            place = next(place for (place, _), actor in zip(entries, actors, strict=True) if actor.side == side)
            raise problem(f"{name} would have nobody on the field at the start", *place, "arrives")
    return arrivals


def _arrival(state: Eventful, scenario: EventfulScenario, actor: Actor, arrives: int | str) -> Arrival:
    event, word = NO_EVENT, system_of(state).round_word
    never = f"{actor.name} can never arrive:"
    if isinstance(arrives, str):
        event = _index(arrives, [entry.name for entry in scenario.events], "event")
        entry = scenario.events[event]
        if entry.win:
            raise BattlebookError(f"{never} {entry.name} ends the battle")
        if entry.when.falls and _marked(state, entry.when.falls, "fallen").cell.key == actor.key:
            raise BattlebookError(f"{never} {entry.name} waits for them to fall")
        earliest = (entry.when.round or 1) + 1
    else:
        earliest = arrives
    deadlines = [
        entry.when.round for entry in scenario.events if entry.win and entry.when == When(round=entry.when.round)
    ]
    if earliest > (last := min([rules_for(state).last_round(scenario), *filter(None, deadlines)])):
        raise BattlebookError(f"{never} the battle ends with {word} {last}, before {word} {earliest}")
    field, value = cast(tuple[str, int], rules_for(state).marks[type(actor)].awaited)
    present = getattr(actor, field)
    setattr(actor, field, type(present)(value))
    return Arrival(
        key=f"{actor.key}/arrival",
        name="arrival",
        side=actor.side,
        round=earliest if event == NO_EVENT else MAX_ROUNDS + 1,
        event=event,
        awaited=Mark(Cell(actor.key, field), int(value)),
        present=int(present),
    )
