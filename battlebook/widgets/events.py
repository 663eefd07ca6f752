"""What is coming, and how near each objective is."""

import re
from functools import partial
from typing import Any

from battlebook.engine.events import wording
from battlebook.engine.events.rules import shows
from battlebook.engine.events.state import NO_EVENT, Event, Eventful, Mark
from battlebook.engine.log import minus
from battlebook.engine.state import UNDECIDED, Actor
from battlebook.engine.system import system_of
from battlebook.widgets.battle_panel import BattlePanel


def progress(state: Eventful, event: Event) -> list[wording.Progress]:
    """A line for each condition. Only the GM is told how much is left of one who must fall."""
    lines = wording.progress(state, event)
    falls = [_fall(state, mark, line) for mark, line in zip(event.falls, lines, strict=False)]
    return falls + lines[len(falls) :]


def _fall(state: Eventful, mark: Mark, line: wording.Progress) -> wording.Progress:
    """A system's `remaining(who)` is what is left of them and out of how much, or `None` if they got away."""
    if shows(state, mark):
        return wording.Progress(line.text, 1, 1)
    who = state.find(mark.cell.key, Actor)
    measure: Any = system_of(state).screen().vocabulary.get("remaining", lambda who: (0, 0))
    if (remaining := measure(who)) is None:
        return wording.Progress(f"{who.name}: left without falling")
    left, full = remaining
    return wording.Progress(f"{line.text}, {minus(left)} of {full:,} left", full - left, full) if full else line


def words_and_figures(text: str) -> tuple[str, str]:
    """Splits `Horde holds the gate: 2 of 4 rounds` before its first measure."""
    measure = re.search(r"\S*\d(% lost,)? of \d", text)
    at = measure.start() if measure else len(text)
    return text[:at], text[at:]


class Events(BattlePanel):
    """A card for each objective, event and arrival, which opens on a click. With none, it takes no room."""

    template = "widgets/events.html"
    classes = "bb-events"
    opened = ""  # The key of the card that is open.

    def view(self) -> dict[str, Any]:
        state = self.battle.now
        if not isinstance(state, Eventful):
            return {"events": [], "arrivals": []}
        return super().view() | {
            "events": sorted(state.events, key=lambda event: event.win == UNDECIDED),
            "arrivals": state.arrivals,
            "progress": partial(progress, state),
            "has_come": lambda arrival: shows(state, Mark(arrival.awaited.cell, arrival.present)),
            "words_and_figures": words_and_figures,
            "prize": wording.prize,
            "expected": wording.expected,
            "newcomer": wording.newcomer,
            "shows": shows,
            "NO_EVENT": NO_EVENT,
            "UNDECIDED": UNDECIDED,
        }

    def do_open(self, card: str = "") -> None:
        self.opened = "" if card == self.opened else card

    def do_edit(self, kind: str, values: dict[str, Any] | None = None, **more: str) -> None:
        self.opened = ""
        super().do_edit(kind, values, **more)
