"""A draft's odds, as it takes shape."""

import threading
from typing import Any

import traitlets

from battlebook.battle import Battle, Odds
from battlebook.charts.style import outcome_colours
from battlebook.widgets.base import Panel
from battlebook.widgets.well_played import WellPlayed
from battlebook.widgets.worker import Job, Worker

SEED = 1  # Every version of a draft meets the same luck, so a change in the odds comes from the edit.


class DraftOdds(Panel):
    template = "widgets/builder/odds.html"
    classes = "bb-odds"

    _view_count = traitlets.Int(0).tag(sync=True)

    def __init__(self) -> None:
        self.battle: Battle | None = None
        self.colours: dict[str, str] = {}
        self.shown = True
        self.odds: Odds | None = None
        self._shape: Odds | None = None
        self._lock = threading.RLock()
        self.worker = Worker(self._lock, self._failed)
        self.well_played = WellPlayed(self._lock, self.redraw)
        super().__init__()

    def view(self) -> dict[str, Any]:
        return {
            "odds": self.odds,
            "shape": self._shape,
            "colours": self.colours,
            "well": self.well_played if self.battle and self.battle.system.command else None,
        }

    def follow(self, battle: Battle | None) -> None:
        # Read here, because drawing must not wait for the battle's lock: a drag on the map holds that, and calls this.
        colours = outcome_colours(battle) if battle else {}
        with self._lock:
            self.battle, self.odds, self.error = battle, None, ""
            self.colours = colours
            self._play_well()
            self.worker.start(self._job(battle) if battle else None)

    def show(self, shown: bool) -> None:
        """Behind the table screen, it leaves the processor to the battle."""
        if shown != self.shown:
            self.shown = shown
            self._play_well()

    def close(self) -> None:
        self.worker.start(None)
        self.well_played.start(None)
        super().close()

    @traitlets.observe("_view_count")
    def _play_well(self, _: object = None) -> None:
        """It costs too much to work out unseen."""
        with self._lock:
            seen = self.battle if self.shown and self._view_count > 0 else None
            self.well_played.start(seen.scenario if seen and seen.system.command else None)
            self.redraw()

    def _job(self, battle: Battle) -> Job:
        tally = yield from self.worker.estimate(battle.scenario, SEED, self._show)
        self.worker.rest(0.3)
        yield from self.worker.sharpen(tally, self._show)

    def _show(self, odds: Odds) -> None:
        self.odds = self._shape = odds
        self.redraw()

    def _failed(self, error: Exception) -> None:
        self.error = f"The odds could not be worked out. {type(error).__name__}: {str(error)[:300]}"
