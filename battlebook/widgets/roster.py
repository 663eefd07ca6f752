"""The troops, units or characters of any system."""

from typing import Any

import traitlets

from battlebook.battle import Battle
from battlebook.engine.scenario import Scenario
from battlebook.engine.state import Actor
from battlebook.widgets.base import static
from battlebook.widgets.battle_panel import BattlePanel, as_battle
from battlebook.widgets.live import Live


class Roster(BattlePanel):
    """Every underlined number can be changed. `data` is `battle.forces`, and `selected` names the row last clicked."""

    _esm = static("widgets/panel.js", "widgets/roster.js")

    data = Live(lambda roster: roster.battle.forces)
    selected = Live(lambda roster: roster._selected_name(), lambda roster, name: roster._select(name))
    selected_key = traitlets.Unicode().tag(sync=True)

    def __init__(self, source: Battle | Scenario, **keywords: Any) -> None:
        battle = as_battle(source)
        self.template = battle.system.screen().roster
        super().__init__(battle, **keywords)

    def view(self) -> dict[str, Any]:
        return super().view() | {"actors": self.battle.now.every(Actor)}

    def _selected_name(self) -> str | None:
        return next((actor.name for actor in self.battle.now.every(Actor) if actor.key == self.selected_key), None)

    def _select(self, name: str | None) -> None:
        self.selected_key = self.battle.now.find(name, Actor).key if name else ""

    @traitlets.observe("selected_key")
    def _clicked(self, _: object) -> None:
        self.announce()
