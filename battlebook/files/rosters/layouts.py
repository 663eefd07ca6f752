"""The kinds of roster, and the headings that each knows."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from battlebook.engine.errors import BattlebookError
from battlebook.engine.system import system_named
from battlebook.files.rosters.headings import ALSO, QUALIFIERS, WAYS, takes, words_of
from battlebook.files.shapes import Shape, shape_of_model
from battlebook.files.words import words_for

OF_THE_UNIT = ("commander", "leader", "morale", "order")
# What a row of headings scores if it has all that are needed, all but a CR, or all but a count.
COMPLETE = 1000
UNGRADED = 750
UNCOUNTED = 500


@dataclass(frozen=True)
class Meaning:
    key: str
    rank: int  # How far down the list of its key's headings this one is.
    qualifiers: frozenset[str]
    unclear: str  # Words in brackets that may change what the figures mean.


@dataclass(frozen=True)
class Layout:
    """Rows for the scenario's list called `key`. With `unit`, they are creatures, to be gathered into such units."""

    key: str
    row: Shape
    unit: Shape | None = None

    @cached_property
    def keys(self) -> dict[str, Shape]:
        """A nested key, such as a character's Stealth check, is `checks.stealth`."""
        found = {"unit": Shape("text")} if self.unit else {}
        for key, shape in self.row.parts.items():
            if shape.kind == "group":
                found |= {f"{key}.{inner}": part for inner, part in shape.parts.items()}
            elif not shape.is_table and shape.kind != "mapping":
                found[key] = shape
        if "modes" in found:
            found |= dict.fromkeys(WAYS, Shape("number"))
        return found | {key: self.unit.parts[key] for key in OF_THE_UNIT if self.unit} | {"side": Shape("text")}

    @cached_property
    def required(self) -> list[str]:
        return [key for key, shape in self.row.parts.items() if shape.required or key in ("count", "size", "cr")]

    @cached_property
    def essential(self) -> list[str]:
        """What every row must have. A creature's name may be enough to give its CR."""
        return [key for key in self.required if key != "cr"]

    def required_of(self, filled: Collection[str]) -> list[str]:
        """What a row with those cells filled usually has. A character's level stands in for a CR."""
        return [key for key in self.required if key != "cr" or "level" not in filled]

    @property
    def needs(self) -> str:
        return ", ".join(f"'{key}'" for key in self.essential)

    @cached_property
    def headings(self) -> dict[str, tuple[int, str]]:
        """For each heading: its rank, and its key."""
        found = {key.replace(".", "_"): (0, key) for key in self.keys}
        for key in sorted(self.keys, key=lambda key: key != "unit"):
            inner = key.partition(".")[2]
            plain = [f"{inner}_check", inner] if inner else []
            for rank, other in enumerate([*plain, *ALSO.get(key, "").split()], 1):
                found.setdefault(other, (rank, key))
        return found

    def meaning(self, cell: Any) -> Meaning | None:
        """What a column with this heading holds. A qualifier may stand before the name, after it or in brackets."""
        outer, inner = words_of(cell)
        words = outer + inner
        found = []
        for name in (words, outer, _unqualified(words), _unqualified(outer)):
            if known := self.headings.get("_".join(name)):
                rank, key = known
                rest = [word for word in words if word not in name]
                unclear = [word for word in rest if QUALIFIERS.get(word) not in takes(key)]
                if set(unclear) <= set(inner):
                    qualifiers = frozenset(QUALIFIERS[word] for word in rest if word not in unclear)
                    found.append(
                        Meaning(key, rank, qualifiers, "" if self._is_remark(unclear, key) else " ".join(unclear))
                    )
        return min(found, key=lambda meaning: len(meaning.unclear), default=None)

    def keys_in(self, row: list[Any]) -> set[str]:
        return {meaning.key for cell in row[:200] if (meaning := self.meaning(cell))}

    def score(self, row: list[Any]) -> int:
        """How much the row looks like this layout's headings."""
        found = self.keys_in(row)
        missing = set(self.required) - found
        if missing == {"cr"}:
            return UNGRADED + len(found)
        if missing == {"count"}:
            return UNCOUNTED + len(found)
        return len(found) if missing else COMPLETE + len(found)

    def _is_remark(self, words: list[str], key: str) -> bool:
        """Brackets cannot change a name or a tick, and may give the heading again, as in `Armour class (AC)`."""
        holds_figures = self.keys[key].kind == "number" or key in ("cr", "damage", "healing")
        again = self.headings.get("_".join(words), (0, ""))[1] == key
        return not holds_figures or again or (key == "size" and "_".join(words) in ALSO["count"].split())


def _unqualified(words: list[str]) -> list[str]:
    return [word for word in words if word not in QUALIFIERS]


def layouts(key: str, table: Shape) -> list[Layout]:
    """The ways in which a sheet can fill one of a scenario's lists."""
    creatures = table.item.parts.get("creatures")
    return [*([Layout("creatures", creatures.item, table.item)] if creatures else []), Layout(key, table.item)]


def forces(system: str) -> tuple[str, Shape]:
    """The list that a system's roster fills, in each side or else at the top of the scenario."""
    parts = shape_of_model(system_named(system).scenario).parts
    words = words_for(system)
    if "sides" in parts and parts["sides"].is_table:
        parts = parts["sides"].item.parts
    for key, shape in parts.items():
        if key == words["forces"] or (not words["forces"] and shape.is_table and key not in words["kept"]):
            return key, shape
    raise BattlebookError(f"A {system} scenario has no list for a roster to fill.")
