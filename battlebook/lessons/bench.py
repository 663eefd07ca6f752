"""One rule beside something to move or roll, and a picture of the effect."""

import inspect
import random
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from battlebook.charts.bars import Bar, bar_rows, bars
from battlebook.engine.errors import BattlebookError
from battlebook.engine.log import Line, percent
from battlebook.engine.scenario import Scenario
from battlebook.widgets.base import Group, Panel
from battlebook.widgets.chart import Chart

Tone = Literal["good", "fair", "poor", "bad"]


class Control(NamedTuple):
    kind: Literal["die", "slider", "pick"]
    label: str
    options: Mapping[Any, object]  # Each value, and how it is shown.


def die(label: str, sides: int) -> Control:
    return Control("die", label, {face: face for face in range(1, sides + 1)})


def slider(label: str, low: int, high: int, step: int = 1) -> Control:
    return Control("slider", label, {value: value for value in range(low, high + 1, step)})


def pick(label: str, options: Mapping[Any, str]) -> Control:
    return Control("pick", label, options)


def switch(label: str) -> Control:
    return pick(label, {False: "No", True: "Yes"})


@dataclass(frozen=True)
class Shown:
    """What the rules made of one setting of the controls."""

    headline: str
    lines: Sequence[Line] = ()
    value: int = 0  # The result that matters, for facts and exercises.
    verdict: str = ""  # Neighbouring faces with the same verdict make one band under a die.
    tone: Tone = "fair"
    working: Sequence[str] = ()  # Arithmetic that is in no log.
    bars: Sequence[Bar] = ()
    table: Sequence[Sequence[str | int]] = ()  # To look things up in. Each row begins with its heading.
    top: int = 0  # The chart is at least this tall, so that its scale holds still.
    lane: Sequence[tuple[str, float, str]] = ()  # Markers on a strip of ground: a name, a place from 0 to 1, a class.
    rules: tuple[str, ...] = ()  # In place of the bench's own.


def bands(play: Callable[[int], Shown], sides: int) -> list[tuple[Shown, range]]:
    """The runs of faces that share a verdict. A higher face never brings one back, so each end is found by halving."""
    found, faces = [], range(1, sides + 1)
    while faces:
        first = play(faces[0])
        end = bisect_left(faces, True, key=lambda face: play(face).verdict != first.verdict)
        found.append((first, faces[:end]))
        faces = faces[end:]
    return found


def chance_of(play: Callable[[int], Shown], sides: int, *verdicts: str) -> str:
    return percent(sum(len(faces) for shown, faces in bands(play, sides) if shown.verdict in verdicts) / sides)


class Dials(Panel):
    """A control that is named after a house rule also switches that rule in the quotation."""

    template = "lessons/bench.html"

    def __init__(
        self,
        scenario: Scenario,
        rules: tuple[str, ...],
        play: Callable[..., Shown],
        controls: dict[str, Control],
        axes: tuple[str, str] | None,
    ) -> None:
        self.scenario, self.rules, self.controls = scenario, rules, controls
        self.chart = Chart(bars(*axes)) if axes else None
        # Each redraw plays many faces of each die, and most of those have been played before.
        self.play = lru_cache(maxsize=2000)(play)
        self.start = {name: inspect.signature(play).parameters[name].default for name in controls}
        self.values, self.rulings = dict(self.start), False
        super().__init__()

    @property
    def shown(self) -> Shown:
        return self.play(**self.values)

    def bands(self, name: str) -> list[tuple[Shown, range]]:
        """What each face of a die would bring, with everything else as it stands."""
        return bands(lambda face: self.play(**self.values | {name: face}), len(self.controls[name].options))

    def view(self) -> dict[str, Any]:
        usual = self.scenario.house_rules
        switched = {name: value for name, value in self.values.items() if name in type(usual).model_fields}
        scenario = self.scenario.model_copy(update={"house_rules": type(usual)(**switched)})
        return {"shown": self.shown, "scenario": scenario, "house_rules": switched}

    def redraw(self) -> None:
        super().redraw()
        if self.chart:
            self.chart.rows = bar_rows(self.shown.bars, self.shown.top)

    def do_set(self, control: str, value: str, moving: bool = False) -> None:
        options = {str(option): option for option in self.controls[control].options}
        if value not in options:
            raise BattlebookError(f"{self.controls[control].label} cannot be '{value}'.")
        self.values[control] = options[value]

    def do_roll(self, control: str) -> None:
        self.values[control] = random.choice(list(self.controls[control].options))

    def do_rulings(self) -> None:
        self.rulings = not self.rulings

    def do_reset(self) -> None:
        self.values = dict(self.start)


class Bench(Group):
    def __init__(self, dials: Dials) -> None:
        self.dials, self.chart = dials, dials.chart
        super().__init__([dials, dials.chart] if dials.chart else [dials], "bb-bench")
