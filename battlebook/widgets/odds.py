"""Live odds: a first estimate at once, sharpened in the background, and never shown once stale."""

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets
import traitlets

from battlebook.battle import Battle, Odds
from battlebook.battle.position import Position
from battlebook.battle.simulation import Tally
from battlebook.charts import chances
from battlebook.charts.style import outcome_colours
from battlebook.engine.scenario import Scenario
from battlebook.engine.system import Row
from battlebook.widgets.base import Panel
from battlebook.widgets.battle_panel import as_battle
from battlebook.widgets.chart import Chart
from battlebook.widgets.following import Follower
from battlebook.widgets.live import Live
from battlebook.widgets.well_played import WellPlayed
from battlebook.widgets.worker import QUICK, QUICK_SECONDS, THREADS, Job, Worker


class OddsBar(Follower, Panel, ipywidgets.ValueWidget):  # type: ignore[misc]
    """The chance of each outcome from where a battle stands. `chart()` and `details()` follow it."""

    template = "widgets/odds_bar.html"
    classes = "bb-odds"

    # The outcomes' chances. It is empty while new ones are being worked out.
    value = Live(lambda bar: dict(bar.odds.outcomes) if bar.odds else {})

    def __init__(self, source: Battle | Scenario, **keywords: Any) -> None:
        self.battle = as_battle(source)
        self.odds: Odds | None = None
        self.worker = Worker(self.battle.lock, self._failed)
        self.well_played = WellPlayed(self.battle.lock, self.redraw)
        self._past: dict[int, tuple[Row, Odds]] = {}  # By round: the state at its end, and the odds from there.
        self._followers: list[Callable[[], object]] = []
        self._chart: Chart | None = None
        self._shape: Odds | None = None  # The last bar stays, greyed and without figures, so that nothing jumps.
        super().__init__(**keywords)
        self.keep_in_step()
        self.catch_up()

    @property
    def asleep(self) -> bool:
        # Whoever observes `value` needs the odds, seen or not.
        return self._off_the_page and not self._announced

    def view(self) -> dict[str, Any]:
        well = self.well_played if self.battle.system.command else None
        return {"odds": self.odds, "shape": self._shape, "colours": outcome_colours(self.battle), "well": well}

    def chart(self) -> Chart:
        """The chance of each outcome after each round."""
        self._chart = self._chart or Chart(chances.draw(self.battle), self._rows())
        return self._chart

    def details(self) -> Panel:
        """Margins, expected losses and the assumed tactics."""
        return OddsDetails(self)

    def redraw(self) -> None:
        super().redraw()
        for follower in self._followers:
            follower()

    def close(self) -> None:
        self.worker.start(None)
        self.well_played.start(None)
        super().close()

    def catch_up(self) -> None:
        self.redraw()
        self.worker.start(self._job())
        self._play_well()

    @traitlets.observe("_view_count")
    def _play_well(self, _: object = None) -> None:
        """It costs too much to work out unseen."""
        if hasattr(self, "well_played"):
            wanted = self._view_count > 0 and self.battle.system.command and not self.battle.over
            self.well_played.start(self.battle if wanted else None)

    def _followed(self) -> None:
        self.odds = None
        self.worker.start(None)
        self.well_played.start(None)
        super()._followed()

    def _job(self) -> Job:
        battle = self.battle
        # The click's own repaint comes first.
        self.worker.rest(0.08)
        yield lambda: None
        # Not the battle's own seed, so the odds know nothing of the dice to come.
        seed = battle.seed + 1
        tally = yield from self.worker.estimate(battle, seed, self._show)
        self.worker.rest(0.2)
        yield lambda: None
        for round_, snapshot in self._ends().items():
            if self._past.get(round_, [None])[0] is not snapshot:
                position = Position(battle.system, battle.system.restore(snapshot), battle.last_round)
                odds = Tally(position, seed, THREADS).fight_for(5 * QUICK_SECONDS, QUICK)
                yield partial(self._past.__setitem__, round_, (snapshot, odds))
        yield from self.worker.sharpen(tally, self._show)

    def _ends(self) -> dict[int, Row]:
        with self.battle.lock:
            *past, _ = self.battle.rounds(chances.ROUNDS).items()
            return {round_: self.battle.timeline.snapshot(steps) for round_, steps in past}

    def _rows(self) -> list[Row]:
        ends = self._ends()
        known = {round_: odds for round_, (snapshot, odds) in self._past.items() if ends.get(round_) is snapshot}
        return chances.rows(self.battle, known | ({max(self.battle.rounds(1)): self.odds} if self.odds else {}))

    def _show(self, odds: Odds) -> None:
        self.odds = self._shape = odds
        # A rough figure would stay in the chart for good.
        if not self.battle.given and not odds.rough:
            self._past[max(self.battle.rounds(1))] = self.battle.timeline.snapshot(), odds
        self.redraw()
        if self._chart:
            self._chart.rows = self._rows()
        self.announce()

    def _failed(self, error: Exception) -> None:
        self.error = f"The odds could not be worked out. {type(error).__name__}: {str(error)[:300]}"


class OddsDetails(Panel):
    """Margins, expected losses and the assumed tactics. Given an `OddsBar`, it shares that bar's work."""

    template = "widgets/odds_details.html"

    def __init__(self, source: OddsBar | Battle | Scenario, **keywords: Any) -> None:
        self._bar = source if isinstance(source, OddsBar) else OddsBar(source)
        super().__init__(**keywords)
        self._bar._followers.append(self.redraw)

    def view(self) -> dict[str, Any]:
        return self._bar.view() | {"word": self._bar.battle.system.round_word}
