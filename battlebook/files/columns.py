"""The kinds of roster, and which column of a sheet holds which key."""

from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from typing import Any

from battlebook.engine.errors import BattlebookError
from battlebook.engine.system import system_named
from battlebook.files import cells
from battlebook.files.shapes import Shape, shape_of_model
from battlebook.files.sheets import column_name

FULL, PLAIN = "full_hit_points max_hit_points max_hp hp_max", "hit_points hp hitpoints"
# Other headings for a key, the likeliest first.
ALSO = {
    "name": "character character_name creature creature_name monster monster_name troop_type troop_name troop troops "
    "hero pc unit_name unit unit_type creature_type type",
    "title": "encounter name",
    "unit": "unit_name group regiment company squad",
    "side": "army faction",
    "count": "number quantity qty amount headcount how_many num number_of_troops no_of_troops troop_count men no size",
    "constitution": "con const con_score constitution_score",
    "cr": "challenge_rating challenge",
    "speed": "spd move movement speed_ft",
    "range": "rng range_ft",
    "hit_points": f"{FULL} {PLAIN}",
    "current_hit_points": "current_hp",
    "life_points": "lp life",
    "drama_points": "dp",
    "armor_class": "ac",
    "attack": "attack_bonus to_hit atk",
    "damage": "dmg",
    "charisma": "cha",
    "value": "modifier bonus",
}
OF_THE_UNIT = ("commander", "leader", "morale", "order")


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
        return found | {key: self.unit.parts[key] for key in OF_THE_UNIT if self.unit} | {"side": Shape("text")}

    @cached_property
    def required(self) -> list[str]:
        return [key for key, shape in self.row.parts.items() if shape.required or key in ("count", "size")]

    @cached_property
    def headings(self) -> dict[str, tuple[int, str]]:
        """For each heading: how far down the list of its key's headings it is, and the key."""
        found = {key.replace(".", "_"): (0, key) for key in self.keys}
        for key in sorted(self.keys, key=lambda key: key != "unit"):
            inner = key.partition(".")[2]
            for rank, other in enumerate([inner, f"{inner}_check"] if inner else ALSO.get(key, "").split(), 1):
                if not (self.unit and other == "size"):  # A creature's size is Medium or Large.
                    found.setdefault(other, (rank, key))
        return found

    def score(self, row: list[Any]) -> int:
        """How much the row looks like this layout's headings."""
        found = {self.headings[name][1] for cell in row[:200] if (name := cells.heading(cell)) in self.headings}
        return len(found) + 100 * (found >= set(self.required))


def layouts(key: str, table: Shape) -> list[Layout]:
    """The ways in which a sheet can fill one of a scenario's lists."""
    creatures = table.item.parts.get("creatures")
    return [*([Layout("creatures", creatures.item, table.item)] if creatures else []), Layout(key, table.item)]


def forces(system: str) -> tuple[str, Shape]:
    """The list that a system's roster fills: the party, or the first list of a side."""
    parts = shape_of_model(system_named(system).scenario).parts
    if "party" in parts:
        return "party", parts["party"]
    return next((key, shape) for key, shape in parts["sides"].item.parts.items() if shape.is_table)


@dataclass
class Columns:
    keys: dict[int, str] = field(default_factory=dict)  # By position.
    notes: list[str] = field(default_factory=list)


def match(layout: Layout, header: list[Any], body: list[list[Any]], where: str) -> Columns:
    def column(at: int) -> list[str]:
        return [text for row in body if at < len(row) and (text := cells.as_text(row[at]))]

    names = [cells.heading(cell) for cell in header]
    if "current_hit_points" in layout.keys and set(FULL.split()) & set(names):
        # Beside a maximum, plain hit points are those that are left.
        names = ["current_hit_points" if name in PLAIN.split() else name for name in names]
    found, ranks = Columns(), dict[str, int]()
    for (rank, key), at in sorted(
        (layout.headings[name], at) for at, name in enumerate(names) if name in layout.headings
    ):
        if ranks.get(key) == rank:
            raise BattlebookError(f"{where}: two columns are headed '{cells.as_text(header[at])}'. Remove one.")
        numbering = names[at] == "no" and len(body) > 1 and column(at) == [str(n + 1) for n in range(len(body))]
        if key not in ranks and not numbering:
            found.keys[at], ranks[key] = key, rank
    spare = [key for key in layout.keys if key not in ranks]
    for at in sorted({at for row in body for at, cell in enumerate(row) if cell != ""} - found.keys.keys()):
        title = cells.as_text(header[at])[:60] if at < len(header) else ""
        if title and (near := get_close_matches(names[at], set(spare) - {"side"}, 1, 0.8)):
            raise BattlebookError(f"{where}: is the column '{title}' meant to be '{near[0]}'? Rename it or remove it.")
        if len(found.notes) > 200:
            raise BattlebookError(f"{where}: too many columns. Copy the roster into a file of its own.")
        if column(at):
            why = f"('{title}') is not needed, or not known" if title else "has no heading"
            found.notes.append(f"Column {column_name(at)} {why}, so it is left out.")
    if missing := [key for key in layout.required if key not in ranks]:
        raise BattlebookError(f"{where}: no column is headed '{missing[0]}'. The headings needed are {needs(layout)}.")
    found.keys = dict(sorted(found.keys.items()))
    return found


def needs(layout: Layout) -> str:
    return ", ".join(f"'{key}'" for key in layout.required)
