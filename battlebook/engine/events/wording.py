"""Events in words: their log lines, and how near each is."""

from typing import NamedTuple

from battlebook.engine.events.rules import rules_for, shows
from battlebook.engine.events.state import NO_EVENT, Arrival, Condition, Event, Eventful, Test
from battlebook.engine.log import ARRIVAL, ROUT, Moment, Roll, Said, counted, minus, quoted
from battlebook.engine.state import UNDECIDED, Actor
from battlebook.engine.system import Stage, system_of
from battlebook.engine.wording import Wording

wording = Wording()
ROUGHLY = 10  # The enemy's numbers are secret, so the players hear of their losses in steps of this many per cent.


class Progress(NamedTuple):
    text: str
    value: int = 0
    full: int = 0  # 0 if there is nothing to measure.


def stage(battle: Eventful) -> Stage:
    """For the system's `stage`, while it plays the end of a round."""
    word = system_of(battle).round_word
    return Stage(f"End of the {word}", f"End the {word}", "events", "Any event that is due happens.", automatic=True)


def newcomer(battle: Eventful, arrival: Arrival) -> Actor:
    return battle.find(arrival.awaited.cell.key, Actor)


def expected(battle: Eventful, arrival: Arrival) -> str:
    """Such as `in round 3`."""
    word = system_of(battle).round_word
    if arrival.event == NO_EVENT:
        return f"in {word} {max(arrival.round, battle.round + 1)}"
    event = battle.events[arrival.event]
    return f"in {word} {battle.round + 1}" if event.happened else f"in the {word} after “{event.name}”"


def prize(battle: Eventful, event: Event) -> str:
    """What an event that ends the battle brings."""
    system = system_of(battle)
    outcome = system.outcomes(battle)[event.win]
    if not system.two_sided:
        return f"The outcome is {outcome}"
    return f"Victory for {outcome}" if event.win < len(system.sides(battle)) else "A draw"


def progress(battle: Eventful, event: Event, known: set[str] | None = None) -> list[Progress]:
    """A line for each condition. For the players, `known` holds the names of those whom they know of."""
    lines = []
    for mark in event.falls:
        name = battle.find(mark.cell.key, Actor).name
        name = name if known is None or name in known else "One who is yet to be seen"
        lines.append(Progress(f"{name}: {'fallen' if shows(battle, mark) else 'must fall'}"))
    return lines + [_progress(battle, condition, known is not None) for condition in event.conditions]


def _progress(battle: Eventful, condition: Condition, for_players: bool) -> Progress:
    system, rules, needed = system_of(battle), rules_for(battle), condition.value
    side = system.sides(battle)[condition.side]
    match condition.test:
        case Test.ROUND:
            now = min(battle.round, needed)
            return Progress(f"{system.round_word.title()} {now} of {needed}", now, needed)
        case Test.LOSSES:
            rough = for_players and condition.side > 0
            gone, whole = ((rough and rules.seen_lost) or rules.lost)(battle, condition.side)
            share = 100 * gone // max(whole, 1)
            share -= share % ROUGHLY if rough else 0
            return Progress(f"{side}: {'about ' if rough else ''}{share}% lost, of {needed}%", share, needed)
        case Test.HOLDS:
            assert rules.areas
            area = rules.areas(battle)[condition.area].name
            held = min(condition.seen_held if for_players else condition.held, needed)
            return Progress(f"{side} holds {area}: {held} of {counted(needed, system.round_word)}", held, needed)
        case Test.POINTS:
            points = rules.points(battle)
            return Progress(f"{minus(points)} of {counted(needed, 'point')}", points, needed)
    return Progress(f"A {needed}% chance each {system.round_word}")


@wording.roll("its chance", "events")
def event_chance(battle: Eventful, event: Event, roll: Roll) -> str:
    return f"it happens on {event.conditions[-1].value} or less"


@wording.note("events")
def event_missed(battle: Eventful, event: Event, needed: int) -> Said:
    return Said(f"{event.name}: not yet, since it needs {needed} or less.").in_passing()


@wording.note("events")
def event_happened(battle: Eventful, event: Event) -> Said:
    wins = event.win != UNDECIDED
    title = f"{event.name.rstrip('.')}."
    ending = f"{prize(battle, event)}." if wins else ""
    does = f"{'; '.join(event.does)}." if event.does else ""
    public = [title if wins and not event.secret else "", event.say, ending]
    said = Said(" ".join(filter(None, [title, event.say, does, ending])), " ".join(filter(None, public)))
    if event.say:
        return said.marking(quoted(event.say, 12 if wins else ROUT))
    return said.marking(Moment("“{what}” decided it", what=event.name, weight=12)) if public[0] else said


@wording.note("arrivals")
def arrived(battle: Eventful, arrival: Arrival) -> Said:
    who, system = newcomer(battle, arrival), system_of(battle)
    text = (
        f"{who.name} ({system.sides(battle)[who.side]}): now on the field."
        if system.two_sided
        else f"{who.name} arrives."
    )
    said = Said(text, text if rules_for(battle).is_seen(who) else "")
    return said.marking(Moment("{who} joined the battle", who.name, weight=ARRIVAL))
