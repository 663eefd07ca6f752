"""The numbers that tip a battle, as sliders, in any system."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import ipywidgets

from battlebook.battle import Battle
from battlebook.engine.edits import Change, Edit
from battlebook.engine.errors import BattlebookError, did_you_mean
from battlebook.engine.scenario import Scenario
from battlebook.engine.state import Actor, State, editables
from battlebook.widgets.battle_panel import BattlePanel, as_battle
from battlebook.widgets.live import Live

REACH = 10  # How far either way of 0 a slider goes, unless its system says.


class Number(NamedTuple):
    """A modifier that is an editable field."""

    name: str
    actor: Actor
    field: str
    label: str
    low: float = -REACH
    high: float = REACH
    step: float = 1

    @property
    def value(self) -> Any:
        return getattr(self.actor, self.field)

    def edit(self, value: float) -> Edit:
        return Change(who=self.actor.key, field=self.field, value=value)


class Toggle(NamedTuple):
    """A modifier that is 1 or 0. `flip` makes the edit that turns it into the other."""

    name: str
    actor: Actor
    label: str
    value: int
    flip: Callable[[], Edit]

    def edit(self, value: float) -> Edit:
        if value not in (0, 1):
            raise BattlebookError(f"{self.name} is 1 or 0, and cannot be {value}.")
        return self.flip()


def any_numbers(state: State) -> list[Number]:
    """For a system that lists no modifiers: every whole number that goes into the rolls."""
    found = []
    for actor in state.every(Actor):
        kind: type = type(actor)
        for field, (label, low, high, result, _) in editables(kind).items():
            value = getattr(actor, field)
            if type(value) is int and not result:
                reach = max(REACH, 2 * abs(value))
                found.append(Number(f"{actor.name}: {label}", actor, field, label, max(low, -reach), min(high, reach)))
    return found


def modifiers_of(battle: Battle) -> dict[str, Number | Toggle]:
    """By name. Namesakes are told apart as `Side/Name`."""
    state = battle.now
    found = (battle.system.screen().modifiers or any_numbers)(state)
    sides = battle.system.sides(state)
    uses = Counter(modifier.name for modifier in found)
    return {
        modifier.name if uses[modifier.name] == 1 else f"{sides[modifier.actor.side]}/{modifier.name}": modifier
        for modifier in found
    }


class ModifierPanel(BattlePanel, ipywidgets.ValueWidget):  # type: ignore[misc]
    def do_toggle(self, modifier: str, value: str) -> None:
        self._set({modifier: int(value)})

    def _set(self, values: Mapping[str, float]) -> None:
        with self.battle.lock:
            modifiers = self._having(*values)
            edits = [modifiers[name].edit(value) for name, value in values.items() if value != modifiers[name].value]
            if edits:
                self.battle.do(*edits)

    def _having(self, *names: str) -> dict[str, Number | Toggle]:
        modifiers = modifiers_of(self.battle)
        for name in names:
            if name not in modifiers:
                raise BattlebookError(f"There is no modifier called '{name}'. {did_you_mean(name, modifiers)}")
        return modifiers


class ModifierSlider(ModifierPanel):
    """One modifier. Its `value` is 0 once it has been spent or retired."""

    template = "widgets/modifiers.html"

    value = Live(lambda slider: slider._value(), lambda slider, value: slider._set({slider.name: value}))

    def __init__(self, source: Battle | Scenario, name: str, **keywords: Any) -> None:
        self.name = name
        super().__init__(source, **keywords)

    def view(self) -> dict[str, Any]:
        modifier = modifiers_of(self.battle).get(self.name)
        return {"groups": {modifier.actor: {self.name: modifier}} if modifier else {}}

    def _value(self) -> float:
        modifier = modifiers_of(self.battle).get(self.name)
        return modifier.value if modifier else 0


class ModifierSliders(ModifierPanel):
    """`value` maps each modifier's name to its number, and `sliders[name]` is a widget for one of them."""

    classes = "bb-modifiers"

    value = Live(
        lambda sliders: {name: modifier.value for name, modifier in modifiers_of(sliders.battle).items()},
        lambda sliders, values: sliders._set(values),
    )

    def __init__(self, source: Battle | Scenario, **keywords: Any) -> None:
        battle = as_battle(source)
        self.template = battle.system.screen().sliders
        self._singles: dict[str, ModifierSlider] = {}
        super().__init__(battle, **keywords)

    def __getitem__(self, name: str) -> ModifierSlider:
        if name not in self._singles:
            self._having(name)
            self._singles[name] = ModifierSlider(self.battle, name)
        return self._singles[name]

    def view(self) -> dict[str, Any]:
        groups: dict[Actor, dict[str, Number | Toggle]] = {}
        for name, modifier in modifiers_of(self.battle).items():
            groups.setdefault(modifier.actor, {})[name] = modifier
        return super().view() | {"groups": groups}

    def do_add(self, side: str, values: dict[str, Any]) -> None:
        if new_modifier := self.battle.system.screen().new_modifier:
            self.battle.do(new_modifier(side, values))
