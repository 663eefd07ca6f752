"""Counting what happens in simulated battles, alone or in pairs on the same dice."""

import math
import time
from collections.abc import Callable
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np

from battlebook.battle.position import OUTCOME, Position
from battlebook.battle.simulation import Z95, Odds, Tally, check_battles, estimate, in_batches, margin
from battlebook.engine.errors import BattlebookError, did_you_mean
from battlebook.engine.model import printable

# Called with how much is done, and how much there is in all.
Progress = Callable[[int, int], object]
SLICE = 0.15  # The seconds of fighting between two chances to cancel.


def no_progress(done: int, total: int) -> None:
    pass


class Pulse:
    """Passes on how much is done. Repeating that during a long fight gives `progress` its chance to cancel."""

    def __init__(self, progress: Progress = no_progress) -> None:
        self._progress = progress
        self._last = 0, 1
        self._told = time.monotonic()

    def __call__(self, done: int, total: int) -> None:
        self._last = done, total
        self._told = time.monotonic()
        self._progress(done, total)

    def repeat(self) -> None:
        if time.monotonic() - self._told > SLICE / 2:
            self(*self._last)


def unlike(ours: str, theirs: list[str]) -> str:
    """One of our names, numbered if the user has given it to something else."""
    taken = {name.casefold() for name in theirs}
    names = chain([ours], (f"{ours} ({number})" for number in count(2)))
    return next(name for name in names if name.casefold() not in taken)


def goals(position: Position) -> dict[str, list[str]]:
    """What a chance can be of, each with the outcomes that count. The first is the players' usual aim."""
    names = position.outcomes[:-1]
    exactly = {name: [name] for name in names}
    if position.two_sided:
        return exactly

    def from_rung(at: int) -> dict[str, list[str]]:
        return {unlike(f"{names[at]} or better", names) if names[at + 1 :] else names[at]: names[at:]}

    found = from_rung(min(len(names) - 1, (len(names) + 1) // 2))
    for at in range(1, len(names) - 1):
        found |= from_rung(at)
    return found | exactly


class Goal(NamedTuple):
    name: str
    outcomes: list[str]

    @staticmethod
    def of(position: Position, outcome: str | None) -> Goal:
        known = goals(position)
        for name, outcomes in known.items():
            if outcome is None or printable(name).casefold() == printable(outcome).casefold():
                return Goal(name, outcomes)
        raise BattlebookError(f"There is no outcome called '{outcome}'. {did_you_mean(str(outcome), known)}")

    def chance_in(self, odds: Odds) -> Chance:
        chance = sum(odds.outcomes.get(name, 0) for name in self.outcomes)
        return Chance(chance, 0 if odds.certain else margin(chance, odds.battles))

    def met(self, position: Position, results: Any) -> Any:
        """For each battle, whether it reached the goal."""
        return np.array([name in self.outcomes for name in position.outcomes])[results[OUTCOME]]


class Chance(NamedTuple):
    chance: float
    margin: float

    def shown(self, battles: int) -> str:
        return estimate(self.chance, battles) if self.margin else f"{self.chance:.0%}"

    @property
    def roughly(self) -> str:
        """In whole points. What merely did not turn up is never 0%."""
        if min(self.chance, 1 - self.chance) >= 0.005 or not self.margin:
            return f"{self.chance:.0%}"
        doubt = math.ceil(100 * self.margin)
        return f"under {doubt}%" if self.chance < 0.5 else f"over {100 - doubt}%"


def odds_of(position: Position, battles: int, seed: int, pulse: Pulse, threads: int | None = None) -> Odds:
    tally = Tally(position, seed, threads)
    while (odds := tally.fight_for(SLICE, check_battles(battles))).battles < battles:
        pulse.repeat()
    return odds


def chance_of(
    goal: Goal, position: Position, battles: int, seed: int, threads: int | None = None, pulse: Pulse | None = None
) -> Chance:
    return goal.chance_in(odds_of(position, battles, seed, pulse or Pulse(), threads))


def paired_margin(total: float, squares: float, battles: int) -> float:
    """The 95% margin of a mean difference, from its sum and its sum of squares.

    The last term keeps it honest when few pairs differ, or none.
    """
    variance = max(0, squares / battles - (total / battles) ** 2)
    return Z95 * math.sqrt(variance / battles + (Z95 / battles) ** 2)


class Effect(NamedTuple):
    chance: float
    difference: float
    margin: float
    changed: int  # How many battles ended differently.


class Yardstick:
    """A baseline's outcomes, fought once and kept at a byte or so a battle, to set variants against."""

    def __init__(self, baseline: Position, battles: int, seed: int, pulse: Pulse) -> None:
        self.baseline, self.battles, self.seed = baseline, check_battles(battles), seed
        self._pulse = pulse
        self._outcomes = self._fight(baseline)

    def effect(self, goal: Goal, variant: Position) -> Effect:
        return self.effects([goal], variant)[0]

    def effects(self, goals: list[Goal], variant: Position) -> list[Effect]:
        outcomes = self._outcomes if variant is self.baseline else self._fight(variant)
        return [self._effect(goal, variant, outcomes) for goal in goals]

    def _effect(self, goal: Goal, variant: Position, outcomes: Any) -> Effect:
        before, after = goal.met(self.baseline, [self._outcomes]), goal.met(variant, [outcomes])
        gained, lost = int((after & ~before).sum()), int((before & ~after).sum())
        same = np.array([self.baseline.outcomes.index(name) for name in variant.outcomes], outcomes.dtype)
        spread = 0 if variant is self.baseline else paired_margin(gained - lost, gained + lost, self.battles)
        changed = int((same[outcomes] != self._outcomes).sum())
        return Effect(float(after.mean()), (gained - lost) / self.battles, spread, changed)

    def _fight(self, position: Position) -> Any:
        smallest = np.min_scalar_type(len(position.outcomes))

        def work(first: int, battles: int) -> Any:
            return position.fight(self.seed, first, battles)[OUTCOME].astype(smallest)

        batches = []
        for batch in in_batches(work, 0, self.battles, position):
            batches.append(batch)
            self._pulse.repeat()
        return np.concatenate(batches)
