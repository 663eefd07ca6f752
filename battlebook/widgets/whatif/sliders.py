"""Sliders for everything, with the baseline and the variant side by side."""

import math
import os
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import traitlets

from battlebook.battle import Battle
from battlebook.battle.position import Position
from battlebook.charts import whatif as charts
from battlebook.engine.errors import BattlebookError
from battlebook.engine.model import printable, whole
from battlebook.engine.scenario import Scenario
from battlebook.engine.system import system_named
from battlebook.files.folder import Folder
from battlebook.whatif.comparison import Comparison
from battlebook.whatif.knob import Knob, Value
from battlebook.whatif.variants import Source, Subject
from battlebook.widgets.base import Group, Panel
from battlebook.widgets.chart import Chart
from battlebook.widgets.well_played import WellPlayed
from battlebook.widgets.whatif.background import BackgroundPanel
from battlebook.widgets.worker import QUICK, Job

MOST_SHOWN = 70
FIRST_SECONDS = 0.06  # What a first estimate may take, on all cores.


def typed(knob: Knob, text: str | bool) -> Value:
    """What a control sent, as one of the knob's values."""
    for option in knob.options:
        if str(option).casefold() == str(text).casefold():
            return option
    try:
        number = float(whole(text))
    except ValueError:
        raise BattlebookError(f"'{text}' is not a value for {knob.label}.") from None
    return int(number) if number.is_integer() else number


