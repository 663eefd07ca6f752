"""Makes a battle easy, even or desperate in a click. The builder and the what-if lab both have it."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

import pandas as pd
import traitlets

from battlebook import whatif
from battlebook.engine.errors import Gone
from battlebook.engine.scenario import Scenario
from battlebook.whatif.fairness import LEVELS
from battlebook.whatif.knob import Value
from battlebook.whatif.trials import Chance, Progress
from battlebook.whatif.variants import Subject
from battlebook.widgets.whatif.background import BackgroundPanel
from battlebook.widgets.worker import Job

Use = Callable[[Subject, dict[str, Value]], None]
VARIANTS = 30  # A search costs about as much as fighting this many in full.
LEAST = 500  # With fewer battles, an offer's margin would be wider than the tolerance.


class FairFight(BackgroundPanel):
    """`subject` gives what is to be balanced. Each offer has a button for each of `uses`, under its label."""

    template = "widgets/whatif/fair_fight.html"
    classes = "bb-fair"

    _view_count = traitlets.Int(0).tag(sync=True)

    def __init__(
        self, subject: Callable[[], Subject], uses: Mapping[str, Use], lock: AbstractContextManager[Any] | None = None
    ) -> None:
        self._subject = subject
        self.uses = uses
        self.asked: Subject | None = None
        self.level = ""
        self.played_well = False
        self.has_commander = True
        self.decides = ""  # Why the battle is lopsided, if it is.
        self.applied = ""
        self._unexplained: Scenario | None = None
        super().__init__(lock)

    def view(self) -> dict[str, Any]:
        return super().view() | {"levels": LEVELS, "roughly": lambda row: Chance(row["chance"], row["margin"]).roughly}

    def follow(self, scenario: Scenario | None) -> None:
        """Forgets what was found for an earlier version. Given a scenario, it says unasked why that is lopsided."""
        with self.lock:
            self.clear()
            self.decides = self.applied = ""
            self._unexplained = scenario
            self._explain_if_seen()
            self.redraw()

    def do_figure(self, value: bool) -> None:
        self.played_well = value
        if self.progress or self.frame is not None:
            self.do_ask(self.level)

    def do_ask(self, level: str) -> None:
        subject = self.asked = self._subject()
        played_well = self.played_well and self.has_commander
        self.level, self.applied = level, ""

        def work(battles: int, progress: Progress) -> pd.DataFrame:
            frame = whatif.fair_fight(
                subject, level, None if played_well else max(battles, LEAST), 0, progress, played_well
            )
            explain = partial(whatif.what_decides, subject, min(battles, 1000), 0, lambda *_: progress(99, 100))
            frame.attrs["decides"] = self.decides or explain()
            return frame

        self.ask(subject.baseline, VARIANTS, work)

    def do_use(self, offer: str, how: str) -> None:
        if self.frame is None or self.asked is None or int(offer) >= len(self.frame):
            raise Gone("The battle has changed since that offer.")
        row = self.frame.iloc[int(offer)]
        self.uses[how](self.asked, row["changes"])
        self.clear()
        self.applied = row["offer"]

    def found(self, frame: pd.DataFrame | None) -> None:
        self.frame = frame
        if frame is not None:
            self.decides = frame.attrs["decides"]

    @traitlets.observe("_view_count")
    def _explain_if_seen(self, _: object = None) -> None:
        with self.lock:
            if self._unexplained and self._view_count > 0 and not self.progress:
                self.worker.start(self._explanation(self._unexplained))

    def _explanation(self, scenario: Scenario) -> Job:
        # The odds and the click's own repaint come first.
        self.worker.rest(1.5)
        yield lambda: None
        yield from self.worker.warm_up(scenario.rule_system)
        yield partial(self._say, whatif.what_decides(scenario, 500, 0, self._unless_replaced))

    def _say(self, sentence: str) -> None:
        self.decides, self._unexplained = sentence, None
        self.redraw()
