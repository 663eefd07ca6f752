"""The GM's hand on events and arrivals. An event is cancelled by a plain `Change`."""

from typing import Annotated

from battlebook.engine.edits import Edit, Pick
from battlebook.engine.errors import BattlebookError
from battlebook.engine.events import wording
from battlebook.engine.events.rules import happen, rules_for, shows
from battlebook.engine.events.state import Event, Eventful
from battlebook.engine.log import Said
from battlebook.engine.state import UNDECIDED, Actor
from battlebook.engine.verbs import write


class Fire(Edit):
    """Make an event happen now, whatever its conditions."""

    label = "Make an event happen"
    rule = "events"
    has_form = False

    event: Annotated[str, Pick(Event)]

    def apply(self, battle: Eventful) -> Said:
        event, rules = _unfinished(battle).find(self.event, Event), rules_for(battle)
        if event.happened:
            raise BattlebookError(f"{event.name} has already happened.")
        event.cancelled = False
        happen(battle, event)
        rules.follow(battle)
        if event.win != UNDECIDED:
            rules.end(battle, event.win)
        return wording.event_happened(battle, event)


class Arrive(Edit):
    """Bring someone who is still awaited onto the field now."""

    label = "Bring on an arrival"
    rule = "arrivals"
    has_form = False

    who: Annotated[str, Pick(Actor)]

    def apply(self, battle: Eventful) -> Said:
        actor = _unfinished(battle).find(self.who, Actor)
        for arrival in battle.arrivals:
            if arrival.awaited.cell.key == actor.key and shows(battle, arrival.awaited):
                write(battle, arrival.awaited.cell, arrival.present)
                rules_for(battle).follow(battle)
                return wording.arrived(battle, arrival)
        raise BattlebookError(f"Nobody is waiting for {actor.name} to arrive.")


def _unfinished(battle: Eventful) -> Eventful:
    if battle.over or any(event.happened and event.win != UNDECIDED for event in battle.events):
        raise BattlebookError("The fighting is over. Undo to go back to it.")
    return battle
