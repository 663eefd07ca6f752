"""Keeps the HTML of each unit from one redraw to the next, since a click changes only a few of them."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

from battlebook.systems.massive.state import Unit
from battlebook.widgets.battle_panel import BattlePanel

_kept = WeakKeyDictionary[BattlePanel, dict[tuple[str, str], tuple[object, str]]]()


def fragments(panel: BattlePanel) -> Callable[..., str]:
    """For a template's `{% call kept(part, unit, *inputs) %}`.

    What is inside may depend on that unit, the terrain and the round. Anything else must be among the inputs.
    """
    kept = _kept.setdefault(panel, {})
    # A snapshot shares whatever did not change with the one before, so these are quick to compare.
    snapshot = panel.battle.timeline.snapshot()
    units = {unit["key"]: unit for side in snapshot["sides"] for unit in side["units"]}

    def fragment(part: str, unit: Unit | None, *inputs: object, caller: Callable[[], str]) -> str:
        key = unit.key if unit else ""
        sources = units.get(key), snapshot["terrain"], snapshot["round"], inputs
        if (part, key) not in kept or kept[part, key][0] != sources:
            kept[part, key] = sources, caller()
        return kept[part, key][1]

    return fragment