def first_battles(baseline: Position) -> Any:
    """The baseline's side of every first estimate, so that its figures hold still while a slider moves."""
    baseline.fight(0, 0, 1)  # The first call is slow.
    # Processor time, because the browser is busy drawing the lab meanwhile.
    deadline = time.thread_time() + FIRST_SECONDS * (os.cpu_count() or 1)
    fought = baseline.fight(0, 0, 1)
    while (done := fought.shape[1]) < QUICK and time.thread_time() < deadline:
        fought = np.hstack([fought, baseline.fight(0, done, min(1 + done // 4, QUICK - done))])
    return fought


def retitled(line: Battle, title: str) -> Battle:
    line = line.branch()
    line.scenario = line.scenario.model_copy(update={"title": title})
    return line


def set_aside(line: Battle, title: str, folder: Folder) -> Path:
    """Saves a what-if without making it the latest battle, which a restart resumes and the players' screen shows."""
    path = folder.new_save(title)
    retitled(line, title).save(path, aside=True)
    return path


class Sliders(Group):
    """`only` limits the sliders to the named knobs."""

    def __init__(self, source: Source, only: list[str] | None = None, folder: Folder | None = None) -> None:
        self.results = Results(Subject.of(source), folder, keeps=only is None)
        self.knobs = Knobs(self.results, only)
        right = Group([self.results, self.results.chart], "bb-results", column=True)
        super().__init__([self.knobs, right], "bb-sliders bb-few" if only else "bb-sliders")


class Knobs(Panel):
    template = "widgets/whatif/knobs.html"
    classes = "bb-knobs"

    def __init__(self, results: Results, only: list[str] | None) -> None:
        self.results, self.subject = results, results.subject
        self.only = [self.subject.knob(name) for name in only or ()]
        self.sections = [*dict.fromkeys(printable(knob.section) for knob in self.subject.listed.values())]
        players = printable(self.subject.baseline.outcomes[0]).casefold()
        forces = self.subject.words["forces"]
        self.section = max(self.sections, key=lambda name: name.casefold() in (players, forces))
        self.search = ""
        super().__init__()

    def view(self) -> dict[str, Any]:
        words = self.search.casefold().split()
        knobs = self.only or [
            knob
            for knob in self.subject.listed.values()
            if (
                all(word in f"{knob.name} {knob.title}".casefold() for word in words)
                if words
                else printable(knob.section) == self.section
            )
        ]
        changes = self.results.changes
        groups: dict[str, list[Knob]] = {}
        for knob in knobs[:MOST_SHOWN]:
            groups.setdefault(knob.heading, []).append(knob)
        return {
            "groups": groups.items(),
            "hidden": len(knobs[MOST_SHOWN:]),
            "changes": changes,
            "values": self.results.singly | changes,
        }

    def do_look(self, what: str, value: str) -> None:
        self.section, self.search = (value, "") if what == "section" else (self.section, value)

    def do_turn(self, knob: str, value: str | bool, moving: bool = False) -> None:
        turned = self.subject.knob(knob)
        changes = self.results.changes | {turned.name: typed(turned, value)}
        self.results.vary(
            {name: each for name, each in changes.items() if each != self.subject.knobs[name].value}, moving
        )

    def do_reset(self) -> None:
        self.results.vary({})


class Results(BackgroundPanel):
    template = "widgets/whatif/results.html"

    _view_count = traitlets.Int(0).tag(sync=True)

    def __init__(self, subject: Subject, folder: Folder | None, keeps: bool) -> None:
        self.subject, self._folder, self.keeps = subject, folder, keeps
        self.changes: dict[str, Value] = {}
        self.singly: dict[str, Value] = {}  # The same, with each whole-side knob as its parts.
        self.kept, self.stale = "", True
        self.chart = Chart(charts.compare())
        self.on_keep: Callable[[], None] = lambda: None
        self.on_vary: Callable[[], None] = lambda: None
        self._known: Any = None
        self.has_commander = system_named(subject.baseline.system).command is not None
        self._variant: Scenario | Battle | None = None  # None while nothing is changed.
        lock = threading.RLock()
        self.well_before = WellPlayed(lock, self.redraw)
        self.well_after = WellPlayed(lock, self.redraw)
        super().__init__(lock)
        self.vary({})

    @property
    def plays_well(self) -> bool:
        """A few sliders beside something else keep to the quick figure."""
        return self.keeps and self.has_commander and not self.subject.baseline.over

    def view(self) -> dict[str, Any]:
        before = self.well_before
        after = self.well_after if self.changes else before
        return super().view() | {"before": before, "after": after, "doubt": math.hypot(before.margin, after.margin)}

    def close(self) -> None:
        self.well_before.start(None)
        self.well_after.start(None)
        super().close()

    @traitlets.observe("_view_count")
    def _play_well(self, _: object = None) -> None:
        with self.lock:
            self.well_before.start(self._if_seen(self.subject.source))
            self.well_after.start(self._if_seen(self._variant))
            self.redraw()

    def _if_seen(self, source: Scenario | Battle | None) -> Scenario | Battle | None:
        """Playing well costs too much to work out unseen."""
        return source if self.plays_well and self._view_count > 0 else None

    @property
    def folder(self) -> Folder:
        return self._folder or Folder.here()

    def vary(self, changes: dict[str, Value], moving: bool = False) -> None:
        """Quick figures at once; sharper ones when the slider has come to rest."""
        singly = self.subject.singly(changes)
        variant = self.subject.variant(singly) if changes else None
        if changes != self.changes:
            self.on_vary()
        position = Position.of(variant) if variant else self.subject.baseline
        with self.lock:
            if changes != self.changes:
                self.changes, self.kept, self.stale = changes, "", True
                self.singly = singly
                self._variant = variant
                self.well_before.give_way()
                self.well_after.start(self._if_seen(variant))
                self.chart.add_class("bb-stale")
                self.redraw()
            self.worker.start(self._compare(position, moving))

    def do_keep(self, values: dict[str, str]) -> None:
        variant, title = self.subject.variant(self.changes), values["title"].strip() or "Variant"
        if isinstance(variant, Battle):
            path = set_aside(variant, title[:200], self.folder)
        else:
            path = self.folder.keep(variant.model_copy(update={"title": title[:200]}))
        self.kept = f"Saved as {path.parent.name}/{path.name}."
        self.on_keep()

    def _compare(self, variant: Position, moving: bool) -> Job:
        baseline = self.subject.baseline
        yield from self.worker.warm_up(system_named(baseline.system))
        if self._known is None:
            self._known = first_battles(baseline)
        comparison = Comparison(baseline, variant, 0, self._known)
        # The time limit is for a variant that takes far longer to fight than its baseline.
        yield partial(self._show, comparison.fight_for(3 * FIRST_SECONDS, self._known.shape[1]))
        self.worker.rest(0.5 if moving else 0.1)
        yield from self.worker.sharpen(comparison, self._show)

    def _show(self, frame: pd.DataFrame) -> None:
        self.frame, self.stale = frame, False
        self.redraw()
        with self.chart.hold_sync():
            self.chart.rows = charts.side_by_side(frame.to_dict("records"))
            self.chart.remove_class("bb-stale")
