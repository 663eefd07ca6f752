"""Background work that never holds up a click."""

import os
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

# Altair looks into NumPy if it is loaded, and fails if it finds a job halfway through importing it.
import numpy  # noqa: F401

from battlebook.battle import Battle, Odds
from battlebook.battle.position import Position, warming
from battlebook.battle.simulation import Tally, Trial
from battlebook.engine.compiler.cache import is_cached
from battlebook.engine.scenario import Scenario
from battlebook.engine.system import System, system_named

# A first estimate stops at whichever comes first, the battles or the seconds; so does its sharpening.
QUICK, QUICK_SECONDS = 10_000, 0.03
SHARP, SHARP_SECONDS = 100_000, 3.0
ROUGH, ROUGH_SECONDS, ROUGH_SLICES = 10, 0.4, 5  # Fewer battles than this say nothing.
# One core is left free, so that odds never hold up the next click.
THREADS = max(1, (os.cpu_count() or 1) - 1)
# A job does slow work between yields. Each yields a function that shows what it has so far.
Show = Callable[[], object]
Job = Iterator[Show]


class Worker:
    """Runs only the newest job. An older one stops at its next yield, and what it found is never shown."""

    def __init__(self, lock: AbstractContextManager[Any], failed: Callable[[Exception], object]) -> None:
        self._lock, self._failed = lock, failed
        self._job: Job | None = None
        self._thread: threading.Thread | None = None
        self._replaced = threading.Event()
        self._fighting: Position | None = None

    def start(self, job: Job | None) -> None:
        """Replaces the job; None just cancels it."""
        with self._lock:
            self._job = job
            self._replaced.set()
            if self._fighting:
                self._fighting.stop()
            if job and not self._thread:
                self._thread = threading.Thread(target=self._work, daemon=True)
                self._thread.start()

    def rest(self, seconds: float) -> None:
        """For a job: leaves the processor to the browser, unless a newer job is waiting."""
        self._replaced.wait(seconds)

    def fights(self, position: Position) -> None:
        """For a job: has this position stopped as soon as the job is replaced."""
        with self._lock:
            self._fighting = position
            if self.replaced:
                position.stop()

    @property
    def replaced(self) -> bool:
        """For a job: whether it has been cancelled, or a newer one is waiting."""
        return self._replaced.is_set()

    def warm_up(self, system: System[Any], commanded: bool = False) -> Job:
        """For a job: waits for the compiled rules, and can be replaced meanwhile."""
        thread = warming(system, commanded)
        while thread.is_alive():
            thread.join(0.05)
            yield lambda: None

    def estimate(
        self, source: Battle | Scenario, seed: int, show: Callable[[Odds], object]
    ) -> Generator[Show, None, Tally]:
        """For a job: the first odds. Until the compiled rules are ready, plain Python gives rough ones."""
        position = Position.of(source)
        system = system_named(position.system)
        position.rough = True
        rough = Tally(position, seed, threads=1)
        slices = 0
        if warming(system).is_alive():
            # Rules that were compiled before load in a second or two, and more fighting would only delay that.
            slices = 1 if is_cached(system) else ROUGH_SLICES
        for _ in range(slices):
            found = rough.fight_for(ROUGH_SECONDS, QUICK)
            yield partial(show, found) if found.battles >= ROUGH or found.certain else lambda: None
        yield from self.warm_up(system)
        position.rough = False
        tally = Tally(position, seed, THREADS)
        yield partial(show, tally.fight_for(QUICK_SECONDS, QUICK))
        return tally

    def sharpen[T](self, trial: Trial[T], show: Callable[[T], object]) -> Job:
        """For a job: more battles, in slices short enough that a newer job is never kept waiting."""
        deadline = time.monotonic() + SHARP_SECONDS
        while trial.battles < SHARP and time.monotonic() < deadline:
            for _ in range(10):
                if trial.battles < SHARP:
                    found = trial.fight_for(QUICK_SECONDS, SHARP)
                    yield lambda: None
            yield partial(show, found)

    def wait(self) -> None:
        """Returns once there is nothing left to do."""
        while thread := self._thread:
            thread.join()

    def _work(self) -> None:
        while True:
            with self._lock:
                self._replaced.clear()
                if not (job := self._job):
                    self._thread = None
                    return
            try:
                show = next(job, None)
                with self._lock:
                    if job is self._job and show:
                        show()
                    elif job is self._job:
                        self._job = None
            except Exception as error:
                with self._lock:
                    if job is self._job:
                        self._job = None
                        # A kernel that is shutting down refuses new threads, which is nothing to report.
                        if "interpreter shutdown" not in str(error):
                            self._failed(error)
