"""The odds over a range of values."""

import math
import threading
from collections import deque
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor, Future
from itertools import islice, product
from typing import Any

import numpy as np
import pandas as pd

from battlebook.engine.errors import BattlebookError
from battlebook.whatif.idle import why_idle
from battlebook.whatif.knob import Knob, Value
from battlebook.whatif.trials import Chance, Goal, Progress, Pulse, chance_of, no_progress
from battlebook.whatif.variants import Source, Subject

MAX_POINTS = 10_000
IN_FLIGHT = 256  # Points handed to an executor at a time.
GRID = 101


def grid(knob: Knob, low: float, high: float, most: int = GRID) -> list[Value]:
    """Every value from `low` to `high`, or that many of them evenly spaced."""
    if knob.options:
        return list(knob.options)
    if not low <= high:
        raise BattlebookError(f"The range of {knob.title} runs backwards, from {low:g} to {high:g}.")
    low, high = knob.within(low), knob.within(high)
    stride = knob.step * max(1, math.ceil((high - low) / knob.step / (most - 1) - 1e-9))
    return [*dict.fromkeys(knob.within(value) for value in [*np.arange(low, high, stride).tolist(), high])]


def sweep(
    source: Source,
    values: Mapping[str, Iterable[Value]],
    outcome: str | None = None,
    battles: int = 20_000,
    seed: int = 0,
    executor: Executor | None = None,
    progress: Progress = no_progress,
    cancel: threading.Event | None = None,
) -> pd.DataFrame:
    """The chance of the outcome at each value of one knob, or at each pair of values of two.

    Each point is one task for `executor`, if there is one. Setting `cancel` returns the points done so far.
    A point that the scenario's own rules forbid has no chance, and says why under `problem`.
    If a knob makes no difference, `attrs["note"]` says why.
    """
    subject = Subject.of(source)
    goal = Goal.of(subject.baseline, outcome)
    axes = {subject.knob(name).name: list(islice(each, MAX_POINTS + 1)) for name, each in values.items()}
    total = math.prod(map(len, axes.values()))
    if len(axes) != len(values) or len(axes) not in (1, 2) or not 1 <= total <= MAX_POINTS:
        raise BattlebookError(f"A sweep takes one knob or two different ones, and from 1 to {MAX_POINTS:,} points.")

    rows = measure_points(subject, axes, goal, battles, seed, progress, executor, cancel)
    if rows and all(row[-1] for row in rows):
        raise BattlebookError(rows[0][-1])
    frame = pd.DataFrame(rows, columns=[*axes, "chance", "margin", "problem"])
    knobs = [subject.knobs[name] for name in axes]
    frame.attrs = {
        "outcome": goal.name,
        "battles": battles,
        "titles": {knob.name: knob.title for knob in knobs},
        "note": why_idle(subject, knobs, frame.dropna()),
    }
    return frame


def measure_points(
    subject: Subject,
    axes: dict[str, list[Value]],
    goal: Goal,
    battles: int,
    seed: int,
    progress: Progress,
    executor: Executor | None = None,
    cancel: threading.Event | None = None,
) -> list[tuple[Any, ...]]:
    """For each point: its values, its chance and margin, and its problem."""
    total = math.prod(map(len, axes.values()))
    pulse = Pulse(progress)

    def begin(point: tuple[Value, ...]) -> tuple[tuple[Value, ...], Future[Chance] | Chance | str]:
        try:
            position = subject.position(dict(zip(axes, point, strict=True)))
        except BattlebookError as error:
            return point, str(error)
        if executor:
            return point, executor.submit(chance_of, goal, position, battles, seed, 1)
        return point, chance_of(goal, position, battles, seed, pulse=pulse)

    points, rows = map(begin, product(*axes.values())), list[tuple[Any, ...]]()
    begun = deque(islice(points, IN_FLIGHT if executor else 0))
    try:
        while len(rows) < total and not (cancel and cancel.is_set()):
            begun.extend(islice(points, 1))
            point, task = begun.popleft()
            found = (math.nan, math.nan, task) if isinstance(task, str) else (*_result(task), "")
            rows.append((*point, *found))
            pulse(len(rows), total)
    finally:
        for _, task in begun:
            if not isinstance(task, str | Chance):
                task.cancel()
    return rows


def _result(task: Future[Chance] | Chance) -> Chance:
    return task if isinstance(task, Chance) else task.result()
