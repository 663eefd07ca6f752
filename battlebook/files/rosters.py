"""Rosters from spreadsheets: troops, creatures, parties, or any other list of a scenario."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from battlebook.engine.errors import BattlebookError, did_you_mean
from battlebook.engine.model import MAX_LIST, explain
from battlebook.engine.system import Row
from battlebook.files import cells, columns, sheets
from battlebook.files.columns import OF_THE_UNIT, Layout
from battlebook.files.scenarios import MAX_PROBLEMS
from battlebook.files.shapes import Shape

TEMPLATES = Path(__file__).parent / "roster_templates"
TOTAL = re.compile(r"(grand |sub-? ?)?(totals?|sum):?", re.IGNORECASE)


@dataclass
class Roster:
    rows: list[Row] = field(default_factory=list)  # As in the sheet, under the scenario's key names.
    entries: list[Row] = field(default_factory=list)  # For the scenario's list, with creatures gathered into units.
    notes: list[str] = field(default_factory=list)  # Whatever was left out or assumed.


class Several(BattlebookError):
    """The file holds more than one roster, on separate sheets or for separate sides."""

    def __init__(self, name: str, kind: str, names: list[str]) -> None:
        super().__init__(f"{name} has more than one {kind}: {', '.join(names[:20])}. Choose one with --{kind}.")
        self.kind, self.names = kind, names


def read_roster(data: bytes, name: str, key: str, table: Shape, sheet: str = "", side: str = "") -> Roster:
    """Reads a CSV, TSV, XLSX or ODS file as entries for the scenario's list `key`, whose shape is `table`."""
    layouts = columns.layouts(key, table)
    grids = sheets.grids(data, name, lambda row: max(layout.score(row) for layout in layouts))
    heads = {title: _head(grid, layouts) for title, grid in grids.items()}
    best = max((score for score, _, _ in heads.values()), default=0)
    if best < min(2, len(layouts[0].required)):
        raise BattlebookError(
            f"{name} has no row of headings. Above the {layouts[0].key}, add {columns.needs(layouts[0])}."
        )
    sheet = _one(name, "sheet", sheet, [title for title, (score, _, _) in heads.items() if score >= min(best, 100)])
    _, top, layout = heads[sheet]
    reader = _Reader(f"{name}, sheet {sheet}" if len(grids) > 1 else name, layout, grids[sheet], top)
    reader.roster.notes += [f"The sheet '{title}' is left out." for title in grids if title != sheet and grids[title]]
    rows = reader.rows(delimited=not sheet)
    side = _one(name, "side", side, list(dict.fromkeys(row.get("side") or "" for row in rows.values())))
    return reader.gather({number: row for number, row in rows.items() if (row.pop("side", None) or "") == side})


def _head(grid: sheets.Grid, layouts: list[Layout]) -> tuple[int, int, Layout]:
    """The score, row and layout of the first row with every heading needed, or else of the nearest miss."""
    found = [(layout.score(row), at, layout) for at, row in enumerate(grid[: sheets.HEAD]) for layout in layouts]
    return max(found, key=lambda each: min(each[0], 100), default=(0, 0, layouts[0]))


def _one(name: str, kind: str, chosen: str, names: list[str]) -> str:
    if chosen and chosen not in names:
        raise BattlebookError(f"{name} has no roster for the {kind} '{chosen}'. {did_you_mean(chosen, names)}")
    if not chosen and len(names) > 1:
        raise Several(name, kind, names)
    return chosen or names[0]


def _figure(cell: Any) -> int:
    return int(re.sub(r"[^0-9]", "", cells.as_text(cell))[:12] or 0)


