"""When events happen, and what they do. This one source runs at the table and, compiled, for odds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from battlebook.engine.events.state import NO_EVENT, Arrival, Condition, Event, Eventful, Mark, Test
from battlebook.engine.state import UNDECIDED, Actor
from battlebook.engine.verbs import D100, check, note, read, rule, write

Setting = tuple[str, int]  # A field, and a value of it.


class Marks(NamedTuple):
    """How one kind of actor shows what has become of it."""

    fallen: Setting | None = None
    removed: Setting | None = None
    awaited: Setting | None = None  # It arrives by going back to the value that it was made with.


@rule
def _holds_nothing(battle: Any, area: int, side: int) -> bool:
    return False


@rule
def _no_points(battle: Any) -> int:
    return 0


@dataclass(frozen=True, kw_only=True)
class EventRules:
    """What events need to know of a system. The first six are rules."""

    lost: Callable[[Any, int], tuple[int, int]]  # What a side has lost, out of all who have taken the field.
    follow: Callable[[Any], None]  # Makes the state consistent after an event has changed it, or someone has arrived.
    end: Callable[[Any, int], None]  # Ends the fighting with that outcome.
    holds: Callable[[Any, int, int], bool] = _holds_nothing  # Whether an area is a side's alone.
    seen_holds: Callable[[Any, int, int], bool] = _holds_nothing  # Whether it looks so to the players.
    points: Callable[[Any], int] = _no_points
    marks: Mapping[type[Actor], Marks]
    areas: Callable[[Any], list[Any]] | None = None  # What `holds` takes an index into.
    fixed: frozenset[str] = frozenset()  # The GM's numbers that `follow` cannot follow, so no event may change.
    # What the players know of a side's losses, if that is less than `lost`.
    seen_lost: Callable[[Any, int], tuple[int, int]] | None = None
    is_seen: Callable[[Any], bool] = lambda newcomer: True  # Whether the players see it arrive.
    last_round: Callable[[Any], int] = lambda scenario: int(scenario.max_rounds)

    @property
    def has_points(self) -> bool:
        return self.points is not _no_points


@rule
def shows(battle: Eventful, mark: Mark) -> bool:
    return read(battle, mark.cell) == mark.value


@rule
def pending(event: Event) -> bool:
    return not event.happened and not event.cancelled


@rule
def happen(battle: Eventful, event: Event) -> None:
    event.happened = True
    event.happened_in = battle.round
    for effect in event.effects:
        write(battle, effect.cell, min(max(read(battle, effect.cell) + effect.by, effect.low), effect.high))


@rule
def is_due(battle: Eventful, arrival: Arrival) -> bool:
    called = arrival.event != NO_EVENT and battle.events[arrival.event].happened
    return (called or arrival.round <= battle.round) and shows(battle, arrival.awaited)


def round_end(system: EventRules) -> Callable[[Any], bool]:
    """A rule for the system's `step` to call at the end of a round, after its own morale and ending.

    It plays one event at most, and is true once none is left. An event that wins has called `end`.
    """
    lost, holds, points, follow, end = system.lost, system.holds, system.points, system.follow, system.end
    seen_holds = system.seen_holds

    @rule
    def met(battle: Eventful, condition: Condition) -> bool:
        if condition.test == Test.ROUND:
            return battle.round >= condition.value
        if condition.test == Test.LOSSES:
            gone, whole = lost(battle, condition.side)
            return 100 * gone >= condition.value * whole
        if condition.test == Test.HOLDS:
            condition.held = condition.held + 1 if holds(battle, condition.area, condition.side) else 0
            condition.seen_held = condition.seen_held + 1 if seen_holds(battle, condition.area, condition.side) else 0
            return condition.held >= condition.value
        return points(battle) >= condition.value

    @rule
    def happens(battle: Eventful, event: Event) -> bool:
        ready = len(event.conditions) + len(event.falls) > 0
        for mark in event.falls:
            ready = ready and shows(battle, mark)
        for condition in event.conditions:
            if condition.test != Test.CHANCE:
                # Tested even if another has failed, so that the rounds for which an area is held are counted.
                ready = met(battle, condition) and ready
            elif ready and check(battle, "event_chance", event, D100) > condition.value:
                note(battle, "event_missed", event, condition.value)
                return False
        return ready

    @rule
    def play(battle: Eventful) -> bool:
        if battle.next_event >= len(battle.events):
            battle.next_event = 0
            return True
        event = battle.events[battle.next_event]
        battle.next_event += 1
        if pending(event) and happens(battle, event):
            happen(battle, event)
            note(battle, "event_happened", event)
            follow(battle)
            if event.win != UNDECIDED:
                battle.next_event = 0
                end(battle, event.win)
        return False

    return play


@rule
def bring_arrivals(battle: Eventful) -> bool:
    """For the system to call when a round has just begun. If it is true, the system's `follow` should come next."""
    came = False
    for arrival in battle.arrivals:
        if is_due(battle, arrival):
            write(battle, arrival.awaited.cell, arrival.present)
            note(battle, "arrived", arrival)
            came = True
    return came


_rules: dict[type, EventRules] = {}


def rules_for(state: Eventful) -> EventRules:
    return _rules[type(state)]


def adopt(kind: type[Eventful], rules: EventRules) -> None:
    _rules[kind] = rules
