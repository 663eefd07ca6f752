"""The odds over a range of values, and the value that gives the odds you want."""

import math
import threading
from collections import deque
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor, Future
from itertools import islice, pairwise, product
from typing import Any

import numpy as np
import pandas as pd

from battlebook.engine.errors import BattlebookError
from battlebook.whatif.idle import why_idle
from battlebook.whatif.knob import Knob, Value, setting
from battlebook.whatif.trials import Chance, Goal, Progress, chance_of, no_progress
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

    rows = _measured(subject, axes, goal, battles, seed, progress, executor, cancel)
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


def _measured(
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

    def begin(point: tuple[Value, ...]) -> tuple[tuple[Value, ...], "Future[Chance] | Chance | str"]:
        try:
            position = subject.position(dict(zip(axes, point, strict=True)))
        except BattlebookError as error:
            return point, str(error)
        if executor:
            return point, executor.submit(chance_of, goal, position, battles, seed, 1)
        return point, chance_of(goal, position, battles, seed)

    points, rows = map(begin, product(*axes.values())), list[tuple[Any, ...]]()
    begun = deque(islice(points, IN_FLIGHT if executor else 0))
    try:
        while len(rows) < total and not (cancel and cancel.is_set()):
            begun.extend(islice(points, 1))
            point, task = begun.popleft()
            found = (math.nan, math.nan, task) if isinstance(task, str) else (*_result(task), "")
            rows.append((*point, *found))
            progress(len(rows), total)
    finally:
        for _, task in begun:
            if not isinstance(task, str | Chance):
                task.cancel()
    return rows


def _result(task: "Future[Chance] | Chance") -> Chance:
    return task if isinstance(task, Chance) else task.result()


def balance(
    source: Source,
    knob: str,
    chance: float,
    outcome: str | None = None,
    between: tuple[float, float] | None = None,
    tolerance: float = 0.03,
    battles: int = 10_000,
    seed: int = 0,
    progress: Progress = no_progress,
) -> pd.DataFrame:
    """Looks for the value of a knob at which the outcome has that chance, give or take `tolerance`.

    More need not be better, so the whole range is tried. `attrs["value"]` is the answer, or None if there is
    none, and `attrs["verdict"]` says so in words.
    """
    if not 0 < chance < 1:
        raise BattlebookError(f"The wanted chance should be between 0 and 1, such as 0.6, not {chance:g}.")
    subject = Subject.of(source)
    turned, goal = subject.knob(knob), Goal.of(subject.baseline, outcome)
    found: dict[Any, Chance] = {}
    refused: dict[Any, str] = {}

    def attempt(values: list[Value], battles: int) -> None:
        for value, *measured, problem in _measured(subject, {turned.name: values}, goal, battles, seed, progress):
            if problem:
                refused[value] = problem
            else:
                found[value] = Chance(*measured)

    def miss(value: Any) -> float:
        return abs(found[value].chance - chance)

    def crosses(a: Any, b: Any) -> bool:
        return a in found and b in found and (found[a].chance < chance) != (found[b].chance < chance)

    low, high = (0, 0) if turned.options else between or turned.span()
    attempt(grid(turned, low, high), battles)
    if not turned.options and low <= turned.value <= high:  # type: ignore[operator]
        attempt([turned.value], battles)  # The values allowed may be so few that the grid missed them all.
    if not found:
        raise BattlebookError(next(iter(refused.values())))
    # A wide range was only sampled: look closer wherever the curve crosses the mark, and round its nearest point.
    for _ in range(0 if turned.options else 6):
        best, tried = min(found, key=miss), sorted([*found, *refused])
        gaps = [(a, b) for a, b in pairwise(tried) if b - a > 1.5 * turned.step and (best in (a, b) or crosses(a, b))]
        attempt([value for a, b in gaps[:6] for value in grid(turned, a, b, 11) if value not in tried], battles)
    # The nearest of many estimates flatters itself, so the finalists are measured again with more battles.
    finalists = sorted(found, key=miss)[:3]
    attempt(finalists, 10 * battles)
    best = min(finalists, key=miss)
    rows = [(value, *found[value], miss(value) <= tolerance) for value in (found if turned.options else sorted(found))]
    frame = pd.DataFrame(rows, columns=[turned.name, "chance", "margin", "fits"])
    fits, shown = miss(best) <= tolerance, found[best].shown(10 * battles)
    verdict = f"{turned.title}: {setting(best)} gives {goal.name} {shown} (±{100 * found[best].margin:.1f})."
    note = ""
    if not fits:
        near = f"comes within {100 * tolerance:g} points of {chance:.0%}"
        verdict = f"No {_searched(turned, list(found))} {near}. The nearest is {verdict}"
        edge = min(refused, key=lambda value: 0 if turned.options else abs(value - best), default=None)
        note = why_idle(subject, [turned], frame) or refused.get(edge, "")
    frame.attrs = {
        "outcome": goal.name,
        "battles": battles,
        "titles": {turned.name: turned.title},
        "wanted": chance,
        "value": best if fits else None,
        "verdict": verdict,
        "note": note,
    }
    return frame


def _searched(knob: Knob, values: list[Any]) -> str:
    if knob.options:
        return "setting"
    low, high = min(values), max(values)
    sampled = len(values) < (high - low) / knob.step
    return f"value from {low:g} to {high:g}{' that was tried' if sampled else ''}"