class _Reader:
    def __init__(self, name: str, layout: Layout, grid: sheets.Grid, top: int) -> None:
        self.name, self.layout, self.header = name, layout, grid[top]
        self.body = {at: row for at, row in enumerate(grid[top + 1 :], top + 2) if any(map(cells.as_text, row))}
        self.columns = columns.match(layout, self.header, list(self.body.values()), f"{name}, row {top + 1}")
        self.roster = Roster(notes=self.columns.notes)
        self.titles = [text for cell in self.header if (text := cells.as_text(cell))]
        self.label = layout.required[0]
        self.problems: list[str] = []
        for number, row in enumerate(grid[:top], 1):
            if sum(bool(cells.as_text(cell)) for cell in row) >= len(self.columns.keys) > 1:
                self.roster.notes.append(f"Row {number} is above the headings, so it is left out.")

    def rows(self, delimited: bool) -> dict[int, Row]:
        """The rows that hold an entry, by number, not yet checked against the model."""
        rows: dict[int, Row] = {}
        above: Row = {}
        last = max((at for at, row in self.body.items() if sum(cell != "" for cell in row) > 1), default=0)
        for number, row in self.body.items():
            texts = {
                key: text for at, key in self.columns.keys.items() if at < len(row) and (text := cells.as_text(row[at]))
            }
            if why := self._no_entry(row, texts, footer=0 < last < number and last + 1 not in self.body):
                self.roster.notes.append(f"Row {number} {why}, so it is left out.")
            elif delimited and any(map(cells.as_text, row[len(self.header) :])):
                self._refuse(
                    number, None, "it has more cells than there are headings. Put quotes round a value with a comma"
                )
            else:
                # Merged cells, and a heading row for each unit, name it only once.
                above = {
                    key: texts.get(key) or above.get(key)
                    for key in ("unit", "side")
                    if key in self.columns.keys.values()
                }
                if texts.keys() - above.keys():
                    rows[number] = self._values(number, row) | above
        self._stop_if_refused()
        if not rows:
            raise BattlebookError(f"{self.name} has headings, but no {self.layout.key} below them.")
        return rows

    def gather(self, rows: dict[int, Row]) -> Roster:
        entries: dict[str, Row] = {}
        seen: dict[tuple[str, str], int] = {}
        for number, row in rows.items():
            shared = {key: row.pop(key) for key in ("unit", *OF_THE_UNIT) if self.layout.unit and key in row}
            if not (checked := self._checked(number, self.layout.row, row, self.layout.required)):
                continue
            shown, entry = checked
            name = entry[self.label]
            home = (shared.pop("unit", None) or name) if self.layout.unit else ""
            if (first := seen.setdefault((home.casefold(), name.casefold()), number)) != number:
                self._refuse(number, self.label, f"'{name}' is also in row {first}. Rename one, or make them one row")
            if self.layout.unit:
                unit = entries.setdefault(home.casefold(), {"name": home})
                shown = {"unit": unit["name"]} | shown | self._join(number, unit, entry, shared)
            else:
                entries[name.casefold()] = entry
            self.roster.rows.append(shown)
            if len(entries) > MAX_LIST:
                raise BattlebookError(f"{self.name}, row {number}: too many entries; the limit is {MAX_LIST:,}.")
        self._stop_if_refused()
        self.roster.entries = list(entries.values())
        return self.roster

    def _join(self, number: int, unit: Row, creature: Row, shared: Row) -> Row:
        assert self.layout.unit
        checked = self._checked(number, self.layout.unit, {"name": unit["name"], "creatures": [creature]} | shared, [])
        given = {key: checked[0][key] for key, value in shared.items() if checked and value is not None}
        for key, value in given.items():
            if unit.setdefault(key, value) != value:
                self._refuse(number, key, f"{unit['name']} has another {key} further up, {unit[key]}")
        unit["creatures"] = unit.pop("creatures", [])
        unit["creatures"].append(creature)
        if len(unit["creatures"]) > MAX_LIST:
            self._refuse(number, None, f"too many kinds of creature in one unit; the limit is {MAX_LIST:,}")
        return {key: given.get(key) for key in shared}

    def _no_entry(self, row: list[Any], texts: dict[str, str], footer: bool) -> str:
        filled = [text for cell in row if (text := cells.as_text(cell))]
        incomplete = any(key not in texts for key in self.layout.required)
        if filled == self.titles:
            return "repeats the headings"
        if TOTAL.fullmatch(filled[0]):
            if incomplete or any(2 * _figure(texts.get(key, "")) == total > 0 for key, total in self._sums.items()):
                return "is a total"
            self.roster.notes.append(f"'{filled[0]}' is not the sum of the other rows, so it is read as an entry.")
        if texts.get("count") == "0":
            return "has a count of 0"
        is_remark = filled[0].startswith(("#", "//", "```")) or (footer and len(filled) == 1)
        # A rule under the headings, or their units in brackets.
        is_trim = all(re.fullmatch(r":?[-=]+:?|[(\[][^\d()\[\]]*[)\]]", text) for text in filled)
        if not texts or (incomplete and is_remark) or is_trim:
            return f"('{filled[0][:40]}') is not an entry"
        return ""

    @cached_property
    def _sums(self) -> dict[str, int]:
        """Each column of numbers, added up. That is twice a total that stands in it."""
        return {
            key: sum(_figure(row[at]) for row in self.body.values() if at < len(row))
            for at, key in self.columns.keys.items()
            if self.layout.keys[key].kind == "number"
        }

    def _values(self, number: int, row: list[Any]) -> Row:
        values: Row = {}
        for at, key in self.columns.keys.items():
            outer, _, inner = key.rpartition(".")
            try:
                value = cells.value(row[at] if at < len(row) else "", inner, self.layout.keys[key])
                if key == "current_hit_points" and re.fullmatch(r"0|-\d+", str(value)):
                    self.roster.notes.append(f"Row {number} has no hit points left, so starts on 1.")
                    value = 1
                (values.setdefault(outer, {}) if outer else values)[inner] = value
                if key == "range" and value and cells.TWO_RANGES.match(cells.as_text(row[at])):
                    self.roster.notes.append(f"Row {number} gives two ranges. The long one, {value} ft, is used.")
            except ValueError as error:
                self._refuse(number, key, str(error))
        return values

    def _checked(self, number: int, shape: Shape, row: Row, required: list[str]) -> tuple[Row, Row] | None:
        """The row as its model reads it: with a value for every column, and with only those that were filled."""
        assert shape.model
        if empty := [key for key in required if row.get(key) is None]:
            self._refuse(number, empty[0], f"'{empty[0]}' is missing")
            return None
        try:
            made = shape.model.model_validate(row)
        except ValidationError as error:
            place, cause = explain(error.errors()[0])
            self._refuse(number, ".".join(part for part in place if isinstance(part, str)), cause)
            return None
        return made.model_dump(mode="json", include=set(row)), made.model_dump(mode="json", exclude_unset=True)

    def _refuse(self, number: int, key: str | None, cause: str) -> None:
        cell = "".join(
            f" (cell {sheets.column_name(at)}{number})" for at, each in self.columns.keys.items() if each == key
        )
        self.problems.append(f"{self.name}, row {number}{cell}: {cause.rstrip('.')}.")
        if len(self.problems) >= MAX_PROBLEMS:
            self._stop_if_refused()

    def _stop_if_refused(self) -> None:
        if self.problems:
            raise BattlebookError("\n".join(self.problems))
