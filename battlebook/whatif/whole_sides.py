"""Knobs that turn many of a scenario's others at once, such as a side's numbers or every unit's Morale."""

from collections import defaultdict
from typing import Any

from battlebook.engine.scenario import Scenario
from battlebook.files.shapes import shape_of_model
from battlebook.files.words import words_for
from battlebook.whatif.knob import AS_IT_IS, Knob


def whole_side_knobs(scenario: Scenario, knobs: list[Knob]) -> list[Knob]:
    """One for each entry of the system's `whole` table, in each side or list that has something for it to turn."""
    shape = shape_of_model(type(scenario))
    found = []
    for field, entry in words_for(scenario.system)["whole"].items():
        scales = entry.get("scales", False)
        spared = {knob.place[:-1] for knob in knobs if _spares(entry, knob)}
        parts = defaultdict[str, list[Knob]](list)
        for knob in knobs:
            if ".".join(shape.keys_to(knob.place)[-2:]) in entry["of"] and knob.place[:-1] not in spared:
                parts[knob.section].append(knob)
        label = f"{entry['noun']} ({'%' if scales else '+/−'})"
        start = AS_IT_IS if scales else 0
        low, high = entry["range"]
        found += [
            Knob((section,), field, start, (field,), label, section, low, high, parts=tuple(own), scales=scales)
            for section, own in parts.items()
        ]
    return found


def _spares(entry: dict[str, Any], knob: Knob) -> bool:
    return bool({knob.field, f"{knob.field} = {knob.value}"} & set(entry.get("spares", ())))
