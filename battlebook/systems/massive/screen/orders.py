"""Beside the map: the orders, the action under way and the units."""

from dataclasses import replace
from typing import Any

from battlebook.engine.edits import Change
from battlebook.engine.interpreter import Question
from battlebook.systems.massive import by_hand, doctrine, wording
from battlebook.systems.massive.edits import PRESETS, AddCircumstance
from battlebook.systems.massive.movement import enemies
from battlebook.systems.massive.screen.map import action_of
from battlebook.systems.massive.state import NOBODY, Phase, Power, Unit
from battlebook.systems.massive.warnings import warnings
from battlebook.widgets.battle_panel import BattlePanel


class OrderPicker(BattlePanel):
    """One side's orders, until they are sealed; then the acting unit's choices. The roster is below either."""

    template = "systems/massive/screen/orders.html"
    classes = "bb-units"
    suits = "massive"

    def view(self) -> dict[str, Any]:
        state = self.battle.now
        acting, plan = action_of(self.battle)
        target = plan and plan.target
        return super().view() | {
            "orders": self._orders(),
            "suggested": {unit.key: doctrine.order(state, unit) for unit in self._ordering().values()},
            "acting": acting,
            "plan": plan,
            "target_sealed": target and not wording.is_revealed(state, target),
            "warnings": [] if state.round > 1 or state.phase > Phase.COMMAND else warnings(state)[:3],
            "explained": acting and plan and wording.explained(state, acting, plan.target, plan.kind),
            "actions": self._actions(acting, plan) if acting and plan else [],
            "keeps_back": acting and plan and plan.aimed and by_hand.keeps_back(state, acting, plan),
            "power": acting and self._power(acting),
            "effect": wording.effect,
            "presets": PRESETS,
            "shown": wording.shown,
        }

    def do_repeat(self) -> None:
        self.battle.pick({key: int(unit.order) for key, unit in self._ordering().items() if unit.order})

    def do_suggest(self) -> None:
        self.battle.pick({key: int(doctrine.order(self.battle.now, unit)) for key, unit in self._ordering().items()})

    def do_seal(self) -> None:
        if self._orders():
            self.battle.next()

    def do_favour(self, unit: str, name: str) -> None:
        """Turns a circumstance off, or a preset on for this round."""
        if active := self.battle.now.find(unit, Unit).favoured(self.battle.round).get(name):
            self.battle.do(Change(who=active.key, field="retired", value=True))
        else:
            self.battle.do(AddCircumstance(unit=unit, name=name, applies=PRESETS[name]))

    def _actions(self, acting: Unit, plan: by_hand.Plan) -> list[Question]:
        """The acting unit's choices. The target that is marked is the one that it will really meet."""
        questions = [question for question in self.battle.choices if question.who.key == acting.key]
        if not plan.met:
            return questions
        met = [foe.key for foe in enemies(self.battle.now, acting)].index(plan.met.key)
        return [replace(question, suggestion=met) if question.what == "target" else question for question in questions]

    def _power(self, acting: Unit) -> Power | None:
        """The one that it is about to use."""
        chosen = next((question.suggestion for question in self.battle.choices if question.what == "power"), NOBODY)
        return None if chosen == NOBODY else acting.powers[chosen]

    def _orders(self) -> list[Question]:
        return [question for question in self.battle.choices if question.what == "order"]

    def _ordering(self) -> dict[str, Unit]:
        """The units that await an order, by question key."""
        units = {unit.key: unit for unit in self.battle.now.units}
        return {question.key: units[question.who.key] for question in self._orders()}
