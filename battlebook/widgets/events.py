"""What is coming, and how near each objective is."""

from typing import Any

from battlebook.engine.events import wording
from battlebook.engine.events.rules import shows
from battlebook.engine.events.state import NO_EVENT, Eventful
from battlebook.engine.state import UNDECIDED
from battlebook.widgets.battle_panel import BattlePanel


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
            "progress": wording.progress,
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
