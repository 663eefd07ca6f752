"""A draft's odds and its map, as it takes shape."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from battlebook.battle import Battle, Odds
from battlebook.battle.simulation import Position, Tally, warm_up
from battlebook.charts.style import outcome_colours
from battlebook.engine.model import Place
from battlebook.widgets.base import Panel, static
from battlebook.widgets.massive_map import BattleMap, Frame, spread
from battlebook.widgets.worker import QUICK, QUICK_SECONDS, Job, Worker

SEED = 1  # Every version of a draft meets the same luck, so a change in the odds comes from the edit.


class DraftOdds(Panel):
    template = "build/odds.html"
    classes = "bb-odds"

    def __init__(self) -> None:
        self.battle: Battle | None = None
        self.odds: Odds | None = None
        self._shape: Odds | None = None
        self._lock = threading.RLock()
        self.worker = Worker(self._lock, self._failed)
        super().__init__()

    def view(self) -> dict[str, Any]:
        return {"odds": self.odds, "shape": self._shape, "colours": self.battle and outcome_colours(self.battle)}

    def follow(self, battle: Battle | None) -> None:
        with self._lock:
            self.battle, self.odds, self.error = battle, None, ""
            self.redraw()
            self.worker.start(self._job(battle) if battle else None)

    def close(self) -> None:
        self.worker.start(None)
        super().close()

    def _job(self, battle: Battle) -> Job:
        warm_up(battle.system)
        tally = Tally(Position.of(battle.scenario), SEED)
        yield partial(self._show, tally.fight_for(QUICK_SECONDS, QUICK))
        self.worker.rest(0.3)
        yield from self.worker.sharpen(tally, self._show)

    def _show(self, odds: Odds) -> None:
        self.odds = self._shape = odds
        self.redraw()

    def _failed(self, error: Exception) -> None:
        self.error = f"The odds could not be worked out. {type(error).__name__}: {str(error)[:300]}"


class SmallFrame(Frame):
    """The builder's map is smaller than the table's, so its tokens take more of it."""

    @property
    def pixel(self) -> float:
        return 1.5 * super().pixel


class DraftMap(BattleMap):
    """The map of a battle that is never played. A drag calls `deploy` with a place in the draft."""

    _esm = static("panel.js", "massive_map.js", "build_map.js")

    def __init__(self, battle: Battle, deploy: Callable[[Place, list[int]], None]) -> None:
        self.deploy = deploy
        super().__init__(battle)

    def view(self) -> dict[str, Any]:
        view = super().view()
        frame = SmallFrame(*view["frame"])
        drawn = [each for each in self.battle.now.units if each.key in view["spots"]]
        return view | {"frame": frame, "spots": spread(drawn, frame)}

    def follow(self, battle: Battle) -> None:
        self.battle, self._deployed = battle, [(unit.x, unit.y) for unit in battle.now.units]
        edges = getattr(battle.scenario, "map", None)
        image = edges and edges.image and {"href": edges.image, "width": edges.width, "height": edges.height}
        self.picture = {"id": self._name} | (image or {})
        self.redraw()

    def do_shift(self, index: int, east: float, south: float) -> None:
        area = self.battle.now.terrain[index]
        self.deploy(("terrain", index, "at"), [round(area.x + east), round(area.y + south)])

    def do_move(self, unit: str, x: float, y: float, onto: str = "") -> None:
        state = self.battle.now
        if state.width:
            x, y = min(max(x, 0), state.width), min(max(y, 0), state.height)
        for number, side in enumerate(state.sides):
            for index, each in enumerate(side.units):
                if each.key == unit:
                    return self.deploy(("sides", number, "units", index, "at"), [round(x), round(y)])
