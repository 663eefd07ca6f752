"""A sheet's row as the values that a GM meant, with numbers as stat blocks write them."""

import re
from typing import Any

from battlebook.engine.system import Row
from battlebook.files.rosters import abilities, cells, distances
from battlebook.files.rosters.columns import Column
from battlebook.files.rosters.headings import WAYS
from battlebook.files.rosters.layouts import Layout

DAMAGE_WORDS = (
    "acid|bludgeoning|cold|fire|force|lightning|necrotic|piercing|poison|psychic|radiant|slashing|thunder"
    "|magical|damage|dmg"
)


class Values:
    """`found` has the row under the scenario's keys, and `problems` the cause for each cell that is unclear."""

    def __init__(self, layout: Layout, columns: dict[str, Column], number: int, row: list[Any]) -> None:
        self.layout = layout
        self.number = number
        self.found: Row = {}
        self.notes: list[str] = []
        self.problems: dict[str, str] = {}
        self._implied: Row = {}  # What one cell says about another key, unless that has a cell of its own.
        self._movement = distances.Movement()
        given: Row = {}
        for key, column in columns.items():
            try:
                given[key] = self._read(key, column, column.cell(row))
            except ValueError as error:
                self.problems[key] = str(error)
        given |= {key: value for key, value in self._implied.items() if given.get(key) is None}
        self._settle(given)
        for key, value in given.items():
            outer, _, inner = key.rpartition(".")
            if key not in WAYS:
                (self.found.setdefault(outer, {}) if outer else self.found)[inner] = value

    def _read(self, key: str, column: Column, cell: Any) -> Any:
        shape = self.layout.keys[key]
        value = cells.value(cell, key.rpartition(".")[2], shape)
        if not isinstance(value, str):
            return value
        if key == "speed" or key in WAYS:
            return self._move(key, column, value)
        if key == "range":
            if "short" in column.qualifiers:
                self.notes.append(f"{column} is used as the range, because no column gives the long one.")
            return distances.long_range(value, column.unit, self._note)
        if key in ("damage", "healing") and shape.kind == "text":
            return _dice(value)
        if key in ("hit_points", "current_hit_points"):
            return self._hit_points(key, value)
        if key in ("armor_class", "exposed_armor_class", "attack"):
            return self._without_remark(value)
        # A Cinematic troop's Constitution is neither a score nor a modifier.
        if key.startswith("checks.") or (key in abilities.SCORES and "checks" in self.layout.row.parts):
            score, modifier = abilities.score_and_modifier(value, key, column, self.notes.append)
            if key == "charisma":
                self._implied["checks.charisma"] = modifier
            return score if key in abilities.SCORES else modifier
        return value

    def _move(self, key: str, column: Column, text: str) -> None:
        self._movement.a_round |= "round" in column.qualifiers
        if key in WAYS and text.casefold() in cells.YES:
            self._movement.speeds.setdefault(key, None)
        elif text.casefold() not in cells.NO or key == "speed":
            self._movement.read(text, key if key in WAYS else "walk", column.unit, self._note)

    def _hit_points(self, key: str, text: str) -> str:
        if both := re.fullmatch(r"(-?\d+) ?(?:/|of) ?(\d+)(?: ?hp)?", text, re.IGNORECASE):
            self._implied |= {"current_hit_points": both[1], "hit_points": both[2]}
            return str(self._implied[key])
        return self._without_remark(text)

    def _without_remark(self, text: str) -> str:
        """`16 (chain)`, `27 (6d6+6)` and `+5 to hit`. A bare number in brackets could be either figure, so stays."""
        found = re.fullmatch(r"([+-]?\d+)(?: ?(\((?=[^()]*[^\W\d])[^()]*\))| ?hp| [^\W\d][^\d]*)", text, re.IGNORECASE)
        if not found:
            return text
        if found[2] and re.search(r"\d", found[2]) and not re.search(r"\dd\d", found[2]):
            self._note(f"has '{text[:60]}', which is read as {found[1]}")
        return found[1]

    def _settle(self, given: Row) -> None:
        """The values that depend on more than one cell."""
        if re.fullmatch(r"0|-\d+", str(given.get("current_hit_points"))):
            self._note("has no hit points left, so starts on 1")
            given["current_hit_points"] = 1
        # A range of 0 matters only where a creature's name could give it another.
        if given.get("range") == 0 and (not self.layout.unit or given.get("cr") or given.get("level")):
            given["range"] = None
        if self._movement.speeds:
            pace = self._movement.pace if "cr" in self.layout.keys else self._movement.pace_of_unit
            given["speed"] = pace(self._note)
        if modes := self._movement.modes:
            given["modes"] = modes + [mode for mode in given.get("modes") or [] if mode.casefold() not in modes]

    def _note(self, what: str) -> None:
        self.notes.append(f"Row {self.number} {what}.")


def _dice(text: str) -> str:
    """`7 (1d8 + 3) slashing plus 3 (1d6) fire damage` is `1d8 + 3 + 1d6`."""
    text = re.sub(r"(^|plus )\d+ ?\((\d*d\d[^()]*)\)", r"\1\2", text[:500], flags=re.IGNORECASE)
    text = re.sub(rf"\([^()\d]*\)|\b({DAMAGE_WORDS})\b\.?", "", text, flags=re.IGNORECASE)
    return " ".join(text.replace(" plus ", " + ").split())
