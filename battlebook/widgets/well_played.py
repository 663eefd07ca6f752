"""The second figure of the odds, with the players' side played well. It is worked out in the background."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

from battlebook.battle import Battle, Odds
from battlebook.battle.commander import played_well_from
from battlebook.battle.simulation import Tally, margin
from battlebook.engine.scenario import Scenario
from battlebook.widgets.worker import THREADS, Job, Worker
lazy from battlebook.whatif.trials import Goal

LEAST_BATTLES = 10  # Fewer say nothing.
MOST_BATTLES = 400
MOST_SECONDS = 60


class WellPlayed:
    """`changed` is called whenever there is more to show."""

    def __init__(self, lock: AbstractContextManager[Any], changed: Callable[[], object]) -> None:
        self.odds: Odds | None = None
        self.aim = ""
        self.chance = 0.0
        self.why_not = ""
        self._source: Battle | Scenario | None = None  # None once there is no more to work out.
        self.worker = Worker(lock, self._failed)
        self._changed = changed

    @property
    def shown(self) -> str:
        """Such as `75% ±4`, or `20 of 20`."""
        if not self.odds:
            return ""
        if not 0 < self.chance < 1:
            # A bound such as ">84%" would read as worse than a plain 98%.
            return f"{round(self.chance * self.odds.battles)} of {self.odds.battles}"
        return f"{self.chance:.0%} ±{100 * self.margin:.0f}"

    @property
    def margin(self) -> float:
        return margin(self.chance, self.odds.battles) if self.odds else 1

    def start(self, source: Battle | Scenario | None) -> None:
        """With no source, it only forgets what it had."""
        self.odds = None
        self.why_not = ""
        self._source = source
        self.give_way()

    def give_way(self) -> None:
        """Leaves the processor to other work for a moment, and then begins again. The figure so far stays."""
        self.worker.start(self._job(self._source) if self._source else None)

    def _job(self, source: Battle | Scenario) -> Job:
        # The first figure and the click's own repaint come first.
        self.worker.rest(1)
        yield lambda: None
        system = source.system if isinstance(source, Battle) else source.rule_system
        yield from self.worker.warm_up(system, commanded=True)
        yield lambda: None
        position = played_well_from(source)
        self.worker.fights(position)
        goal = Goal.of(position, None)
        tally = Tally(position, 0, THREADS)
        deadline = time.monotonic() + MOST_SECONDS
        while tally.battles < LEAST_BATTLES or (tally.battles < MOST_BATTLES and time.monotonic() < deadline):
            odds = tally.fight_for(1, MOST_BATTLES)
            if odds.battles >= LEAST_BATTLES:
                yield partial(self._show, odds, goal.name, sum(odds.outcomes[name] for name in goal.outcomes))
        yield self._finish

    def _finish(self) -> None:
        self._source = None

    def _show(self, odds: Odds, aim: str, chance: float) -> None:
        if self.odds and self.odds.battles >= odds.battles:
            return
        self.odds = odds
        self.aim = aim
        self.chance = chance
        self._changed()

    def _failed(self, error: Exception) -> None:
        self._finish()
        self.why_not = str(error)[:300]
        self._changed()
