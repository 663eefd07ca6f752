"""Adds events to a system: their words, edits and rules, the players' objectives, and how each side wins."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from battlebook.engine.events import wording
from battlebook.engine.events.edits import Arrive, Fire
from battlebook.engine.events.rules import EventRules, adopt
from battlebook.engine.events.state import Event, Eventful
from battlebook.engine.players import Entry, Figure, Sheet, disclosed
from battlebook.engine.rulebook import Rulebook
from battlebook.engine.state import UNDECIDED, State
from battlebook.engine.system import Chosen, Measure, System, Way


def with_events[S: State](system: System[S], rules: EventRules) -> System[S]:
    """Its state must be `Eventful`, its scenario an `EventfulScenario`, and its `step` must call `round_end(rules)`."""
    assert issubclass(system.state, Eventful)
    adopt(system.state, rules)
    supplied = Rulebook.read(Path(__file__).with_name("rulebook.toml")).rules

    def sheets(battle: Any) -> list[Sheet]:
        own = system.players.sheets(battle)
        return own + _objectives(battle, own)

    def measures(battle: Any) -> list[Measure]:
        ways = [(event, Way(system.outcomes(battle)[event.win], event.name)) for event in _decisive(battle)]
        return system.measures(battle) + [
            Measure(f"{way.outcome}, by {way.name}", [(event, "happened")], chance=True, way=way) for event, way in ways
        ]

    def tactics(battle: Any, chosen: Chosen) -> list[str]:
        by_hand = [event.name for event in battle.events if not (event.conditions or event.falls or event.happened)]
        never = [f"Events that wait for the GM never happen: {', '.join(by_hand)}."] if by_hand else []
        return system.tactics(battle, chosen) + never

    return replace(
        system,
        rulebook=replace(system.rulebook, rules=system.rulebook.rules | supplied),
        wording=system.wording.joined(wording.wording),
        edits=(*system.edits, Fire, Arrive),
        players=replace(system.players, sheets=sheets),
        measures=measures,
        tactics=tactics,
    )


def _decisive(battle: Eventful) -> list[Event]:
    return [event for event in battle.events if event.win != UNDECIDED]


def _objectives(battle: Eventful, sheets: list[Sheet]) -> list[Sheet]:
    public = [event for event in _decisive(battle) if not event.secret and not event.cancelled]
    if not public:
        return []
    known = {entry.name for sheet in disclosed(sheets) for entry in sheet.entries}
    entries = []
    for event in public:
        lines = wording.progress(battle, event, known)
        value, full = next(((line.value, line.full) for line in lines if line.full), (None, 0))
        text = "It has happened" if event.happened else "; ".join(line.text for line in lines)
        entries.append(Entry(event.name, [Figure("", text, value, full)], wording.prize(battle, event)))
    return [Sheet("Objectives", 0, entries)]
