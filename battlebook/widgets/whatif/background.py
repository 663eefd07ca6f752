"""A panel that asks one of the what-if tools, in the background, with progress and a way to cancel."""

import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

import pandas as pd

from battlebook import whatif
from battlebook.battle import Battle
from battlebook.battle.position import Position
from battlebook.battle.simulation import Tally, estimate
from battlebook.engine.errors import BattlebookError, Gone
from battlebook.engine.system import system_named
from battlebook.whatif.choices import take
from battlebook.whatif.trials import Progress
from battlebook.widgets.base import Panel
from battlebook.widgets.worker import QUICK, QUICK_SECONDS, Job, Worker

PATIENCE = 8  # About how many seconds an answer may take.


class BackgroundPanel(Panel):
    def __init__(self, lock: AbstractContextManager[Any] | None = None) -> None:
        self.lock = lock or threading.RLock()
        self.worker = Worker(self.lock, self._failed)
        self.frame: pd.DataFrame | None = None
        self.progress: tuple[int, int] | None = None  # None unless it is working.
        self._drawn = 0.0
        super().__init__()

    def view(self) -> dict[str, Any]:
        rows = None if self.frame is None else self.frame.to_dict("records")
        facts = {} if self.frame is None else self.frame.attrs
        return {"rows": rows, "facts": facts, "shown": partial(estimate, battles=facts.get("battles", QUICK))}

    def act(self, name: str, /, **data: Any) -> bool:
        with self.lock:
            return super().act(name, **data)

    def ask(self, position: Position, variants: int, work: Callable[[int, Progress], pd.DataFrame]) -> None:
        """Runs `work(battles, progress)`, with as many battles for each of that many variants as time allows."""
        self.clear()
        self.progress = 0, 1
        self.worker.start(self._job(position, variants, work))

    def clear(self) -> None:
        """Drops the answer, or the work towards one."""
        self.worker.start(None)
        self.progress = None
        self.found(None)

    def do_cancel(self) -> None:
        self.clear()

    def found(self, frame: pd.DataFrame | None) -> None:
        self.frame = frame

    def close(self) -> None:
        self.worker.start(None)
        super().close()

    def _job(self, position: Position, variants: int, work: Callable[[int, Progress], pd.DataFrame]) -> Job:
        yield from self.worker.warm_up(system_named(position.system))
        began = time.monotonic()
        rate = Tally(position, 0).fight_for(QUICK_SECONDS, QUICK).battles / max(time.monotonic() - began, 1e-3)
        battles = min(2 * QUICK, max(200, int(round(rate * PATIENCE / max(variants, 1), -2))))
        yield partial(self._finish, work(battles, self._advance))

    def _unless_replaced(self, *_: int) -> None:
        if self.worker.replaced:
            raise InterruptedError

    def _advance(self, done: int, total: int) -> None:
        with self.lock:
            self._unless_replaced()
            if time.monotonic() - self._drawn > 0.15:
                self.progress, self._drawn = (done, total), time.monotonic()
                self.redraw()

    def _finish(self, frame: pd.DataFrame) -> None:
        self.progress = None
        self.found(frame)
        self.redraw()

    def _failed(self, error: Exception) -> None:
        self.progress = None
        self.redraw()
        self.error = str(error) if isinstance(error, BattlebookError) else f"That did not work. {error!r}"


class Advice(BackgroundPanel):
    """What to do, and what each option is worth. It says nothing until asked, and forgets when the battle moves on."""

    template = "widgets/whatif/advice.html"

    def __init__(self, battle: Battle, applies: bool = True) -> None:
        self.battle = battle
        self.applies = applies
        super().__init__(battle.lock)
        battle.watch(self._followed)

    def view(self) -> dict[str, Any]:
        view = super().view()
        rows = view["rows"] or []
        others = [row for row in rows if not row["stands"]]
        clear = [row for row in others if abs(row["difference"]) > row["margin"]]
        choices = {(row["who"], row["choice"]) for row in clear}
        listed = [row for row in rows if row in clear or (row["stands"] and (row["who"], row["choice"]) in choices)]
        return view | {"listed": listed, "left_out": len(others) - len(clear)}

    def do_ask(self) -> None:
        battle = self.battle.branch()
        options = sum(len(question.options) for question in battle.choices)
        # An answer at the table should come sooner than one in the lab.
        self.ask(Position.of(battle), 4 * options, lambda n, progress: whatif.advice(battle, None, n, 0, progress))

    def do_apply(self, plan: str) -> None:
        plans = [] if self.frame is None else self.frame.attrs["plans"]
        if int(plan) >= len(plans):
            raise Gone("The battle has moved on since that advice.")
        take(self.battle, plans[int(plan)].picks)

    def _followed(self) -> None:
        if self.comm:
            self.clear()
            self.redraw()
