"""The builder's map."""

from collections.abc import Callable
from typing import Any

from battlebook.battle import Battle
from battlebook.engine.model import Place
from battlebook.engine.system import Row
from battlebook.systems.massive.screen.map import BattleMap
from battlebook.systems.massive.screen.tokens import Frame, spread
from battlebook.widgets.base import static


class SmallFrame(Frame):
    """The builder's map is smaller than the table's, so its tokens take more of it."""

    @property
    def pixel(self) -> float:
        return 1.5 * super().pixel


class DraftMap(BattleMap):
    """The map of a battle that is never played. A drag changes the draft."""

    _esm = static("widgets/panel.js", "systems/massive/screen/map.js", "systems/massive/screen/draft_map.js")

    def __init__(self, battle: Battle, change: Callable[[Callable[[Row], dict[Place, Any]]], None]) -> None:
        self.change = change
        super().__init__(battle)

    def deploy(self, place: Place, value: object) -> None:
        self.change(lambda _: {place: value})

    def view(self) -> dict[str, Any]:
        view = super().view()
        frame = SmallFrame(*view["frame"])
        drawn = [unit for unit in self.battle.now.units if unit.key in view["spots"]]
        return view | {"frame": frame, "spots": spread(drawn, frame)}

    def follow(self, battle: Battle) -> None:
        self.battle = battle
        self._deployed = [(unit.x, unit.y) for unit in battle.now.units]
        edges = getattr(battle.scenario, "map", None)
        image = edges and edges.image and {"href": edges.image, "width": edges.width, "height": edges.height}
        self.picture = {"id": self._name} | (image or {})
        self.redraw()

    def do_shift(self, index: int, east: float, south: float) -> None:
        area = self.battle.scenario.terrain[index]  # type: ignore[attr-defined]
        key = "at" if area.at else "path" if area.path else "points"
        moved = [[round(x + east), round(y + south)] for x, y in area.path or area.points or [area.at]]
        self.deploy(("terrain", index, key), moved[0] if area.at else moved)

    def do_move(self, unit: str, x: float, y: float, onto: str = "") -> None:
        state = self.battle.now
        if state.width:
            x, y = min(max(x, 0), state.width), min(max(y, 0), state.height)
        for number, side in enumerate(state.sides):
            for index, listed in enumerate(side.units):
                if listed.key == unit:
                    return self.deploy(("sides", number, "units", index, "at"), [round(x), round(y)])
