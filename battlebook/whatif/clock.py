"""A time limit for a search."""

import math
import time

from battlebook.battle.position import Position, warming
from battlebook.engine.system import system_named
from battlebook.whatif.trials import SLICE, Progress


class Clock:
    """It starts once the rules are compiled. With no `seconds`, it never runs out."""

    def __init__(self, position: Position, commanded: bool, seconds: float | None, progress: Progress) -> None:
        compiling = warming(system_named(position.system), commanded)
        compiling.join(SLICE)
        while compiling.is_alive():
            progress(0, 1)  # Its chance to cancel.
            compiling.join(SLICE)
        self.seconds = math.inf if seconds is None else seconds
        self.ran_out = False
        self._began = time.monotonic()

    @property
    def share(self) -> float:
        """How much of the time has gone, from 0 to 1."""
        return min(1, (time.monotonic() - self._began) / max(self.seconds, 1e-9))

    def check(self) -> None:
        if self.share == 1:
            self.ran_out = True
            raise TimeoutError
