"""Odds, from many battles fought by the compiled rules."""

import math
import os
import secrets
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

lazy import numpy as np

from battlebook.battle.position import MEASURES, OUTCOME, ROUNDS, Position, warm_up
from battlebook.battle.readable import ReadableBattle
from battlebook.engine.errors import BattlebookError
from battlebook.engine.log import counted
from battlebook.engine.markup import render
from battlebook.engine.scenario import Scenario
from battlebook.engine.system import system_named

ON_THE_FIELD = "(by the usual rules)"
Z95 = 1.959964
MAX_BATTLES = 1_000_000_000
BATCH_SECONDS = 0.02
MOST_IN_A_BATCH = 10_000
GROWTH = 16


def check_battles(battles: int) -> int:
    if not 1 <= battles <= MAX_BATTLES:
        raise BattlebookError(f"The number of battles must be from 1 to {MAX_BATTLES:,}, not {battles:,}.")
    return int(battles)


def in_batches[T](
    work: Callable[[int, int], T], first: int, battles: int, position: Position, threads: int | None = None
) -> Iterator[T]:
    """`work(first, count)` for each batch of battles, in order. Batches are sized by the clock, so Ctrl-C is prompt."""
    if not position.rough:
        warm_up(system_named(position.system), position.commanded)
    end = first + battles
    threads = threads or os.cpu_count() or 1

    def timed(start: int, count: int) -> T:
        began = time.thread_time()
        found = work(start, count)
        fits = int(count * BATCH_SECONDS / max(time.thread_time() - began, 1e-6))
        position.batch = max(1, min(fits, MOST_IN_A_BATCH, max(GROWTH * count, position.batch)))
        return found

    waiting: deque[Future[T]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        try:
            while first < end or waiting:
                while first < end and len(waiting) < 2 * threads:
                    count = min(position.batch, end - first, max(1, battles // (4 * threads)))
                    waiting.append(pool.submit(timed, first, count))
                    first += count
                yield waiting.popleft().result()
        except KeyboardInterrupt:
            position.stop()
            pool.shutdown(cancel_futures=True)
            raise


class Trial[T]:
    """An estimate that sharpens as more battles are fought."""

    def __init__(self, position: Position, seed: int, threads: int | None = None) -> None:
        self.position, self.seed, self.threads, self.battles = position, seed, threads, 0

    def fight(self, battles: int) -> T:
        """Fights that many more."""
        raise NotImplementedError

    def fight_for(self, seconds: float, most: int) -> T:
        """Fights on for about that long, but not past `most` battles in all."""
        began, before = time.monotonic(), self.battles
        found = self.fight(min(self.position.batch, most - self.battles))
        while self.battles < most and (spent := time.monotonic() - began) < 0.8 * seconds:
            fought = self.battles - before
            fits = int(fought * (seconds - spent) / max(spent, 1e-4))
            # One battle can be ten times as long as another, so a few say little of the pace.
            found = self.fight(max(1, min(fits, GROWTH * fought, most - self.battles)))
        return found


def margin(chance: float, battles: int) -> float:
    """How far the true chance may lie from an estimate, 95 times in 100: the wider side of Wilson's interval."""
    spread = Z95**2 / battles
    half = math.sqrt(spread * chance * (1 - chance) + spread**2 / 4)
    return (half + spread * abs(chance - 0.5)) / (1 + spread)


def estimate(chance: float, battles: int) -> str:
    """A simulated chance in words. What merely did not turn up is never 0%."""
    if min(chance, 1 - chance) >= 0.001:
        return f"{chance:.1%}"
    least = min(50, max(0.1, math.ceil(1000 * margin(0, battles)) / 10))
    return f"<{least:g}%" if chance < 0.5 else f">{100 - least:g}%"


@dataclass(frozen=True)
class Odds:
    """`mean_rounds`, `means` and `chances` count only the battles that were decided.

    If none was, they are the round limit and two empty dicts.
    """

    battles: int
    outcomes: dict[str, float]
    mean_rounds: float
    means: dict[str, float] = field(repr=False)  # Such as each side's casualties.
    chances: dict[str, float] = field(repr=False)  # Such as each hero's chance to fall.
    tactics: list[str] = field(repr=False)  # What the simulated commanders do.
    seed: int = field(repr=False)
    certain: bool = field(repr=False)  # The battle is already over.
    already: set[str] = field(repr=False)  # Those of `chances` that have come about.
    decided: int = field(repr=False)  # How many of the battles.
    usual_rounds: tuple[int, int] = field(repr=False)  # Eight battles in ten end from the one round to the other.
    ways: dict[str, dict[str, float]] = field(repr=False)  # How an outcome comes about, if an event can bring it.
    slow: str = field(repr=False, default="")  # Why they were fought in plain Python, if they were.
    rough: bool = field(repr=False, default=False)  # A stopgap, while the rules are being compiled.

    @property
    def margins(self) -> dict[str, float]:
        """The 95% margin of each outcome's chance."""
        return {name: 0 if self.certain else margin(chance, self.battles) for name, chance in self.outcomes.items()}

    @property
    def margin(self) -> float:
        return max(self.margins.values())

    def shown(self, chance: float) -> str:
        return f"{chance:.0%}" if self.certain else estimate(chance, self.battles)

    @property
    def length(self) -> str:
        """The usual range of rounds, such as `4 to 7`."""
        return " to ".join(map(str, dict.fromkeys(self.usual_rounds)))

    def risk(self, name: str) -> str:
        """One of `chances`, in words."""
        chance = self.chances[name]
        if name in self.already and chance == 1:
            return "already"
        return self.shown(chance) if self.certain else estimate(chance, self.decided)

    def _repr_html_(self) -> str:
        return render("battle/odds.html", odds=self)


class Tally(Trial[Odds]):
    _wins: Any = 0
    _sums: Any = 0
    _lengths: Any = 0

    def fight(self, battles: int) -> Odds:
        position = self.position

        def work(first: int, count: int) -> tuple[Any, Any, Any]:
            out = position.fight(self.seed, first, count)
            decided = position.decided(out)
            wins = np.bincount(out[OUTCOME], minlength=len(position.outcomes))
            lengths = np.bincount(out[ROUNDS, decided], minlength=position.last_round + 2)
            return wins, out.sum(axis=1, where=decided), lengths

        for wins, sums, lengths in in_batches(work, self.battles, battles, position, self.threads):
            self._wins = self._wins + wins
            self._lengths = self._lengths + lengths
            # Python's integers, so that the sums are exact however they are split.
            self._sums = self._sums + sums.astype(object)
        self.battles += battles
        outcomes = dict(zip(position.outcomes, (self._wins / self.battles).tolist(), strict=True))
        decided, tactics = int(self._wins[:-1].sum()), position.tactics
        if decided == self.battles:
            del outcomes["undecided"]
        else:
            tactics = [*tactics, _giving_up(position.last_round, decided)]
        means = list(zip(position.measures, self._sums[MEASURES:] / decided, strict=True)) if decided else []
        return Odds(
            battles=self.battles,
            outcomes=outcomes,
            mean_rounds=self._sums[ROUNDS] / decided if decided else position.last_round,
            means={name: mean for (name, chance), mean in means if not chance},
            chances={name: mean for (name, chance), mean in means if chance and name not in position.ways},
            tactics=tactics,
            seed=self.seed,
            certain=position.over,
            already=position.already,
            decided=decided,
            usual_rounds=self._usual_rounds(decided),
            ways=self._ways(outcomes),
            slow=position.why_slow,
            rough=position.rough,
        )

    def _usual_rounds(self, decided: int) -> tuple[int, int]:
        if not decided:
            return self.position.last_round, self.position.last_round
        first, last = self._lengths.cumsum().searchsorted([0.1 * decided, 0.9 * decided]).tolist()
        return first, last

    def _ways(self, outcomes: dict[str, float]) -> dict[str, dict[str, float]]:
        ways: dict[str, dict[str, float]] = {}
        for (name, _), total in zip(self.position.measures, self._sums[MEASURES:], strict=True):
            if way := self.position.ways.get(name):
                ways.setdefault(way.outcome, {})[way.name] = total / self.battles
        return {
            outcome: chances | {ON_THE_FIELD: max(0.0, outcomes[outcome] - sum(chances.values()))}
            for outcome, chances in ways.items()
        }


def _giving_up(last_round: int, decided: int) -> str:
    rule = f"A battle that outlasts the limit of {counted(last_round, 'round')} is undecided."
    if not decided:
        return f"{rule} None was decided, so there are no losses or risks to give."
    return f"{rule} The length, losses and risks are those of the {counted(decided, 'decided battle')}."


def odds(
    source: Scenario | ReadableBattle | Position,
    battles: int = 100_000,
    seed: int | None = None,
    threads: int | None = None,
) -> Odds:
    """The chance of each outcome of a scenario, or of a battle from where it stands."""
    seed = secrets.randbelow(10**9) if seed is None else seed
    return Tally(Position.of(source), seed, threads).fight(check_battles(battles))
