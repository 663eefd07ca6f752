"""A table's rows, checked against the scenario's models and gathered into sides and units."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import ValidationError

from battlebook.engine.errors import BattlebookError
from battlebook.engine.model import MAX_LIST, explain
from battlebook.engine.system import Row
from battlebook.files.rosters.headings import WAYS
from battlebook.files.rosters.layouts import OF_THE_UNIT
from battlebook.files.rosters.table import Line, Table
from battlebook.files.rosters.values import Values
from battlebook.files.shapes import Shape


@dataclass
class Roster:
    rows: list[Row] = field(default_factory=list)  # As in the sheet, under the scenario's key names.
    sides: dict[str, list[Row]] = field(default_factory=dict)  # Entries for the scenario's list, by side's name.
    notes: list[str] = field(default_factory=list)  # Whatever was left out or assumed.

    @property
    def entries(self) -> list[Row]:
        return [entry for entries in self.sides.values() for entry in entries]


def gather(table: Table, lines: list[Line], counts: dict[int, str], folder: Path | None) -> Roster:
    """`counts` are by row number, for a sheet that has none of its own. `folder` is the scenario's."""
    rows: list[Row] = []
    notes = list(table.notes)
    forces = {line.side: _Force(table, folder) for line in lines}
    for line in lines:
        values = Values(table.layout, table.columns, line.number, line.cells)
        notes += values.notes
        for key, cause in values.problems.items():
            table.refuse(line.number, key, cause)
        row = {key: value for key, value in values.found.items() if key not in ("unit", "side")}
        if row.get("cr") is not None and row.get("level") is not None:
            row["level"] = None
            notes.append("A row with both a CR and a level goes by its CR.")
        if table.layout.unit and row.get("cr") is None and row.get("level") is None:
            notes.append("A creature with no CR has the bestiary's figures, except for those that the sheet gives.")
        if counts:
            row = {table.label: row.get(table.label), "count": counts[line.number]} | row
        if not values.problems and (shown := forces[line.side].add(line, row)):
            rows.append({"side": line.side} | shown if len(forces) > 1 else shown)
    table.stop_if_refused()
    keys = dict.fromkeys(key for row in rows for key in row)
    sides = {side: list(force.entries.values()) for side, force in forces.items()}
    return Roster([keys | row for row in rows], sides, list(dict.fromkeys(notes)))


def read_row(table: Table, line: Line, keys: Collection[str]) -> Row:
    """One row's name, and those of its values."""
    columns = {key: column for key, column in table.columns.items() if key in (table.label, *keys, *WAYS)}
    values = Values(table.layout, columns, line.number, line.cells)
    for key, cause in values.problems.items():
        table.refuse(line.number, key, cause)
    table.stop_if_refused()
    checked = _Force(table, None).checked(line.number, table.layout.row, values.found, [table.label])
    table.stop_if_refused()
    assert checked
    return checked[1]


class _Force:
    """One side's entries."""

    def __init__(self, table: Table, folder: Path | None) -> None:
        self.table = table
        self.folder = folder
        self.layout = table.layout
        self.entries: dict[str, Row] = {}
        self.seen: dict[tuple[str, str], int] = {}

    def add(self, line: Line, row: Row) -> Row | None:
        """Gives the row as it was understood, unless it is refused."""
        number = line.number
        shared = {key: row.pop(key) for key in OF_THE_UNIT if self.layout.unit and key in row}
        if not (checked := self.checked(number, self.layout.row, row, self.layout.essential)):
            return None
        shown, entry = checked
        name = entry[self.table.label]
        home = (line.unit or name) if self.layout.unit else ""
        if (first := self.seen.setdefault((home.casefold(), name.casefold()), number)) != number:
            cause = f"'{name}' is also in row {first}. Rename one, or make them one row"
            self.table.refuse(number, self.table.label, cause)
        if self.layout.unit:
            unit = self.entries.setdefault(home.casefold(), {"name": home})
            shown = {"unit": unit["name"]} | shown | self._join(number, unit, entry, shared)
        else:
            self.entries[name.casefold()] = entry
        if len(self.entries) > MAX_LIST:
            raise BattlebookError(f"{self.table.name}, row {number}: too many entries; the limit is {MAX_LIST:,}.")
        return shown

    def _join(self, number: int, unit: Row, creature: Row, shared: Row) -> Row:
        assert self.layout.unit
        checked = self.checked(number, self.layout.unit, {"name": unit["name"], "creatures": [creature]} | shared, [])
        given = {key: checked[0][key] for key, value in shared.items() if checked and value is not None}
        for key, value in given.items():
            if unit.setdefault(key, value) != value:
                self.table.refuse(number, key, f"{unit['name']} has another {key} further up, {unit[key]}")
        unit["creatures"] = unit.pop("creatures", [])
        unit["creatures"].append(creature)
        if len(unit["creatures"]) > MAX_LIST:
            self.table.refuse(number, None, f"too many kinds of creature in one unit; the limit is {MAX_LIST:,}")
        return {key: given.get(key) for key in shared}

    def checked(self, number: int, shape: Shape, row: Row, required: list[str]) -> tuple[Row, Row] | None:
        """The row as its model reads it: with a value for every column, and with only those that were filled."""
        assert shape.model
        if empty := [key for key in required if row.get(key) is None]:
            self.table.refuse(number, empty[0], f"'{empty[0]}' is missing")
            return None
        try:
            made = shape.model.model_validate(row, context={"folder": self.folder})
        except ValidationError as error:
            place, cause = explain(error.errors()[0])
            if "'cr'" in cause and "cr" not in self.table.columns:
                cause += ", and no column is headed 'cr'"
            self.table.refuse(number, ".".join(part for part in place if isinstance(part, str)), cause)
            return None
        full = made.model_dump(mode="json")
        shown = {key: value for key, value in full.items() if key in row or value != shape.parts[key].default}
        return shown, made.model_dump(mode="json", exclude_unset=True)
