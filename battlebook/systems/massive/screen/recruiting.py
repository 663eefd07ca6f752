"""Massive's help in the builder: creatures by name, armies from a pasted list, and splitting and merging units."""

import base64
import json
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from battlebook.engine.errors import BattlebookError, Gone
from battlebook.engine.log import counted
from battlebook.engine.model import Model, Place, explain
from battlebook.engine.state import MAX_STAT
from battlebook.engine.system import Row
from battlebook.files.folder import slug, unused
from battlebook.files.writing import write_whole
from battlebook.systems.massive import forming, muster
from battlebook.systems.massive import scenario as spec
from battlebook.systems.massive.army_list import Entry, read_list
from battlebook.systems.massive.bestiary import OWN_FOLDER, SHEETS, Bestiary, bestiary_for, own_kinds, plural
from battlebook.widgets.builder.aid import Aid

STEADY = 3  # The Morale that pasted units are offered. At 0, one check in four is a rout.


@dataclass
class Pasted:
    """A side's list, and the GM's answers about it, as typed."""

    text: str = ""
    morale: str = str(STEADY)
    largest: str = ""
    meant: dict[str, str] = field(default_factory=dict)  # For a misspelt name, the right one.
    like: dict[str, str] = field(default_factory=dict)  # For a name of the GM's own, a creature or a CR.


@dataclass
class Understood:
    """What was made of one entry: a creature, or else why not."""

    entry: Entry
    creature: spec.Creature | None = None
    source: str = ""
    problem: str = ""
    nearest: list[str] = field(default_factory=list)
    is_stranger: bool = False  # The bestiary does not have its name, and it has no CR.
    like: str = ""  # What a stranger fights as.


@dataclass
class Preview:
    lines: list[Understood] = field(default_factory=list)
    units: list[Row] = field(default_factory=list)  # With their ratings.
    largest: int = forming.SENSIBLE_RATING
    notes: list[str] = field(default_factory=list)
    refusal: str = ""


