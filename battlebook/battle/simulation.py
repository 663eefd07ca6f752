"""Odds, from many battles fought by the compiled rules."""

import gc
import math
import os
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from battlebook.battle.record import Record
from battlebook.engine.cache import compile_apart
from battlebook.engine.errors import BattlebookError
from battlebook.engine.log import counted
from battlebook.engine.luck import salt
from battlebook.engine.markup import render
from battlebook.engine.memory import Memory
from battlebook.engine.scenario import Scenario
from battlebook.engine.state import State
from battlebook.engine.system import Measure, System

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

T = TypeVar("T")
Z95 = 1.959964
MAX_BATTLES = 1_000_000_000
OUTCOME, ROUNDS, MEASURES = 0, 1, 2  # The rows of `Position.fight`.
_warm: set[str] = set()
_warming: dict[str, threading.Lock] = {}


class Position:
    """A point of a battle, ready to be fought on from. It can be sent to another process."""

    def __init__(self, system: System[Any], state: State, last_round: int, given: dict[str, int] | None = None):
        import numpy as np

        memory, measures = Memory(state, system.asks, given or {}), system.measures(state)
        watched = [Measure("outcome", [(state, "outcome")]), Measure("round", [(state, "round")]), *measures]
        watch = [(row, memory.place(*each)) for row, measure in enumerate(watched) for each in measure.fields]
        self.system, self.last_round, self.over = system.name, last_round, state.over
        self.outcomes = [*system.outcomes(state), "undecided"]
        self.measures = [(measure.name, measure.chance) for measure in measures]
        self.already = {each.name for each in measures if each.chance and any(getattr(*at) for at in each.fields)}
        self.two_sided = hasattr(state, "sides")  # Otherwise the outcomes run from worst to best.
        self.tactics = system.tactics(state)
        self._words, self._watch = np.array(memory.words, np.int64), np.array(watch, np.int64)

    @staticmethod
    def of(source: "Scenario | Record | Position") -> "Position":
        if isinstance(source, Position):
            return source
        if isinstance(source, Scenario):
            return Position(source.rules, source.start(), source.max_rounds)
        if not isinstance(source, Record):
            raise BattlebookError("Odds need a scenario or a battle. Read a file with battlebook.load first.")
        with source.lock:
            return Position(source.system, source.now, source.last_round, source.given)

    @property
    def batch(self) -> int:
        """How many battles a thread takes at a time: enough to hide the overhead, and few enough to interrupt."""
        return max(1, min(5000, 10**7 // len(self._words)))

    @property
    def sample(self) -> int:
        """How many battles surely take only a moment. Units seek targets, so cost can grow as the square of size."""
        return max(8, min(2500, 10**9 // len(self._words) ** 2))

    def fight(self, seed: int, first: int, battles: int) -> "NDArray[np.int64]":
        """A column for each battle: its outcome (an index into `outcomes`), its rounds, then each measure."""
        import numpy as np

        from battlebook.engine.compiled import kernel

        out = np.zeros((MEASURES + len(self.measures), battles), np.int64)
        # Padded, so that two threads' battles never share a cache line.
        words = np.empty(len(self._words) + 32, np.int64)[16:-16]
        kernel(self.system)(self._words, words, self._watch, out, salt(str(seed)), first, self.last_round)
        undecided = out[OUTCOME] < 0
        out[OUTCOME, undecided], out[ROUNDS, undecided] = len(self.outcomes) - 1, self.last_round
        return out

    def decided(self, results: "NDArray[np.int64]") -> "NDArray[np.bool_]":
        """Which of those battles came to an end. Only they have a length, and a count of the dead."""
        decided: NDArray[np.bool_] = results[OUTCOME] != len(self.outcomes) - 1
        return decided


def check_battles(battles: int) -> int:
    if not 1 <= battles <= MAX_BATTLES:
        raise BattlebookError(f"The number of battles must be from 1 to {MAX_BATTLES:,}, not {battles:,}.")
    return int(battles)


def warm_up(system: System[Any]) -> None:
    """Makes the compiled rules ready, without the long pause that compiling in this process would cause."""
    # However many widgets ask at once, one process compiles.
    with _warming.setdefault(system.name, threading.Lock()):
        if system.name not in _warm:
            compile_apart(system)
            from battlebook.engine.compiled import kernel

            kernel(system.name)
            _warm.add(system.name)
            # Otherwise a click now and then waits 0.2 s while the collector walks every library that is loaded.
            gc.freeze()


def in_batches(
    work: Callable[[int, int], T], first: int, battles: int, batch: int, threads: int | None = None
) -> Iterator[T]:
    """`work(first, count)` for each batch of battles, in order, with only a few batches in memory."""
    end, threads = first + battles, threads or os.cpu_count() or 1
    batch = min(batch, max(battles // 12, 1))
    starts = iter(range(first, end, batch))
    with ThreadPoolExecutor(threads) as pool:
        while window := list(islice(starts, 32 * threads)):
            yield from pool.map(lambda start: work(start, min(batch, end - start)), window)


class Trial(Generic[T]):
    """An estimate that sharpens as more battles are fought."""

    def __init__(self, position: Position, seed: int, threads: int | None = None) -> None:
        self.position, self.seed, self.threads, self.battles = position, seed, threads, 0

    def fight(self, battles: int) -> T:
        """Fights that many more."""
        raise NotImplementedError

    def fight_for(self, seconds: float, most: int) -> T:
        """Fights on for about that long, but not past `most` battles in all."""
        began, before = time.monotonic(), self.battles
        found = self.fight(min(self.position.sample, most - self.battles))
        while self.battles < most and (spent := time.monotonic() - began) < 0.8 * seconds:
            rate = (self.battles - before) / max(spent, 1e-4)
            found = self.fight(min(max(8, int(rate * (seconds - spent))), most - self.battles))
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

    @property
    def margins(self) -> dict[str, float]:
        """The 95% margin of each outcome's chance."""
        return {name: 0 if self.certain else margin(chance, self.battles) for name, chance in self.outcomes.items()}

    @property
    def margin(self) -> float:
        return max(self.margins.values())

    def shown(self, chance: float) -> str:
        return f"{chance:.0%}" if self.certain else estimate(chance, self.battles)

    def risk(self, name: str) -> str:
        """One of `chances`, in words."""
        chance = self.chances[name]
        if name in self.already and chance == 1:
            return "already"
        return self.shown(chance) if self.certain else estimate(chance, self.decided)

    def _repr_html_(self) -> str:
        return render("odds.html", odds=self)


class Tally(Trial[Odds]):
    _wins: Any = 0
    _sums: Any = 0

    def fight(self, battles: int) -> Odds:
        import numpy as np

        position = self.position

        def work(first: int, count: int) -> tuple[Any, Any]:
            out = position.fight(self.seed, first, count)
            return np.bincount(out[OUTCOME], minlength=len(position.outcomes)), out.sum(
                axis=1, where=position.decided(out)
            )

        for wins, sums in in_batches(work, self.battles, battles, position.batch, self.threads):
            # Python's integers, so that the sums are exact however they are split.
            self._wins, self._sums = self._wins + wins, self._sums + sums.astype(object)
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
            chances={name: mean for (name, chance), mean in means if chance},
            tactics=tactics,
            seed=self.seed,
            certain=position.over,
            already=position.already,
            decided=decided,
        )


def _giving_up(last_round: int, decided: int) -> str:
    rule = f"A battle that outlasts the limit of {counted(last_round, 'round')} is undecided."
    if not decided:
        return f"{rule} None was decided, so there are no losses or risks to give."
    return f"{rule} The length, losses and risks are those of the {counted(decided, 'decided battle')}."


def odds(
    source: Scenario | Record | Position, battles: int = 100_000, seed: int | None = None, threads: int | None = None
) -> Odds:
    """The chance of each outcome of a scenario, or of a battle from where it stands."""
    seed = secrets.randbelow(10**9) if seed is None else seed
    return Tally(Position.of(source), seed, threads).fight(check_battles(battles))
