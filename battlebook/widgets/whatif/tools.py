"""The what-if lab's other tabs. Each is a form, an answer in words, and a chart."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

import altair as alt
import pandas as pd

from battlebook import whatif
from battlebook.battle import Battle
from battlebook.charts import whatif as charts
from battlebook.engine.errors import BattlebookError, Gone
from battlebook.whatif.hindsight import LEAST_SWING
from battlebook.whatif.knob import Knob, Value, setting
from battlebook.whatif.rewinding import SecondLine
from battlebook.whatif.sweeps import grid
from battlebook.whatif.trials import Progress, goals
from battlebook.whatif.variants import Subject
from battlebook.widgets.base import Group
from battlebook.widgets.chart import Chart
from battlebook.widgets.whatif.background import BackgroundPanel
from battlebook.widgets.whatif.sliders import Results, set_aside, typed


class Tool(BackgroundPanel):
    draw: ClassVar[Callable[[pd.DataFrame], Any]]

    def __init__(self, sliders: Results) -> None:
        self.sliders, self.subject = sliders, sliders.subject
        self.changes: dict[str, Value] = {}  # Those that the answer was worked out with.
        self.chosen = ["", ""]  # The knobs picked in the form.
        self.chart = Chart(alt.Chart(alt.InlineData([])).mark_point())
        self.chart.layout.display = "none"
        super().__init__()
        self.tab = Group([self, self.chart], column=True)

    def view(self) -> dict[str, Any]:
        knobs, varied = self.subject.knobs, () if self.frame is None else self.frame.columns
        fixed = {name: value for name, value in self.changes.items() if name not in varied}
        return super().view() | {
            "goals": {name: name for name in goals(self.subject.baseline)},
            "names": {name: knob.title for name, knob in self.subject.listed.items()},
            "changed": [f"{knobs[name].title} {setting(value)}" for name, value in fixed.items()],
            "chosen": [knobs.get(name) for name in self.chosen],
        }

    def found(self, frame: pd.DataFrame | None) -> None:
        self.frame = frame
        self.chart.layout.display = "none" if frame is None or frame.empty else None
        if frame is not None and not frame.empty:
            self.chart.show(type(self).draw(frame))

    def varied(self) -> Subject:
        """The scenario or battle as the sliders now have it, but for the knobs that the tool itself varies."""
        self.changes = {name: value for name, value in self.sliders.changes.items() if name not in self.chosen}
        return Subject(self.subject.variant(self.changes))

    def do_choose(self, at: str, value: str) -> None:
        self.chosen[int(at)] = self.subject.knob(value).name if value else ""

    def range_of(self, at: int, values: dict[str, str]) -> tuple[Knob, float, float]:
        if not self.chosen[at]:
            raise BattlebookError("Pick what to vary first.")
        knob = self.subject.knob(self.chosen[at])
        if knob.options:
            return knob, 0, 0
        return knob, float(typed(knob, values[f"low{at}"])), float(typed(knob, values[f"high{at}"]))


class WhatMatters(Tool):
    template = "widgets/whatif/matters.html"
    draw = charts.what_matters

    def do_ask(self, values: dict[str, str]) -> None:
        subject, outcome = self.varied(), values["outcome"]
        variants = 2 * sum(knob.ranked for knob in subject.knobs.values())
        self.ask(subject.baseline, variants, lambda n, progress: whatif.what_matters(subject, outcome, n, 0, progress))


class Sweep(Tool):
    template = "widgets/whatif/sweep.html"
    draw = charts.sweep

    def do_ask(self, values: dict[str, str]) -> None:
        ranges = [self.range_of(at, values) for at in range(2 if self.chosen[1] else 1)]
        if self.chosen[0] == self.chosen[1]:
            raise BattlebookError("Pick two different things to vary, or just one.")
        subject = self.varied()
        axes = {knob.name: grid(knob, low, high, 61 if len(ranges) == 1 else 15) for knob, low, high in ranges}

        def work(battles: int, progress: Progress) -> pd.DataFrame:
            return whatif.sweep(subject, axes, values["outcome"], battles, progress=progress)

        self.ask(self.subject.baseline, 15 * 15 if len(axes) == 2 else 61, work)


class Balance(Tool):
    template = "widgets/whatif/balance.html"
    draw = charts.balance

    def __init__(self, sliders: Results, play: Callable[[dict[str, Value]], None]) -> None:
        self._play = play
        super().__init__(sliders)

    def do_play(self) -> None:
        if self.frame is None or self.frame.attrs["value"] is None:
            raise Gone("There is no answer to play.")
        self._play(self.subject.followed_by(self.changes, {self.frame.columns[0]: self.frame.attrs["value"]}))

    def do_ask(self, values: dict[str, str]) -> None:
        knob, low, high = self.range_of(0, values)
        subject, wanted = self.varied(), values["wanted"].strip().removesuffix("%")
        if not wanted.strip().isdecimal() or not 0 < int(wanted) < 100:
            raise BattlebookError(f"The wanted chance should be a percentage from 1 to 99, not '{values['wanted']}'.")

        def work(battles: int, progress: Progress) -> pd.DataFrame:
            chance, outcome = int(wanted) / 100, values["outcome"]
            search = partial(whatif.balance, subject, knob.name, chance, outcome, (low, high), progress=progress)
            return search(played_well=True, seconds=60) if values.get("play") == "well" else search(battles=battles)

        self.ask(self.subject.baseline, 150, work)


class Hindsight(Tool):
    template = "widgets/whatif/hindsight.html"
    draw = charts.turning_points

    def __init__(self, sliders: Results, battle: Battle) -> None:
        self.battle = battle
        super().__init__(sliders)

    def view(self) -> dict[str, Any]:
        return super().view() | {"luck": whatif.luck(self.battle).to_dict("records"), "least": LEAST_SWING}

    def do_ask(self, values: dict[str, str]) -> None:
        battle, outcome = self.battle, values["outcome"]
        self.ask(self.subject.baseline, 60, lambda n, progress: whatif.turning_points(battle, outcome, n, 0, progress))


class Rewind(Tool):
    """Replays `battle` from `step`, with the changes made on the sliders."""

    template = "widgets/whatif/rewind.html"
    draw = charts.compare_lines

    def __init__(self, sliders: Results, battle: Battle, step: int) -> None:
        self.battle, self.step = battle, step
        self.line: SecondLine | None = None
        self.kept: Path | None = None
        super().__init__(sliders)

    def do_ask(self, values: dict[str, str]) -> None:
        self.changes = self.sliders.changes
        first, second = self.battle, whatif.rewind(self.battle, self.step, self.changes)
        self.line, self.kept, outcome = second, None, values["outcome"]
        self.ask(
            self.subject.baseline, 120, lambda n, progress: whatif.compare_lines(first, second, outcome, n, 0, progress)
        )

    def do_keep(self) -> None:
        assert self.line
        self.kept = set_aside(self.line, f"{self.battle.scenario.title[:180]} (what if)", self.sliders.folder)
        self.sliders.on_keep()