class Recruiter(Aid):
    template = "systems/massive/screen/recruiting.html"

    def __init__(self, draft: Any) -> None:
        super().__init__(draft)
        self.pasted = [Pasted(), Pasted()]
        self.used = 0  # How many lists have been used or cleared. The page then makes a new, empty box.
        self.news = ""

    @property
    def bestiary(self) -> Bestiary:
        return bestiary_for(self.draft.home)

    @property
    def names(self) -> list[str]:
        # A sheet that cannot be read is reported beside each creature that needs it.
        with suppress(BattlebookError):
            return self.bestiary.names
        return []

    def suggestions(self, place: Place) -> list[str]:
        return self.names if place[-3::2] == ("creatures", "name") else []

    def implied(self, row: Place) -> Row:
        with suppress(BattlebookError):
            if _is_in("creatures", row):
                return self._valid(spec.Creature, self.draft.get(row)).model_dump(mode="json")
            if _is_in("units", row) and self.draft.get((*row, "creatures")):
                return self._ratings(self.draft.get(row))
        return muster.usual_for(self.draft.get((*row, "kind")) or "open") if _is_in("terrain", row) else {}

    def stand_in(self, place: Place) -> Place | None:
        creatures = (*place[:-1], "creatures")
        return (*creatures, 0, "count") if place[-1] == "size" and len(self.draft.get(creatures) or []) == 1 else None

    def along_with(self, place: Place, value: Any) -> dict[Place, Any]:
        """A creature with a CR is not looked up, so the rest of its figures are written in."""
        row = place[:-1]
        if not (value and place[-1] == "cr" and _is_in("creatures", row)):
            return {}
        usual = self.draft.shape(row).parts
        return {
            (*row, key): figure
            for key, figure in self.implied(row).items()
            if figure != usual[key].default and self.draft.get((*row, key)) is None
        }

    def made_of(self, unit: Place) -> str:
        """Such as `300 Guards, Mage`."""
        kinds = [
            (str(kind.get("count", 1)), kind.get("name", "")) for kind in self.draft.get((*unit, "creatures")) or []
        ]
        return ", ".join(name if count == "1" else f"{count} {plural(name)}" for count, name in kinds)

    def preview(self, side: int) -> Preview:
        preview = Preview()
        try:
            preview.units = [unit | self._ratings(unit) for unit in self._formed(side, preview, self._taken(side))]
        except BattlebookError as error:
            preview.refusal = str(error)
        preview.notes += [
            f"{unit['name']} has too few creatures for a rating of 1, so it will not last."
            for unit in preview.units
            if not unit["melee"] and not unit["ranged"]
        ]
        strengths = [max(unit["melee"] or 0, unit["ranged"] or 0) for unit in preview.units]
        preview.notes += [
            f"{unit['name']} is rated only {strength}, and is likely to be routed. You can merge it into another unit."
            for unit, strength in zip(preview.units, strengths, strict=True)
            if 0 < 2 * strength < max(strengths) and "level" in unit["creatures"][0]
        ]
        return preview

    def do_type(self, side: str, what: str, value: str) -> None:
        self.news = ""
        setattr(self.pasted[int(side)], what, value)

    def do_answer(self, side: str, how: str, name: str, value: str) -> None:
        pasted = self.pasted[int(side)]
        (pasted.meant if how == "meant" else pasted.like)[name] = value.strip()

    def do_clear(self, side: str) -> None:
        self.pasted[int(side)] = Pasted()
        self.used += 1

    def do_accept(self, side: str, how: str) -> None:
        number = int(side)
        replacing = number if how == "replace" else None
        if not (units := self._formed(number, Preview(), self._taken(replacing))):
            raise Gone("That list is no longer there.")
        # While the draft has mistakes its field is not known, and the units take their usual places in the line.
        if self.draft.scenario:
            # Latecomers stand behind everyone else.
            ranges = [MAX_STAT if "arrives" in unit else self._ratings(unit)["range"] or 0 for unit in units]
            places = forming.Ground(self.draft.scenario, replacing).line_up(number, ranges)
            units = [unit | {"at": place} for unit, place in zip(units, places, strict=True)]
        table = ("sides", number, "units")
        self.draft.put({table: units if how == "replace" else [*(self.draft.get(table) or []), *units]})
        self.do_clear(side)

    def do_split(self, at: str) -> None:
        table, index, rows = self._row(at, 1)
        unit = self._valid(spec.Unit, rows[index])
        first, second = forming.split(unit, self._taken(None))
        if unit.at and self.draft.scenario:
            second["at"] = forming.Ground(self.draft.scenario).near(unit.at)
        self.draft.put({table: [*rows[:index], first, second, *rows[index + 1 :]]})

    def do_merge(self, at: str) -> None:
        table, index, rows = self._row(at, 2)
        merged = forming.merge(*(self._valid(spec.Unit, row) for row in rows[index : index + 2]))
        self.draft.put({table: [*rows[:index], merged, *rows[index + 2 :]]})

    def do_keep_sheet(self, name: str, data: str) -> None:
        """A sheet of the same name is set aside, not lost."""
        sheet, given = base64.b64decode(data), Path(name)
        kinds = list(own_kinds(sheet, name))
        suffix = given.suffix.lower() if given.suffix.lower() in SHEETS else ".csv"
        path = self.draft.home / OWN_FOLDER / f"{slug(given.stem)}{suffix}"
        if path.exists() and (earlier := path.read_bytes()) != sheet:
            write_whole(unused(path.parent / "earlier" / path.name), earlier)
        write_whole(path, sheet)
        self.news = f"{counted(len(kinds), 'creature')} of your own, kept as scenarios/{OWN_FOLDER}/{path.name}."
        self.draft.check()

    def _formed(self, side: int, preview: Preview, taken: list[str]) -> list[Row]:
        """The list's units, or none while something in it is not understood. The working goes into `preview`."""
        pasted = self.pasted[side]
        army = read_list(pasted.text)
        preview.lines = [self._understood(entry, pasted) for entry in army.entries]
        preview.notes = [f"“{heading}” is taken for a heading, and left out." for heading in army.headings]
        preview.notes += [
            f"No number is given for {entry.name}, so there is one."
            for entry in army.entries
            if "count" not in entry.creature and entry.name.endswith("s") and "level" not in entry.creature
        ]
        listed = [(line.creature, line.entry.unit) for line in preview.lines if line.creature]
        if not listed or len(listed) < len(army.entries):
            return []
        preview.largest = forming.sensible_rating([creature for creature, _ in listed], self._table)
        largest = pasted.largest.strip() or str(preview.largest)
        if not (largest.isdecimal() and len(largest) < 7 and int(largest)):
            raise BattlebookError(f"The largest rating should be a whole number from 1 up, not '{largest[:20]}'.")
        morale = {"morale": pasted.morale.strip() or 0}
        units = forming.form(listed, self._table, int(largest), taken)
        return [forming.as_data(self._valid(spec.Unit, unit | morale)) for unit in units]

    def _understood(self, entry: Entry, pasted: Pasted) -> Understood:
        line = Understood(entry)
        name = pasted.meant.get(entry.name) or entry.name
        keys = entry.creature | {"name": name[0].upper() + name[1:]}
        if keys.keys() & {"cr", "level"}:
            keys = keys if "level" in keys else self.bestiary.filled_in(keys)
            line.source = "as typed"
        elif kind := self.bestiary.find(name):
            keys["name"] = self.bestiary.spelling(name)
            line.source = kind.source
        else:
            line.is_stranger = True
            like = line.like = pasted.like.get(entry.name, self.bestiary.usual_for(name))
            if kind := self.bestiary.find(like):
                keys = self.bestiary.filled_in(keys, like)
                line.source = kind.source
            elif any(letter.isdigit() for letter in like):
                keys["cr"] = like.casefold().removeprefix("cr")
                line.source = "as typed"
            else:
                line.nearest = self.bestiary.nearest(name)
                return line
        try:
            line.creature = self._valid(spec.Creature, keys)
        except BattlebookError as error:
            line.problem = str(error)
        return line

    @property
    def _table(self) -> dict[str, str]:
        return dict(self.draft.scenario.rating_table) if self.draft.scenario else {}

    def _ratings(self, unit: Row) -> Row:
        made = self._valid(spec.Company, {"name": "A unit", "creatures": unit["creatures"]})
        return muster.rated(made, self._table).model_dump(include={*forming.TYPED, "range", "speed"})

    def _taken(self, leaving: int | None) -> list[str]:
        """The units' names on both sides, but for a side that is about to be replaced."""
        sides = [self.draft.get(("sides", side, "units")) or [] for side in (0, 1) if side != leaving]
        return [str(unit.get("name", "")) for units in sides for unit in units]

    def _row(self, at: str, needed: int) -> tuple[Place, int, list[Row]]:
        *table, index = json.loads(at)
        rows = self.draft.get(tuple(table)) or []
        if index + needed > len(rows):
            raise Gone("That row is no longer there.")
        return tuple(table), index, rows

    def _valid[M: Model](self, model: type[M], keys: Row) -> M:
        try:
            return model.model_validate(keys, context={"folder": self.draft.home})
        except ValidationError as error:
            cause = explain(error.errors()[0])[1].rstrip(".")
            raise BattlebookError(f"{(keys or {}).get('name', 'That row')}: {cause}.") from None


def _is_in(table: str, row: Place) -> bool:
    return row[-2:-1] == (table,)
